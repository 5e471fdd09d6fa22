"""Scans one file, and adds up summaries. Executors run this."""

import json
from collections.abc import Iterator
from typing import Any

import atrx
from atrx import _native

Row = dict[str, Any]
# A finding with no file name, or a file's name and its summary.
Result = tuple[str | None, Row]

COUNTS = (
    *("files", "files_skipped", "files_without_traffic", "bytes", "bad_bytes", "records", "messages"),
    *("skills", "truncated", "refused", "recognised", "unrecognised", "noise_lines", "without_payload"),
    *("findings", "problems", "unclaimed", "evicted", "untimed", "out_of_order"),
)
NOT_SCANNED = "not scanned: "


def scan(engine: atrx.Engine, name: str, data: bytes, *, in_skill: bool) -> Iterator[Result]:
    report = engine._scan_in_skill(data, name) if in_skill else engine.scan_bytes(data, name=name)
    for finding in report.findings:
        yield None, dict(finding.to_dict())
    summary = dict(report.summary)
    yield name, summary if in_skill else _as_in_a_folder(summary)


def _as_in_a_folder(summary: Row) -> Row:
    """A file with nothing to scan is a problem when it is named, but in a folder it is only skipped."""
    for error in summary["errors"]:
        if error["line"] is None and error["message"].startswith(NOT_SCANNED):
            return summary | {
                "skipped": [{"file": error["file"], "reason": error["message"].removeprefix(NOT_SCANNED)}],
                "errors": [other for other in summary["errors"] if other is not error],
                "problems": summary["problems"] - 1,
            }
    return summary


def blank(engine: atrx.Engine) -> Row:
    """The summary of no files, which still tells of the rules."""
    summary: Row = dict(engine.scan_bytes(b"", name="empty").summary)
    return summary | dict.fromkeys(COUNTS, 0) | {"errors": [], "skipped": [], "no_traffic": []}


def unopened(nothing: Row, name: str, skipped: str | None, problem: str | None) -> Row:
    summary = nothing | {"files_skipped": 1}
    if skipped:
        return summary | {"skipped": [{"file": name, "reason": skipped}]}
    return summary | {"problems": 1, "errors": [{"file": name, "line": None, "message": problem}]}


def merge(left: Row, right: Row) -> Row:
    total: Row = json.loads(_native.merge_summaries(json.dumps(left), json.dumps(right)))
    return total


def file_row(name: str, summary: Row) -> Row:
    skipped = summary["skipped"][0]["reason"] if summary["skipped"] else None
    return summary | {"file": name, "scanned": summary["files"] > 0, "skipped": skipped}
