//! Searches a text for credentials in each of the three ways: by shape, by option and by label.

use crate::secret::Secret;
use crate::{commands, labels, shapes};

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
pub fn holds_secret(text: &str) -> bool {
    !find(text).is_empty() || pieces_hold_secret(text)
}

/// Whether a key appears once a shell has joined the quoted pieces of `text`.
pub fn pieces_hold_secret(text: &str) -> bool {
    let mut found = Vec::new();
    let joined = text.replace(['\'', '"', '\\', '\t', '\r', '\n'], "");
    shapes::find(&joined, &mut found);
    !found.is_empty()
}
