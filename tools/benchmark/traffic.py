"""Writes MCP logs to scan."""

from collections.abc import Iterable, Iterator
from itertools import cycle, product
from pathlib import Path
from typing import Any

from .events import compact

TEXT_SIZE = 5_000_000
PIECE_SIZES = (200, 1_000, 400, 4_000, 100, 12_000)


def write(path: Path, messages: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as log:
        log.writelines(compact({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    return path


def result(number: int, text: str) -> dict[str, Any]:
    return {"id": number, "result": {"content": [{"type": "text", "text": text}]}}


def call(number: int, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"id": number, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def tool_list(count: int) -> dict[str, Any]:
    def tool(number: int) -> dict[str, Any]:
        description = f"Finds the parcels of depot {number}."
        return {"name": f"find_{number}", "description": description, "inputSchema": {"type": "object"}}

    return {"id": 1, "result": {"tools": [tool(number) for number in range(count)]}}


def file_reads(folder: Path) -> Iterator[dict[str, Any]]:
    """An agent that reads the documents and then the source under `folder`, a piece at a time."""
    files = (path for kind in ("md", "ts", "js") for path in sorted(folder.rglob(f"*.{kind}")))
    sizes, number, total = cycle(PIECE_SIZES), 0, 0
    for path in filter(Path.is_file, files):
        text, offset = path.read_text(encoding="utf-8", errors="replace"), 0
        while offset < len(text):
            piece = text[offset : offset + next(sizes)]
            arguments = {"path": path.relative_to(folder).as_posix(), "offset": offset}
            yield call(number, "read", arguments)
            yield result(number, piece)
            offset, number, total = offset + len(piece), number + 1, total + len(piece)
            if total >= TEXT_SIZE:
                return


def errands(sessions: int, calls: int) -> Iterator[dict[str, Any]]:
    """Sessions, all open at once, in which each call takes an address and a sentence from the last result."""

    def news(session: int, number: int) -> str:
        return f"Parcel {number} of round {session} left the depot at noon today."

    for number, session in product(range(calls), range(sessions)):
        arguments = {"to": f"desk{number}@example.com", "body": news(session, number)}
        answer = result(number, f"{news(session, number + 1)} Ask desk{number + 1}@example.com where it is.")
        for message in (call(number, "send_mail", arguments), answer):
            yield {"session": f"s{session}", "message": {"jsonrpc": "2.0", **message}}
