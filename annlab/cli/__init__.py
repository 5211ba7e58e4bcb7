"""The `annlab` command. Each module here adds its commands, and imports its work when run."""

import argparse
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. A fault in the user's input ends in one message, not a traceback."""
    parser = argparse.ArgumentParser(
        prog="annlab", description="A course on neural-network models that can be trusted."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}").add_commands(commands)
    words = list(sys.argv[1:] if arguments is None else arguments)
    split = words.index("--") if words[:1] == ["start"] and "--" in words else len(words)
    options = parser.parse_args(words[:split])
    options.passed_on = words[split + 1 :]
    try:
        return options.run(options) or 0
    except (ValueError, OSError) as error:
        print(f"annlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("annlab: interrupted", file=sys.stderr)
        return 130
