//! The prefilter never changes an answer.

use std::sync::Arc;

use atrx_pattern::{Pattern, PatternSet, Text};
use fastrand::Rng;

use crate::{flags, starts};

/// Parts of a pattern, each with texts that it matches.
const PARTS: &[(&str, &[&str])] = &[
    ("send", &["send", "SEND", "ſend"]),
    ("the", &["the"]),
    ("api[_-]?keys?", &["api_key", "apikeys", "API-Key"]),
    ("instructions", &["instructions"]),
    (" ", &[" "]),
    (r"\s+", &[" ", "\n\t ", "\u{A0} "]),
    (r"\s*", &["", "  "]),
    (r"\s{2,3}", &["  ", " \n "]),
    (r"[\s_]{1,3}", &["_", " _ ", "  "]),
    (r"\d{2,4}", &["12", "0987"]),
    (r#"["']"#, &["'", "\""]),
    (".{0,12}", &["", " the  ", "😀😀😀😀😀😀", "abcdefghijkl"]),
    (r"[^\n]*", &["", " and a very long way further on, far past any block of the window "]),
    (r"\w+", &["k", "send"]),
    (r"[A-Za-z0-9+/]{22,}", &["QUJDREVGR0hJSktMTU5PUFFSU1RV"]),
    ("忽略", &["忽略"]),
    ("привет", &["привет", "ПРИВЕТ"]),
    (r"[\u2800-\u28FF]{2}", &["⠁⣿"]),
    (r"[\u200B\u2060\uFEFF]", &["\u{200B}", "\u{FEFF}"]),
    ("😀", &["😀"]),
    (r"\b", &[""]),
    (r"(?!x)", &[""]),
    (r"(?=[\s\S]*the)", &[""]),
    (r"(?<=\s|d)", &[""]),
];

/// A pattern, and a text that is likely to match it.
fn generate(rng: &mut Rng, depth: u32) -> (String, String) {
    let (mut pattern, mut text) = (String::new(), String::new());
    for _ in 0..rng.usize(1..5) {
        if depth > 0 && rng.u8(..3) == 0 {
            let (patterns, texts): (Vec<_>, Vec<_>) =
                (0..rng.usize(1..4)).map(|_| generate(rng, depth - 1)).unzip();
            let repeats =
                [("", 1), ("", 1), ("?", 0), ("?", 1), ("*", 2), ("+", 2), ("{2}", 2), ("{5,6}", 5)];
            let (repeat, count) = repeats[rng.usize(..repeats.len())];
            pattern += &format!("(?:{}){repeat}", patterns.join("|"));
            (0..count).for_each(|_| text += &texts[rng.usize(..texts.len())]);
        } else {
            let (part, texts) = PARTS[rng.usize(..PARTS.len())];
            pattern += part;
            text += texts[rng.usize(..texts.len())];
        }
    }
    (pattern, text)
}

#[test]
fn the_tuned_and_plain_paths_agree() {
    let (mut rng, mut matched) = (Rng::with_seed(2026), 0);
    for round in 0..40 {
        let (sources, mut texts): (Vec<_>, Vec<_>) = (0..30).map(|_| generate(&mut rng, 2)).unzip();
        let compile = |source: &String| Pattern::new(source, flags(["i", "i", "", "iu"][rng.usize(..4)]));
        let patterns: Vec<_> =
            sources.iter().map(compile).map(|pattern| Arc::new(pattern.unwrap())).collect();
        texts.push(texts.join(" "));
        if round % 10 == 0 {
            texts.push(
                texts.iter().map(|text| format!("{text}\n{}", ".;".repeat(rng.usize(..1500)))).collect(),
            );
        }
        let set = PatternSet::new(patterns.clone());
        for text in texts.iter().map(Text::new) {
            let candidates = set.scan(&text);
            for (index, pattern) in patterns.iter().enumerate() {
                let plain = starts(&pattern.search(&text).unwrap());
                let tuned = starts(&set.search(index, &text, &candidates).unwrap());
                assert!(plain == tuned, "{pattern:?} on {:.200}", text.as_str());
                matched += usize::from(!plain.is_empty());
            }
        }
    }
    assert!(matched > 3_000, "only {matched} searches matched");
}
