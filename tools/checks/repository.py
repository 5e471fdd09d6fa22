"""A scratch repository of rules, for the checks of the action and the hooks."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
ATRX = os.environ.get("ATRX_BIN") or str(TARGET / "release" / "atrx")


class Repository:
    """Starts with one commit, which holds the rule that `atrx new` writes."""

    def __init__(self, path: Path, rules: str = "rules") -> None:
        self.path = path
        self.rule = path / rules / "first.yaml"
        path.mkdir()
        self.git("init")
        self.expect("a rule is created", [ATRX, "new", str(self.rule)], 0)
        self.commit("Add a rule")

    def git(self, *args: str) -> str:
        identity = ["-c", "user.name=check", "-c", "user.email=check@example.com"]
        ran = subprocess.run(
            ["git", *identity, *args], cwd=self.path, check=True, capture_output=True, text=True
        )
        return ran.stdout.strip()

    def commit(self, message: str) -> str:
        """Commits every change, and returns the commit's id."""
        self.git("add", ".")
        self.git("commit", "--no-gpg-sign", "--message", message)
        return self.git("rev-parse", "HEAD")

    def add_rule(self, name: str, word: str) -> None:
        """Adds a rule beside the first, whose attacks have `word` for "example"."""
        rule = self.rule.with_name(name)
        self.expect("another rule is created", [ATRX, "new", str(rule)], 0)
        rule.write_text(rule.read_text().replace("example", word))

    def edit_rule(self, old: str, new: str) -> None:
        text = self.rule.read_text()
        require(old in text, f"the rule has no {old!r}")
        self.rule.write_text(text.replace(old, new, 1))
        self.git("add", ".")

    def expect(self, claim: str, command: list[str], status: int, env: dict[str, str] | None = None) -> str:
        """Runs `command` here, requires its exit status, and returns all that it printed."""
        ran = subprocess.run(
            command,
            cwd=self.path,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        require(ran.returncode == status, f"{claim}: exit {ran.returncode}, not {status}\n{ran.stdout}")
        print(f"ok: {claim}", flush=True)
        return ran.stdout


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"error: {complaint}")
