"""The parts of tools/bench. See docs/reference/performance.md."""

from common.programs import ROOT

WORK = ROOT / "target" / "bench"
