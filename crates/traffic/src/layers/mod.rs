//! The further texts that a model reads in a string: its layers.
//!
//! Layers are found breadth first, so a text is known by its shortest way in, and is kept only
//! once. Each step is linear in its text and there are three at most, so all of it is linear in the
//! message.

mod rewrite;
mod runs;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use atrx_engine::Regions;

use self::rewrite::{REWRITES, Rewrite};
pub(crate) use self::runs::is_mostly_text;
use crate::json::{Aside, Document, Strings, StringsView, stringify};
use crate::limits::{Limit, Limits};

const DEPTH: usize = 3;

/// What each layer counts for, even a repeat, and what a new one adds besides its text, since it is
/// an event of its own.
const REPEAT_BYTES: usize = 64;
const OVERHEAD_BYTES: usize = 512 - REPEAT_BYTES;

/// How much of a refused message's layers is still scanned, so that the refusal is quick.
const KEPT_BYTES: usize = 8 << 20;

/// Whether a word could have a layer. Nearly every key fails this.
pub(crate) fn may_encode(word: &str) -> bool {
    word.len() >= runs::SHORTEST
        || word
            .bytes()
            .any(|byte| matches!(byte, b'%' | b'&' | b'\\' | 0x80..))
}

/// A text that was decoded from another, or that a view left out.
pub struct Layer {
    view: StringsView<'static>,
    /// Where it is from.
    pub way: Way,
    /// It is the JSON view of a document in a string.
    pub is_json: bool,
}

/// How a text is reached from the one that a message holds.
#[derive(Clone, Default)]
pub struct Way {
    /// The caller's number for that outermost text.
    pub(crate) root: usize,
    is_call: bool,
    /// Each encoding, outermost first.
    pub names: Vec<&'static str>,
    /// A run on the way starts in Markdown code.
    pub in_code: bool,
    /// The layer that it was decoded from, unless that is the outermost text.
    parent: Option<Rc<Layer>>,
    place: InParent,
}

#[derive(Clone, Copy)]
enum InParent {
    At(usize),
    Rewritten(Rewrite),
}

impl Default for InParent {
    fn default() -> Self {
        Self::At(0)
    }
}

impl Layer {
    /// What it decodes to.
    pub fn text(&self) -> &str {
        &self.view.text
    }

    /// The strings that its text joins.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.view.strings()
    }

    /// An offset in `outermost`, on the line where this layer's byte at `offset` is written.
    pub fn locate(&self, offset: usize, outermost: &str) -> usize {
        let parent = self.way.parent.as_deref();
        let offset = match self.way.place {
            InParent::At(start) => start,
            InParent::Rewritten(rewrite) => {
                rewrite::line_of(rewrite, parent.map_or(outermost, Self::text), offset)
            }
        };
        parent.map_or(offset, |parent| parent.locate(offset, outermost))
    }
}

/// The layers of one message or document. The default has none.
#[derive(Default)]
pub struct Layers {
    found: Vec<Rc<Layer>>,
    seen: HashSet<u64>,
    hasher: RandomState,
    bytes: usize,
    limits: Limits,
}

impl Layers {
    /// The layers of a skill document.
    pub fn of_document(document: &str, limits: Limits) -> Self {
        Self::of([(0, false, &document.into())], limits)
    }

