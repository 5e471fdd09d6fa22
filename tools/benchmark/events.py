"""The content of each event in an MCP log, as the manual defines it, for a peer that reads no JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common.programs import ToolError


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def has_whitespace(text: str) -> bool:
    return any(map(str.isspace, text))


def walk(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from walk(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            is_label = key in ("type", "mimeType", "role") or (
                key in ("data", "blob") and "mimeType" in value
            )
            if key == "icons" or (is_label and isinstance(item, str) and not has_whitespace(item)):
                continue
            if has_whitespace(key):
                yield key
            yield from walk(item)


def strings(value: Any) -> str:
    return "\n".join(dict.fromkeys(filter(None, walk(value))))


def without(mapping: dict[str, Any], unwanted: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key != unwanted}


def message_contents(message: dict[str, Any]) -> Iterator[str]:
    params, result = message.get("params"), message.get("result")
    if message.get("method") == "tools/call" and isinstance(params, dict):
        arguments = params.get("arguments", {})
        yield from (compact(arguments), strings(arguments))
        return
    if isinstance(result, dict) and isinstance(result.get("tools"), list):
        for tool in result["tools"]:
            yield from (compact(without(tool, "icons")), strings(tool))
        result = without(result, "tools")
    yield strings([result, message.get("error"), params])


def messages(traffic: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each JSON-RPC message with its session. A line is one, or holds one under `message`."""
    for number, line in enumerate(traffic.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            message = record.get("message", record)
            if "jsonrpc" not in message:
                raise ValueError("no `jsonrpc` key")
        except (ValueError, TypeError, AttributeError) as error:
            raise ToolError(
                f"{traffic}:{number}: {error}; --traffic takes UTF-8 with one JSON-RPC message on each line"
            ) from error
        yield record.get("session"), message


def contents(traffic: Path) -> list[bytes]:
    found = [content for _, message in messages(traffic) for content in message_contents(message) if content]
    if not found:
        raise ToolError(f"{traffic} holds no text to scan; give --traffic a log of MCP messages")
    return [content.encode(errors="replace") for content in found]
