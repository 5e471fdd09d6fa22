"""The decorator that checks a tool's arguments."""

import functools
import inspect
from collections.abc import AsyncGenerator, Callable, Generator
from typing import Any, TypeAlias, TypeVar, cast

from ._enforce import enforce, name_of
from ._policies import BuiltIn, Call, Policy
from ._walk import Separate

Function: TypeAlias = Callable[..., Any]
Tool = TypeVar("Tool", bound=Function)


def shield_tool(*policies: Policy | type[BuiltIn], name: str | None = None) -> Callable[[Tool], Tool]:
    """Checks each call's arguments before the function runs, and raises `BlockError` if a policy objects.

    `name` is the tool's name for the policies; by default, the function's.
    """
    if not policies:
        raise TypeError("shield_tool needs at least one policy")
    ready = [_ready(policy) for policy in policies]

    def decorate(function: Any) -> Any:
        if isinstance(function, staticmethod | classmethod):
            return type(function)(decorate(function.__func__))
        if not callable(function):
            raise TypeError("shield_tool needs policies; write @shield_tool(policy)")
        tool, signature = name or name_of(function), inspect.signature(function)
        receiver = _receiver(function, signature)

        def check(*args: Any, **kwargs: Any) -> None:
            enforce(ready, Call(tool, _by_name(signature.bind(*args, **kwargs), receiver)))

        return functools.wraps(function)(_wrapper(function, check))

    return decorate


def _ready(policy: Policy | type[BuiltIn]) -> Policy:
    made: object = cast(Function, policy)() if isinstance(policy, type) else policy
    if not callable(made):
        raise TypeError(f"a policy must be callable, not {type(made).__name__}; give each as an argument")
    if _is(inspect.iscoroutinefunction, made) or _is(inspect.isasyncgenfunction, made):
        raise TypeError(f"the policy {name_of(made)} is async; write it with plain def")
    return made


def _is(test: Callable[[object], bool], function: Function) -> bool:
    return test(function) or test(type(function).__call__)


def _receiver(function: Function, signature: inspect.Signature) -> str | None:
    """The name of a method's `self` or `cls`, which the caller of a tool doesn't choose."""
    scope = getattr(function, "__qualname__", "").rpartition(".")[0]
    first = next(iter(signature.parameters), None)
    return first if scope and not scope.endswith("<locals>") and first in ("self", "cls") else None


def _by_name(bound: inspect.BoundArguments, receiver: str | None) -> dict[str, Any]:
    bound.apply_defaults()
    arguments: dict[str, Any] = {}
    for name, value in bound.arguments.items():
        kind = bound.signature.parameters[name].kind
        if kind is inspect.Parameter.VAR_KEYWORD:
            # A keyword can repeat the name of a positional-only parameter, and must not hide it.
            for key, item in value.items():
                arguments[key] = Separate((arguments[key], item)) if key in arguments else item
        elif name != receiver:
            arguments[name] = Separate(value) if kind is inspect.Parameter.VAR_POSITIONAL else value
    return arguments


def _wrapper(function: Function, check: Callable[..., None]) -> Function:
    """A function of the same sort, since frameworks look at that to learn how to call it."""

    def plain(*args: Any, **kwargs: Any) -> Any:
        check(*args, **kwargs)
        return function(*args, **kwargs)

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await plain(*args, **kwargs)

    def generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        return (yield from plain(*args, **kwargs))

    async def async_generator(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        inner = plain(*args, **kwargs)
        step = inner.asend(None)
        while True:
            try:
                item = await step
            except StopAsyncIteration:
                return
            try:
                step = inner.asend((yield item))
            except GeneratorExit:
                await inner.aclose()
                raise
            except BaseException as error:
                step = inner.athrow(error)

    if _is(inspect.iscoroutinefunction, function):
        return coroutine
    if _is(inspect.isasyncgenfunction, function):
        return async_generator
    return generator if _is(inspect.isgeneratorfunction, function) else plain
