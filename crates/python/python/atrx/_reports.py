"""What a scan of a log gives back."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """A row of `atrx scan --format jsonl`."""

    rule_id: str
    title: str
    message: str
    severity: str
    category: str
    file: str
    line: int
    path: str | None
    time: str | None
    session: str | None
    server: str | None
    tool: str | None
    call_id: str | None
    event_type: str
    matched_conditions: list[str]
    confidence: float
    excerpt: dict[str, Any] | None
    fingerprint: str
    suppressed: bool
    corpus_version: str
    input_identifier: str
    matched_at: str
    layers: list[str] = field(default_factory=list)
    evidence: list[dict[str, Any]] = field(default_factory=list)
    user: str | None = None
    provenance: list[dict[str, str]] = field(default_factory=list)
    handling: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The row, as the command writes it."""
        row = asdict(self)
        if self.handling is None:
            del row["handling"]
        return row


@dataclass(frozen=True)
class Report:
    """A scan's findings in input order, and its summary row."""

    findings: list[Finding]
    summary: dict[str, Any]

    @property
    def complete(self) -> bool:
        """Whether all of the input was scanned. If not, `summary["errors"]` says why."""
        return bool(self.summary["complete"])

    @property
    def clean(self) -> bool:
        """Whether all of the input was scanned, and nothing was found."""
        return self.complete and not self.findings
