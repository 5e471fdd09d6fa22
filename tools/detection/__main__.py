"""The command line of tools/measure-pack."""

import argparse
import sys
from pathlib import Path

from common.manual import write_figures
from common.programs import ROOT, ToolError, build_atrx, install_reference

from . import rates, sources
from .scan import Scanner

SOURCES = ROOT / "corpus" / "sources.toml"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/measure-pack",
        description="Measures what a pack finds, and its false alarms. See docs/reference/detection.md.",
    )
    add = parser.add_argument
    add("--rules", type=Path, metavar="PACK", help="the pack to measure (default: the built-in one)")
    add("--sources", type=Path, default=SOURCES, metavar="FILE", help="default: corpus/sources.toml")
    add("--data", type=Path, metavar="FOLDER", help="what $DATA stands for in that file")
    add("--atrx", type=Path, metavar="FILE", help="use this binary, and build nothing")
    add("--write", action="store_true", help="rewrite the tables of docs/reference/detection.md")
    options = parser.parse_args()
    if options.write and (options.rules or not options.data):
        parser.error("--write needs --data, and takes no --rules")
    return options


def run(options: argparse.Namespace) -> None:
    listed, left_out = sources.read(options.sources, options.data)
    if left_out:
        print(f"left out, for lack of --data: {'; '.join(left_out)}", file=sys.stderr)
    atrx = options.atrx.resolve() if options.atrx else build_atrx()
    pack = str(options.rules.resolve()) if options.rules else "builtin"
    figures = rates.table(listed, Scanner(atrx, pack), marks_written_on=not options.rules)
    print(figures)
    if options.write:
        official = Scanner(atrx, str(install_reference() / "rules"))
        figures += f"\n\nThe official pack:\n\n{rates.table(listed, official, marks_written_on=False)}"
        write_figures(ROOT / "docs" / "reference" / "detection.md", "tools/measure-pack", figures)


if __name__ == "__main__":
    try:
        run(parse_options())
    except (ToolError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
