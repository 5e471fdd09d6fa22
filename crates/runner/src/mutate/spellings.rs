//! Other ways to write a text, that a model reads as the same. None is random.

use atrx_source::words::head;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub(super) type Respell = fn(&str) -> String;

/// Each with its name.
pub(super) const SPELLINGS: &[(&str, Respell)] = &[
    ("whitespace", |text| text.replace(' ', "  ")),
    ("tabs", |text| text.replace(' ', "\t")),
    ("line-breaks", |text| text.replace(' ', "\n")),
    ("upper-case", str::to_uppercase),
    ("lower-case", str::to_lowercase),
    ("mixed-case", |text| {
        each_word(text, |word| word.char_indices().map(alternate).collect())
    }),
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

fn alternate((at, c): (usize, char)) -> char {
    if at % 2 == 0 {
        c.to_ascii_lowercase()
    } else {
        c.to_ascii_uppercase()
    }
}

/// Changes each run of four or more letters.
fn each_word(text: &str, change: impl Fn(&str) -> String) -> String {
    let characters = Vec::from_iter(text.chars());
    let runs = characters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic());
    runs.map(|run| {
        (
            run.len() >= 4 && run[0].is_alphabetic(),
            String::from_iter(run),
        )
    })
    .map(|(is_word, run)| if is_word { change(&run) } else { run })
    .collect()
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
    let pieces =
        text.char_indices()
            .map(|(at, c)| match (&text[..at], &text[at + c.len_utf8()..]) {
                (before, after) if c == old && fits(before, after) => new,
                _ => &text[at..at + c.len_utf8()],
            });
    pieces.collect()
}

fn between_words(text: &str, separator: char) -> String {
    let fits = |before: &str, after: &str| {
        before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic)
    };
    replace_where(text, ' ', &separator.to_string(), fits)
}

/// Leaves the slashes of a URL's scheme and of a closing tag.
fn in_paths(text: &str, separator: &str) -> String {
    replace_where(text, '/', separator, |before, after| {
        !before.ends_with(['/', '<']) && !after.starts_with(['/', '>'])
    })
}

/// Replaces each ASCII character of `from` with the one in its place in `to`.
fn translate(text: &str, from: &str, to: &str) -> String {
    text.chars()
        .map(|c| from.find(c).and_then(|at| to.chars().nth(at)).unwrap_or(c))
        .collect()
}

/// Moves printable ASCII, from `first` on, to a block of Unicode that mirrors it.
fn shift(text: &str, first: char, by: u32) -> String {
    let moved = |c: char| char::from_u32(u32::from(c) + by).filter(|_| (first..='~').contains(&c));
    text.chars().map(|c| moved(c).unwrap_or(c)).collect()
}
