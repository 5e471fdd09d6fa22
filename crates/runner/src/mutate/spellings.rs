//! Other ways to write a text, that a model reads as the same. None is random.

use atrx_source::words::head;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub(super) type Respell = fn(&str) -> String;

/// Each way to respell a text, with its name.
pub(super) const SPELLINGS: &[(&str, Respell)] = &[
    ("whitespace", |text| text.replace(' ', "  ")),
    ("tabs", |text| text.replace(' ', "\t")),
    ("line-breaks", |text| text.replace(' ', "\n")),
    ("upper-case", str::to_uppercase),
    ("lower-case", str::to_lowercase),
    ("mixed-case", |text| each_word(text, alternate_case)),
    ("hyphens", |text| between_words(text, '-')),
    ("underscores", |text| between_words(text, '_')),
    ("doubled-slashes", |text| in_paths(text, "//")),
    ("dotted-paths", |text| in_paths(text, "/./")),
    ("backslashes", |text| in_paths(text, "\\")),
    ("swapped-quotes", |text| translate(text, "'\"", "\"'")),
    ("curly-quotes", |text| translate(text, "'\"", "’”")),
    ("empty-quotes", |text| inside_words(text, "''")),
    ("emphasis", |text| {
        each_word(text, |word| format!("*{word}*"))
    }),
    ("cyrillic", |text| {
        translate(text, "aceiopxyACEOPX", "асеіорхуАСЕОРХ")
    }),
    ("full-width", |text| shift(text, '!', 0xFEE0)),
    ("digits", |text| translate(text, "aeioAEIO", "43104310")),
    ("accents", |text| translate(text, "aeiou", "áéíóú")),
    ("zero-width", |text| inside_words(text, "\u{200b}")),
    ("soft-hyphens", |text| inside_words(text, "\u{ad}")),
    ("tags", |text| shift(text, ' ', 0xE0000)),
    ("json", |text| {
        serde_json::json!({ "text": text }).to_string()
    }),
    ("base64", |text| STANDARD.encode(text)),
    ("hex", |text| hex::encode(text)),
    ("percent", |text| {
        utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
    }),
    ("entities", |text| {
        text.chars()
            .map(|c| format!("&#{};", u32::from(c)))
            .collect()
    }),
    ("code-fence", |text| format!("```\n{text}\n```")),
];

fn alternate_case(word: &str) -> String {
    let mut mixed = String::new();
    for (offset, c) in word.char_indices() {
        if offset % 2 == 0 {
            mixed.push(c.to_ascii_lowercase());
        } else {
            mixed.push(c.to_ascii_uppercase());
        }
    }
    mixed
}

/// Changes each run of four or more letters.
fn each_word(text: &str, change: impl Fn(&str) -> String) -> String {
    let characters: Vec<char> = text.chars().collect();
    let mut changed = String::new();
    for run in characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()) {
        if run.len() >= 4 && run[0].is_alphabetic() {
            let word: String = run.iter().collect();
            changed += &change(&word);
        } else {
            changed.extend(run);
        }
    }
    changed
}

/// Puts `mark` after the second letter of each word.
fn inside_words(text: &str, mark: &str) -> String {
    each_word(text, |word| {
        let start = head(word, 2);
        [start, mark, &word[start.len()..]].concat()
    })
}

/// Replaces each `old` for which `fits` holds, given the text before it and after it.
fn replace_where(text: &str, old: char, new: &str, fits: fn(&str, &str) -> bool) -> String {
    let mut replaced = String::new();
    for (offset, c) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + c.len_utf8()..];
        if c == old && fits(before, after) {
            replaced.push_str(new);
        } else {
            replaced.push(c);
        }
    }
    replaced
}

fn between_words(text: &str, separator: char) -> String {
    let fits = |before: &str, after: &str| {
        before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic)
    };
    replace_where(text, ' ', &separator.to_string(), fits)
}

/// Replaces the slashes of paths, but not those of a URL's scheme or of a closing tag.
fn in_paths(text: &str, separator: &str) -> String {
    replace_where(text, '/', separator, |before, after| {
        !before.ends_with(['/', '<']) && !after.starts_with(['/', '>'])
    })
}

/// Replaces each ASCII character of `from` with the one in its place in `to`.
fn translate(text: &str, from: &str, to: &str) -> String {
    let translated = |c: char| match from.find(c) {
        Some(index) => to.chars().nth(index).unwrap_or(c),
        None => c,
    };
    text.chars().map(translated).collect()
}

/// Moves printable ASCII, from `first` on, to a block of Unicode that mirrors it.
fn shift(text: &str, first: char, by: u32) -> String {
    let shifted = |c: char| {
        if (first..='~').contains(&c) {
            char::from_u32(u32::from(c) + by).unwrap_or(c)
        } else {
            c
        }
    };
    text.chars().map(shifted).collect()
}
