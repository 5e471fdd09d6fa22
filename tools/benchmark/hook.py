"""Times the guard as Claude Code's hook, late in a long session."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from common.programs import ToolError

from . import events

OPTIONS = ("--policy", "builtin", "--rules", "builtin", "--blocking", "--severity", "high")


@dataclass(frozen=True)
class HookTimes:
    """The seconds of each hook that was timed."""

    before: list[float]
    after: list[float]


def exchanges(log: Path) -> Iterator[tuple[Any, Any]]:
    """The parameters and the result of each call in an MCP log."""
    waiting = {}
    for session, message in events.messages(log):
        key = (session, message.get("id"))
        if message.get("method") == "tools/call":
            waiting[key] = message["params"]
        elif "result" in message and key in waiting:
            yield waiting.pop(key), message["result"].get("content", [])


def hook_times(atrx: Path, log: Path, earlier: int, timed: int) -> HookTimes:
    """Gives the hooks the log's first calls as one session, and times those after the `earlier`."""
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as state:
        environment = {**os.environ, "XDG_STATE_HOME": state}

        def run(payload: dict[str, Any]) -> float:
            sent, words = json.dumps(payload).encode(), [str(atrx), "guard", *OPTIONS]
            started = time.perf_counter()
            done = subprocess.run(
                words, input=sent, capture_output=True, cwd=project, env=environment, check=False
            )
            seconds = time.perf_counter() - started
            if done.returncode != 0:
                raise ToolError(f"a hook failed: {done.stderr.decode(errors='replace')}")
            return seconds

        before, after = [], []
        for number, (params, result) in enumerate(islice(cycle(exchanges(log)), earlier + timed)):
            call = {"session_id": "bench", "cwd": project, "tool_use_id": f"call-{number}"}
            call |= {"tool_name": params["name"], "tool_input": params.get("arguments", {})}
            before.append(run({**call, "hook_event_name": "PreToolUse"}))
            after.append(run({**call, "hook_event_name": "PostToolUse", "tool_response": result}))
        if not before:
            raise ToolError(f"{log} has no call with its result")
        return HookTimes(before[earlier:], after[earlier:])
