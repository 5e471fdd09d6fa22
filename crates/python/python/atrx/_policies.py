"""What a policy is, and the five that are built in."""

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


class BuiltIn:
    """Checks only calls of `tools`, and only what is under the keys `arguments`, if those are given."""

    def __init__(
        self, kind: str, tools: Names, arguments: Names, entries: Names = None, schemes: Names = None
    ) -> None:
        self.__setstate__((kind, *map(_listed, (entries, schemes, tools, arguments))))

    def __call__(self, call: Call) -> list[Violation]:
        """What is wrong with the call. An empty list lets it through."""
        *_, tools, arguments = self._settings
        if tools and call.tool not in tools:
            return []
        nodes = flatten(call.arguments, arguments or ())
        return [Violation(*found) for found in self._native.check(well_formed(call.tool), nodes)]

    def __getstate__(self) -> tuple[Any, ...]:
        return self._settings

    def __setstate__(self, settings: tuple[Any, ...]) -> None:
        self._settings = settings
        self._native = _native.Policy(*settings)


def _listed(names: Names) -> list[str] | None:
    if isinstance(names, str):
        raise TypeError(f"expected a list of strings; write [{names!r}]")
    return None if names is None else [well_formed(name).strip() for name in names]


class ShellCommandAllowList(BuiltIn):
    """Refuses every command but one plain run of a listed one, such as `ls` or `git status`."""

    def __init__(self, allow: Iterable[str], *, tools: Names = None, arguments: Names = None) -> None:
        super().__init__("shell_allow_list", tools, arguments, allow)


class NoDangerousShellPatterns(BuiltIn):
    """A tripwire for well-known dangerous shell text. It is neither a parser nor a boundary."""

    def __init__(self, *, tools: Names = None, arguments: Names = None) -> None:
        super().__init__("dangerous_shell_patterns", tools, arguments)


class URLAllowList(BuiltIn):
    """Refuses every URL but those of the domains and their subdomains, by default over http or https."""

    def __init__(
        self, domains: Iterable[str], *, schemes: Names = None, tools: Names = None, arguments: Names = None
    ) -> None:
        super().__init__("url_allow_list", tools, arguments, domains, schemes)


class SensitiveDataFilter(BuiltIn):
    """Refuses keys and values that hold a keyword such as `password`. `keywords` replaces the defaults."""

    def __init__(self, keywords: Names = None, *, tools: Names = None, arguments: Names = None) -> None:
        super().__init__("sensitive_data", tools, arguments, keywords)


class CredentialFilter(BuiltIn):
    """Refuses text that has the shape of a key or token. Its reason never repeats the secret."""

    def __init__(self, *, tools: Names = None, arguments: Names = None) -> None:
        super().__init__("credentials", tools, arguments)
