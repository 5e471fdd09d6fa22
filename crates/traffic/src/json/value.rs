//! A cursor into a document, and the paths that lead to it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

use super::document::{Document, Kind, Node};
use super::escape::unescape;

/// A container with more children than this is wide.
const WIDE: usize = 64;

/// A place in a [`Document`]. A method for one kind of value returns nothing for any other kind.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) index: usize,
}

/// One step of a JSON path.
pub(crate) enum PathStep<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

impl PathStep<'_> {
    /// Appends the step to a path. A long key is shortened, since every finding under it repeats
    /// it.
    pub(crate) fn write(&self, path: &mut String) {
        let is_name = |key: &str| {
            key.starts_with(|first: char| !first.is_ascii_digit())
                && key
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let _ = match self {
            Self::Index(index) => write!(path, "[{index}]"),
            Self::Key(key) => match &key[..key.floor_char_boundary(100)] {
                key if is_name(key) => write!(path, ".{key}"),
                key => write!(path, "[{}]", serde_json::Value::from(key)),
            },
        };
    }
}

impl Document<'_> {
    /// The object or array itself.
    pub fn root(&self) -> Value<'_> {
        Value::new(self, 0)
    }

    /// The item of a list that was made to hold it, since a document can't be a lone scalar.
    pub(crate) fn only_item(&self) -> Value<'_> {
        self.root().items().next().unwrap_or(self.root())
    }

    fn wide_containers(&self) -> &HashMap<usize, Vec<u32>> {
        self.wide.get_or_init(|| {
            let children = |index| Value::new(self, index).values();
            (0..self.nodes.len())
                .filter(|&index| children(index).nth(WIDE).is_some())
                .map(|index| {
                    (
                        index,
                        children(index).map(|child| child.index as u32).collect(),
                    )
                })
                .collect()
        })
    }

    /// In a cut document, the object or array that closed just before reading stopped.
    pub(crate) fn last_whole_value(&self) -> Option<Value<'_>> {
        let index = self.nodes.iter().position(|node| {
            let is_container = matches!(node.kind, Kind::Object | Kind::Array);
            is_container && !node.is_cut && node.next as usize == self.nodes.len()
        })?;
        let after = &self.text[self.nodes[index].end as usize..self.stop];
        if after.trim().is_empty() {
            Some(Value::new(self, index))
        } else {
            None
        }
    }
}

impl<'a> Value<'a> {
    pub(super) fn new(document: &'a Document<'a>, index: usize) -> Self {
        Self { document, index }
    }

    pub(super) fn node(self) -> Node {
        self.document.nodes[self.index]
    }

