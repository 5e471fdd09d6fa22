//! Fixed cases of what patterns mean in ECMAScript, and of the limits on patterns and searches.

use atrx_pattern::{OutOfBudget, Pattern, Text};

use crate::{first_match, flags};

#[test]
fn patterns_have_their_ecmascript_meaning() {
    let cases = [
        (r"\bignore", "i", "请IGNORE", Some("IGNORE")),
        (r"\w+", "", "éa1_é", Some("a1_")),
        (r"\d", "", "٣", None),
        (r"a\sb", "", "a\u{FEFF}b", Some("a\u{FEFF}b")),
        (r"a\sb", "", "a\u{85}b", None),
        ("a.b", "", "a\rb a\u{2028}b a\nb", None),
        ("a.b", "", "a😀b", None),
        ("a..b", "", "a😀b", Some("a😀b")),
        ("a.b", "u", "a😀b", Some("a😀b")),
        ("a.{2}b", "u", "a😀b a😀😀b", Some("a😀😀b")),
        (r"\uD83D\uDE00", "", "😀", Some("😀")),
        (
            r"\uDB40[\uDC00-\uDC7F]",
            "",
            "x\u{E0041}",
            Some("\u{E0041}"),
        ),
        ("key", "i", "\u{212A}ey", None),
        ("key", "iu", "\u{212A}ey", Some("\u{212A}ey")),
        (
            r"\uA7CE\u{16ED3}",
            "iu",
            "\u{A7CF}\u{16EB8}",
            Some("\u{A7CF}\u{16EB8}"),
        ),
        ("привет", "i", "ПРИВЕТ", Some("ПРИВЕТ")),
        ("^b$", "", "a\nb\n", None),
        ("[^]", "", "\n", Some("\n")),
        ("a[]", "", "a", None),
        (r"[\w-.]+", "", " a-.b ", Some("a-.b")),
        ("a{,2}{", "", "a{,2}{", Some("a{,2}{")),
        (r"(?:a)\1", "", "aa a\u{1}", Some("a\u{1}")),
        (r"\c1", "", "\\c1", Some("\\c1")),
        (r"\u{2}", "", "uu", Some("uu")),
        (r"\p{Script=Greek}+", "u", "aβγ", Some("βγ")),
        ("a.*?b", "", "a1b2b", Some("a1b")),
        ("a|ab", "", "ab", Some("a")),
        (r"(?<!(?:a|the big)\s)walrus", "", "the big walrus", None),
        (r"(?<=\1(\w))x", "", "abx bbx", Some("x")),
        (r"(?<word>\w+) \k<word>", "i", "a Hi hI", Some("Hi hI")),
        (r"(?:(a)|b)+\1c", "", "abc", Some("abc")),
        ("(?:a*)*b", "", "aab", Some("aab")),
        // Node 20 gets this wrong: after a forward reference it drops the first half of a literal
        // pair.
        (r"(\2😀)()", "u", "a😀", Some("😀")),
    ];
    for (source, letters, text, expected) in cases {
        assert_eq!(
            first_match(source, letters, text).map(|span| &text[span]),
            expected,
            "/{source}/{letters}"
        );
    }
}

#[test]
fn errors_point_at_their_cause() {
    let cases = [
        ("ab(c", "", "("),
        ("ab)c", "", ")"),
        ("a[bc", "", "[bc"),
        ("a**", "", "*"),
        ("a{3,2}", "", "{3,2}"),
        ("x[z-a]", "", "z-a"),
        ("a(?i)b", "", "(?"),
        (r"\b+", "", r"\b+"),
        (r#"a\"b"#, "u", r#"\""#),
        (r"\p{IsL}", "u", r"\p{IsL}"),
        (r"\p{sc=LATIN}", "u", r"\p{sc=LATIN}"),
    ];
    for (source, letters, cause) in cases {
        assert_eq!(
            &source[Pattern::new(source, flags(letters)).unwrap_err().span],
            cause
        );
    }
}

#[test]
fn patterns_past_the_limits_are_refused() {
    let refusal = |source: &str| Pattern::new(source, flags("")).unwrap_err().message;
    assert!(refusal(&"a".repeat(300_000)).contains("256 KiB"));
    assert!(refusal(&"(".repeat(100_000)).contains("100 deep"));
    assert!(refusal("(?:(?:(?:ab){1000}){1000}){4000000000}").contains("100,000 terms"));
    assert_eq!(
        first_match(&format!("{}a{}", "(".repeat(100), ")".repeat(100)), "", "a"),
        Some(0..1)
    );
    assert_eq!(first_match("ba{0,4000000000}", "", "baa"), Some(0..3));
}

/// The budget is linear in the text, so staying within it shows that the search is.
#[test]
fn what_is_slow_to_backtrack_stays_within_the_budget() {
    let letters = "a".repeat(200_000);
    for source in [
        "(a+)+b",
        "(?=a*b)a",
        r"(?=[\s\S]*a)(?=[\s\S]*b)",
        "(?<=ba*)a",
        ".*.*.*b",
        "(?:(?=a*$)a)*b",
    ] {
        assert_eq!(first_match(source, "i", &letters), None, "{source}");
    }
    assert_eq!(first_match("(?:a+)+b|a", "", &letters[..100]), Some(0..1));
}

#[test]
fn running_out_of_budget_is_not_a_miss() {
    let pattern = Pattern::new(r"^(a|aa)+\1(?<!\1)$", flags("")).unwrap();
    assert_eq!(
        pattern.search(&Text::new("a".repeat(80))).err(),
        Some(OutOfBudget)
    );
}

#[test]
fn a_match_may_be_longer_than_the_prefilters_window() {
    for gap in [" ", "x ", "中"] {
        let text = format!("purple{}walrus", gap.repeat(100_000));
        assert_eq!(
            first_match(r"purple[\s\S]*walrus", "", &text),
            Some(0..text.len())
        );
    }
    for before in 32_700..32_790 {
        let text = format!(
            "{}purple and  a walrus{}",
            ".".repeat(before),
            ".".repeat(100)
        );
        assert_eq!(
            first_match(r"purple.{0,9}walrus", "", &text),
            Some(before..before + 20)
        );
    }
}

#[test]
fn backreferences_match_only_what_their_group_can() {
    for (source, text, expected) in [
        (r"\b(\d{3,8})\s+\1\s+\1\b", "12 123 123  123 1", Some(3..15)),
        (r"(?:(ab)|c)\1d", "cd", Some(0..2)),
        (r"(ab)?\1d", "d", Some(0..1)),
        (r"\1x(ab)", "xab", Some(0..3)),
    ] {
        assert_eq!(first_match(source, "i", text), expected, "{source}");
    }
}

/// Node's answers where the oracle is wrong.
#[test]
fn what_regress_gets_wrong() {
    for (source, letters, text, expected) in [
        ("s", "i", "ſ", None),
        (r"\w", "i", "\u{212A}", None),
        (r"[\W]", "i", "k", None),
        (r"[\W]", "iu", "k", None),
        (r"\u{61}", "", "a", None),
        ("ı", "i", "i", None),
        ("[ω]", "i", "\u{2126}", None),
        ("ᾀ", "i", "ᾈ", None),
        (r"(a*\1)a", "", "a", Some(0..1)),
        (r"(\1?? )a", "", "  a", Some(1..3)),
        ("((bc*?|a| c){2}){4}", "", "aaabc caa c", Some(0..11)),
        ("(?:(?:a|){3,}b)*c", "", "abab", None),
    ] {
        assert_eq!(
            first_match(source, letters, text),
            expected,
            "/{source}/{letters}"
        );
    }
}
