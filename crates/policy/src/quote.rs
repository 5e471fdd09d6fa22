//! Quotes a value in a reason. A reason may go to a model, so it never holds a credential.

use atrx_source::words::abridged;

/// What stands in the place of text that holds a secret.
pub(crate) const HIDDEN: &str = "<hidden>";

const MAX_QUOTED_CHARS: usize = 80;

/// The text on one line, cut to `limit` characters.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    let mut short = String::new();
    for c in abridged(text, limit).chars() {
        if c.is_control() {
            short.extend(c.escape_default());
        } else {
            short.push(c);
        }
    }
    short
}

/// The text shortened, or hidden as a whole if it holds a secret.
pub(crate) fn shorten_or_hide(text: &str, limit: usize) -> String {
    if atrx_secrets::holds_secret(text) {
        return HIDDEN.into();
    }
    shorten(text, limit)
}

/// The text in backticks, shortened or hidden.
pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", shorten_or_hide(text, MAX_QUOTED_CHARS))
}
