"""A measured figure, and the table of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from common.manual import markdown_table


@dataclass(frozen=True)
class Figure:
    name: str
    measured: str
    value: float
    unit: str = "×"

    @property
    def result(self) -> str:
        if math.isnan(self.value):
            return "too short to time"
        return f"{self.value:.{1 if self.unit == '×' else 0}f}{self.unit}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.0f} MB"


def quotient(over: float, under: float) -> float:
    """Noise can leave a difference of two times at or below zero, which measures nothing."""
    return over / under if over > 0 and under > 0 else math.nan


def ratio(name: str, over: float, under: float) -> Figure:
    return Figure(name, f"{duration(over)} / {duration(under)}", quotient(over, under))


def size_ratio(name: str, over: float, under: float) -> Figure:
    return Figure(name, f"{megabytes(over)} / {megabytes(under)}", over / under)


def speed(name: str, size: int, seconds: float) -> Figure:
    return Figure(name, f"{megabytes(size)} / {duration(seconds)}", quotient(size / 1e6, seconds), " MB/s")


def table(figures: Sequence[Figure]) -> str:
    rows = [(figure.name, figure.measured, figure.result) for figure in figures]
    return markdown_table([("what", "measured", "result"), *rows])
