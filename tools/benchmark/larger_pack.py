"""Makes nine more rules of each official one, of the same shape but with other words."""

import hashlib
import random
import shutil
import string
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import yaml

from . import pack

COPIES = 9
# Words are swapped within groups of about this many, all of one length and about as common in the pack.
GROUP = 40
KEPT_KEYS = ("title", "status", "maturity", "severity", "tags", "agent_source")


Vocabulary = Callable[[list[str]], list[dict[str, str]]]


def new_words(words: list[str]) -> list[dict[str, str]]:
    """For each copy, each word with its letters moved along the alphabet. Few occur in traffic."""
    letters = string.ascii_lowercase
    shifts = [str.maketrans(letters, letters[step:] + letters[:step]) for step in range(1, COPIES + 1)]
    return [{word: word.translate(shift) for word in words} for shift in shifts]


def own_words(words: list[str]) -> list[dict[str, str]]:
    """For each copy, another of the pack's words for each. They occur in traffic, and many rules fire."""
    by_length = defaultdict(list)
    for word, _ in Counter(words).most_common():
        by_length[len(word)].append(word)
    shuffler = random.Random(0)
    tables: list[dict[str, str]] = [{} for _ in range(COPIES)]
    for ranked in by_length.values():
        groups = max(1, len(ranked) // GROUP)
        for index in range(groups):
            group = ranked[index * len(ranked) // groups : (index + 1) * len(ranked) // groups]
            shuffler.shuffle(group)
            for step, table in enumerate(tables, 1):
                table.update(zip(group, group[step:] + group[:step], strict=True))
    return tables


def reworded(pattern: str, table: dict[str, str]) -> str:
    pieces = pack.split_words(pattern)
    pieces[1::2] = [table.get(word.lower(), word) for word in pieces[1::2]]
    return "".join(pieces)


def write_copies(rules: list[pack.Rule], vocabulary: Vocabulary, folder: Path) -> None:
    words, seen, chooser = pack.words(rules), set(pack.patterns(rules)), random.Random(0)
    for copy, table in enumerate(vocabulary(words)):
        for number, rule in enumerate(rules):
            conditions = [dict(condition) for condition in pack.conditions(rule)]
            for condition in conditions:
                if condition.get("operator") == "regex":
                    pattern = reworded(condition["value"], table)
                    # A pattern with no word to swap gets one.
                    while pattern in seen:
                        pattern += rf"\s*{table[chooser.choice(words)]}"
                    seen.add(pattern)
                    condition["value"] = pattern
                elif isinstance(condition.get("value"), str):
                    condition["value"] = reworded(condition["value"], table)
            made = {key: rule[key] for key in KEPT_KEYS if key in rule}
            made["id"] = f"ATR-2026-DRAFT-{copy:02x}{number:06x}"
            made["detection"] = rule["detection"] | ({"conditions": conditions} if conditions else {})
            (folder / f"{made['id']}.yaml").write_text(yaml.dump(made, Dumper=yaml.CSafeDumper))


def extra_rules(rules: list[pack.Rule], vocabulary: Vocabulary, cache: Path) -> Path:
    """The folder of new rules, made again only when the pack or this generator changes."""
    sources = Path(__file__).read_bytes() + Path(pack.__file__).read_bytes()
    digest = hashlib.sha256(sources + repr(rules).encode()).hexdigest()[:16]
    folder = cache / f"{vocabulary.__name__}-{digest}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        write_copies(rules, vocabulary, partial)
        partial.rename(folder)
    return folder
