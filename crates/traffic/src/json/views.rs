//! The two texts that rules see of a JSON value: the value written again, and the strings in it.

use std::borrow::Cow;
use std::collections::HashSet;

use super::escape::write_quoted;
use super::{Kind, Value, unescape};

/// `value` as `JSON.stringify` would write it, less its own key `omit`. Repeated keys are all written.
pub(crate) fn stringify(value: Value<'_>, omit: Option<&str>) -> String {
    let mut out = String::with_capacity(value.raw().len() + 2);
    let mut closers: Vec<(usize, char)> = Vec::new();
    let (mut index, mut needs_comma) = (value.index, false);
    while index < value.node().next as usize {
        let current = Value::new(value.document, index);
        let node = current.node();
        index += 1;
        if node.kind == Kind::Key
            && closers.len() == 1
            && omit.is_some_and(|key| unescape(current.raw()) == key)
        {
            index = value.document.nodes[index].next as usize;
        } else {
            if needs_comma {
                out.push(',');
            }
            needs_comma = matches!(node.kind, Kind::String | Kind::Bare);
            match node.kind {
                Kind::Object | Kind::Array => {
                    let (opener, closer) = if node.kind == Kind::Object { ('{', '}') } else { ('[', ']') };
                    out.push(opener);
                    closers.push((node.next as usize, closer));
                }
                Kind::Key => {
                    write_quoted(current.raw(), &mut out);
                    out.push(':');
                }
                Kind::String => write_quoted(current.raw(), &mut out),
                Kind::Bare => write_bare(current, &mut out),
            }
        }
        while let Some((_, closer)) = closers.pop_if(|(end, _)| *end == index) {
            out.push(closer);
            needs_comma = true;
        }
    }
    out
}

fn write_bare(value: Value<'_>, out: &mut String) {
    match value.as_f64() {
        Some(number) if number.is_finite() => out.push_str(ryu_js::Buffer::new().format_finite(number)),
        None if !value.is_null() => out.push_str(value.raw()),
        _ => out.push_str("null"),
    }
}

/// Collects every distinct non-empty string under some values, and every key that holds whitespace.
/// Icons, encoded media and protocol words are left out.
#[derive(Default)]
pub(crate) struct Strings<'a> {
    /// Still escaped, so that a repeat, such as `structuredContent`, is dropped before it costs anything.
    raw: Vec<&'a str>,
}

impl<'a> Strings<'a> {
    /// The strings of one value, joined.
    pub(crate) fn of(value: Value<'a>) -> Cow<'a, str> {
        let mut strings = Self::default();
        strings.add(value, |_, _| false);
        strings.join()
    }

    /// Adds the strings under `value`, less those of its own members that `omit` picks.
    pub(crate) fn add(&mut self, value: Value<'a>, omit: impl Fn(&str, Value<'a>) -> bool) {
        // The open objects: where each is, and whether it has a `mimeType`, once that has been asked.
        let mut objects: Vec<(Value<'a>, Option<bool>)> = Vec::new();
        let mut index = value.index;
        while index < value.node().next as usize {
            let current = Value::new(value.document, index);
            index += 1;
            match current.node().kind {
                Kind::String if !current.raw().is_empty() => self.raw.push(current.raw()),
                Kind::Object => objects.push((current, None)),
                Kind::Key => {
                    while objects.pop_if(|(object, _)| (object.node().next as usize) < index).is_some() {}
                    let Some((object, is_media)) = objects.last_mut() else { continue };
                    let (key, member) = (unescape(current.raw()), Value::new(value.document, index));
                    let is_word = || member.as_str().is_some_and(|text| !has_whitespace(&text));
                    let left_out = match &*key {
                        "icons" => true,
                        "type" | "mimeType" | "role" => is_word(),
                        "data" | "blob" => {
                            *is_media.get_or_insert_with(|| object.get("mimeType").is_some()) && is_word()
                        }
                        _ => false,
                    };
                    if left_out || (object.index == value.index && omit(&key, member)) {
                        index = member.node().next as usize;
                    } else if has_whitespace(&key) {
                        self.raw.push(current.raw());
                    }
                }
                _ => {}
            }
        }
    }

    /// The strings in the order in which they were first seen, one to a line.
    pub(crate) fn join(self) -> Cow<'a, str> {
        let raw = distinct(self.raw);
        match raw[..] {
            [] => Cow::Borrowed(""),
            [only] => unescape(only),
            _ => distinct(raw.into_iter().map(unescape).collect()).join("\n").into(),
        }
    }
}

/// ECMAScript's `\s`.
fn has_whitespace(text: &str) -> bool {
    text.chars()
        .any(|character| character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}'))
}

fn distinct<T: AsRef<str>>(mut texts: Vec<T>) -> Vec<T> {
    /// Up to here, comparing lengths is cheaper than hashing contents.
    const FEW: usize = 48;
    if texts.len() <= FEW {
        let mut kept = 0;
        for index in 0..texts.len() {
            if !texts[..kept].iter().any(|earlier| earlier.as_ref() == texts[index].as_ref()) {
                texts.swap(kept, index);
                kept += 1;
            }
        }
        texts.truncate(kept);
        return texts;
    }
    let mut seen = HashSet::with_capacity(texts.len().min(1 << 12));
    let is_first: Vec<bool> = texts.iter().map(|text| seen.insert(text.as_ref())).collect();
    texts.into_iter().zip(is_first).filter_map(|(text, is_first)| is_first.then_some(text)).collect()
}
