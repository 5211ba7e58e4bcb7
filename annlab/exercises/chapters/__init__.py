"""The cases, hints and known mistakes of each chapter: `ch00.py`, `ch01.py` and so on."""
