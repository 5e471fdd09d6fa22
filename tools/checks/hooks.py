"""Runs this repository's hooks with `pre-commit try-repo`, which sees only the files that git tracks."""

import re
import sys
import tempfile
from pathlib import Path

from repository import ATRX, ROOT, Repository, require

TRY_REPO = [sys.executable, "-m", "pre_commit", "try-repo", "--color=never", str(ROOT)]


def try_hooks(repository: Repository, claim: str, env: dict[str, str], **expected: str) -> None:
    log = repository.expect(claim, TRY_REPO, int("Failed" in expected.values()), env)
    verdicts = dict(re.findall(r"^atrx (\w+)\.{3,}.*(Passed|Failed|Skipped)$", log, re.MULTILINE))
    require(verdicts == expected, f"{claim}: expected {expected} in:\n{log}")


def main(scratch: Path) -> None:
    repository = Repository(scratch / "repository")
    home = {"PRE_COMMIT_HOME": str(scratch / "pre-commit")}
    # What matters is that the hook builds from nothing, and optimising would take most of the time.
    unoptimised = {"CARGO_PROFILE_RELEASE_OPT_LEVEL": "0", "CARGO_PROFILE_RELEASE_LTO": "off"}
    building = home | unoptimised | {"ATRX_BIN": "", "ATRX_TARGET_DIR": str(scratch / "target")}
    # Each try clones afresh, so only the first is made to build.
    built = home | {"ATRX_BIN": ATRX}

    repository.edit_rule("New rule", "Renamed rule")
    try_hooks(repository, "a sound change passes", building, validate="Passed", test="Passed", gate="Passed")
    repository.edit_rule("reveal|print|", "reveal|")
    try_hooks(repository, "a missed attack fails", built, validate="Passed", test="Failed", gate="Failed")
    repository.edit_rule("(?:reveal", "((?:reveal")
    try_hooks(repository, "a broken pattern fails", built, validate="Failed", test="Failed", gate="Failed")

    repository.git("reset", "--hard")
    repository.add_rule("second.yaml", "sample")
    repository.commit("Add another rule")
    repository.git("rm", "rules/second.yaml")
    try_hooks(repository, "a deleted rule fails", built, validate="Skipped", test="Skipped", gate="Failed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
