//! Loading rules from texts, folders and archives, and the errors on the way.

use std::fs;

use atrx_engine::{Diagnostic, Engine, Options, Pack};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{WALRUS, fires, load, response, rule};

fn marked(error: &Diagnostic) -> &str {
    &error.source.text()[error.span.clone()]
}

#[test]
fn every_error_is_reported_with_its_place() {
    let text = "id: A\ntitle: [x]\nseverity: hgih\ndetection:\n  conditions:\n    \
                - {field: content, operator: regexp, value: x}\n    \
                - {field: content, operator: regex}\n";
    let (pack, errors) = load(text);
    let found: Vec<_> = errors
        .iter()
        .map(|error| (error.code, error.position()))
        .collect();
    assert!(pack.rules().is_empty());
    assert_eq!(
        found,
        [
            ("wrong-type", (2, 8)),
            ("unknown-value", (3, 11)),
            ("unknown-value", (6, 34)),
            ("missing-key", (7, 7))
        ]
    );
}

#[test]
fn a_patterns_error_is_placed_through_any_quoting() {
    for value in [
        r"(?i)é\s+[z-a]b",
        r"'it''s\s[z-a]b'",
        r#""\\s\u00e9\"[z-a]b""#,
        ">-\n        a\n        b[z-a]",
        "|\n        [z-a]",
    ] {
        let text = rule(&format!(
            "detection:\n  conditions:\n    - field: content\n      \
             operator: regex\n      value: {value}"
        ));
        for text in [text.replace('\n', "\r\n"), text] {
            let (_, errors) = load(&text);
            assert_eq!(marked(&errors[0]), "z-a", "{value}");
        }
    }
}

#[test]
fn broken_and_hostile_yaml_is_refused() {
    let bomb: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    for (text, cause) in [
        (String::new(), "must be a mapping"),
        ("id: 'open".into(), "invalid YAML"),
        (rule("id: B"), "given twice"),
        (rule(WALRUS) + "---\nid: B", "second document"),
        (
            format!("a: {}{}", "[".repeat(200), "]".repeat(200)),
            "nested",
        ),
        (format!("a0: &a0 x\n{bomb}"), "aliases expand"),
        (rule("detection: {conditions: []}"), "is empty"),
        (
            rule(
                "detection: {condition: a OR z, conditions: {a: {field: content, patterns: [x]}}}",
            ),
            "named `z`",
        ),
        (
            rule(&format!("tags: {{suppress_in_code_blocks: yes}}\n{WALRUS}")),
            "must be a boolean",
        ),
    ] {
        let (_, errors) = load(&text);
        assert!(
            errors.iter().any(|error| error.message.contains(cause)),
            "{cause}: {errors:?}"
        );
    }
}

#[test]
fn aliases_and_merge_keys_are_read() {
    let text = rule(
        "base: &base {field: content, operator: regex}\n\
         detection: {conditions: [{<<: *base, value: x}]}",
    );
    let (pack, _) = load(&text);
    let condition = &pack.rules()[0].conditions[0];
    assert_eq!(condition.field.as_deref(), Some("content"));
}

#[test]
fn a_file_loads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let save_and_load = |bytes: &[u8]| {
        fs::write(folder.path().join("rule.yml"), bytes).unwrap();
        Pack::load(folder.path())
    };
    let text = rule(WALRUS);
    let (expected, _) = load(&text);
    let with_bom = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    for bytes in [
        with_bom.clone().into_bytes(),
        utf16(&with_bom, u16::to_le_bytes),
        utf16(&with_bom, u16::to_be_bytes),
    ] {
        assert_eq!(save_and_load(&bytes).unwrap().version(), expected.version());
    }

    let without_bom = utf16(&text, u16::to_le_bytes);
    let error = save_and_load(&without_bom).unwrap_err().to_string();
    assert!(error.contains("UTF-16 with no byte-order mark"), "{error}");

    let error = save_and_load(b"id: A\ntitle: caf\xE9\n").unwrap_err();
    assert_eq!(error.diagnostics[0].position(), (2, 11));
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn empty_packs_and_duplicate_ids_are_errors() {
    let folder = tempfile::tempdir().unwrap();
    let code = || Pack::load(folder.path()).unwrap_err().diagnostics[0].code;
    assert_eq!(code(), "empty-pack");
    let file = folder.path().join("a.yaml");
    fs::write(&file, rule(WALRUS)).unwrap();
    let loaded = Pack::builder().paths(&[folder.path(), &file]).build();
    assert!(loaded.diagnostics.is_empty());
    fs::write(folder.path().join("b.yaml"), rule(WALRUS)).unwrap();
    assert_eq!(code(), "duplicate-id");
}

