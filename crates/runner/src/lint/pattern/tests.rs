use atrx_engine::{Diagnostic, Level, Pack, SourceFile};
use atrx_pattern::{Pattern, Text};
use serde_json::json;

use super::flaw::{Flaw, MAX_FLAWS};
use super::regex::Regex;
use crate::lint::Lint;

fn lint(conditions: &str, code: &str) -> Vec<Diagnostic> {
    let text =
        format!("id: ATR-2026-DRAFT-0a\ntitle: T\ndetection:\n  conditions:\n    {conditions}\n");
    let atrx_engine::LoadedPack {
        pack,
        diagnostics: errors,
        ..
    } = Pack::builder()
        .sources([SourceFile::new("rule.yaml", text)])
        .build();
    assert!(errors.is_empty(), "{errors:?}");
    pack.rules()
        .iter()
        .flat_map(|rule| super::check(rule))
        .filter(|found| found.code == code)
        .collect()
}

fn lint_pattern(pattern: &str, code: &str) -> Vec<Diagnostic> {
    lint(
        &format!("- {{field: content, operator: regex, value: '{pattern}'}}"),
        code,
    )
}

fn marked(found: &[Diagnostic]) -> String {
    found
        .iter()
        .map(|diagnostic| &diagnostic.source.text()[diagnostic.span.clone()])
        .collect::<Vec<_>>()
        .join(" ")
}

/// Each case is a pattern, and the parts of it that the lint must mark.
fn assert_marks(code: &str, cases: &[(&str, &str)]) {
    for (pattern, expected) in cases {
        assert_eq!(marked(&lint_pattern(pattern, code)), *expected, "{pattern}");
    }
}

#[test]
fn dead_branches_are_marked() {
    let cases = [
        (r"(?i);\s+\b(?:sh|/bin/sh)", "/bin/sh"),
        (r"(?:go|c\+\+)\b\s", r"c\+\+"),
        (r"\s\b(?:/x)+", r"\b"),
        (r"a\bb|a\B-", r"\b \B"),
        (r"x|a$b|a^b", "$ ^"),
        (r"a[]b|c[^\s\S]", r"[] [^\s\S]"),
        (r"(?!rm)rm|(?=abc)abd|ab(?<!ab)", "(?!rm) (?=abc) (?<!ab)"),
        (
            r"\b/bin|\s*\b/|a$\s*|(?:a|^b)+|(?!rm)r|(?![é])ü|(?:a$|b)c?",
            "",
        ),
    ];
    assert_marks("dead-branch", &cases);
}

#[test]
fn a_pattern_called_dead_matches_no_short_text() {
    let pieces = [
        "a",
        "-",
        "a?",
        r"\W*",
        r"\w+",
        r"\b",
        r"\B",
        "^",
        "$",
        "(?=a)",
        "(?!a)",
        "(?<=-)",
        "(?<!a-)",
        "(?:a|-$)+",
        r"(?:\b|-)",
        "(?!a-)",
        "[a-]+",
        "(?<=^|a)",
    ];
    let texts: Vec<String> = (0..=4)
        .flat_map(|length| (0..3_usize.pow(length)).map(move |n| (length, n)))
        .map(|(length, n)| {
            (0..length)
                .map(|at| ['a', 'b', '-'][n / 3_usize.pow(at) % 3])
                .collect()
        })
        .collect();
    let mut dead = 0;
    for n in 0..pieces.len().pow(3) {
        let source: String = (0..3)
            .map(|at| pieces[n / pieces.len().pow(at) % pieces.len()])
            .collect();
        let regex = Regex::new(&source, true).unwrap();
        if super::dead_branch::check(&regex)
            .iter()
            .any(|flaw| flaw.message.starts_with("the pattern"))
        {
            dead += 1;
            let pattern = Pattern::new(&source, regex.flags).unwrap();
            for text in &texts {
                assert!(
                    pattern.search(&Text::new(text)).unwrap().is_none(),
                    "{source} matches {text}"
                );
            }
        }
    }
    assert!(dead > 500);
}

