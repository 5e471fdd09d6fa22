"""What a policy is, and those that are built in."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _native
from ._errors import Violation
from ._text import well_formed
from ._walk import flatten


@dataclass(frozen=True)
class Call:
    """One call of a tool. `arguments` holds the very objects that the tool will get, by name."""

    tool: str
    arguments: Mapping[str, Any]

    def texts(self) -> list[str]:
        """Every key, string and number of the arguments, at any depth."""
        return [text for key, _, value, _ in flatten(self.arguments) for text in (key, value) if text]


Policy: TypeAlias = Callable[[Call], bool | str | Violation | Iterable[str | Violation] | None]
Names: TypeAlias = Iterable[str] | None

_PICKLED_KEYS = ("allow", "domains", "keywords", "schemes", "tools", "arguments")


class BuiltIn:
    """Checks only calls of `tools`, and only what is under the keys `arguments`, if those are given."""

    def __init__(self, kind: str, others: Mapping[str, Any] | None = None, **lists: Names) -> None:
        settings = {key: _listed(names) for key, names in lists.items()}
        self.__setstate__((kind, {**settings, **(others or {})}))

    def __call__(self, call: Call) -> list[Violation]:
        """What is wrong with the call. An empty list lets it through."""
        tools = self._settings.get("tools")
        # Flattening can fail, and so block a call that is none of this policy's business.
        if tools and not _native.Policy.covers(tools, well_formed(call.tool)):
            return []
        nodes = flatten(self._read(call), self._settings.get("arguments") or ())
        return [Violation(*found) for found in self._native.check(well_formed(call.tool), nodes)]

    def _read(self, call: Call) -> Mapping[str, Any]:
        return call.arguments

    def __getstate__(self) -> tuple[Any, ...]:
        return self._kind, self._settings

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._kind, *rest = state
        settings = rest[0]
        if len(rest) > 1:  # As version 0.1 pickled it.
            settings = dict(zip(_PICKLED_KEYS, [rest[0], rest[0], *rest], strict=True))
        self._settings: dict[str, Any] = {key: value for key, value in settings.items() if value is not None}
        if self._settings.get("compound") == ["true"]:  # An older pickle holds the switch as a list.
            self._settings["compound"] = True
        self._native = _native.Policy(self._kind, self._settings)


def _listed(names: Names) -> list[str] | None:
    if isinstance(names, str):
        raise TypeError(f"expected a list of strings; write [{names!r}]")
    return None if names is None else [well_formed(name).strip() for name in names]


class ShellCommandAllowList(BuiltIn):
    """Refuses every command but a listed one, such as `git status`, or with `compound` a chain of them."""

    def __init__(
        self,
        allow: Iterable[str],
        *,
        compound: bool = False,
        refuse: Names = None,
        tools: Names = None,
        arguments: Names = None,
    ) -> None:
        switches = {"compound": bool(compound)}
        super().__init__(
            "shell_allow_list", switches, allow=allow, refuse=refuse, tools=tools, arguments=arguments
        )


class ToolAllowList(BuiltIn):
    """Refuses every tool but the listed ones. In a name, `*` stands for any text."""

    def __init__(self, allow: Iterable[str]) -> None:
        super().__init__("tool_allow_list", allow=allow)

    def _read(self, call: Call) -> Mapping[str, Any]:
        return {}


class PathAllowList(BuiltIn):
    """Refuses every path outside the folders `roots`, and those that match a glob of `refuse`."""

    def __init__(
        self,
        roots: Iterable[str | os.PathLike[str]],
        *,
        refuse: Names = None,
        tools: Names = None,
        arguments: Names = None,
    ) -> None:
        folders = roots if isinstance(roots, str) else [os.fspath(root) for root in roots]
        super().__init__("path_allow_list", roots=folders, refuse=refuse, tools=tools, arguments=arguments)


class ShellCommandDenyList(BuiltIn):
    """Refuses the commands of `entries`, which have the keys of a policy file's. An `ask` blocks too."""

    def __init__(self, entries: Iterable[Mapping[str, Any]], *, tools: Names = None) -> None:
        super().__init__("shell_deny_list", {"entries": [dict(entry) for entry in entries]}, tools=tools)


class ProtectedPaths(BuiltIn):
    """Refuses the paths of `entries`, which have the keys of a policy file's. An `ask` blocks too."""

    def __init__(self, entries: Iterable[Mapping[str, Any]], *, tools: Names = None) -> None:
        super().__init__("protected_paths", {"entries": [dict(entry) for entry in entries]}, tools=tools)


class NoDangerousShellPatterns(BuiltIn):
    """A tripwire for well-known dangerous shell text. It is neither a parser nor a boundary."""

    def __init__(self, *, tools: Names = None, arguments: Names = None) -> None:
        super().__init__("dangerous_shell_patterns", tools=tools, arguments=arguments)


class URLAllowList(BuiltIn):
    """Refuses every URL but those of the domains and their subdomains, by default over http or https."""

    def __init__(
        self, domains: Iterable[str], *, schemes: Names = None, tools: Names = None, arguments: Names = None
    ) -> None:
        super().__init__("url_allow_list", domains=domains, schemes=schemes, tools=tools, arguments=arguments)


class SensitiveDataFilter(BuiltIn):
    """Refuses keys and values that hold a keyword such as `password`. `keywords` replaces the defaults."""

    def __init__(self, keywords: Names = None, *, tools: Names = None, arguments: Names = None) -> None:
        super().__init__("sensitive_data", keywords=keywords, tools=tools, arguments=arguments)


class CredentialFilter(BuiltIn):
    """Refuses text that has the shape of a key or token. Its reason never repeats the secret."""

    def __init__(self, *, tools: Names = None, arguments: Names = None) -> None:
        super().__init__("credentials", tools=tools, arguments=arguments)
