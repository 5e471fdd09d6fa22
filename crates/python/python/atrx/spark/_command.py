"""The job's arguments, messages and exit status."""

import argparse
import re
import sys
import traceback

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession

import atrx

from . import _job
from ._listing import list_folder
from ._storage import Storage, cause_of
from ._summaries import Row

FORMATS = {"jsonl": "json", "parquet": "parquet"}
# Spark holds a file in one Java array.
LARGEST_MIB = 2000
ERRORS_SHOWN = 20


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Scans a folder of logs on a Spark cluster.")
    add = parser.add_argument
    add("logs", help="a folder, as a path or any URL that Spark reads")
    add("output", help="a new folder for the tables findings, files and summary")
    add("--format", choices=FORMATS, default="jsonl", help="default: jsonl")
    add("--rules", action="append", metavar="PACK", help="a pack on the driver; repeat it to layer packs")
    add("--lane", choices=["hunt", "alert", "enforce"], default="hunt", help="default: hunt")
    add("--compat", action="store_true", help="match as the reference engine does")
    add("--conversation", action="store_true", help="also scan what the user and the assistant wrote")
    add("--show-secrets", action="store_true", help="write credentials as they are; default: mask them")
    add("--max-file-mib", type=int, default=256, metavar="N", help="refuse larger files; default: 256")
    options = parser.parse_args()
    if not 1 <= options.max_file_mib <= LARGEST_MIB:
        parser.error(f"--max-file-mib must be from 1 to {LARGEST_MIB}")
    return options


def scan(spark: SparkSession, engine: atrx.Engine, options: argparse.Namespace) -> Row:
    storage = Storage(spark.sparkContext)
    output = storage.url(options.output)
    if not storage.is_folder(options.logs):
        raise ValueError(f"{options.logs} is not a folder; name the folder that holds the logs")
    if storage.exists(output):
        raise ValueError(f"{options.output} exists; name a new folder for the results")
    staging = f"{output}/_staging"
    try:
        entries = _job.prepare(storage, list_folder(storage, options.logs), staging, options.max_file_mib)
        return _job.run(spark, engine, list(entries), output, FORMATS[options.format])
    finally:
        storage.remove(staging)


def complain(text: str) -> None:
    """File names are hostile, so control characters and the commands of CI services are shown as escapes."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    shown = re.sub(r"#(?=#[a-zA-Z]*\[)", r"\\x23", shown)
    print(f"error: {shown}", file=sys.stderr)


def report(summary: Row) -> None:
    for error in summary["errors"][:ERRORS_SHOWN]:
        line = f":{error['line']}" if error["line"] else ""
        complain(f"{error['file']}{line}: {error['message']}")
    if not summary["files"]:
        complain("nothing was scanned; the files table gives the reason for each file")
    keys = ("files", "files_skipped", "messages", "skills", "findings", "problems")
    print(", ".join(f"{key}: {summary[key]}" for key in keys))


def run() -> int:
    options = parse()
    # The default local file system takes .NAME.crc for a checksum, and can't open a name with a colon.
    builder = SparkSession.builder.config(
        "spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem"
    )
    builder = builder.config("spark.hadoop.fs.file.impl.disable.cache", True)
    try:
        engine = atrx.Engine(
            options.rules,
            compat=options.compat,
            lane=options.lane,
            conversation=options.conversation,
            show_secrets=options.show_secrets,
        )
        with builder.getOrCreate() as spark:
            summary = scan(spark, engine, options)
    except Py4JJavaError as error:
        complain(f"{cause_of(error)}; Spark's log has more")
    except (OSError, ValueError) as error:
        complain(str(error))
    except Exception:
        # Python would exit with 1, which for atrx means a finding.
        traceback.print_exc()
    else:
        report(summary)
        return 0 if summary["complete"] else 2
    return 2
