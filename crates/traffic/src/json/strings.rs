//! The strings view of a value, which is the text that a model reads in it.

use std::borrow::Cow;
use std::collections::HashSet;

use super::document::Kind;
use super::escape::unescape;
use super::value::Value;

/// A shorter run of base64 or hex is not decoded.
pub(crate) const MIN_ENCODED_DIGITS: usize = 24;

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

/// The kind of a string that is kept beside a view.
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
        let mut breaks = Vec::with_capacity(strings.len() - 1);
        let mut start = 0;
        for string in &strings[..strings.len() - 1] {
            breaks.push(start + string.len());
            start += string.len() + 1;
        }
        Self {
            text: strings.join("\n").into(),
            breaks,
            aside: Vec::new(),
        }
    }

    /// The strings of all `views`, and all that is beside them.
    pub(crate) fn concat(views: Vec<Self>) -> Self {
        let mut views = views.into_iter();
        let mut all = views.next().unwrap_or_default();
        for view in views {
            let text = all.text.to_mut();
            all.breaks.push(text.len());
            text.push('\n');
            all.breaks
                .extend(view.breaks.iter().map(|at| text.len() + at));
            text.push_str(&view.text);
            all.aside.extend(view.aside);
        }
        all
    }

    pub(crate) fn strings(&self) -> impl Iterator<Item = &str> {
        let starts = std::iter::once(0).chain(self.breaks.iter().map(|newline| newline + 1));
        let ends = self.breaks.iter().copied().chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end])
    }

    /// The size of its text and of all that is beside it.
    pub(crate) fn bytes(&self) -> usize {
        let aside = self.aside.iter().map(|(_, text)| text.len());
        self.text.len() + aside.sum::<usize>()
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
    /// These are still escaped, so that a repeat, such as `structuredContent`, is dropped before it
    /// costs anything.
    raw: Vec<&'a str>,
    aside: Vec<(Aside, &'a str)>,
}

impl<'a> Strings<'a> {
    /// The view of one value that has the protocol's form, such as a tool or a content block.
    pub(crate) fn of(value: Value<'a>) -> StringsView<'a> {
        let mut strings = Self::default();
        strings.add(value);
        strings.join()
    }

    /// The view of one value of any form, such as a call's arguments.
    pub(crate) fn of_free_form(value: Value<'a>) -> StringsView<'a> {
        let mut strings = Self::default();
        strings.add_free_form(value);
        strings.join()
    }

    /// Adds the strings under a value that has the protocol's form.
    pub(crate) fn add(&mut self, value: Value<'a>) {
        self.add_except(value, |_, _| false);
    }

    /// Adds the strings under `value`, less those of its own members that `omit` picks.
    pub(crate) fn add_except(&mut self, value: Value<'a>, omit: impl Fn(&str, Value<'a>) -> bool) {
        self.walk(value, 0, |object, key, member| {
            object.index == value.index && omit(key, member)
        });
    }

    /// Adds the strings under `value`, less those of the members in `omitted`. These may be at any
    /// depth, and are in the text's order.
    pub(crate) fn add_without(&mut self, value: Value<'a>, omitted: &[Value<'a>]) {
        self.walk(value, 0, |_, _, member| {
            let place = omitted.binary_search_by_key(&member.index, |other| other.index);
            place.is_ok()
        });
    }

    pub(crate) fn add_free_form(&mut self, value: Value<'a>) {
        self.walk(value, usize::MAX, |_, _, _| false);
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

    /// The nodes before `free_until` are in a value of free form. `omit` is given an object, and
    /// the key and the value of one of its members.
    fn walk(
        &mut self,
        value: Value<'a>,
        mut free_until: usize,
        omit: impl Fn(Value<'a>, &str, Value<'a>) -> bool,
    ) {
        let mut objects: Vec<OpenObject<'a>> = Vec::new();
        let mut index = value.index;
        while index < value.node().next as usize {
            let current = Value::new(value.document, index);
            index += 1;
            match current.node().kind {
                Kind::String if !current.raw().is_empty() => self.raw.push(current.raw()),
                Kind::Object => objects.push(OpenObject {
                    value: current,
                    labels: None,
                }),
                Kind::Key => {
                    while objects
                        .last()
                        .is_some_and(|object| (object.value.node().next as usize) < index)
                    {
                        objects.pop();
                    }
                    let Some(object) = objects.last_mut() else {
                        continue;
                    };
                    let key = unescape(current.raw());
                    let member = Value::new(value.document, index);
                    let is_free = index < free_until;
                    let is_left_out = self.divert(object, &key, member, is_free)
                        || omit(object.value, &key, member);
                    if is_left_out {
                        index = member.node().next as usize;
                        continue;
                    }
                    if has_whitespace(&key) {
                        self.raw.push(current.raw());
                    } else {
                        self.add_word(current);
                    }
                    if !is_free && FREE_FORM.contains(&&*key) {
                        free_until = member.node().next as usize;
                    }
                }
                _ => {}
            }
        }
    }

    /// Keeps icons, protocol words and encoded media out of the view, and returns whether `member`
    /// is one of those.
    ///
    /// In a value of free form the key proves nothing, so the member is still scanned, beside the
    /// view.
    fn divert(
        &mut self,
        object: &mut OpenObject<'a>,
        key: &str,
        member: Value<'a>,
        is_free: bool,
    ) -> bool {
        let is_word = || member.as_str().is_some_and(|text| !has_whitespace(&text));
        match key {
            "icons" => {
                if is_free || !member.is_array() || !object.labels().has_name {
                    self.set_aside(member);
                }
            }
            "type" | "mimeType" | "role" if is_word() => {
                if is_free {
                    self.set_aside(member);
                } else {
                    self.add_word(member);
                }
            }
            "data" | "blob"
                if let Some(media_type) = object.labels().media_type
                    && is_word() =>
            {
                if is_free {
                    self.set_aside(member);
                } else {
                    self.add_blob(member, &media_type.as_str().unwrap_or_default());
                }
            }
            _ => return false,
        }
        true
    }

    fn add_word(&mut self, word: Value<'a>) {
        if may_encode(word.raw()) {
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

/// An object that the walk is inside.
struct OpenObject<'a> {
    value: Value<'a>,
    /// These are looked up at most once, so that an object of many keys takes linear time.
    labels: Option<Labels<'a>>,
}

#[derive(Clone, Copy)]
struct Labels<'a> {
    media_type: Option<Value<'a>>,
    has_name: bool,
}

impl<'a> OpenObject<'a> {
    fn labels(&mut self) -> Labels<'a> {
        let object = self.value;
        *self.labels.get_or_insert_with(|| Labels {
            media_type: object.get("mimeType"),
            has_name: object.has(&["name"]),
        })
    }
}

/// Whether a word could have a layer. Nearly every key fails this.
fn may_encode(word: &str) -> bool {
    word.len() >= MIN_ENCODED_DIGITS
        || word
            .bytes()
            .any(|byte| matches!(byte, b'%' | b'&' | b'\\' | 0x80..))
}

/// Whether `text` has a character that ECMAScript's `\s` matches.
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
        .filter(|(_, is_first)| *is_first)
        .map(|(text, _)| text)
        .collect()
}
