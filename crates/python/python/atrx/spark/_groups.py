"""Brings the files of each log to one task, since a session may go on from one of them to the next."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from pyspark.sql import DataFrame
from pyspark.sql.functions import broadcast

import atrx
from atrx import _native

from . import _summaries
from ._listing import Entry
from ._summaries import File, Result


def divide(entries: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The files that can be scanned alone, and those that share a log with others."""
    sizes = Counter(_native.log_of(entry.name) for entry in entries if entry.size > 0)
    alone: list[Entry] = []
    rotated: list[Entry] = []
    for entry in entries:
        is_alone = entry.size == 0 or sizes[_native.log_of(entry.name)] == 1
        (alone if is_alone else rotated).append(entry)
    return alone, rotated


def gather(files: DataFrame, entries: list[Entry]) -> DataFrame:
    """Moves the files of each log next to one another, in the order of `entries`.

    Java does the sorting, since it spills to disk by size, while Python would hold many files at once.
    """
    spark = files.sparkSession
    places = [(entry.url, _native.log_of(entry.name), number) for number, entry in enumerate(entries)]
    placed = files.join(
        broadcast(spark.createDataFrame(places, "path string, log string, number long")), "path"
    )
    logs = len({log for _, log, _ in places})
    tasks = min(logs, max(files.rdd.getNumPartitions(), spark.sparkContext.defaultParallelism))
    return placed.repartition(tasks, "log").sortWithinPartitions("log", "number")


def scan(engine: atrx.Engine, files: Iterable[File]) -> Iterator[Result]:
    """Scans a task's files, a log at a time."""
    for _, group in groupby(files, lambda file: _native.log_of(file[0])):
        yield from _summaries.scan(engine, group)
