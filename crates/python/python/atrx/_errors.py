"""What atrx raises."""

from dataclasses import dataclass


class LoadError(ValueError):
    """A pack did not load. `errors` has every cause, each with its file and line."""

    def __init__(self, errors: list[str]) -> None:
        super().__init__(errors)
        self.errors = errors

    def __str__(self) -> str:
        return "\n".join(self.errors)


@dataclass(frozen=True)
class Violation:
    """One objection to a call. `argument` is a path such as `steps[1].run`."""

    reason: str
    category: str = "unspecified"
    policy: str = ""
    argument: str = ""


class BlockError(Exception):
    """A call was blocked. The attributes are those of the first of its `violations`."""

    def __init__(
        self, reason: str, category: str = "unspecified", policy: str = "", argument: str = ""
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.category = category
        self.policy = policy
        self.argument = argument
        self.violations: tuple[Violation, ...] = (Violation(reason, category, policy, argument),)

    def __reduce__(self) -> tuple[object, ...]:
        # The class that is raised under the MCP SDK can't be imported by name.
        return BlockError, (self.reason,), vars(self)

    def __str__(self) -> str:
        return f"blocked by {self.policy or 'a policy'} ({self.category}): {self.reason}"
