"""Making notebooks from chapter sources, and handing them to students."""
