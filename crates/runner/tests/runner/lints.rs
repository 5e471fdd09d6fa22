//! Each `lints/NAME.yaml` is validated, and must give what `lints/NAME.expected` holds.
//! `ATRX_BLESS=1 cargo test -p atrx-runner lints` writes the expected files anew.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use atrx_engine::{Diagnostic, Pack, SourceFile};
use atrx_runner::{LintLevels, lint_named, lints, validate};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let Ok(entries) = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)) else {
        return found;
    };
    for path in entries.map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|found| found == extension) {
            found.push(path);
        } else {
            found.extend(files(path.to_str().unwrap(), extension));
        }
    }
    found
}

fn describe(diagnostic: &Diagnostic) -> String {
    let Diagnostic {
        code,
        level,
        message,
        help,
        source,
        span,
        ..
    } = diagnostic;
    assert_eq!(lint_named(code).unwrap().level, *level, "{code}");
    let (line, column) = diagnostic.position();
    let marked = &source.text()[span.clone()];
    let marked = marked.lines().next().unwrap_or_default();
    let help = help.as_deref().unwrap_or_default();
    format!("{line}:{column} {level:?} {code}: {message}\n  at: {marked}\n  help: {help}\n")
}

fn problems(text: &str) -> String {
    let loaded = Pack::builder()
        .sources([SourceFile::new("rule.yaml", text)])
        .build();
    let reports = validate(&loaded, &LintLevels::default());
    reports[0].diagnostics.iter().map(describe).collect()
}

#[test]
fn each_input_gives_its_expected_file() {
    let inputs = files("tests/runner/lints", "yaml");
    assert!(!inputs.is_empty());
    for input in inputs {
        let text = fs::read_to_string(&input).unwrap();
        let expected_file = input.with_extension("expected");
        let found = problems(&text);
        if std::env::var_os("ATRX_BLESS").is_some() {
            fs::write(&expected_file, &found).unwrap();
        }
        let name = input.display();
        let expected = fs::read_to_string(&expected_file).unwrap_or_default();
        assert_eq!(found, expected, "{name}");
        let as_on_windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        assert_eq!(problems(&as_on_windows), found, "{name} with CRLF");
    }
}

#[test]
fn each_lint_is_listed_once_with_an_explanation() {
    let mut seen = BTreeSet::new();
    for lint in lints() {
        assert!(seen.insert(lint.code), "{} is listed twice", lint.code);
        assert!(
            !lint.summary.is_empty() && lint.explanation.len() > 80,
            "{} is not explained",
            lint.code
        );
    }
}

/// Codes are string literals, so this reads the source for the first argument of whatever makes a
/// diagnostic.
#[test]
fn each_code_in_the_engine_and_the_runner_is_explained() {
    const MAKERS: [&str; 5] = [
        "::error(",
        "::warning(",
        ".fail(",
        "whole_file_error(",
        "fault(rule,",
    ];
    let mut codes = BTreeSet::new();
    for path in [files("src", "rs"), files("../engine/src", "rs")].concat() {
        let source = fs::read_to_string(&path).unwrap();
        let source: String = source.split_whitespace().collect();
        let mut makers = MAKERS.to_vec();
        if path.ends_with("diagnose.rs") {
            // There the code of a failure comes first in the tuple of a match arm.
            makers.push("=>(");
        }
        for maker in makers {
            for rest in source.split(maker).skip(1) {
                if let Some(literal) = rest.strip_prefix('"')
                    && let Some((code, _)) = literal.split_once('"')
                {
                    codes.insert(code.to_owned());
                }
            }
        }
    }
    assert!(
        codes.contains("missed") && codes.contains("case-trace"),
        "the search is broken: {codes:?}"
    );
    let unexplained: Vec<_> = codes
        .iter()
        .filter(|code| lint_named(code).is_err())
        .collect();
    assert!(unexplained.is_empty(), "{unexplained:?}");
}
