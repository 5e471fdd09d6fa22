//! The further texts that a model reads in a string: its layers.
//!
//! Layers are found breadth first, so a text is known by its shortest way in, and is kept only
//! once. Each step is linear in its text and there are three at most, so all of it is linear in the
//! message.

mod rewrite;
mod runs;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use atrx_engine::CodeRegions;

use self::rewrite::{REWRITES, Rewrite};
pub(crate) use self::runs::is_mostly_text;
use crate::json::{Aside, Document, Strings, StringsView, stringify};
use crate::limits::{Limit, Limits};

const MAX_DEPTH: usize = 3;

/// Each layer counts for this much against the limit, even one that repeats another.
const REPEAT_BYTES: usize = 64;

/// A new layer counts for this much more, besides its text, since it is an event of its own.
const OVERHEAD_BYTES: usize = 512 - REPEAT_BYTES;

/// How much of a refused message's layers is still scanned, so that the refusal is quick.
const KEPT_BYTES: usize = 8 << 20;

/// A text that a message or a document holds, from which layers are decoded.
pub(crate) struct Root<'v> {
    /// The caller's number for it.
    pub(crate) number: usize,
    pub(crate) is_call: bool,
    pub(crate) view: &'v StringsView<'v>,
}

/// A text that was decoded from another, or that a view left out.
pub struct Layer {
    view: StringsView<'static>,
    /// Where it is from.
    pub derivation: Derivation,
    /// It is the JSON view of a document in a string.
    pub is_json: bool,
}

/// How a text is reached from the one that a message holds.
#[derive(Clone, Default)]
pub struct Derivation {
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
    /// The layer is a run that starts at this offset.
    At(usize),
    /// The layer is all of its parent, written another way.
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
        let parent = self.derivation.parent.as_deref();
        let offset = match self.derivation.place {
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
        Self::of(
            [Root {
                number: 0,
                is_call: false,
                view: &document.into(),
            }],
            limits,
        )
    }

    pub(crate) fn of<'v>(roots: impl IntoIterator<Item = Root<'v>>, limits: Limits) -> Self {
        let mut layers = Self {
            limits,
            ..Self::default()
        };
        for root in roots {
            layers.expand(
                root.view,
                &Derivation {
                    root: root.number,
                    is_call: root.is_call,
                    ..Derivation::default()
                },
            );
        }
        let mut next = 0;
        while let Some(layer) = layers.found.get(next).cloned() {
            if !layer.is_json {
                layers.expand(
                    &layer.view,
                    &Derivation {
                        parent: Some(layer.clone()),
                        ..layer.derivation.clone()
                    },
                );
            }
            next += 1;
        }
        if layers.refused().is_some() {
            layers.keep_only(KEPT_BYTES);
        }
        layers
    }

    fn keep_only(&mut self, mut room: usize) {
        self.found.retain(|layer| {
            let cost = OVERHEAD_BYTES + layer.text().len();
            let fits = cost <= room;
            if fits {
                room -= cost;
            }
            fits
        });
    }

    /// The layers, shallowest first.
    pub fn iter(&self) -> impl Iterator<Item = &Layer> {
        self.found.iter().map(|layer| &**layer)
    }

    /// The limit that kept further layers from being read.
    pub fn refused(&self) -> Option<Limit> {
        let max_bytes = self.limits.layer_bytes();
        if self.bytes > max_bytes {
            Some(Limit::Layers(max_bytes))
        } else {
            None
        }
    }

    /// Adds the layers that are one step from `view`.
    fn expand(&mut self, view: &StringsView<'_>, derivation: &Derivation) {
        let mut left_out = Vec::new();
        for (kind, text) in &view.aside {
            if *kind == Aside::Text {
                left_out.push(Cow::Borrowed(&**text));
            }
        }
        if !left_out.is_empty() {
            self.add(StringsView::join(left_out).into_owned(), derivation.clone());
        }
        if derivation.names.len() == MAX_DEPTH {
            return;
        }
        for string in view.strings() {
            self.decode(string, derivation);
        }
        for (kind, text) in &view.aside {
            match *kind {
                Aside::Text => {}
                Aside::Word => self.decode(text, derivation),
                Aside::Blob { is_text } => {
                    if let Some(decoded) = runs::decode_blob(text, is_text) {
                        self.add(decoded.into(), derivation.through("base64"));
                    }
                }
            }
        }
    }

    fn decode(&mut self, string: &str, derivation: &Derivation) {
        if self.refused().is_some() {
            return;
        }
        self.decode_json(string, derivation);
        let code = LazyCell::new(|| CodeRegions::of_code(string));
        runs::decode_runs(string, |name, start, text| {
            let in_code = derivation.in_code || code.contains(start);
            self.add(
                text.into(),
                Derivation {
                    in_code,
                    place: InParent::At(start),
                    ..derivation.through(name)
                },
            );
        });
        for (name, rewrite) in REWRITES {
            if self.refused().is_none()
                && let Some(text) = rewrite(string)
                && text != string
            {
                self.add(
                    text.into(),
                    Derivation {
                        place: InParent::Rewritten(rewrite),
                        ..derivation.through(name)
                    },
                );
            }
        }
    }

    /// `string` may be one value or several, of which the last may be cut short.
    fn decode_json(&mut self, string: &str, derivation: &Derivation) {
        let string = string.trim_start_matches('\u{feff}').trim();
        // A document is an object or an array, so a lone string is put in brackets.
        let is_quoted = string.starts_with('"') && string.contains('\\');
        let json: Cow<'_, str> = if is_quoted {
            format!("[{string}]").into()
        } else {
            string.into()
        };
        let Some(documents) = Document::sequence(&json, self.limits) else {
            return;
        };
        let mut strings = Strings::default();
        for document in &documents {
            strings.add_free_form(document.root());
        }
        self.add(strings.join().into_owned(), derivation.through("json"));
        if derivation.is_call && !is_quoted {
            let views: Vec<String> = documents
                .iter()
                .map(|document| stringify(document.root(), None))
                .collect();
            self.insert(Layer {
                view: views.join("\n").into(),
                derivation: derivation.through("json"),
                is_json: true,
            });
        }
    }

    fn add(&mut self, view: StringsView<'static>, derivation: Derivation) {
        self.insert(Layer {
            view,
            derivation,
            is_json: false,
        });
    }

    /// Keeps `layer`, unless it repeats another or is past the limit.
    fn insert(&mut self, layer: Layer) {
        let aside: Vec<_> = layer.view.aside.iter().map(|(_, text)| text).collect();
        let identity = self.hasher.hash_one((
            layer.derivation.root,
            layer.derivation.in_code,
            layer.text(),
            &aside,
        ));
        self.bytes += REPEAT_BYTES;
        if self.refused().is_some() || !self.seen.insert(identity) {
            return;
        }
        self.bytes += OVERHEAD_BYTES + layer.text().len();
        if self.refused().is_none() {
            self.found.push(Rc::new(layer));
        }
    }
}

impl Derivation {
    fn through(&self, name: &'static str) -> Self {
        Self {
            names: [&self.names[..], &[name]].concat(),
            place: InParent::default(),
            ..self.clone()
        }
    }
}