#[test]
fn flags_are_reported_only_where_they_matter() {
    let cases = [
        ("(?is)a.b", "."),
        (r"(?s)a\.[.]", ""),
        ("(?m)^a", "^"),
        (r"(?m)(?:^|\n)a", ""),
        ("(?x)a#b", "a#b"),
        (r"(?x)a\ [ ]\#", ""),
        ("(?i)abc", ""),
    ];
    assert_marks("flag-ignored", &cases);
    let named = r"a: {field: content, case_sensitive: true, patterns: ['(?i)key', '(?i)\d.\w']}";
    assert_eq!(marked(&lint(named, "flag-ignored")), "key");
}

#[test]
fn case_sensitive_is_reported_where_it_asks_for_what_it_does_not_get() {
    for (operator, asked, count) in [
        ("regex", true, 1),
        ("regex", false, 0),
        ("equals", true, 0),
        ("equals", false, 1),
    ] {
        let condition = json!({"field": "content", "operator": operator, "value": "a", "case_sensitive": asked});
        assert_eq!(
            lint(&format!("- {condition}"), "case-sensitive-ignored").len(),
            count,
            "{condition}"
        );
    }
}

#[test]
fn backreferences_need_their_groups() {
    let cases = [
        (r"(?:a)\1", r"\1"),
        (r"(a)\1\2\9", r"\2 \9"),
        (r"\k<a>", r"\k"),
        (r"[\1]\\1\0(?<a>b)\k<a>", ""),
    ];
    assert_marks("dangling-backreference", &cases);
}

#[test]
fn a_block_scalar_must_drop_its_line_break() {
    let block = |header| {
        format!("- field: content\n      operator: regex\n      value: {header}\n        key")
    };
    assert_eq!(marked(&lint(&block("|"), "trailing-newline")), "y");
    assert_eq!(marked(&lint(&block(">"), "trailing-newline")), "y");
    assert!(lint(&block("|-"), "trailing-newline").is_empty());
}