#[test]
fn an_npm_archive_gives_its_rules_folder_alone() {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, text) in [
        ("package/rules/x/a.yaml", rule(WALRUS)),
        ("package/spec/b.yaml", "not: a rule".into()),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    let bytes = archive.into_inner().unwrap().finish().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pack.tgz");
    fs::write(&path, &bytes).unwrap();
    assert_eq!(Pack::load(&path).unwrap().rules().len(), 1);
    fs::write(&path, &bytes[..bytes.len() - 9]).unwrap();
    assert_eq!(
        Pack::load(&path).unwrap_err().diagnostics[0].code,
        "unreadable-file"
    );
}

#[test]
fn the_built_in_pack_is_the_rules_folder() {
    let on_disk = Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../rules")).unwrap();
    assert!(on_disk.rules().len() >= 12);
    assert_eq!(Pack::builtin().version(), on_disk.version());
}

#[test]
fn what_the_reference_runs_is_loaded() {
    let metric = "detection: {conditions: [{metric: calls, operator: gt, threshold: '5'}]}";
    let calls = |count| response("x").with_metric("calls", count);
    assert!(!fires(metric, &calls(5.0)));
    assert!(fires(metric, &calls(6.0)));
    for (keys, fires_in_code) in [
        (
            "author: [a, b]\nreferences: [https://example.com]\ncompliance: none",
            true,
        ),
        ("tags: {suppress_in_code_blocks: !!bool 'false'}", true),
        ("tags: {suppress_in_code_blocks: !!bool \"true\"}", false),
        (
            "a: &a {suppress_in_code_blocks: true}\n\
             b: &b {suppress_in_code_blocks: false}\n\
             tags: {<<: *a, <<: *b}",
            false,
        ),
    ] {
        let fired = fires(&format!("{keys}\n{WALRUS}"), &response("`purple walrus`"));
        assert_eq!(fired, fires_in_code, "{keys}");
    }
}

#[test]
fn surrogate_escapes_mean_what_they_do_in_the_reference() {
    let text = rule(
        r#"description: "\uD83D\uDE00 \\uD83D"
author: '\uD83D\uDE00'
detection: {conditions: [{field: content, operator: regex, value: "\uDB40[\uDC00-\uDC7F]"}]}"#,
    );
    let (pack, _) = load(&text);
    let engine = Engine::new(pack, Options::default());
    let metadata = engine.pack().rules()[0].metadata();
    assert_eq!(metadata.description.as_ref().unwrap().value, r"😀 \uD83D");
    assert_eq!(metadata.authors[0].value, r"\uD83D\uDE00");
    assert_eq!(engine.evaluate(&response("\u{e0041}")).findings.len(), 1);
    assert!(engine.evaluate(&response("uDB40u")).findings.is_empty());
}

#[test]
fn the_help_for_bad_yaml_fits_its_cause() {
    let deep = format!("a: {}{}", "[".repeat(70), "]".repeat(70));
    for (text, wanted) in [
        ("a: 1\na: 2", "one key"),
        ("a: {b: 1, b: 2}", "one key"),
        ("a: 1\n---\nb: 2", "a file of its own"),
        ("a:\n\t- b", "spaces"),
        ("a:\n    b: 1\n  c: 2", "indentation"),
        ("a: b\n  c: d", "indentation"),
        ("a: [b", "brackets"),
        ("a: *b", "anchor"),
        ("a: 'b\nc: d", "close the quote"),
        ("a: b\u{1}c", "remove"),
        (&deep, "less deeply"),
        (r#"a: "b\sc""#, "single quotes"),
        ("a: 'it's'", "single quotes"),
        ("a: b: c", "single quotes"),
        ("a: [a-z]+", "single quotes"),
        ("a:\n  - @b", "single quotes"),
    ] {
        let (_, errors) = load(text);
        let help = errors[0].help.as_deref().unwrap();
        assert!(help.contains(wanted), "{text}: {help}");
        assert_eq!(
            help.contains("single quotes"),
            wanted == "single quotes",
            "{text}"
        );
    }
}
