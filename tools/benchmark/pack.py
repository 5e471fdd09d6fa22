"""Reads a pack of rules."""

import re
from pathlib import Path
from typing import Any

import yaml

Rule = dict[str, Any]

TOKEN = re.compile(
    r"""
      ^\(\?[imsx]+\) | \(\?<\w+> | \[(?:\\.|[^\]\\])*\]
    | \\(?:[upP]\{[^}]*\} | k<\w+> | u[0-9a-fA-F]{4} | x[0-9a-fA-F]{2} | c[A-Za-z] | .)
    | (?P<word>[A-Za-z]{3,} | [\u4e00-\u9fff])
    """,
    re.VERBOSE | re.DOTALL,
)


def read_rules(folder: Path) -> list[Rule]:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml"))
    return [yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in files]


def conditions(rule: Rule) -> list[dict[str, Any]]:
    listed = rule["detection"].get("conditions")
    return listed if isinstance(listed, list) else []


def patterns(rules: list[Rule]) -> list[str]:
    return [
        condition["value"]
        for rule in rules
        for condition in conditions(rule)
        if condition.get("operator") == "regex"
    ]


def split_words(pattern: str) -> list[str]:
    """Splits a pattern so that each item at an odd index is a literal word or a Chinese character."""
    pieces, start = [], 0
    for token in TOKEN.finditer(pattern):
        if token["word"]:
            pieces += [pattern[start : token.start()], token["word"]]
            start = token.end()
    return [*pieces, pattern[start:]]


def words(rules: list[Rule]) -> list[str]:
    """Every literal word of every pattern, with repeats."""
    return [word.lower() for pattern in patterns(rules) for word in split_words(pattern)[1::2]]
