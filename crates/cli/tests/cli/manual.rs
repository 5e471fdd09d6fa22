//! The manual's walks, followed as a reader would follow them.
//!
//! - In a `console` block, each `$` line is run. Each line below it must be in its output, in order, with
//!   `…` for any text. It must succeed, unless it ends in a comment that says `exits 1`.
//! - A `yaml` block replaces those top-level keys of the rule, and a `diff` block changes lines of it.
//! - The first `jsonl` block is the benign corpus, and the second a log.
//! - A `toml` block is `atrx.toml`.

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;

use crate::support::Project;

const RULE: &str = "rules/tool-poisoning/hidden-from-the-user.yaml";

fn read(file: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_tutorial_leads_from_a_new_rule_to_a_finding_in_a_log() {
    let page = read("docs/tutorial.md");
    let last_command = walk(&Project::new(), &page);
    assert!(last_command.starts_with("atrx scan") && !last_command.contains("exits"), "{last_command}");
}

#[test]
fn triage_leads_from_a_teams_log_to_a_scan_that_passes() {
    let (page, log) = (read("docs/triage.md"), "corpus/example-team.jsonl");
    let (steps, _reference) = page.split_once("\n## Reading the report").unwrap();
    assert!(walk(&Project::new().with(log, read(log)), steps).contains("--fail-on"));
}

/// Returns the last command.
fn walk<'a>(project: &Project, page: &'a str) -> &'a str {
    let rule = project.path().join(RULE);
    let edit = |change: fn(&str, &str) -> String, block| {
        fs::write(&rule, change(&fs::read_to_string(&rule).unwrap(), block)).unwrap();
    };
    let (mut last_command, mut files) = ("", ["benign.jsonl", "session.jsonl"].into_iter());
    for block in page.split("\n```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", session) => {
                for step in session.strip_prefix("$ ").unwrap().split("\n$ ") {
                    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                    follow(project, command, shown);
                    last_command = command;
                }
            }
            ("yaml", keys) => edit(replace_keys, keys),
            ("diff", lines) => edit(replace_lines, lines),
            ("jsonl", lines) => fs::write(project.path().join(files.next().unwrap()), lines).unwrap(),
            ("toml", settings) => fs::write(project.path().join("atrx.toml"), settings).unwrap(),
            (language, _) => panic!("a `{language}` block would go untested"),
        }
    }
    last_command
}

fn follow(project: &Project, command: &str, shown: &str) {
    let folder = Path::new(env!("CARGO_BIN_EXE_atrx")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(project.path()).env_clear();
    shell.env("PATH", format!("{}:{}", folder.display(), env::var("PATH").unwrap()));
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    let ran = shell.output().unwrap();
    let output = String::from_utf8(ran.stdout).unwrap();
    assert_eq!(ran.status.code(), Some(command.ends_with("# exits 1").into()), "$ {command}\n{output}");
    let mut rest = output.as_str();
    for piece in shown.split(['\n', '…']).map(str::trim) {
        let found = rest.split_once(piece);
        rest = found.unwrap_or_else(|| panic!("no {piece:?} in its place in:\n$ {command}\n{output}")).1;
    }
}

fn replace_keys(rule: &str, keys: &str) -> String {
    fn top_key(line: &str) -> Option<&str> {
        line.split_once(':').map(|(key, _)| key).filter(|key| !key.starts_with([' ', '#']))
    }
    let replaced: Vec<_> = keys.lines().filter_map(top_key).collect();
    let mut current = "";
    let kept = rule.split_inclusive('\n').filter(|line| {
        current = top_key(line).unwrap_or(current);
        !replaced.contains(&current)
    });
    kept.chain([keys, "\n"]).collect()
}

fn replace_lines(rule: &str, diff: &str) -> String {
    let side = |sign| diff.lines().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>().join("\n");
    assert!(rule.contains(&side('-')), "the rule has no such lines:\n{diff}");
    rule.replacen(&side('-'), &side('+'), 1)
}
