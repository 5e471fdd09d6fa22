//! The further texts that a model reads in a string: its layers.
//!
//! Layers are found breadth first, so a text is known by its shortest way in, and is kept only
//! once. Each step is linear in its text and their number is bounded, so all of it is linear in the
//! message.
//!
//! A fine step undoes one kind of escape in one string, so a text with several kinds is copied for
//! each mixture of them. A coarse step undoes all kinds in all the strings of a text. It is taken
//! past the third level, and throughout a message whose fine layers would be too large.

mod embedded;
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

use self::embedded::Embedded;
use self::rewrite::{ESCAPES, INVISIBLES, Rewrite, undo_all};
pub(crate) use self::runs::is_mostly_text;
use crate::json::{Aside, StringsView};
use crate::limits::{Limit, Limits};

/// How deep runs are decoded, and steps are fine.
const MAX_DEPTH: usize = 3;

/// How deep JSON and escapes are undone. Ordinary text has several at once, as a web page in JSON
/// does, so they are read on where a run would be refused.
const MAX_COARSE_DEPTH: usize = 8;

/// How many times its own size a message's coarse layers may be. Plain text has three at most, and
/// each level of JSON around it adds two.
const COARSE_GROWTH: usize = 8;

/// Each layer counts for this much against the limit, even one that repeats another.
const REPEAT_BYTES: usize = 64;

/// A new layer counts for this much more, besides its text, since it is an event of its own.
const OVERHEAD_BYTES: usize = 512 - REPEAT_BYTES;

/// How much of a refused message's layers is still scanned, so that the refusal is quick.
const KEPT_BYTES: usize = 8 << 20;

/// A text that a message or a document holds, from which layers are decoded.
#[derive(Clone)]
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
    /// How many steps it took. A coarse one may undo several encodings.
    depth: usize,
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
    /// The layer is its parent with all escapes undone, and invisible characters read this way.
    Undone(Rewrite),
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
        let source = parent.map_or(outermost, Self::text);
        let offset = match self.derivation.place {
            InParent::At(start) => start,
            InParent::Rewritten(rewrite) => rewrite::line_of(rewrite, source, offset),
            InParent::Undone(invisible) => {
                let undo = |line: &str| undo_all(line, invisible, &mut Vec::new());
                rewrite::line_of(undo, source, offset)
            }
        };
        parent.map_or(offset, |parent| parent.locate(offset, outermost))
    }
}

/// The layers of one message or document. The default has none.
#[derive(Default)]
pub struct Layers {
    found: Vec<Rc<Layer>>,
    /// The hash of each text that is kept, and whether it is in code.
    seen: HashSet<(u64, bool)>,
    /// The texts that were met too deep to be read. A shorter way may lead to them too.
    too_deep: Vec<u64>,
    hasher: RandomState,
    bytes: usize,
    max_bytes: usize,
    is_coarse: bool,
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

