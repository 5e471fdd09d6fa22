"""The scan itself: Spark reads whole files, executors scan each log, and every listed file gets a row."""

from collections.abc import Iterator
from dataclasses import replace

from py4j.protocol import Py4JJavaError
from pyspark import RDD, StorageLevel
from pyspark.sql import Row as SparkRow
from pyspark.sql import SparkSession

import atrx

from . import _groups, _summaries, _tables
from ._listing import Entry
from ._storage import Storage, cause_of
from ._summaries import File, Result, Row

UNREAD = "cannot be read: no executor could open it; check that all may read it, and see their logs"


def prepare(storage: Storage, entries: list[Entry], staging: str, max_mib: int) -> Iterator[Entry]:
    """Refuses files that are too large, and copies those that Spark hides to names that it reads."""
    for number, entry in enumerate(entries):
        leaf = entry.url.rpartition("/")[2]
        if entry.skipped or entry.problem or entry.size == 0:
            yield entry
        elif entry.size > max_mib << 20:
            advice = "raise --max-file-mib, or give it to atrx scan, which reads any size"
            yield replace(entry, problem=f"not scanned: it is larger than {max_mib} MiB; {advice}")
        elif leaf.startswith(("_", ".")) or leaf.endswith("._COPYING_"):
            try:
                storage.copy(entry.url, copy := f"{staging}/{number}")
                yield replace(entry, url=copy)
            except Py4JJavaError as error:
                yield replace(entry, problem=f"cannot be copied for Spark to read: {cause_of(error)}")
        else:
            yield entry


def run(spark: SparkSession, engine: atrx.Engine, entries: list[Entry], output: str, form: str) -> Row:
    """Writes the tables, and returns the summary."""
    context = spark.sparkContext
    wanted = [entry for entry in entries if not (entry.skipped or entry.problem)]
    alone, rotated = _groups.divide(wanted)
    # A file that is a whole log is scanned where it is read.
    files = _read(spark, alone, gathers=False).union(_read(spark, rotated, gathers=True))
    shared = context.broadcast(engine)
    # Kept, so that each file is scanned once for all three tables.
    scanned = files.mapPartitions(lambda task: _groups.scan(shared.value, task)).persist(
        StorageLevel.DISK_ONLY
    )

    def write(table: str, rows: RDD[Row], schema: str) -> None:
        writer = spark.createDataFrame(rows, schema).write
        writer.format(form).option("ignoreNullFields", False).save(f"{output}/{table}")

    write("findings", _rows(scanned, "findings"), _tables.FINDINGS)

    opened = set(_rows(scanned, "files").map(lambda row: row["file"]).collect())
    nothing = _summaries.blank(engine)
    rest: list[Result] = []
    for entry in entries:
        if entry.skipped or entry.problem or entry.name not in opened:
            rest += _summaries.unopened(nothing, entry.name, entry.skipped, entry.problem or UNREAD)
    results = scanned.union(context.parallelize(rest, 1))
    write("files", _rows(results, "files"), _tables.FILES)

    summary = _rows(results, "summary").fold(nothing, _summaries.merge)
    write("summary", context.parallelize([summary], 1), _tables.SUMMARY)
    return summary


def _rows(results: RDD[Result], table: str) -> RDD[Row]:
    return results.filter(lambda result: result[0] == table).values()


def _read(spark: SparkSession, entries: list[Entry], *, gathers: bool) -> RDD[File]:
    """A file that can't be opened is left out, for the caller to notice."""
    context = spark.sparkContext
    empty = context.parallelize(
        [(entry.name, b"", entry.in_skill) for entry in entries if entry.size == 0], 1
    )
    names = {entry.url: (entry.name, entry.in_skill) for entry in entries if entry.size > 0}
    if not names:
        return empty
    shared = context.broadcast(names)
    # These are files, not patterns, and a folder such as day=1 is not a column.
    reader = spark.read.format("binaryFile").options(
        __globPaths__=False, recursiveFileLookup=True, ignoreMissingFiles=True, ignoreCorruptFiles=True
    )
    files = reader.load(list(names)).select("path", "content")
    rows = (_groups.gather(files, entries) if gathers else files).rdd

    def file_of(row: SparkRow) -> File:
        name, in_skill = shared.value[row.path]
        return name, bytes(row.content), in_skill

    return rows.map(file_of).union(empty)
