"""Fails unless every crate in Cargo.lock, for any platform, may be used under permissive licences alone."""

import json
import re
import subprocess
import sys

from repository import ROOT

ALLOWED = {"Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "MIT", "MIT-0", "Unicode-3.0", "Zlib"}
# An exception that only grants more.
ALLOWED_EXCEPTIONS = {"LLVM-exception"}


def is_allowed(expression: str) -> bool:
    """Whether an SPDX expression can be met from the allow-list. Older crates write OR as a slash.

    >>> [is_allowed(e) for e in ("MIT/GPL-3.0", "(MIT OR GPL-3.0) AND Zlib", "Zlib OR MIT AND GPL-3.0")]
    [True, True, True]
    >>> [is_allowed(e) for e in ("", "MIT AND GPL-3.0", "(Zlib OR MIT) AND GPL-3.0", "(MIT")]
    [False, False, False, False]
    >>> [is_allowed(f"Apache-2.0 WITH {e}") for e in ("LLVM-exception", "Commons-Clause")]
    [True, False]
    """
    if group := re.search(r"\(([^()]*)\)", expression):
        stand_in = "MIT" if is_allowed(group[1]) else "refused"
        return is_allowed(f"{expression[: group.start()]} {stand_in} {expression[group.end() :]}")
    choices = re.split(r" OR |/", expression)
    return any(all(is_allowed_term(term) for term in choice.split(" AND ")) for choice in choices)


def is_allowed_term(term: str) -> bool:
    licence, _, exception = (part.strip() for part in term.partition(" WITH "))
    return licence in ALLOWED and (not exception or exception in ALLOWED_EXCEPTIONS)


def main() -> None:
    command = ["cargo", "metadata", "--locked", "--all-features", "--format-version", "1"]
    packages = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    refused = [package for package in packages if not is_allowed(package["license"] or "")]
    for package in refused:
        licence = package["license"] or "no stated licence"
        print(f"error: {package['name']} {package['version']} has {licence}", file=sys.stderr)
    if refused:
        sys.exit(f"Replace each crate, or read its licence and add that to ALLOWED in {__file__}.")
    print(f"ok: {len(packages)} crates have an allowed licence")


if __name__ == "__main__":
    main()