    pub(crate) fn of<'v>(
        roots: impl IntoIterator<Item = Root<'v>> + Clone,
        limits: Limits,
    ) -> Self {
        Self::within(limits.layer_bytes(), roots, limits)
    }

    /// Fine layers if they fit in `max_bytes`, and otherwise coarse ones.
    fn within<'v>(
        max_bytes: usize,
        roots: impl IntoIterator<Item = Root<'v>> + Clone,
        limits: Limits,
    ) -> Self {
        let mut layers = Self {
            max_bytes,
            limits,
            ..Self::default()
        };
        layers.search(roots.clone());
        if layers.is_full() {
            let sizes = roots.clone().into_iter().map(|root| root.view.bytes());
            layers = Self {
                max_bytes: max_bytes.max(COARSE_GROWTH * sizes.sum::<usize>()),
                is_coarse: true,
                limits,
                ..Self::default()
            };
            layers.search(roots);
        }
        if layers.is_full() {
            layers.keep_only(KEPT_BYTES);
        }
        layers
    }

    fn search<'v>(&mut self, roots: impl IntoIterator<Item = Root<'v>>) {
        for root in roots {
            self.expand(
                root.view,
                &Derivation {
                    root: root.number,
                    is_call: root.is_call,
                    ..Derivation::default()
                },
            );
        }
        let mut next = 0;
        while let Some(layer) = self.found.get(next).cloned() {
            if !layer.is_json {
                self.expand(
                    &layer.view,
                    &Derivation {
                        parent: Some(layer.clone()),
                        ..layer.derivation.clone()
                    },
                );
            }
            next += 1;
        }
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
        let is_read = |&text: &u64| {
            [false, true]
                .map(|in_code| self.seen.contains(&(text, in_code)))
                .contains(&true)
        };
        if self.is_full() {
            Some(Limit::Layers(self.max_bytes))
        } else if !self.too_deep.iter().all(is_read) {
            Some(Limit::LayerDepth(MAX_DEPTH))
        } else {
            None
        }
    }

    fn is_full(&self) -> bool {
        self.bytes > self.max_bytes
    }

    /// Adds the layers that are one step from `view`.
    fn expand(&mut self, view: &StringsView<'_>, derivation: &Derivation) {
        let mut left_out = Vec::new();
        let mut words = Vec::new();
        for (kind, text) in &view.aside {
            match *kind {
                Aside::Text => left_out.push(Cow::Borrowed(&**text)),
                Aside::Word => words.push(&**text),
                Aside::Blob { .. } => {}
            }
        }
        if !left_out.is_empty() {
            self.add(StringsView::join(left_out).into_owned(), derivation.clone());
        }
        let strings = view.strings().chain(words);
        if self.is_coarse || derivation.depth >= MAX_DEPTH {
            self.decode_coarsely(strings, derivation);
        } else {
            for string in strings {
                self.decode_finely(string, derivation);
            }
        }
        for (kind, text) in &view.aside {
            if let Aside::Blob { is_text } = *kind
                && let Some(decoded) = runs::decode_blob(text, is_text)
            {
                self.add(decoded.into(), derivation.through(&["base64"]));
            }
        }
    }

    fn decode_finely(&mut self, string: &str, derivation: &Derivation) {
        if self.is_full() {
            return;
        }
        if let Some(embedded) = Embedded::of(string, derivation.is_call, self.limits) {
            self.add_embedded(embedded, derivation);
        }
        self.decode_runs(string, derivation);
        for (name, rewrite) in ESCAPES {
            self.rewrite(string, name, rewrite, derivation);
        }
        let [first, others @ ..] = INVISIBLES;
        if self.rewrite(string, "invisible", first, derivation) {
            for rewrite in others {
                self.rewrite(string, "invisible", rewrite, derivation);
            }
        }
    }

    /// Adds `string` written another way. Returns whether it had anything for `rewrite` to look at.
    fn rewrite(
        &mut self,
        string: &str,
        name: &'static str,
        rewrite: Rewrite,
        derivation: &Derivation,
    ) -> bool {
        if self.is_full() {
            return false;
        }
        let Some(text) = rewrite(string) else {
            return false;
        };
        if text != string {
            let derivation = Derivation {
                place: InParent::Rewritten(rewrite),
                ..derivation.through(&[name])
            };
            self.add(text.into(), derivation);
        }
        true
    }

    /// The escapes in JSON are left for the next step, which has its strings.
    fn decode_coarsely<'s>(
        &mut self,
        strings: impl Iterator<Item = &'s str>,
        derivation: &Derivation,
    ) {
        let mut documents = Vec::new();
        let mut texts = Vec::new();
        for string in strings {
            if self.is_full() {
                return;
            }
            match Embedded::of(string, derivation.is_call, self.limits) {
                Some(embedded) => documents.push(embedded),
                None => texts.push(string),
            }
            self.decode_runs(string, derivation);
        }
        if !documents.is_empty() {
            self.add_embedded(Embedded::join(documents), derivation);
        }
        for invisible in INVISIBLES {
            let mut names = Vec::new();
            let undone: Vec<Cow<'_, str>> = texts
                .iter()
                .filter_map(|text| Some(undo_all(text, invisible, &mut names)?.into()))
                .collect();
            if !undone.is_empty() {
                self.add(
                    StringsView::join(undone),
                    Derivation {
                        place: InParent::Undone(invisible),
                        ..derivation.through(&names)
                    },
                );
            }
            if !names.contains(&"invisible") {
                break;
            }
        }
    }

    fn decode_runs(&mut self, string: &str, derivation: &Derivation) {
        let code = LazyCell::new(|| CodeRegions::of_code(string));
        runs::decode_runs(string, |name, start, text| {
            let layer = Layer {
                view: text.into(),
                derivation: Derivation {
                    in_code: derivation.in_code || code.contains(start),
                    place: InParent::At(start),
                    ..derivation.through(&[name])
                },
                is_json: false,
            };
            self.insert(layer, MAX_DEPTH);
        });
    }

    fn add_embedded(&mut self, embedded: Embedded, derivation: &Derivation) {
        self.add(embedded.strings, derivation.through(&["json"]));
        if let Some(json) = embedded.json {
            let layer = Layer {
                view: json.into(),
                derivation: derivation.through(&["json"]),
                is_json: true,
            };
            self.insert(layer, MAX_COARSE_DEPTH);
        }
    }

    fn add(&mut self, view: StringsView<'static>, derivation: Derivation) {
        let layer = Layer {
            view,
            derivation,
            is_json: false,
        };
        self.insert(layer, MAX_COARSE_DEPTH);
    }

    /// Keeps `layer`, unless it repeats another or is past a limit.
    fn insert(&mut self, layer: Layer, max_depth: usize) {
        self.bytes += REPEAT_BYTES;
        if self.is_full() {
            return;
        }
        let Derivation { root, in_code, .. } = layer.derivation;
        let aside: Vec<_> = layer.view.aside.iter().map(|(_, text)| text).collect();
        let text = self.hasher.hash_one((root, layer.text(), &aside));
        if layer.derivation.depth > max_depth {
            self.too_deep.push(text);
        } else if self.seen.insert((text, in_code)) {
            self.bytes += OVERHEAD_BYTES + layer.text().len();
            if !self.is_full() {
                self.found.push(Rc::new(layer));
            }
        }
    }
}

impl Derivation {
    /// One more step, which undoes these encodings.
    fn through(&self, names: &[&'static str]) -> Self {
        Self {
            names: [&self.names, names].concat(),
            depth: self.depth + 1,
            place: InParent::default(),
            ..self.clone()
        }
    }
}
