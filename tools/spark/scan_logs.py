"""Runs atrx.spark, for callers who submit this path; see docs/spark.md."""

import sys

from atrx.spark import main

if __name__ == "__main__":
    sys.exit(main())
