//! The manual's examples work, its links lead somewhere, and its generated pages are current.

mod generated;
mod walk;

use std::fs;

use self::walk::Reader;
use crate::support::repository;

/// Each has a test of its own below, which CI runs with `tools/check-page` once it has the program.
const NEED_ANOTHER_PROGRAM: [&str; 5] = [
    "docs/guides/python.md",
    "docs/guides/rust.md",
    "docs/guides/spark.md",
    "docs/reference/editors.md",
    "docs/reference/gate.md",
];

fn read(file: &str) -> String {
    fs::read_to_string(repository(file))
        .unwrap()
        .replace("\r\n", "\n")
}

fn pages_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(repository(folder)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let pages = names.filter(|name| name.ends_with(".md"));
    pages.map(|name| format!("{folder}/{name}")).collect()
}

fn follow(page: &str) {
    follow_as(Reader::new(), page);
}

/// A block that a reader of this build can't run must be one that another check runs.
fn follow_as(mut reader: Reader, page: &str) {
    eprintln!("following {page}");
    for block in reader.follow(&read(page)) {
        match block.language {
            "python" if read("crates/python/tests/test_engine.py").contains(page) => {}
            "sh" if read("tools/check-install").contains(page) => {}
            "sh" => {
                for line in block.text.lines() {
                    let command = line.split('#').next().unwrap().trim();
                    match command.strip_prefix("cargo run --release --") {
                        Some(arguments) => reader.run(&format!("atrx{arguments}"), ""),
                        None => assert!(
                            read(".ci/run").contains(command),
                            "CI doesn't run {command}"
                        ),
                    }
                }
            }
            _ => panic!("nothing tests this block of {page}:\n{}", block.text),
        }
    }
}

fn follow_all_in(folder: &str) {
    let mut pages = pages_in(folder);
    pages.retain(|page| !NEED_ANOTHER_PROGRAM.contains(&page.as_str()));
    assert!(!pages.is_empty());
    for page in pages {
        follow(&page);
    }
}

#[test]
fn the_readmes_examples_work_in_a_clone() {
    let reader = Reader::new();
    let clone =
        "cp -R ~/atrx/rules ~/atrx/corpus . && git init -q && git add . && git commit -qm Start";
    reader.run(clone, "");
    follow_as(reader, "README.md");
}

#[test]
fn the_guides_work_in_an_empty_folder() {
    follow_all_in("docs/guides");
}

#[test]
fn the_examples_of_the_reference_work() {
    follow_all_in("docs/reference");
}

#[test]
fn the_examples_of_the_other_pages_work() {
    follow_all_in("docs");
    follow("CONTRIBUTING.md");
    follow("corpus/README.md");
}

#[test]
#[ignore = "needs the wheel"]
fn page_python() {
    follow("docs/guides/python.md");
}

#[test]
#[ignore = "builds the crates again"]
fn page_rust() {
    follow("docs/guides/rust.md");
}

#[test]
#[ignore = "needs PySpark and the wheel"]
fn page_spark() {
    follow("docs/guides/spark.md");
}

#[test]
#[ignore = "needs Neovim and Helix"]
fn page_editors() {
    follow("docs/reference/editors.md");
}

#[test]
#[ignore = "needs pre-commit"]
fn page_gate() {
    follow("docs/reference/gate.md");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let folders = [".", "corpus", "docs", "docs/guides", "docs/reference"];
    let mut broken = Vec::new();
    for page in folders.into_iter().flat_map(pages_in) {
        let text = read(&page);
        let prose = text.split("\n```").step_by(2);
        let links = prose.flat_map(|prose| prose.split("](").skip(1));
        let links = links.map(|rest| rest.split_once(')').unwrap().0);
        let is_broken = |link: &&str| !link.starts_with("https:") && !leads_somewhere(&page, link);
        broken.extend(
            links
                .filter(is_broken)
                .map(|link| format!("{link} in {page}")),
        );
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

fn leads_somewhere(page: &str, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let mut target = repository(page);
    if !file.is_empty() {
        target.set_file_name(file);
    }
    let is_heading = |line: &str| {
        let kept = line.replace(|c: char| !(c.is_alphanumeric() || " -_".contains(c)), "");
        line.starts_with('#') && kept.trim().to_lowercase().replace(' ', "-") == anchor
    };
    let has_heading = || fs::read_to_string(&target).unwrap().lines().any(is_heading);
    target.exists() && (anchor.is_empty() || has_heading())
}
