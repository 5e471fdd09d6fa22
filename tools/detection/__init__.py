"""The parts of tools/measure-pack. See docs/reference/detection.md."""
