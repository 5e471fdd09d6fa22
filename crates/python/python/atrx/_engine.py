"""A pack of rules, ready to run."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from . import _native
from ._events import Detection, Evaluation, Event, Kind, Match
from ._reports import Finding, Report
from ._text import well_formed

StrPath: TypeAlias = str | os.PathLike[str]

_PICKLE_VERSION = 2
_SKILL_NAME = re.compile(r"[^/]\.md(\.(gz|zst|zstd))?\Z", re.IGNORECASE)


class Engine:
    """Loads a folder of rules, a rule's file or a pack's .tgz; by default, the built-in pack.

    Of several packs, a later one's rule replaces an earlier one of the same id. Raises `LoadError` if any
    rule is wrong. Threads may share an engine, and a pickled one carries its rules. Credentials are masked
    in all that it returns, unless it is to `show_secrets`.
    """

    def __init__(
        self,
        rules: StrPath | Iterable[StrPath] | None = None,
        *,
        compat: bool = False,
        lane: Literal["hunt", "alert", "enforce"] = "hunt",
        conversation: bool = False,
        show_secrets: bool = False,
    ) -> None:
        named = [rules] if isinstance(rules, str | bytes | os.PathLike) else rules
        paths = [] if named is None else [os.fsdecode(path) for path in named]
        if named is not None and not paths:
            raise ValueError("rules is empty; name a pack, or leave it out for the built-in one")
        self._options = (compat, lane, show_secrets)
        self._native = _native.Engine(paths, [], *self._options)
        self._conversation = conversation

    @property
    def rule_ids(self) -> list[str]:
        """The id of each rule that was loaded, in order."""
        return self._native.rule_ids()

    @property
    def corpus_version(self) -> str:
        """A digest of the rules' text."""
        return self._native.corpus_version

    def evaluate(self, event: Event) -> Evaluation:
        """Runs the rules on one event."""
        texts = (well_formed(event.content), _pairs(event.fields), _pairs(event.metadata))
        trace = None if event.trace is None else well_formed(json.dumps(event.trace, ensure_ascii=False))
        result = json.loads(self._native.evaluate((event.kind, *texts, list(event.metrics.items()), trace)))
        return Evaluation([_detection(**row) for row in result["findings"]], result["undecided"])

    def scan_text(self, text: str, kind: Kind = "tool_response") -> Evaluation:
        """Runs the rules on plain text, by default as a tool's result."""
        return self.evaluate(Event(kind, text))

    def scan_message(self, message: Mapping[str, object] | Sequence[object] | str | bytes) -> Report:
        """Scans one MCP message or other log record, parsed or as JSON."""
        if not isinstance(message, str | bytes):
            plain = dict(message) if isinstance(message, Mapping) else message
            message = json.dumps(plain, ensure_ascii=False)
        data = well_formed(message).encode() if isinstance(message, str) else message
        return self.scan_bytes(data, name="<message>")

    def scan_file(self, path: StrPath, *, name: str | None = None) -> Report:
        """Scans a log, a skill document or a folder. Raises `OSError` if there is nothing at `path`.

        A file is treated as if it were called `name`, which its findings then carry.
        """
        path = os.fsdecode(path)
        os.stat(path)  # noqa: PTH116 - Path("") would stand for the current folder
        if name is None:
            return _report(self._native.scan_path(path, self._conversation))
        return _report(self._native.scan_file(path, *_named(name), self._conversation))

    def scan_bytes(self, data: bytes | bytearray | memoryview, *, name: str) -> Report:
        """Scans what a file called `name` holds. A name that ends in `.md` makes it a skill document."""
        data = data if isinstance(data, bytes) else memoryview(data).tobytes()
        return _report(self._native.scan_bytes(data, *_named(name), self._conversation))

    def _scan_group(
        self, files: Iterable[tuple[str, bytes, bool]]
    ) -> tuple[Report, dict[str, dict[str, Any]]]:
        """Scans files together, as `scan_file` would in a folder, and gives each one's own totals too.

        A file is its name, its content, and whether it lies in the folder of a skill.
        """
        rows, totals = self._native.scan_group(iter(files), self._conversation)
        return _report(rows), {name: json.loads(summary) for name, summary in totals}

    def __repr__(self) -> str:
        return f"<atrx.Engine of {len(self.rule_ids)} rules, {self.corpus_version}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return (_PICKLE_VERSION, self._native.sources(), self._options, self._conversation)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] == 1:
            _, sources, (compat, lane), conversation = state
            state = (2, sources, (compat, lane, False), conversation)
        if state[0] != _PICKLE_VERSION:
            raise ValueError("this engine was pickled by another version of atrx; load its rules again")
        _, sources, self._options, self._conversation = state
        self._native = _native.Engine([], sources, *self._options)


def _pairs(texts: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(well_formed(name), well_formed(text)) for name, text in texts.items()]


def _named(name: str) -> tuple[str, bool]:
    return well_formed(name), _SKILL_NAME.search(name) is not None


def _detection(matches: list[dict[str, Any]], **rest: Any) -> Detection:
    found = [
        Match(it["condition"], it["field"], it["span"] and tuple(it["span"]), it["text"], it["provenance"])
        for it in matches
    ]
    return Detection(matches=found, **rest)


def _report(rows: list[str]) -> Report:
    return Report([Finding(**json.loads(row)) for row in rows[:-1]], json.loads(rows[-1]))
