"""Scans a folder of logs on a Spark cluster. Give `SCRIPT` to spark-submit, or run `python -m atrx.spark`."""

import sys
from pathlib import Path

SCRIPT = str(Path(__file__).with_name("__main__.py"))

__all__ = ["SCRIPT", "main"]


def main() -> int:
    """Runs the job with the command line's arguments, and returns its exit status."""
    # Imported here, so that a Python without PySpark can still ask for SCRIPT.
    try:
        from ._command import run
    except ModuleNotFoundError as error:
        print(f"error: {error}; run the job with spark-submit, or install pyspark", file=sys.stderr)
        return 2
    return run()
