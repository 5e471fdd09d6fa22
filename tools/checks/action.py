"""Lints action.yml and the example workflows, then runs the action's script as a runner would.

Needs actionlint and shellcheck on PATH.
"""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import yaml
from repository import ROOT, TARGET, Repository, require

ACTION: dict[str, Any] = yaml.safe_load((ROOT / "action.yml").read_text())
(STEP,) = ACTION["runs"]["steps"]
# A folder name that would run a command or become an option, if it were ever unquoted.
AWKWARD = "-my rules $(touch ran)"


def lint(repository: Repository) -> None:
    workflows = repository.path / ".github" / "workflows"
    workflows.mkdir(parents=True)
    # Only for a local action does actionlint check the inputs that a workflow gives.
    shutil.copy(ROOT / "action.yml", repository.path)
    example = (ROOT / "examples" / "gate-workflow.yml").read_text()
    require("OWNER/atrx@REVISION" in example, "the example does not use the action")
    (workflows / "example.yml").write_text(example.replace("OWNER/atrx@REVISION", "./"))
    shutil.copy(ROOT / "examples" / "scan-workflow.yml", workflows)
    # It reads no composite action's steps, so they are given to it as a workflow.
    inputs = {name: {"type": "string", "default": spec["default"]} for name, spec in ACTION["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": [STEP]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(steps))
    repository.expect("actionlint finds nothing", ["actionlint"], 0)
    repository.expect("shellcheck finds nothing", ["shellcheck", str(ROOT / "tools" / "run-atrx")], 0)
    require("${{" not in STEP["run"], "an expression is pasted into the action's script")


def run_action(repository: Repository, claim: str, status: int, given: dict[str, str]) -> tuple[str, str]:
    """Returns the step's log and its summary. `given` holds inputs, and event values by their paths."""
    values = {"path": AWKWARD, "base-ref": "HEAD", "benign": "", "attacks": ""} | given

    def evaluate(expression: re.Match[str]) -> str:
        names = (re.sub(r"^(inputs|github\.event)\.", "", name) for name in expression[1].split(" || "))
        return next((values[name] for name in names if values.get(name)), "")

    summary = repository.path.with_name("summary.md")
    summary.write_text("")
    env = {name: re.sub(r"\$\{\{ (.+) }}", evaluate, value) for name, value in STEP["env"].items()}
    env |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": str(summary)}
    env |= {"ATRX_TARGET_DIR": str(TARGET)}
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEP["run"]]
    return repository.expect(claim, shell, status, env), summary.read_text()


def exercise(repository: Repository) -> None:
    log, summary = run_action(repository, "an unchanged pack passes", 0, {})
    require(summary and "::error" not in log, f"a pass should write a summary and no error:\n{log}")
    run_action(repository, "an unknown revision stops the step", 2, {"base-ref": "x; touch ran"})
    for none in ["", "0" * 40]:
        log, _ = run_action(repository, "a missing base stops the step", 2, {"base-ref": "", "before": none})
        require("base-ref input" in log, f"the error should name the input:\n{log}")

    (repository.path / "benign text.jsonl").write_text('{"text": "Share the example secret santa list."}\n')
    repository.edit_rule("reveal|print|send", "reveal|print|send|share")
    run_action(repository, "a wider rule passes with no corpus", 0, {})
    run_action(repository, "it fails with a corpus that it flags", 1, {"benign": "benign text.jsonl"})
    run_action(repository, "it can't finish with attacks that are missing", 2, {"attacks": "no logs"})

    repository.edit_rule("reveal|print|", "reveal|")
    log, summary = run_action(repository, "a missed attack fails", 1, {})
    require(re.search(r"^::error .*first\.yaml", log, re.MULTILINE), f"no annotation in:\n{log}")
    require("DRAFT" in summary, f"the summary should name the rule:\n{summary}")
    require(not (repository.path / "ran").exists(), "an input was run as a command")


def exercise_pull_request(repository: Repository) -> None:
    """Since the event's base, someone else has deleted a rule there."""
    repository.add_rule("second.yaml", "sample")
    stale = repository.commit("Add another rule")
    repository.git("rm", "--", str(repository.rule.with_name("second.yaml")))
    newest = repository.commit("Delete it")
    run_action(
        repository, "a push is compared with the commit before it", 1, {"base-ref": "", "before": stale}
    )

    for old, new, status in [("New rule", "Renamed rule", 0), ("reveal|print|", "reveal|", 1)]:
        repository.git("checkout", "--detach", stale)
        repository.edit_rule(old, new)
        head = repository.commit("Change a rule")
        event = {"base-ref": "", "pull_request.base.sha": stale, "pull_request.head.sha": head}
        ahead = event | {"pull_request.base.sha": newest}
        run_action(repository, "a pull request's own head is compared with where it began", status, ahead)
        repository.git("checkout", "--detach", newest)
        repository.git("merge", "--no-ff", "--no-gpg-sign", "--no-edit", head)
        run_action(repository, "a merge commit answers only for its pull request", status, event)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lint(Repository(Path(scratch) / "lint"))
        exercise(Repository(Path(scratch) / "run", rules=AWKWARD))
        exercise_pull_request(Repository(Path(scratch) / "pull", rules=AWKWARD))
