//! Quoting a value in a reason. A reason may go to a model, so it never holds a credential.

use atrx_source::words::abridged;

pub(crate) const HIDDEN: &str = "<hidden>";

/// The text on one line, cut to `limit` characters.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    let mut short = String::new();
    for c in abridged(text, limit).chars() {
        if c.is_control() {
            short.extend(c.escape_default())
        } else {
            short.push(c)
        }
    }
    short
}

/// The text shortened, unless it holds a secret.
pub(crate) fn shown(text: &str, limit: usize) -> String {
    if atrx_secrets::is_in(text) {
        HIDDEN.into()
    } else {
        shorten(text, limit)
    }
}

pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", shown(text, 80))
}
