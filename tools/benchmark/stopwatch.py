"""Runs a command with its output in a file, and prints its seconds, peak bytes, exit status and CPU seconds.

A child's peak memory starts at its parent's, so this is a small process of its own.
"""

import os
import sys
import time


def main(output: str, command: list[str]) -> None:
    redirect = (os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    actions = [] if output == "-" else [redirect]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=actions), 0)
    seconds = time.perf_counter() - started
    unit = 1 if sys.platform == "darwin" else 1024
    print(seconds, usage.ru_maxrss * unit, os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
