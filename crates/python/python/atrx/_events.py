"""An event, and what evaluating one gives back."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal[
    "llm_input",
    "llm_output",
    "tool_call",
    "tool_response",
    "multi_agent_message",
    "agent_behavior",
    "mcp_exchange",
    "skill",
]


@dataclass(frozen=True)
class Event:
    """One thing that an agent did or saw. Its kind decides which rules run."""

    kind: Kind
    content: str = ""
    _: KW_ONLY
    fields: Mapping[str, str] = field(default_factory=dict)
    metadata: Mapping[str, str] = field(default_factory=dict)
    metrics: Mapping[str, float] = field(default_factory=dict)
    trace: Mapping[str, object] | None = None


@dataclass(frozen=True)
class Match:
    """A condition that matched. `span` holds string indices into the text that `field` read."""

    condition: str
    field: str | None
    span: tuple[int, int] | None
    text: str | None
    provenance: dict[str, str] | None = None


@dataclass(frozen=True)
class Detection:
    """A rule that fired. If `decoded`, it fired in a skill's base64, which its spans then cover."""

    rule_id: str
    title: str
    severity: str
    category: str
    confidence: float
    decoded: bool
    matches: list[Match]


@dataclass(frozen=True)
class Evaluation:
    """The rules that fired, worst first, and the ids of those whose match ran out of budget."""

    findings: list[Detection]
    undecided: list[str]

    @property
    def complete(self) -> bool:
        """Whether every rule was decided."""
        return not self.undecided

    @property
    def clean(self) -> bool:
        """Whether every rule was decided, and none fired."""
        return self.complete and not self.findings
