//! Reads a setting's entries. One that could never match would turn its policy off unseen, so it is an error.

use crate::Error;
use crate::quote::quote;

/// What is wrong with an entry, in words that follow it in a sentence.
pub(crate) type Fault = &'static str;

/// For an entry whose setting's advice says all that there is to say.
pub(crate) const INVALID: Fault = "is not valid";

/// Reads a setting that lists at least one entry. `expected` is the advice for a bad one.
pub(crate) fn read_setting<T>(
    name: &str,
    entries: impl IntoIterator<Item = impl AsRef<str>>,
    expected: &str,
    read: impl Fn(&str) -> Result<T, Fault>,
) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    for (index, entry) in entries.into_iter().enumerate() {
        let entry = entry.as_ref();
        let value = check_typed(entry).and_then(|()| read(entry));
        values.push(value.map_err(|fault| {
            let cause = format!("{} can't be an entry of `{name}`: it {fault}", quote(entry));
            Error::in_setting(name, Some(index), cause, expected)
        })?);
    }
    if values.is_empty() {
        return Err(Error::in_setting(
            name,
            None,
            format!("`{name}` is empty"),
            expected,
        ));
    }
    Ok(values)
}

/// Refuses what a word processor or a web page puts in the place of typed text.
fn check_typed(entry: &str) -> Result<(), Fault> {
    let is_invisible = |c: char| {
        matches!(
            c,
            '\u{a0}' | '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'
                ..='\u{202e}' | '\u{2060}' | '\u{feff}'
        ) || c.is_control() && !c.is_ascii_whitespace()
    };
    let any_word_starts =
        |marks: &[char]| entry.split_whitespace().any(|word| word.starts_with(marks));
    if entry.trim().is_empty() {
        Err("is blank")
    } else if entry.contains(is_invisible) {
        Err("has an invisible character")
    // An apostrophe may be part of a name, as in `Kim’s files`.
    } else if any_word_starts(&['“', '”', '„', '‘', '’', '‚', '«'])
        || entry.trim_end().ends_with('”')
    {
        Err("has curly quotes, which YAML takes for part of the text")
    } else if entry
        .split_whitespace()
        .any(|word| word.starts_with(['–', '—', '−']) && word.chars().count() > 1)
    {
        Err("has a long dash where a command has hyphens")
    } else {
        Ok(())
    }
}

/// Refuses the slips in an entry that is compared with a name or a path as it stands.
pub(crate) fn check_literal(entry: &str) -> Result<(), Fault> {
    if entry.trim() != entry {
        Err("starts or ends with white space")
    } else if entry.starts_with(['"', '\'', '`']) || entry.ends_with(['"', '`']) {
        Err("has quotes that are part of its text")
    } else if entry.split(['/', '\\', '=']).any(is_variable) {
        Err("has a variable, and a policy expands none")
    } else if entry.starts_with('!') {
        Err("starts with `!`, and a list has no exceptions")
    } else if entry.starts_with("- ") || entry.ends_with(',') {
        Err("has the punctuation of a list in it")
    } else {
        Ok(())
    }
}

/// Names such as `$filter` and `$RECYCLE.BIN` are real ones.
fn is_variable(part: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(char::is_uppercase)
            && name
                .chars()
                .all(|c| c.is_uppercase() || c.is_numeric() || c == '_')
    };
    let in_percents = part
        .strip_prefix('%')
        .and_then(|rest| rest.strip_suffix('%'));
    ["${", "$(", "$env:", "{{"]
        .iter()
        .any(|opening| part.contains(opening))
        || part
            .strip_prefix('$')
            .is_some_and(|name| is_name(name.trim_end_matches('*')))
        || in_percents.is_some_and(|name| is_name(&name.to_uppercase()))
}

/// Reads the name of a tool or of an argument.
pub(crate) fn name(entry: &str) -> Result<String, Fault> {
    check_literal(entry)?;
    if entry.contains(['|', '(']) || entry.contains(", ") {
        return Err("is a pattern or a list, and not one name");
    }
    Ok(entry.into())
}
