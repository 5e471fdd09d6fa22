"""Times commands in turn, so that a slow spell of the machine falls on all of them."""

import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from common.programs import ToolError

from . import WORK

OUTPUT = WORK / "output"


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_bytes: int = 0
    cpu_seconds: float = 0
    rounds: tuple[float, ...] = ()


Job = Callable[[], Sample]


def watched(words: Sequence[str | Path], output: str | Path) -> list[str | Path]:
    """The command under the stopwatch, with its output in a file, or for `-` left as it is."""
    return [sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py"), output, *words]


def command(words: Sequence[str | Path], accept: Sequence[int] = (0,)) -> Job:
    """A job that starts a fresh process. A status outside `accept` stops the benchmark."""
    arguments = [str(word) for word in words]

    def run() -> Sample:
        done = subprocess.run(watched(words, OUTPUT), capture_output=True, errors="replace", check=False)
        if done.returncode == 0:
            seconds, peak_bytes, status, cpu_seconds = done.stdout.split()
            if int(status) in accept:
                return Sample(float(seconds), int(peak_bytes), float(cpu_seconds))
        raise ToolError(f"`{' '.join(arguments)}` failed; its output is in {OUTPUT}\n{done.stderr[-2000:]}")

    return run


def interleave(jobs: Mapping[str, Job], repeats: int) -> dict[str, Sample]:
    """Each job's median time, with its most memory and the time of each round."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(repeats)]
    return {
        name: Sample(
            median(samples[name].seconds for samples in rounds),
            max(samples[name].peak_bytes for samples in rounds),
            median(samples[name].cpu_seconds for samples in rounds),
            tuple(samples[name].seconds for samples in rounds),
        )
        for name in jobs
    }


def difference(longer: Sample, shorter: Sample) -> float:
    """Taken within each round, since a machine's speed drifts by more than the difference."""
    return median(a - b for a, b in zip(longer.rounds, shorter.rounds, strict=True))
