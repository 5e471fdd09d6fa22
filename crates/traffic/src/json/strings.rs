//! The strings view of a value.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Kind, Value, unescape};

/// Under these keys a tool or a caller may write anything, so no key has the protocol's meaning.
const FREE_FORM: [&str; 9] = [
    "arguments",
    "structuredContent",
    "structured_content",
    "inputSchema",
    "input_schema",
    "outputSchema",
    "requestedSchema",
    "parameters",
    "_meta",
];

const SCHEMA_TYPES: [&str; 7] = [
    "object", "array", "string", "number", "integer", "boolean", "null",
];

/// Some strings, one to a line.
#[derive(Default)]
pub(crate) struct StringsView<'a> {
    pub(crate) text: Cow<'a, str>,
    /// The offset of the newline after each string but the last.
    breaks: Vec<usize>,
    /// What a model reads and `text` leaves out. Fingerprints cover `text`, so it can't take these
    /// in.
    pub(crate) aside: Vec<(Aside, Cow<'a, str>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aside {
    /// Text like any other.
    Text,
    /// A key or a protocol word, which matters only for what it may encode.
    Word,
    /// The base64 of a resource, and whether its type says that it is text.
    Blob { is_text: bool },
}

impl<'a> StringsView<'a> {
    pub(crate) fn join(mut strings: Vec<Cow<'a, str>>) -> Self {
        if strings.len() < 2 {
            return strings.pop().unwrap_or_default().into();
        }
        let ends = strings.iter().scan(0, |next, string| {
            *next += string.len() + 1;
            Some(*next - 1)
        });
        Self {
            breaks: ends.take(strings.len() - 1).collect(),
            ..strings.join("\n").into()
        }
    }

    pub(crate) fn strings(&self) -> impl Iterator<Item = &str> {
        let ends = self.breaks.iter().copied().chain([self.text.len()]);
        ends.scan(0, |start, end| {
            Some(&self.text[std::mem::replace(start, end + 1)..end])
        })
    }

    pub(crate) fn into_owned(self) -> StringsView<'static> {
        let aside = self
            .aside
            .into_iter()
            .map(|(kind, text)| (kind, text.into_owned().into()))
            .collect();
        StringsView {
            text: self.text.into_owned().into(),
            breaks: self.breaks,
            aside,
        }
    }
}

impl<'a, T: Into<Cow<'a, str>>> From<T> for StringsView<'a> {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

/// Collects every distinct non-empty string under some values, and every key that holds whitespace.
/// Icons, encoded media and protocol words are left out.
#[derive(Default)]
pub(crate) struct Strings<'a> {
    /// Still escaped, so that a repeat, such as `structuredContent`, is dropped before it costs
    /// anything.
    raw: Vec<&'a str>,
    aside: Vec<(Aside, &'a str)>,
}

