//! A parsed pattern, and the ways that lints walk it.

use std::ops::Range;

use atrx_engine::pattern_body;
use atrx_pattern::syntax::{Atom, Flags, Sequence, Term, Tree, parse};
use atrx_source::words::abridged;

pub(super) struct Regex<'a> {
    /// The leading `(?i)`, or nothing.
    pub(super) flag_group: &'a str,
    /// The rest, which spans point into.
    pub(super) body: &'a str,
    pub(super) flags: Flags,
    pub(super) tree: Tree,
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

    /// Empty for half of a surrogate pair.
    pub(super) fn written(&self, term: &Term) -> &'a str {
        self.body.get(term.span.clone()).unwrap_or_default()
    }

    /// Some bytes of the pattern, short enough for a message.
    pub(super) fn excerpt(&self, span: &Range<usize>) -> String {
        let text = &self.body
            [self.body.floor_char_boundary(span.start)..self.body.ceil_char_boundary(span.end)];
        format!("`{}`", abridged(text, 40).replace(char::is_control, " "))
    }

    /// Every term, in the order written.
    pub(super) fn terms(&self) -> Vec<&Term> {
        terms_in(&self.tree.alternatives)
    }

    pub(super) fn escapes(&self) -> impl Iterator<Item = Escape<'a>> + use<'a> {
        let body = self.body;
        self.characters()
            .filter_map(move |(start, _, in_class, escaped)| {
                let (letter, end) =
                    escaped.map(|letter| (letter, start + 1 + letter.len_utf8()))?;
                Some(Escape {
                    span: start..end,
                    letter,
                    rest: &body[end..],
                    in_class,
                })
            })
    }

    /// The offset of each character that is no part of an escape, itself, and whether a class is open before it.
    pub(super) fn bare_characters(&self) -> impl Iterator<Item = (usize, char, bool)> + use<'a> {
        self.characters()
            .filter(|(.., escaped)| escaped.is_none())
            .map(|(at, c, in_class, _)| (at, c, in_class))
    }

    /// A backslash comes with the character that it escapes.
    fn characters(&self) -> impl Iterator<Item = (usize, char, bool, Option<char>)> + use<'a> {
        let (mut chars, mut is_open) = (self.body.char_indices(), false);
        std::iter::from_fn(move || {
            let ((at, c), in_class) = (chars.next()?, is_open);
            is_open = c == '[' || is_open && c != ']';
            Some((
                at,
                c,
                in_class,
                if c == '\\' {
                    Some(chars.next()?.1)
                } else {
                    None
                },
            ))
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
    let (mut all, mut pending) = (
        Vec::new(),
        Vec::from_iter(alternatives.iter().flatten().rev()),
    );
    while let Some(term) = pending.pop() {
        all.push(term);
        pending.extend(body_of(term).iter().flatten().rev());
    }
    all
}
