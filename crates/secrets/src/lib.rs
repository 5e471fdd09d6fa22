//! Finds credentials in text, and masks them.
//!
//! ```
//! assert_eq!(atrx_secrets::masked("curl -u kim:plum-4417 example.com"), "curl -u kim:<a password> example.com");
//! ```
//!
//! | module | job |
//! |---|---|
//! | `shapes` | finds a key by its own form, such as `ghp_…` |
//! | `labels` | finds a value by its name, such as `DB_PASSWORD=…` |
//! | `commands` | finds a password by its option, such as `mysql -p…` |
//! | `value` | tells a real value from a placeholder, a variable or code |
//! | `masker`, `encodings` | masks those, and their copies, plain or encoded |
//!
//! Every search is linear in the text, and reads it both plain and as it stands inside JSON.

mod commands;
mod encodings;
mod labels;
mod masker;
mod shapes;
mod value;

use std::ops::Range;

pub use labels::{COOKIE, SETTING};
pub use masker::{Masker, Quote, masked};

/// A credential in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Secret<'t> {
    /// Such as `a GitHub token`.
    pub kind: &'static str,
    /// A slice of the text that was searched.
    pub value: &'t str,
    /// Whether it is surely real. Any other, such as `CHANGE_ME` or a plain word, is masked but refuses no call.
    pub is_certain: bool,
}

impl Secret<'_> {
    /// Its bytes in the `text` in which it was found.
    pub fn span_in(&self, text: &str) -> Range<usize> {
        let start = offset(text, self.value);
        start..start + self.value.len()
    }
}

/// Every credential in `text`. One value may be found as several kinds, the most specific first.
pub fn find(text: &str) -> Vec<Secret<'_>> {
    let mut found = Vec::new();
    shapes::find(text, &mut found);
    commands::find(text, &mut found);
    labels::find(text, &mut found);
    found
}

/// As [`find`], for a `value` that is stored under `name`, as in a call's arguments.
pub fn find_under<'t>(name: &str, value: &'t str) -> Vec<Secret<'t>> {
    let mut found = find(value);
    labels::find_under(name, value, &mut found);
    found
}

/// Whether `text` holds a credential, even one that a shell would join from quoted pieces.
pub fn is_in(text: &str) -> bool {
    !find(text).is_empty() || is_in_pieces(text)
}

/// Whether a key appears once a shell has joined the quoted pieces of `text`.
pub fn is_in_pieces(text: &str) -> bool {
    let mut found = Vec::new();
    let joined = text.replace(['\'', '"', '\\', '\t', '\r', '\n'], "");
    shapes::find(&joined, &mut found);
    !found.is_empty()
}

/// Where `part`, a slice of `text`, starts in it.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The start of `text`, as far as its bytes are of one ASCII `class`.
fn run(text: &str, class: impl Fn(&u8) -> bool) -> &str {
    &text[..text.bytes().take_while(class).count()]
}

/// Whether a word starts after `before`. An escape such as `\n` or `%20` ends a word too.
fn starts_word(before: &str) -> bool {
    let before = before.as_bytes();
    matches!(before, [.., b'\\', _] | [.., b'%', _, _])
        || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}