#[test]
fn slow_patterns_come_with_a_text() {
    let cases = [
        (r"x|(?:\w+\s?)+!", r#"exponential time on "aa".repeat(40)"#),
        (
            r"key(?:\w|\d)+$",
            r#"exponential time on "key" + "0".repeat(40) + "!""#,
        ),
        (r"(?:a|b|ab)*c", r#"exponential time on "ab".repeat(40)"#),
        (
            r"(?=[\s\S]*key)(?=[\s\S]*lock)",
            r#"quadratic time on "a".repeat(90000)"#,
        ),
        (
            r"key\s*:?\s*x",
            r#"quadratic time on "key" + " ".repeat(90000)"#,
        ),
        (r"k(?:\w+\s?){1,5}!", "quadratic"),
        (r"k\s*\s*⚠", r#".repeat(90000) + "…""#),
        (r"(\w+)+", "refuses"),
        (r"(a|a)+", "refuses"),
        (r"(?:.*,){12}x", r#"",".repeat"#),
        (r"a.*.*.*", "refuses"),
    ];
    for (pattern, expected) in cases {
        let found = lint_pattern(pattern, "slow-pattern");
        assert!(
            found.len() == 1 && found[0].message.contains(expected),
            "{pattern}: {found:?}"
        );
    }
    let fast = [
        r"(?:\w+\s+)+!",
        r"^(?=[\s\S]*key)",
        r"key\s*:\s*x",
        r"(?:\w+\s?)+",
        r"a\s*\s*",
        r"a\s{0,9}\s{0,9}b",
    ];
    assert_marks("slow-pattern", &fast.map(|pattern| (pattern, "")));
}

#[test]
fn obstacles_name_their_engines() {
    let cases = [
        ("a(?!b)", "RE2"),
        ("(?<=a|bc)d", "RE2 or Python"),
        ("(?:a{50}){50}", "RE2"),
        (r"\u200b", "RE2"),
        (r"\u{1F600}", "RE2 or Python"),
        (r"\p{Lu}", "Python"),
        (r"[\w-.]", "Python"),
        (r"[.-\w]", "RE2 or Python"),
        ("a[^]", "RE2 or Python"),
        (r"\Aa", "RE2 or Python"),
    ];
    for (pattern, engines) in cases {
        let found = lint_pattern(pattern, "not-portable");
        assert!(
            found[0]
                .message
                .starts_with(&format!("not portable to {engines}:")),
            "{pattern}"
        );
    }
    assert_marks(
        "not-portable",
        &[
            (r"(?i)\b[\w-]{1,1000}\x41\/\\u0041", ""),
            (r"[\u{E0020}-\u{E007E}]", ""),
            (r"a\x+1", r"\x"),
        ],
    );
}

#[test]
fn hostile_patterns_give_a_bounded_report() {
    assert_eq!(
        lint_pattern(&r"a\bb|".repeat(5000), "dead-branch").len(),
        MAX_FLAWS
    );
    let deep = format!("{}a{}!", "(?:".repeat(99), ")*".repeat(99));
    for pattern in [
        deep,
        r"\s*".repeat(20_000) + "x",
        r"\b".repeat(20_000) + r"\w+\w+!",
    ] {
        assert!(lint_pattern(&pattern, "slow-pattern").len() <= 1);
    }
}

#[test]
fn posix_classes_are_marked() {
    let cases = [
        (
            "a[[:space:]]b|[^[:alpha:][:digit:]]|[:word:]",
            "[:space:] [:alpha:] [:digit:] [:word:]",
        ),
        (r"\[:space:]|\[\[:space:\]\]|[:a-z:]|[[:other:]]", ""),
    ];
    assert_marks("posix-class", &cases);
}

#[test]
fn doubled_backslashes_are_marked_unless_they_may_be_meant() {
    let cases = [
        (
            r"a\\s+b\\d{2}\\W*|[\\s\\S]|[\\w-]|\\bword\\b",
            r"\\s \\d \\W \\s \\S \\w \\b",
        ),
        (
            r"windows\\system32\\drivers|c:\\\w+|\\x[0-9a-f]{2}|(?:\\n|\\b)|\\s\+|[\\d-f]|[^\\]|\\.",
            "",
        ),
    ];
    assert_marks("doubled-backslash", &cases);
}

#[test]
fn a_control_character_is_marked_only_where_yaml_made_it_of_a_letter() {
    let found = |value| {
        marked(&lint(
            &format!("- {{field: content, operator: regex, value: {value}}}"),
            "control-character",
        ))
    };
    assert_eq!(found(r#""(?i)\bé\\b\b c:\admin""#), r"\b \b \a");
    assert_eq!(
        [found(r#""\x08\u0008[\b]\e\\[\t""#), found(r"'\bword\b'")],
        ["", ""]
    );
}

#[test]
fn control_characters_that_are_meant_do_not_use_up_the_cap() {
    let meant = r"\x08\u0007[\b]".repeat(20_000);
    let slips = r"\b".repeat(MAX_FLAWS + 1);
    let condition = format!(r#"- {{field: content, operator: regex, value: "{meant}{slips}"}}"#);
    assert_eq!(
        marked(&lint(&condition, "control-character")),
        [r"\b"; MAX_FLAWS].join(" ")
    );
}

#[test]
fn a_flaw_has_the_level_of_its_lint() {
    let pack = Pack::builtin();
    let rule = &pack.rules()[0];
    let value = rule.document().to_text();
    for level in [Level::Warning, Level::Error] {
        let lint = Lint {
            level,
            ..super::LINTS[0]
        };
        let found = Flaw::new(0..1, "a flaw", "fix it").locate(&lint, rule, &value, 0);
        assert_eq!(found.level, level);
    }
}
