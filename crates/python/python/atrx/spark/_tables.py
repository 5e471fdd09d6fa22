"""The schemas of the three tables. Nothing is inferred, so a scan with no findings has the same columns."""

from ._summaries import COUNTS

_ERRORS = "errors array<struct<file: string, line: long, message: string>>"

FINDINGS = """
    rule_id string, title string, message string, severity string, category string,
    file string, line long, path string,
    time string, session string, server string, tool string, call_id string,
    event_type string, matched_conditions array<string>, confidence double,
    excerpt struct<field: string, before: string, matched: string, after: string, decoded: boolean>,
    fingerprint string, suppressed boolean, corpus_version string, input_identifier string, matched_at string,
    layers array<string>,
    evidence array<struct<file: string, line: long, kind: string, tool: string, text: string>>,
    user string, provenance array<map<string, string>>
"""

FILES = f"""
    file string, scanned boolean, skipped string,
    {", ".join(f"{key} long" for key in COUNTS if not key.startswith("files"))},
    {_ERRORS}, format_version long
"""

SUMMARY = f"""
    complete boolean, {", ".join(f"{key} long" for key in COUNTS)},
    rules_loaded long, rules_left_out long, not_applied array<string>,
    unevaluable array<struct<rule: string, reason: string>>,
    baselined long, baseline_unmatched long, suppressed long, redacted boolean,
    no_traffic array<string>, skipped array<struct<file: string, reason: string>>,
    {_ERRORS}, format_version long, ignored long, warnings array<string>,
    partly_unevaluable array<struct<rule: string, reason: string>>
"""
