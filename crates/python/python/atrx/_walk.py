"""Flattens a call's arguments into the list of nodes that the native policies read."""

import dataclasses
import enum
import io
import numbers
import os
import types
from collections import UserString
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Set
from typing import Any, TypeAlias

from ._errors import BlockError
from ._text import well_formed

MAX_VALUES = 5_000_000
MAX_CHARACTERS = 256 << 20

# Key, kind, text and number of children. Each node is followed by its children.
Node: TypeAlias = tuple[str, str, str, int]
TEXT, SCALAR, LIST, MAP, NULL = "tslmn"

# Where a value stands towards the arguments that a policy names.
_OUTSIDE, _NAMED, _INSIDE = range(3)


class Separate(tuple[object, ...]):
    """Values that are each read on their own, where a list of strings would be one command's words."""


def flatten(arguments: Mapping[str, object], names: Collection[str] = ()) -> list[Node]:
    """Lists every value once for each way in which a policy narrowed to `names` can read it."""
    nodes: list[Node] = []
    # It holds the containers too, since the id of a freed one would be used again.
    seen: dict[tuple[int, int], object] = {}
    pending: list[tuple[str, object, int]] = [("", arguments, _OUTSIDE if names else _INSIDE)]
    characters = 0
    while pending:
        key, value, place = pending.pop()
        value = _unwrapped(value)
        kind, text = (NULL, "") if (id(value), place) in seen else _classify(value)
        children: list[tuple[str, object, int]] = []
        if kind == LIST:
            children = [("", item, place) for item in _items(value)]
        elif kind == MAP:
            below = _OUTSIDE if place == _OUTSIDE else _INSIDE
            children = [(name, item, _NAMED if name in names else below) for name, item in _entries(value)]
        if kind in (LIST, MAP):
            seen[id(value), place] = value
        nodes.append((key, kind, text, len(children)))
        pending.extend(reversed(children))
        characters += len(key) + len(text)
        _check_size(len(nodes) + len(pending), characters)
    return nodes


def _check_size(values: int, characters: int = 0) -> None:
    if values > MAX_VALUES or characters > MAX_CHARACTERS:
        limit = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
        raise BlockError(f"the arguments hold more than {limit}; send less in one call", "unparseable")


def _unwrapped(value: object) -> object:
    while isinstance(value, enum.Enum):
        value = value.value
    if hasattr(type(value), "get_secret_value"):
        return value.get_secret_value()  # type: ignore[attr-defined]
    return value


def _is_model(value: object) -> bool:
    return hasattr(type(value), "__pydantic_fields_set__") or hasattr(type(value), "__fields_set__")


def _classify(value: object) -> tuple[str, str]:
    if isinstance(value, str):
        return TEXT, well_formed(value)
    if isinstance(value, os.PathLike):
        return _classify(os.fspath(value))
    if isinstance(value, bytes | bytearray | memoryview):
        return TEXT, bytes(value).decode(errors="replace")
    if isinstance(value, UserString):
        return _classify(value.data)
    if isinstance(value, numbers.Number):
        return SCALAR, str(value).lower()
    if value is None or isinstance(value, type | io.IOBase):
        return NULL, ""
    is_record = dataclasses.is_dataclass(value) or _is_model(value)
    if is_record or isinstance(value, Mapping | types.SimpleNamespace) or _is_named_tuple(value):
        return MAP, ""
    if isinstance(value, Collection):
        return LIST, ""
    if isinstance(value, Iterator | AsyncIterator):
        raise BlockError("an iterator can't be checked without using it up; pass a list", "unparseable")
    # URLs, UUIDs, dates and addresses. Other objects are connections and the like, not data.
    has_text = any("__str__" in vars(base) for base in type(value).__mro__[:-1])
    return (TEXT, well_formed(str(value))) if has_text else (NULL, "")


def _is_named_tuple(value: object) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields")


def _items(value: Any) -> Iterable[object]:
    _check_size(len(value))
    # With a null among them, strings are not taken for the words of one command.
    return [*value, None] if isinstance(value, Set | Separate) else value


def _entries(value: Any) -> Iterator[tuple[str, object]]:
    for key, item in _raw_entries(value):
        kind, name = _classify(_unwrapped(key))
        if kind in (LIST, MAP):
            yield "", key
        yield name, item


def _raw_entries(value: Any) -> Iterable[tuple[object, object]]:
    if isinstance(value, Mapping):
        return value.items()
    if _is_named_tuple(value):
        return zip(value._fields, value, strict=True)
    if dataclasses.is_dataclass(value):
        return [(field.name, getattr(value, field.name, None)) for field in dataclasses.fields(value)]
    return [*vars(value).items(), *(getattr(value, "__pydantic_extra__", None) or {}).items()]
