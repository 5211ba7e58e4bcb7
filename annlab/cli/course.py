"""`annlab start`, `annlab init` and `annlab build`."""

import argparse
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction) -> None:
    start = commands.add_parser(
        "start",
        help="copy missing chapters to a folder and open JupyterLab there",
        usage="annlab start [DIR] [-- JUPYTER_ARGS]",
    )
    start.add_argument("folder", nargs="?", default="annlab-course", type=Path, metavar="DIR")
    start.set_defaults(run=_start)

    init = commands.add_parser("init", help="copy missing chapters to a folder")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.add_argument("--solutions", action="store_true", help="write the solved chapters")
    init.set_defaults(run=lambda options: _copy(options.folder, options.solutions))

    build = commands.add_parser("build", help="make students' notebooks from chapter sources")
    build.add_argument("sources", nargs="+", type=Path, metavar="SOURCE")
    build.add_argument(
        "--out", type=Path, metavar="DIR", help="default: beside the source, or above it in src/"
    )
    build.set_defaults(run=_build)


def _start(options: argparse.Namespace) -> None:
    from annlab.course.lab import open_lab

    _copy(options.folder, solutions=False)
    print("Opening JupyterLab. To stop it, press Ctrl+C twice here.", flush=True)
    open_lab(options.folder, options.passed_on)


def _copy(folder: Path, solutions: bool) -> None:
    from annlab.course.handout import hand_out

    handout = hand_out(folder, solutions)
    print(f"Copied {len(handout.copied)} chapter(s) to {folder}.")
    if handout.kept:
        print(f"Left the {len(handout.kept)} already there as they are.")
    for name in handout.outdated:
        print(f"A newer edition of {name} exists. To get it, rename yours and run this again.")


def _build(options: argparse.Namespace) -> None:
    from annlab.course.build import build

    for source in options.sources:
        beside = source.parent.parent if source.parent.name == "src" else source.parent
        print(f"Wrote {build(source, options.out or beside)}")
