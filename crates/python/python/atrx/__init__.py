"""Agent Threat Rules for Python: scan text and MCP logs, and shield an agent's tools."""

from ._engine import Engine
from ._errors import BlockError, LoadError, Violation
from ._events import Detection, Evaluation, Event, Match
from ._native import VERSION
from ._policies import (
    Call,
    CredentialFilter,
    NoDangerousShellPatterns,
    PathAllowList,
    Policy,
    ProtectedPaths,
    SensitiveDataFilter,
    ShellCommandAllowList,
    ShellCommandDenyList,
    ToolAllowList,
    URLAllowList,
)
from ._reports import Finding, Report
from ._shield import shield_tool

__version__: str = VERSION
__all__ = [
    "BlockError",
    "Call",
    "CredentialFilter",
    "Detection",
    "Engine",
    "Evaluation",
    "Event",
    "Finding",
    "LoadError",
    "Match",
    "NoDangerousShellPatterns",
    "PathAllowList",
    "Policy",
    "ProtectedPaths",
    "Report",
    "SensitiveDataFilter",
    "ShellCommandAllowList",
    "ShellCommandDenyList",
    "ToolAllowList",
    "URLAllowList",
    "Violation",
    "shield_tool",
]
