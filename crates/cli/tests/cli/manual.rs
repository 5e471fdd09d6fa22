//! The manual's walks, followed as a reader would follow them.
//!
//! - In a `console` block, each `$` line is run. Each line below it must be in its output, in order, with
//!   `…` for any text. It must succeed, unless it ends in a comment that says `exits 1`.
//! - A `yaml` block replaces those top-level keys of the rule, and a `diff` block changes lines of it.
//! - The first `jsonl` block is the benign corpus, and the second a log.
//! - A `toml` block is `atrx.toml`.
//! - In an `sh` block, `cargo run` is followed with this build, and any other line must be one that CI runs.
//! - A `python` block is left to the package's tests.

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;

use crate::support::{Project, repository};

const RULE: &str = "rules/tool-poisoning/hidden-from-the-user.yaml";

fn read(file: &str) -> String {
    fs::read_to_string(repository(file))
        .unwrap()
        .replace("\r\n", "\n")
}

#[test]
fn the_tutorial_leads_from_a_new_rule_to_a_finding_in_a_log() {
    let page = read("docs/tutorial.md");
    let last_command = walk(&Project::new(), &page);
    assert!(
        last_command.starts_with("atrx scan") && !last_command.contains("exits"),
        "{last_command}"
    );
}

#[test]
fn triage_leads_from_a_teams_log_to_a_scan_that_passes() {
    let page = read("docs/triage.md");
    let log = "corpus/example-team.jsonl";
    let (steps, _reference) = page.split_once("\n## Reading the report").unwrap();
    assert!(walk(&Project::new().with(log, read(log)), steps).contains("--fail-on"));
}

#[test]
fn the_guard_is_set_up_as_its_page_shows() {
    assert!(walk(&Project::new(), &read("docs/guard.md")).contains("--monitor"));
}

#[test]
fn the_readmes_examples_work_in_a_clone() {
    let project = Project::new();
    let copy = format!(
        "for part in rules corpus examples; do cp -R '{}'/$part .; done",
        repository("").display()
    );
    follow(
        &project,
        &format!("{copy} && git init -q && git add . && git commit -qm Start"),
        "",
    );
    assert!(walk(&project, &read("README.md")).contains("atrx guard"));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain(["README.md", "corpus/README.md"].map(repository)) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let is_heading = |line: &str| {
                let kept = line.replace(|c: char| !(c.is_alphanumeric() || " -_".contains(c)), "");
                line.starts_with('#') && kept.trim().to_lowercase().replace(' ', "-") == anchor
            };
            let has_heading = || fs::read_to_string(&target).unwrap().lines().any(is_heading);
            assert!(
                target.exists() && (anchor.is_empty() || has_heading()),
                "{link} in {}",
                page.display()
            );
        }
    }
}

/// Returns the last command.
fn walk<'a>(project: &Project, page: &'a str) -> &'a str {
    let rule = project.path().join(RULE);
    let edit = |change: fn(&str, &str) -> String, block| {
        fs::write(&rule, change(&fs::read_to_string(&rule).unwrap(), block)).unwrap();
    };
    let mut last_command = "";
    let mut files = ["benign.jsonl", "session.jsonl"].into_iter();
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
            ("jsonl", lines) => {
                fs::write(project.path().join(files.next().unwrap()), lines).unwrap()
            }
            ("toml", settings) => fs::write(project.path().join("atrx.toml"), settings).unwrap(),
            ("sh", lines) => {
                for command in lines
                    .lines()
                    .map(|line| line.split('#').next().unwrap().trim())
                {
                    match command.strip_prefix("cargo run --release --") {
                        Some(arguments) => follow(project, &format!("atrx{arguments}"), ""),
                        None => assert!(
                            read(".ci/run").contains(command),
                            "CI doesn't run {command}"
                        ),
                    }
                }
            }
            ("python", _) => {}
            (language, _) => panic!("a `{language}` block would go untested"),
        }
    }
    last_command
}

fn follow(project: &Project, command: &str, shown: &str) {
    let folder = Path::new(env!("CARGO_BIN_EXE_atrx")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(project.path())
        .env_clear();
    shell.env(
        "PATH",
        format!("{}:{}", folder.display(), env::var("PATH").unwrap()),
    );
    for role in ["AUTHOR", "COMMITTER"] {
        shell
            .env(format!("GIT_{role}_NAME"), "test")
            .env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    let ran = shell.output().unwrap();
    let output = String::from_utf8(ran.stdout).unwrap();
    assert_eq!(
        ran.status.code(),
        Some(command.ends_with("# exits 1").into()),
        "$ {command}\n{output}"
    );
    let mut rest = output.as_str();
    for piece in shown.split(['\n', '…']).map(str::trim) {
        let found = rest.split_once(piece);
        rest = found
            .unwrap_or_else(|| panic!("no {piece:?} in its place in:\n$ {command}\n{output}"))
            .1;
    }
}

fn replace_keys(rule: &str, keys: &str) -> String {
    fn top_key(line: &str) -> Option<&str> {
        line.split_once(':')
            .map(|(key, _)| key)
            .filter(|key| !key.starts_with([' ', '#']))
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
    let side = |sign| {
        diff.lines()
            .filter_map(|line| line.strip_prefix(sign))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert!(
        rule.contains(&side('-')),
        "the rule has no such lines:\n{diff}"
    );
    rule.replacen(&side('-'), &side('+'), 1)
}
