"""Puts a run's figures into the manual."""

import os
import platform
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from . import events
from .parts import Bench
from .programs import ROOT, BenchError, output_of
from .targets import Target, table

PAGE = ROOT / "docs" / "performance.md"
BEGIN, END = "<!-- figures: written by tools/bench --write -->", "<!-- end of figures -->"


def hardware() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}"


def conditions(bench: Bench, invocation: str, about_traffic: str) -> str:
    contents = events.contents(bench.traffic)
    sentences = (
        f"Measured by `{invocation}` on {hardware()}, with Node.js {output_of('node', '--version').strip()}. "
        f"The traffic is {about_traffic}: {bench.traffic.stat().st_size / 1e6:.1f} MB, with "
        f"{sum(map(len, contents)) / 1e6:.1f} MB of text in {len(contents):,} events. "
        f"The one rule is `{bench.rule.name}`."
    )
    return textwrap.fill(sentences, 130, break_on_hyphens=False)


def write(targets: Sequence[Target], conditions: str) -> None:
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise BenchError(f"{PAGE} has no place for the figures; put back the lines {BEGIN} and {END}")
    PAGE.write_text(f"{before}{BEGIN}\n\n{conditions}\n\n{table(targets)}\n\n{END}{after}", encoding="utf-8")
