"""The script that spark-submit runs."""

import sys

from atrx.spark import main

if __name__ == "__main__":
    sys.exit(main())