impl<'a> Strings<'a> {
    /// The view of one value that has the protocol's form, such as a tool or a content block.
    pub(crate) fn of(value: Value<'a>) -> StringsView<'a> {
        let mut strings = Self::default();
        strings.add(value, |_, _| false);
        strings.join()
    }

    /// The view of one value of any form, such as a call's arguments.
    pub(crate) fn of_free_form(value: Value<'a>) -> StringsView<'a> {
        let mut strings = Self::default();
        strings.add_free_form(value);
        strings.join()
    }

    /// Adds the strings under `value`, less those of its own members that `omit` picks.
    pub(crate) fn add(&mut self, value: Value<'a>, omit: impl Fn(&str, Value<'a>) -> bool) {
        self.walk(value, 0, omit);
    }

    pub(crate) fn add_free_form(&mut self, value: Value<'a>) {
        self.walk(value, usize::MAX, |_, _| false);
    }

    /// Adds all the strings and keys under `value`, but beside the view.
    pub(crate) fn set_aside(&mut self, value: Value<'a>) {
        for index in value.index..value.node().next as usize {
            let current = Value::new(value.document, index);
            match current.node().kind {
                Kind::String if !SCHEMA_TYPES.contains(&current.raw()) => {
                    self.aside.push((Aside::Text, current.raw()));
                }
                Kind::Key if has_whitespace(current.raw()) => {
                    self.aside.push((Aside::Text, current.raw()))
                }
                Kind::Key => self.add_word(current),
                _ => {}
            }
        }
    }

    /// The nodes before `free_until` are in a value of free form.
    fn walk(
        &mut self,
        value: Value<'a>,
        mut free_until: usize,
        omit: impl Fn(&str, Value<'a>) -> bool,
    ) {
        // The open objects: where each is, and its `mimeType` and `name`, once they have been asked
        // for.
        let mut objects: Vec<(Value<'a>, Option<[Option<Value<'a>>; 2]>)> = Vec::new();
        let mut index = value.index;
        while index < value.node().next as usize {
            let current = Value::new(value.document, index);
            index += 1;
            match current.node().kind {
                Kind::String if !current.raw().is_empty() => self.raw.push(current.raw()),
                Kind::Object => objects.push((current, None)),
                Kind::Key => {
                    while objects
                        .pop_if(|(object, _)| (object.node().next as usize) < index)
                        .is_some()
                    {}
                    let Some((object, labels)) = objects.last_mut() else {
                        continue;
                    };
                    let mut labels = || {
                        *labels
                            .get_or_insert_with(|| ["mimeType", "name"].map(|key| object.get(key)))
                    };
                    let (key, member) =
                        (unescape(current.raw()), Value::new(value.document, index));
                    let is_word = || member.as_str().is_some_and(|text| !has_whitespace(&text));
                    let is_free = index < free_until;
                    match &*key {
                        "icons" if !is_free && member.is_array() && labels()[1].is_some() => {}
                        "icons" => self.set_aside(member),
                        "type" | "mimeType" | "role" if is_word() => match is_free {
                            true => self.set_aside(member),
                            false => self.add_word(member),
                        },
                        "data" | "blob"
                            if let [Some(media_type), _] = labels()
                                && is_word() =>
                        {
                            match is_free {
                                true => self.set_aside(member),
                                false => {
                                    self.add_blob(member, &media_type.as_str().unwrap_or_default())
                                }
                            }
                        }
                        key if object.index == value.index && omit(key, member) => {}
                        key => {
                            if has_whitespace(key) {
                                self.raw.push(current.raw())
                            } else {
                                self.add_word(current)
                            }
                            if !is_free && FREE_FORM.contains(&key) {
                                free_until = member.node().next as usize;
                            }
                            continue;
                        }
                    }
                    index = member.node().next as usize;
                }
                _ => {}
            }
        }
    }

    fn add_word(&mut self, word: Value<'a>) {
        if crate::layers::may_encode(word.raw()) {
            self.aside.push((Aside::Word, word.raw()));
        }
    }

    fn add_blob(&mut self, blob: Value<'a>, media_type: &str) {
        let media_type = media_type.to_ascii_lowercase();
        let is_text = media_type.starts_with("text/")
            || ["/json", "+json", "/xml", "+xml"]
                .iter()
                .any(|ending| media_type.contains(ending));
        if is_text
            || !["image/", "audio/", "video/"]
                .iter()
                .any(|kind| media_type.starts_with(kind))
        {
            self.aside.push((Aside::Blob { is_text }, blob.raw()));
        }
    }

    /// The strings in the order in which they were first seen.
    pub(crate) fn join(self) -> StringsView<'a> {
        let view = match distinct(self.raw)[..] {
            [only] => unescape(only).into(),
            ref raw => StringsView::join(distinct(raw.iter().copied().map(unescape).collect())),
        };
        StringsView {
            aside: self
                .aside
                .into_iter()
                .map(|(kind, raw)| (kind, unescape(raw)))
                .collect(),
            ..view
        }
    }
}

/// ECMAScript's `\s`.
fn has_whitespace(text: &str) -> bool {
    text.chars().any(|character| {
        character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
    })
}

fn distinct<T: AsRef<str>>(mut texts: Vec<T>) -> Vec<T> {
    /// Up to here, comparing lengths is cheaper than hashing contents.
    const FEW: usize = 48;
    if texts.len() <= FEW {
        let mut kept = 0;
        for index in 0..texts.len() {
            if !texts[..kept]
                .iter()
                .any(|earlier| earlier.as_ref() == texts[index].as_ref())
            {
                texts.swap(kept, index);
                kept += 1;
            }
        }
        texts.truncate(kept);
        return texts;
    }
    let mut seen = HashSet::with_capacity(texts.len().min(1 << 12));
    let is_first: Vec<bool> = texts
        .iter()
        .map(|text| seen.insert(text.as_ref()))
        .collect();
    texts
        .into_iter()
        .zip(is_first)
        .filter_map(|(text, is_first)| is_first.then_some(text))
        .collect()
}
