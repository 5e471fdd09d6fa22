"""Hyperscan as a peer: the pack's patterns in one database, one block scan per event."""

import hashlib
import re
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import hyperscan

FLAGS = hyperscan.HS_FLAG_CASELESS | hyperscan.HS_FLAG_PREFILTER | hyperscan.HS_FLAG_SINGLEMATCH
LEADING_FLAGS = re.compile(r"^\(\?[imsx]+\)")
# What Hyperscan may refuse: escapes that PCRE lacks, backreferences, `[^]`, inner anchors, and a leading
# lookaround, which the prefilter flag drops and which may leave nothing. To try every pattern takes minutes.
DOUBTFUL = re.compile(rb"\\[upPk1-9]|\[\^?\]|(?<!\\)\$.|(?<![\[\\])\^|^(?:\^|\(\?:)*\(\?<?[=!]")
NEVER_PARSES = rb"\g"


def accepts(pattern: bytes) -> bool:
    """Patterns are checked in order, so a broken second one stops short of the costly build."""
    try:
        hyperscan.Database().compile(expressions=[pattern, NEVER_PARSES], ids=[0, 1], flags=FLAGS)
    except hyperscan.error as error:
        return "Invalid reference after \\g at index 0" in str(error)
    raise AssertionError("Hyperscan accepted a pattern that is not one")


def accepted(patterns: Sequence[str]) -> list[bytes]:
    plain = (LEADING_FLAGS.sub("", pattern).encode() for pattern in patterns if pattern.isascii())
    return [pattern for pattern in plain if not DOUBTFUL.search(pattern) or accepts(pattern)]


def database(patterns: Sequence[str], cache: Path) -> hyperscan.Database:
    """Compiles on first use, which takes minutes, and keeps the result in `cache`."""
    key = hashlib.sha256(repr((version("hyperscan"), FLAGS, patterns)).encode()).hexdigest()
    stored = cache / f"hyperscan-{key[:16]}.db"
    if not stored.exists():
        expressions = accepted(patterns)
        print(f"Compiling {len(expressions):,} patterns for Hyperscan, once: about 9 minutes", flush=True)
        compiled = hyperscan.Database()
        compiled.compile(expressions=expressions, ids=list(range(len(expressions))), flags=FLAGS)
        partial = stored.with_suffix(".partial")
        partial.write_bytes(hyperscan.dumpb(compiled))
        partial.replace(stored)
    loaded = hyperscan.loadb(stored.read_bytes(), hyperscan.HS_MODE_BLOCK)
    loaded.scratch = hyperscan.Scratch(loaded)
    return loaded


def scan_seconds(compiled: hyperscan.Database, contents: Sequence[bytes]) -> float:
    """Times the scans alone. Candidates are dropped, not confirmed."""

    def drop(_id: int, _start: int, _end: int, _flags: int, _context: object) -> None:
        return None

    started = time.perf_counter()
    for content in contents:
        compiled.scan(content, match_event_handler=drop)
    return time.perf_counter() - started
