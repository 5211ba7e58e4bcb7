"""`python -m annlab` is the `annlab` command."""

from annlab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
