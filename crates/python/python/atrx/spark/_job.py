"""The scan itself: Spark reads whole files, executors scan them, and every listed file gets a summary."""

from collections.abc import Iterator
from dataclasses import replace

from py4j.protocol import Py4JJavaError
from pyspark import RDD, StorageLevel
from pyspark.sql import SparkSession

import atrx

from . import _summaries, _tables
from ._listing import Entry
from ._storage import Storage, cause_of
from ._summaries import Result, Row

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
    shared = context.broadcast(engine)
    in_skills = context.broadcast({entry.name for entry in wanted if entry.in_skill})
    # Kept, so that each file is scanned once for all three tables.
    results: RDD[Result] = (
        _read(spark, wanted)
        .flatMap(lambda file: _summaries.scan(shared.value, *file, in_skill=file[0] in in_skills.value))
        .persist(StorageLevel.DISK_ONLY)
    )

    def write(table: str, rows: RDD[Row], schema: str) -> None:
        writer = spark.createDataFrame(rows, schema).write
        writer.format(form).option("ignoreNullFields", False).save(f"{output}/{table}")

    write("findings", results.filter(lambda result: result[0] is None).values(), _tables.FINDINGS)

    scanned = results.filter(lambda result: result[0] is not None)
    opened = set(scanned.keys().collect())
    nothing = _summaries.blank(engine)
    rest: list[Result] = [
        (entry.name, _summaries.unopened(nothing, entry.name, entry.skipped, entry.problem or UNREAD))
        for entry in entries
        if entry.skipped or entry.problem or entry.name not in opened
    ]
    files = scanned.union(context.parallelize(rest, 1))
    write("files", files.map(lambda file: _summaries.file_row(str(file[0]), file[1])), _tables.FILES)

    summary = files.values().fold(nothing, _summaries.merge)
    write("summary", context.parallelize([summary], 1), _tables.SUMMARY)
    return summary


def _read(spark: SparkSession, entries: list[Entry]) -> RDD[tuple[str, bytes]]:
    """Each file's name and content. One that can't be opened is left out, for the caller to notice."""
    context = spark.sparkContext
    empty = context.parallelize([(entry.name, b"") for entry in entries if entry.size == 0], 1)
    names = {entry.url: entry.name for entry in entries if entry.size > 0}
    if not names:
        return empty
    shared = context.broadcast(names)
    # These are files, not patterns, and a folder such as day=1 is not a column.
    reader = spark.read.format("binaryFile").options(
        __globPaths__=False, recursiveFileLookup=True, ignoreMissingFiles=True, ignoreCorruptFiles=True
    )
    rows = reader.load(list(names)).select("path", "content").rdd
    return rows.map(lambda row: (shared.value[row.path], bytes(row.content))).union(empty)
