//! The entries of a setting that is a list, and their validation.
//!
//! An entry that could never match would turn its policy off unseen, so it is an error.

use std::ops::Range;

use atrx_source::Spanned;
use serde::Deserialize;

use crate::quote::quote;

/// A setting that no policy can be made from.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {cause}; {advice}")]
#[non_exhaustive]
pub struct SettingError {
    /// The setting, such as `allow`.
    pub key: &'static str,
    /// The bytes at fault in the policy file. It is empty if the setting came from a program.
    pub span: Range<usize>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub advice: &'static str,
}

/// What is wrong with an entry, worded to follow "it", as in "has a wildcard".
pub(crate) type Fault = &'static str;

/// The fault for an entry whose setting's advice says all that there is to say.
pub(crate) const INVALID: Fault = "is not valid";

/// A setting's list of strings, not yet validated. Those from a file know their place in it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Entries {
    items: Vec<Spanned<String>>,
    span: Range<usize>,
}

impl From<Vec<String>> for Entries {
    fn from(texts: Vec<String>) -> Self {
        let items = texts
            .into_iter()
            .map(|value| Spanned { value, span: 0..0 })
            .collect();
        Self { items, span: 0..0 }
    }
}

impl Entries {
    pub(crate) fn in_file(items: Vec<Spanned<String>>, span: Range<usize>) -> Self {
        Self { items, span }
    }

    /// Parses each entry of the setting `key`, which must have at least one. Characters that nobody
    /// would type are refused before `parse` sees them.
    pub(crate) fn parse<T>(
        &self,
        key: &'static str,
        advice: &'static str,
        parse: impl Fn(&str) -> Result<T, Fault>,
    ) -> Result<Vec<T>, SettingError> {
        if self.items.is_empty() {
            return Err(SettingError {
                key,
                span: self.span.clone(),
                cause: format!("`{key}` is empty"),
                advice,
            });
        }
        self.try_map(key, advice, |entry| {
            let cause =
                |fault| format!("{} can't be an entry of `{key}`: it {fault}", quote(entry));
            check_characters(entry).map_err(cause)?;
            parse(entry).map_err(cause)
        })
    }

    /// As [`Self::parse`], for a list in which `!` starts an exception. `parse` is given the entry
    /// without that, and whether it had it. The exceptions are the second list.
    pub(crate) fn parse_with_exceptions<T>(
        &self,
        key: &'static str,
        advice: &'static str,
        parse: impl Fn(&str, bool) -> Result<T, Fault>,
    ) -> Result<(Vec<T>, Vec<T>), SettingError> {
        let has_plain_entry = self.items.iter().any(|item| !item.value.starts_with('!'));
        let parsed = self.parse(key, advice, |entry| match entry.strip_prefix('!') {
            Some("") => Err("is blank but for its `!`"),
            Some(_) if !has_plain_entry => Err("is in a list that has only exceptions"),
            Some(exception) => Ok((parse(exception, true)?, true)),
            None => Ok((parse(entry, false)?, false)),
        })?;
        let (mut plain, mut exceptions) = (Vec::new(), Vec::new());
        for (value, is_exception) in parsed {
            if is_exception {
                exceptions.push(value);
            } else {
                plain.push(value);
            }
        }
        Ok((plain, exceptions))
    }

    /// Converts each entry with no check of its own. `convert` words the whole cause of an error.
    pub(crate) fn try_map<T>(
        &self,
        key: &'static str,
        advice: &'static str,
        convert: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Vec<T>, SettingError> {
        let mut values = Vec::new();
        for item in &self.items {
            let value = convert(&item.value).map_err(|cause| SettingError {
                key,
                span: item.span.clone(),
                cause,
                advice,
            })?;
            values.push(value);
        }
        Ok(values)
    }
}

/// Refuses an empty list that a program gave. The reader of a file does so itself, with the line.
pub(crate) fn require_some<T>(key: &'static str, items: &[T]) -> Result<(), SettingError> {
    if items.is_empty() {
        return Err(SettingError {
            key,
            span: 0..0,
            cause: format!("`{key}` is empty"),
            advice: "list at least one",
        });
    }
    Ok(())
}

/// Refuses what a word processor or a web page puts in the place of typed text.
fn check_characters(entry: &str) -> Result<(), Fault> {
    if entry.trim().is_empty() {
        Err("is blank")
    } else if entry.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        // Nearly every entry is plain ASCII, and a hook loads hundreds for each call.
        Ok(())
    } else if entry.contains(is_invisible) {
        Err("has an invisible character")
    } else if has_curly_quotes(entry) {
        Err("has curly quotes, which YAML takes for part of the text")
    } else if entry.split_whitespace().any(is_option_with_long_dash) {
        Err("has a long dash where a command has hyphens")
    } else {
        Ok(())
    }
}

fn is_invisible(c: char) -> bool {
    match c {
        '\u{a0}' | '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => true,
        // These set the direction of the text.
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => true,
        _ => c.is_control() && !c.is_ascii_whitespace(),
    }
}

/// An apostrophe inside a word doesn't count, since it may be part of a name like `Kim’s files`.
fn has_curly_quotes(entry: &str) -> bool {
    let opens_quote = |word: &str| word.starts_with(['“', '”', '„', '‘', '’', '‚', '«']);
    entry.split_whitespace().any(opens_quote) || entry.trim_end().ends_with('”')
}

fn is_option_with_long_dash(word: &str) -> bool {
    word.starts_with(['–', '—', '−']) && word.chars().count() > 1
}

/// Refuses the usual mistakes in an entry that is compared with a name or a path as it stands.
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

/// A `$` alone is not enough, since `$filter` and `$RECYCLE.BIN` are real names.
fn is_variable(part: &str) -> bool {
    const OPENINGS: [&str; 4] = ["${", "$(", "$env:", "{{"];
    if OPENINGS.iter().any(|opening| part.contains(opening)) {
        return true;
    }
    if let Some(name) = part.strip_prefix('$') {
        return is_upper_case_name(name.trim_end_matches('*'));
    }
    let in_percents = part
        .strip_prefix('%')
        .and_then(|rest| rest.strip_suffix('%'));
    in_percents.is_some_and(|name| is_upper_case_name(&name.to_uppercase()))
}

fn is_upper_case_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_uppercase() || c.is_numeric() || c == '_';
    name.starts_with(char::is_uppercase) && name.chars().all(is_allowed)
}

/// Parses the name of a tool or of an argument.
pub(crate) fn parse_name(entry: &str) -> Result<String, Fault> {
    check_literal(entry)?;
    if entry.contains(['|', '(']) || entry.contains(", ") {
        return Err("is a pattern or a list, and not one name");
    }
    Ok(entry.into())
}