    /// The value as it is written; for a string, what is between the quotes.
    pub fn raw(self) -> &'a str {
        &self.document.text[self.offset()..self.node().end as usize]
    }

    /// Where the value starts in the document's text.
    pub fn offset(self) -> usize {
        self.node().start as usize
    }

    /// Whether it is an object.
    pub fn is_object(self) -> bool {
        self.node().kind == Kind::Object
    }

    /// Whether it is an array.
    pub fn is_array(self) -> bool {
        self.node().kind == Kind::Array
    }

    /// Whether it is a string.
    pub fn is_string(self) -> bool {
        self.node().kind == Kind::String
    }

    /// Whether it is `null`, or a value that is missing.
    pub fn is_null(self) -> bool {
        self.node().kind == Kind::Bare && matches!(self.raw(), "null" | "")
    }

    /// Whether the text stopped or broke before this value closed.
    pub fn is_cut(self) -> bool {
        self.node().is_cut
    }

    /// Whether a limit may have made the reader leave out part of this value.
    pub fn is_past_limit(self) -> bool {
        self.document
            .refused
            .is_some_and(|(_, offset)| offset < self.node().end as usize)
    }

    /// The text after the damage, if this value was open there.
    pub(crate) fn remainder(self) -> &'a str {
        if self.is_cut() {
            self.document.remainder()
        } else {
            ""
        }
    }

    /// The text of a string.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        if self.is_string() {
            Some(unescape(self.raw()))
        } else {
            None
        }
    }

    pub(crate) fn as_f64(self) -> Option<f64> {
        if self.node().kind == Kind::Bare {
            self.raw().parse().ok()
        } else {
            None
        }
    }

    /// A string or a number as text: an id, a name or a time. Anything too long to be one gives
    /// nothing.
    pub(crate) fn as_label(self) -> Option<Cow<'a, str>> {
        if !(1..=256).contains(&self.raw().len()) {
            return None;
        }
        if self.as_f64().is_some() {
            Some(self.raw().into())
        } else {
            self.as_str()
        }
    }

    /// The last value of a key, as most readers take it. Payloads are read with [`Self::all`].
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.all(key).last()
    }

    /// Every value of a key.
    pub fn all(self, key: &str) -> impl Iterator<Item = Self> {
        self.children(Kind::Object, 1)
            .filter(move |member| member.has_key(key))
    }

    /// Every value of a key in any letter case, as some servers read it.
    pub(crate) fn all_cases(self, key: &str) -> impl Iterator<Item = Self> {
        self.members()
            .filter(move |(name, _)| is_same_but_for_case(name, key))
            .map(|(_, value)| value)
    }

    /// The values of any of `keys`, in the object's order.
    pub(crate) fn pick(self, keys: &[&str]) -> impl Iterator<Item = Self> {
        self.children(Kind::Object, 1)
            .filter(|member| keys.iter().any(|key| member.has_key(key)))
    }

    /// Whether it has any of `keys`.
    pub fn has(self, keys: &[&str]) -> bool {
        self.pick(keys).next().is_some()
    }

    /// The label under the first of `keys` that has one.
    pub fn label(self, keys: &[&str]) -> Option<Cow<'a, str>> {
        keys.iter().find_map(|key| self.get(key)?.as_label())
    }

    /// The last value at the end of dotted keys, unless that is null.
    pub(crate) fn at(self, path: &str) -> Option<Self> {
        path.split('.')
            .try_fold(self, Self::get)
            .filter(|value| !value.is_null())
    }

    /// The label at the first of `paths` that has one.
    pub(crate) fn label_at(self, paths: &[&str]) -> Option<Cow<'a, str>> {
        paths.iter().find_map(|path| self.at(path)?.as_label())
    }

    /// Every value at any of `paths`, in the text's order.
    pub(crate) fn all_at(self, paths: &[&str]) -> Vec<Self> {
        let mut values = Vec::new();
        for path in paths {
            let mut reached = vec![self];
            for key in path.split('.') {
                reached = reached
                    .into_iter()
                    .flat_map(|value| value.all(key))
                    .collect();
            }
            values.extend(reached);
        }
        values.sort_by_key(|value| value.index);
        values
    }

    /// An object's keys and values, repeated keys included.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        self.children(Kind::Object, 1)
            .map(|value| (value.key(), value))
    }

    /// An array's items, or the value itself if it is no array.
    pub(crate) fn items_or_self(self) -> impl Iterator<Item = Self> {
        let itself = if self.is_array() { None } else { Some(self) };
        self.items().chain(itself)
    }

    /// An array's items.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(Kind::Array, 0)
    }

    /// The index of an array's first item, which is past 0 if the array began in an earlier record.
    pub(crate) fn first_index(self) -> usize {
        let resumed = self
            .document
            .resumed
            .iter()
            .find(|array| array.bracket == self.offset());
        resumed.map_or(0, |array| array.first_index)
    }

    /// An object's values or an array's items, each with the step that leads to it.
    pub(crate) fn steps(self) -> impl Iterator<Item = (PathStep<'a>, Self)> {
        let items = (self.first_index()..)
            .map(PathStep::Index)
            .zip(self.items());
        self.members()
            .map(|(key, value)| (PathStep::Key(key), value))
            .chain(items)
    }

    /// This value and all under it, keys included, in the order of the text.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.node().next as usize).map(move |at| Self::new(self.document, at))
    }

    /// Whether `inner` is this value or lies under it.
    pub(crate) fn holds(self, inner: Self) -> bool {
        (self.index..self.node().next as usize).contains(&inner.index)
    }

    /// The child that is `inner` or holds it, and its place among the children. In a wide container
    /// that is looked up, so that the paths of all its children take linear time.
    fn child_toward(self, inner: Self) -> Option<(usize, Self)> {
        if self.index == inner.index || !self.holds(inner) {
            return None;
        }
        let mut first = self.values().take(WIDE).enumerate();
        first.find(|(_, child)| child.holds(inner)).or_else(|| {
            let children = self.document.wide_containers().get(&self.index)?;
            let after = children.partition_point(|&child| child as usize <= inner.index);
            let place = after.checked_sub(1)?;
            Some((place, Self::new(self.document, children[place] as usize)))
        })
    }

    /// An object's values or an array's items.
    fn values(self) -> impl Iterator<Item = Self> {
        self.children(Kind::Object, 1).chain(self.items())
    }

    /// This value, and each below it down to `inner`.
    pub(crate) fn descent_to(self, inner: Self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |outer| Some(outer.child_toward(inner)?.1))
    }

    /// Appends the steps from this value down to `inner`.
    pub(crate) fn write_path_to(mut self, inner: Self, path: &mut String) {
        while let Some((place, child)) = self.child_toward(inner) {
            let step = if self.is_array() {
                PathStep::Index(self.first_index() + place)
            } else {
                PathStep::Key(child.key())
            };
            step.write(path);
            self = child;
        }
    }

    /// Whether [`Self::key`] is `key`. Most keys differ in a first letter that is no escape.
    #[inline]
    fn has_key(self, key: &str) -> bool {
        let raw = Self::new(self.document, self.index - 1).raw().as_bytes();
        let may_be = raw.first() == key.as_bytes().first() || raw.first() == Some(&b'\\');
        may_be && self.key() == key
    }

    /// The key of a value that is a member of an object.
    fn key(self) -> Cow<'a, str> {
        let raw = Self::new(self.document, self.index - 1).raw();
        // Keys are too short to repay the set-up of a vector search.
        if raw.bytes().any(|byte| byte == b'\\') {
            unescape(raw)
        } else {
            Cow::Borrowed(raw)
        }
    }

    /// The children of a container of this kind, skipping `keys` nodes before each.
    fn children(self, kind: Kind, keys: usize) -> impl Iterator<Item = Self> {
        let end = if self.node().kind == kind {
            self.node().next as usize
        } else {
            0
        };
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            if next >= end {
                return None;
            }
            let child = Self::new(self.document, next + keys);
            next = child.node().next as usize;
            Some(child)
        })
    }
}

/// Compares `written` with an ASCII `key` as a server that folds Unicode case would, to which a
/// long s is an `s`.
pub(crate) fn is_same_but_for_case(written: &str, key: &str) -> bool {
    let upper = || written.chars().flat_map(char::to_uppercase);
    written.eq_ignore_ascii_case(key)
        || (!written.is_ascii() && upper().eq(key.chars().map(|c| c.to_ascii_uppercase())))
}
