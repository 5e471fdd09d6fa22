"""The parts of tools/bench. See docs/performance.md."""
