"""The playground without its widgets: a small network that trains a few epochs at a time.

`annlab.widgets.playground.Playground` adds the controls.
"""
