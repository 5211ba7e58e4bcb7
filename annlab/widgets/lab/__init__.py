"""The lab: a study of your own table, stage by stage, with the test rows sealed until the end."""

from annlab.widgets.lab.view import Lab

__all__ = ["Lab"]
