"""Scans the files of one log, and adds up summaries. Executors run this."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import atrx
from atrx import _native

Row = dict[str, Any]
# A file's name, its content, and whether it lies in the folder of a skill.
File = tuple[str, bytes, bool]
# The name of a table, and a row for it. The rows for `summary` are still to be added up.
Result = tuple[str, Row]

COUNTS = (
    *("files", "files_skipped", "files_without_traffic", "bytes", "bad_bytes", "records", "messages"),
    *("skills", "truncated", "refused", "recognised", "unrecognised", "noise_lines", "without_payload"),
    *("findings", "problems", "unclaimed", "evicted", "untimed", "out_of_order"),
)


def scan(engine: atrx.Engine, files: Iterable[File]) -> Iterator[Result]:
    report, totals = engine._scan_group(files)
    for finding in report.findings:
        yield "findings", finding.to_dict()
    for name, summary in totals.items():
        yield "files", _file_row(name, summary)
    yield "summary", report.summary


def blank(engine: atrx.Engine) -> Row:
    """The summary of no files, which still tells of the rules."""
    summary: Row = dict(engine.scan_bytes(b"", name="empty").summary)
    return summary | dict.fromkeys(COUNTS, 0) | {"errors": [], "skipped": [], "no_traffic": []}


def unopened(nothing: Row, name: str, skipped: str | None, problem: str | None) -> list[Result]:
    summary = nothing | {"files_skipped": 1}
    if skipped:
        summary |= {"skipped": [{"file": name, "reason": skipped}]}
    else:
        summary |= {"problems": 1, "errors": [{"file": name, "line": None, "message": problem}]}
    return [("files", _file_row(name, summary)), ("summary", summary)]


def merge(left: Row, right: Row) -> Row:
    total: Row = json.loads(_native.merge_summaries(json.dumps(left), json.dumps(right)))
    return total


def _file_row(name: str, summary: Row) -> Row:
    skipped = summary["skipped"][0]["reason"] if summary["skipped"] else None
    return summary | {"file": name, "scanned": summary["files"] > 0, "skipped": skipped}