    /// The layers of some views, each with its number and whether it is of a call.
    pub(crate) fn of<'v>(
        roots: impl IntoIterator<Item = (usize, bool, &'v StringsView<'v>)>,
        limits: Limits,
    ) -> Self {
        let mut layers = Self {
            limits,
            ..Self::default()
        };
        for (root, is_call, view) in roots {
            layers.open(
                view,
                &Way {
                    root,
                    is_call,
                    ..Way::default()
                },
            );
        }
        let mut next = 0;
        while let Some(layer) = layers.found.get(next).cloned() {
            if !layer.is_json {
                layers.open(
                    &layer.view,
                    &Way {
                        parent: Some(layer.clone()),
                        ..layer.way.clone()
                    },
                );
            }
            next += 1;
        }
        if layers.refused().is_some() {
            let mut room = KEPT_BYTES;
            layers.found.retain(|layer| {
                room.checked_sub(OVERHEAD_BYTES + layer.text().len())
                    .inspect(|left| room = *left)
                    .is_some()
            });
        }
        layers
    }

    /// In the order of their depth.
    pub fn iter(&self) -> impl Iterator<Item = &Layer> {
        self.found.iter().map(|layer| &**layer)
    }

    /// The limit that kept further layers from being read.
    pub fn refused(&self) -> Option<Limit> {
        let most = self.limits.layer_bytes();
        (self.bytes > most).then_some(Limit::Layers(most))
    }

    fn open(&mut self, view: &StringsView<'_>, way: &Way) {
        let texts = view.aside.iter().filter(|(kind, _)| *kind == Aside::Text);
        let texts = Vec::from_iter(texts.map(|(_, text)| (&**text).into()));
        if !texts.is_empty() {
            self.add(StringsView::join(texts).into_owned(), way.clone(), false);
        }
        if way.names.len() == DEPTH {
            return;
        }
        view.strings().for_each(|string| self.decode(string, way));
        for (kind, text) in &view.aside {
            match *kind {
                Aside::Text => {}
                Aside::Word => self.decode(text, way),
                Aside::Blob { is_text } => {
                    let decoded = runs::blob(text, is_text);
                    decoded
                        .into_iter()
                        .for_each(|text| self.add(text.into(), way.through("base64"), false));
                }
            }
        }
    }

    fn decode(&mut self, string: &str, way: &Way) {
        if self.refused().is_some() {
            return;
        }
        self.add_json(string, way);
        let code = LazyCell::new(|| Regions::of_code(string));
        runs::each(string, |name, start, text| {
            let in_code = way.in_code || code.contain(start);
            self.add(
                text.into(),
                Way {
                    in_code,
                    place: InParent::At(start),
                    ..way.through(name)
                },
                false,
            );
        });
        for (name, rewrite) in REWRITES {
            if self.refused().is_none()
                && let Some(text) = rewrite(string).filter(|text| text != string)
            {
                self.add(
                    text.into(),
                    Way {
                        place: InParent::Rewritten(rewrite),
                        ..way.through(name)
                    },
                    false,
                );
            }
        }
    }

    /// `string` may be one value or several, of which the last may be cut short.
    fn add_json(&mut self, string: &str, way: &Way) {
        let string = string.trim_start_matches('\u{feff}').trim();
        let quoted =
            (string.starts_with('"') && string.contains('\\')).then(|| format!("[{string}]"));
        let Some(documents) = Document::sequence(quoted.as_deref().unwrap_or(string), self.limits)
        else {
            return;
        };
        let mut strings = Strings::default();
        documents
            .iter()
            .for_each(|document| strings.add_free_form(document.root()));
        self.add(strings.join().into_owned(), way.through("json"), false);
        if way.is_call && quoted.is_none() {
            let views = Vec::from_iter(
                documents
                    .iter()
                    .map(|document| stringify(document.root(), None)),
            );
            self.add(views.join("\n").into(), way.through("json"), true);
        }
    }

    fn add(&mut self, view: StringsView<'static>, way: Way, is_json: bool) {
        let aside = Vec::from_iter(view.aside.iter().map(|(_, text)| text));
        let identity = self
            .hasher
            .hash_one((way.root, way.in_code, &view.text, &aside));
        self.bytes += REPEAT_BYTES;
        if self.refused().is_none() && self.seen.insert(identity) {
            self.bytes += OVERHEAD_BYTES + view.text.len();
            if self.refused().is_none() {
                self.found.push(Rc::new(Layer { view, way, is_json }));
            }
        }
    }
}

impl Way {
    fn through(&self, name: &'static str) -> Self {
        Self {
            names: [&self.names[..], &[name]].concat(),
            place: InParent::default(),
            ..self.clone()
        }
    }
}
