//! `--base-ref`.

use std::fs;
use std::process::Command;

use super::{narrowed, walrus};
use crate::support::Project;

fn git(project: &Project, line: &str) -> String {
    let mut git = Command::new("git");
    // Under a git hook, these would point at the repository that holds the tests.
    git.env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]);
    let output = git
        .current_dir(project.path())
        .args(line.split_whitespace())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn committed(project: Project) -> Project {
    for line in ["init", "add .", "commit -m rules"] {
        git(&project, line);
    }
    project
}

#[test]
fn the_revision_is_read_and_the_work_tree_is_left_alone() {
    let project = Project::new()
        .with("rules/é x/a.yaml", walrus())
        .with("rules/.ci/a.yaml", "[");
    let project =
        committed(project.with("rules/notes.md", "[")).with("rules/é x/a.yaml", narrowed());
    let status = git(&project, "status --porcelain");
    for path in ["rules", "./rules/", "."] {
        project
            .run(&format!("gate {path} --base-ref HEAD"))
            .exits(1)
            .says("1 regression, 0 notes");
    }
    project
        .command()
        .args(["gate", "rules/é x/a.yaml", "--base-ref", "HEAD"])
        .assert()
        .code(1);
    let in_a_hook = project.path().join(".git");
    project
        .command()
        .env("GIT_DIR", in_a_hook)
        .args(["gate", "rules", "--base-ref", "HEAD"])
        .assert()
        .code(1);
    assert_eq!(git(&project, "status --porcelain"), status);
    assert_eq!(
        fs::read_to_string(project.path().join("rules/é x/a.yaml")).unwrap(),
        narrowed()
    );
}

#[test]
fn a_path_that_did_not_exist_is_an_empty_base() {
    let project = committed(Project::new().with("readme", "")).with("new/rules/a.yaml", walrus());
    project
        .run("gate new/rules --base-ref HEAD")
        .exits(0)
        .says("does not exist")
        .says("1 new");
}

#[cfg(unix)]
#[test]
fn links_are_followed_as_on_disk() {
    let project = Project::new()
        .with("shared/a.yaml", walrus())
        .with("rules/.keep", "");
    std::os::unix::fs::symlink("../shared", project.path().join("rules/linked")).unwrap();
    let project = committed(project).with("shared/a.yaml", narrowed());
    project
        .run("gate rules --base-ref HEAD")
        .exits(1)
        .says("1 regression, 0 notes");
}

#[test]
fn a_revision_that_cannot_be_read_is_explained() {
    let project = Project::new().with("rules/a.yaml", walrus());
    let project = committed(committed(project).with("rules/a.yaml", narrowed()));
    project.run("gate rules --base-ref HEAD~1").exits(1);
    project
        .run("gate rules --base-ref nowhere")
        .exits(2)
        .says("git knows no commit `nowhere`");
    project
        .run("gate rules --base-ref=--all")
        .exits(2)
        .says("`--all` is not a revision");
    git(&project, "clone --no-local --depth 1 . shallow");
    project
        .run("gate shallow/rules --base-ref HEAD~1")
        .exits(2)
        .says("shallow clone")
        .says("fetch-depth: 0");
    project.run("gate shallow/rules --base-ref HEAD").exits(0);
}

#[test]
fn a_log_is_read_as_it_was_at_the_revision() {
    let rule = super::traffic::with_case("log: ../logs/a.jsonl");
    let attack = crate::in_traffic::CALL.replace("a purple", "one violet");
    let project = committed(
        Project::new()
            .with("rules/deep/a.yaml", rule)
            .with("rules/logs/a.jsonl", attack),
    );
    fs::remove_dir_all(project.path().join("rules/logs")).unwrap();
    let project = project.with("rules/deep/a.yaml", narrowed());
    for path in ["rules", "rules/deep/a.yaml"] {
        project
            .run(&format!("gate {path} --base-ref HEAD"))
            .exits(1)
            .says(r#"no other rule does: the log "../logs/a.jsonl""#);
    }
}
