//! A parsed pattern, and the ways that lints walk it.

use std::ops::Range;

use atrx_engine::pattern_body;
use atrx_pattern::syntax::{Atom, Flags, Sequence, Term, Tree, parse};
use atrx_source::words::abridged;

pub(super) struct Regex<'a> {
    /// The leading `(?i)`, or nothing.
    pub(super) flag_group: &'a str,
    /// The pattern after the flag group. Spans point into this.
    pub(super) body: &'a str,
    pub(super) flags: Flags,
    pub(super) tree: Tree,
}

/// A character of the pattern as it is written.
pub(super) struct Character {
    pub(super) offset: usize,
    /// Whether a class is open before it.
    pub(super) in_class: bool,
    /// The character after it, if this one is a backslash.
    escaped: Option<char>,
}

/// A backslash and the character after it.
pub(super) struct Escape<'a> {
    pub(super) span: Range<usize>,
    pub(super) letter: char,
    /// The pattern after the letter.
    pub(super) rest: &'a str,
    pub(super) in_class: bool,
}

impl<'a> Regex<'a> {
    /// Returns `None` if `value` is not a valid pattern.
    pub(super) fn new(value: &'a str, ignore_case: bool) -> Option<Self> {
        let (body, flags) = pattern_body(value, ignore_case);
        let tree = parse(body, flags).ok()?;
        Some(Self {
            flag_group: &value[..value.len() - body.len()],
            body,
            flags,
            tree,
        })
    }

    /// Returns the source of a term, which is empty for half of a surrogate pair.
    pub(super) fn written(&self, term: &Term) -> &'a str {
        self.body.get(term.span.clone()).unwrap_or_default()
    }

    /// Quotes some bytes of the pattern, shortened to fit in a message.
    pub(super) fn excerpt(&self, span: &Range<usize>) -> String {
        let start = self.body.floor_char_boundary(span.start);
        let end = self.body.ceil_char_boundary(span.end);
        let text = &self.body[start..end];
        format!("`{}`", abridged(text, 40).replace(char::is_control, " "))
    }

    /// Every term, in the order written.
    pub(super) fn terms(&self) -> Vec<&Term> {
        terms_in(&self.tree.alternatives)
    }

    pub(super) fn escapes(&self) -> impl Iterator<Item = Escape<'a>> + use<'a> {
        let body = self.body;
        self.characters().filter_map(move |character| {
            let letter = character.escaped?;
            let end = character.offset + 1 + letter.len_utf8();
            Some(Escape {
                span: character.offset..end,
                letter,
                rest: &body[end..],
                in_class: character.in_class,
            })
        })
    }

    /// Returns the characters that are no part of an escape.
    pub(super) fn bare_characters(&self) -> impl Iterator<Item = Character> + use<'a> {
        self.characters()
            .filter(|character| character.escaped.is_none())
    }

    fn characters(&self) -> impl Iterator<Item = Character> + use<'a> {
        let mut chars = self.body.char_indices();
        let mut in_class = false;
        std::iter::from_fn(move || {
            let (offset, value) = chars.next()?;
            let mut character = Character {
                offset,
                in_class,
                escaped: None,
            };
            match value {
                '[' => in_class = true,
                ']' => in_class = false,
                '\\' => character.escaped = Some(chars.next()?.1),
                _ => {}
            }
            Some(character)
        })
    }

    /// The ASCII characters that a byte of [`Tree::text`] stands for, one bit each.
    pub(super) fn cases(&self, byte: u8) -> u128 {
        1 << byte | u128::from(self.flags.ignore_case) << byte.to_ascii_uppercase()
    }
}

/// The alternatives inside a term, if it has any.
pub(super) fn body_of(term: &Term) -> &[Sequence] {
    match &term.atom {
        Atom::Group { body, .. } | Atom::Look { body, .. } => body,
        _ => &[],
    }
}

pub(super) fn terms_in(alternatives: &[Sequence]) -> Vec<&Term> {
    let mut all = Vec::new();
    let mut pending: Vec<&Term> = alternatives.iter().flatten().rev().collect();
    while let Some(term) = pending.pop() {
        all.push(term);
        pending.extend(body_of(term).iter().flatten().rev());
    }
    all
}
