"""The command line of tools/bench."""

import argparse
import sys
from pathlib import Path

from common.manual import write_figures
from common.programs import ROOT, ToolError, build_atrx, install_reference

from . import WORK, conditions, events, traffic
from .figures import table
from .parts import PARTS, SECTIONS, Bench

DEFAULT_RULE = ROOT / "rules" / "privilege-escalation" / "path-command-injection.yaml"
GENERATED = "generated reads of the documents and source in the reference's installation"


def file(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"{name} is not a file")
    return Path(name).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench",
        description="Times atrx beside its peers. See docs/reference/performance.md.",
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    add("--traffic", type=file, metavar="FILE", help="an MCP log in JSON Lines (default: generated)")
    add("--about", metavar="WORDS", default="a recorded MCP log", help="what the page calls that traffic")
    add("--rule", type=file, metavar="FILE", help="the one rule to test (default: a starter rule)")
    add("--repeats", type=int, default=3, metavar="N", help="runs of each command (default: 3)")
    add("--atrx", type=file, metavar="FILE", help="time this binary, and build nothing")
    add("--write", action="store_true", help="rewrite the figures of docs/reference/performance.md")
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]!r}; choose from {', '.join(PARTS)}")
    if options.repeats < 1:
        parser.error("--repeats must be 1 or more")
    if options.write and options.parts:
        parser.error("--write needs a whole run; name no parts")
    return options


def invocation(options: argparse.Namespace) -> str:
    """The command without this machine's paths."""
    files = [f"--{name} FILE" for name in ("traffic", "rule") if getattr(options, name)]
    return " ".join(["tools/bench", *files, f"--repeats {options.repeats}"])


def run(options: argparse.Namespace) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    if options.traffic:
        events.contents(options.traffic)  # Refuses a bad file before minutes are spent.
    package = install_reference()
    log = options.traffic or traffic.write(WORK / "traffic.jsonl", traffic.file_reads(package.parent))
    bench = Bench(options.atrx or build_atrx(), package, log, options.rule or DEFAULT_RULE, options.repeats)
    about = options.about if options.traffic else GENERATED
    figures = conditions.describe(bench, invocation(options), about)
    for heading, parts in SECTIONS.items():
        rows = []
        for part in parts:
            if part.__name__ in (options.parts or PARTS):
                print(f"timing: {part.__name__}", file=sys.stderr)
                rows += part(bench)
        if rows:
            figures += f"\n\n## {heading}\n\n{table(rows)}"
    print(figures)
    if options.write:
        write_figures(ROOT / "docs" / "reference" / "performance.md", "tools/bench", figures)


if __name__ == "__main__":
    try:
        run(parse_options())
    except (ToolError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
