"""The `atrx` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler only sets a flag, which nothing reads until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `atrx setup` needs the path of the command, which `python -m atrx` doesn't have.
    program = "atrx" if __name__ == "__main__" else sys.argv[0]
    return _native.run([program, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
