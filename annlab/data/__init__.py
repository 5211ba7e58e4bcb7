"""Getting data: bundled tables, users' files and synthetic examples."""
