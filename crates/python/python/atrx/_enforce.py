"""Runs policies on a call. Whatever goes wrong in one blocks the call."""

import dataclasses
import functools
import sys
from collections.abc import Iterable, Iterator

from . import _native
from ._errors import BlockError, Violation
from ._policies import Call, Policy
from ._text import well_formed


def name_of(function: object) -> str:
    """The name of a function, of a partial's function, or of a callable object's class."""
    named = function if hasattr(function, "__name__") else getattr(function, "func", function)
    return str(getattr(named, "__name__", type(function).__name__))


def enforce(policies: Iterable[Policy], call: Call) -> None:
    """Raises `BlockError` with the violations of every policy, if there are any."""
    violations: list[Violation] = []
    cause = None
    for policy in policies:
        try:
            violations += [_finished(found, policy) for found in _violations(policy(call))]
        except BlockError as error:
            violations += [_finished(found, policy) for found in error.violations]
        except Exception as error:
            # Its message may quote an argument, and the reason is shown to the model.
            cause = cause or error
            violations.append(Violation(f"the policy raised {type(error).__name__}", policy=name_of(policy)))
    if violations:
        blocked = _error_type()(*dataclasses.astuple(violations[0]))
        blocked.violations = tuple(violations)
        raise blocked from cause


def _error_type() -> type[BlockError]:
    """The MCP SDK hides an exception's text from the model unless it is the SDK's own `ToolError`."""
    tool_error = getattr(sys.modules.get("mcp.server.mcpserver.exceptions"), "ToolError", None)
    return BlockError if tool_error is None else _block_error_that_is(tool_error)


@functools.cache
def _block_error_that_is(base: type) -> type[BlockError]:
    return type("BlockError", (BlockError, base), {"__module__": "atrx"})


def _violations(answer: object) -> Iterator[Violation]:
    if answer is None or answer is True:
        return
    if answer is False:
        answer = "the policy refused the call"
    for item in answer if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]:
        if not isinstance(item, str | Violation):
            raise TypeError(f"a policy gave {type(item).__name__}; give None, a bool, a str or a Violation")
        yield Violation(item) if isinstance(item, str) else item


def _finished(violation: Violation, policy: Policy) -> Violation:
    reason, argument = _without_secret(violation.reason), _without_secret(violation.argument)
    return Violation(reason, violation.category, violation.policy or name_of(policy), argument)


def _without_secret(text: str) -> str:
    return "[hidden: it holds a credential]" if _native.holds_secret(well_formed(text)) else text
