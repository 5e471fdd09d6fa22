//! Tests literals, classes and assertions against a text, reading forward or backward.
//!
//! A [`Reader`] counts in *steps*, which are units from the end of the text at which reading
//! begins. Forward, a step is a position. Backward, step 0 is the end of the text. Steps only ever
//! grow as a search goes on, so one piece of code can search in both directions.

use super::class::Class;
use crate::syntax::{Assertion, Flags};
use crate::text::{KELVIN, LONG_S, Text};

/// Maps each byte of a text to the byte that a pattern's literal would have for it.
pub(super) type FoldTable = [u8; 256];

pub(super) fn fold_table(flags: Flags) -> &'static FoldTable {
    static EXACT: FoldTable = build_fold_table(false, false);
    static IGNORE_CASE: FoldTable = build_fold_table(true, false);
    static IGNORE_CASE_UNICODE: FoldTable = build_fold_table(true, true);
    if !flags.ignore_case {
        &EXACT
    } else if flags.unicode {
        &IGNORE_CASE_UNICODE
    } else {
        &IGNORE_CASE
    }
}

const fn build_fold_table(ignore_case: bool, unicode: bool) -> FoldTable {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            KELVIN if unicode => b'k',
            LONG_S if unicode => b's',
            other if ignore_case => other.to_ascii_lowercase(),
            other => other,
        };
        byte += 1;
    }
    table
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a, const BACKWARD: bool> {
    fold: &'static FoldTable,
    text: &'a Text<'a>,
    bytes: &'a [u8],
    /// Whether the pattern counts code points, and that differs from units in this text.
    by_point: bool,
}

impl<'a, const BACKWARD: bool> Reader<'a, BACKWARD> {
    pub(super) fn new(text: &'a Text<'a>, fold: &'static FoldTable, unicode: bool) -> Self {
        Self {
            fold,
            text,
            bytes: text.bytes(),
            by_point: unicode && text.has_pairs(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Turns a step into a position, or a position into a step.
    pub(super) fn flip(&self, at: usize) -> usize {
        if BACKWARD { self.len() - at } else { at }
    }

    /// Returns the index of the unit that is read next at `step`.
    fn index(&self, step: usize) -> usize {
        if BACKWARD {
            self.len() - 1 - step
        } else {
            step
        }
    }

    fn byte(&self, step: usize) -> u8 {
        self.bytes[self.index(step)]
    }

    /// The first of the steps `from..to` whose byte is `wanted`.
    #[inline(always)]
    pub(super) fn find(
        &self,
        from: usize,
        to: usize,
        mut wanted: impl FnMut(u8) -> bool,
    ) -> Option<usize> {
        let found = if BACKWARD {
            let bytes = &self.bytes[self.flip(to)..self.flip(from)];
            bytes.iter().rev().position(|&byte| wanted(byte))
        } else {
            self.bytes[from..to].iter().position(|&byte| wanted(byte))
        };
        found.map(|offset| from + offset)
    }

    pub(super) fn point(&self, step: usize) -> u32 {
        self.text.point(self.index(step), self.by_point)
    }

    pub(super) fn counts_points(&self) -> bool {
        self.by_point
    }

    /// With the `u` flag there is no position between the halves of a pair.
    pub(super) fn can_stop_at(&self, step: usize) -> bool {
        !(self.by_point && self.text.splits_pair(self.flip(step)))
    }

    #[inline]
    pub(super) fn has_literal(&self, step: usize, literal: &[u8]) -> bool {
        if literal.len() > self.len() - step {
            return false;
        }
        let start = if BACKWARD {
            self.flip(step) - literal.len()
        } else {
            step
        };
        literal
            .iter()
            .zip(&self.bytes[start..])
            .all(|(&wanted, &byte)| wanted == self.fold[usize::from(byte)])
    }

    /// The step that lies `count` members of `class` further on. It may be past the end.
    #[inline]
    pub(super) fn after(&self, step: usize, class: &Class, count: u32) -> usize {
        let mut units = count as usize;
        if self.by_point && class.has_pairs {
            units = self.text.width(self.flip(step), units, BACKWARD);
        }
        step.saturating_add(units)
    }

    /// Returns the step at which the members of `class` that follow `step` end, or else `limit`.
    #[inline]
    pub(super) fn run_end(&self, mut step: usize, limit: usize, class: &Class) -> usize {
        let limit = limit.min(self.len());
        if class.is_everything {
            return limit.max(step);
        }
        while step < limit {
            let Some(unsure) = self.find(step, limit, |byte| !class.certain.contains(byte)) else {
                return limit;
            };
            step = unsure;
            let byte = self.byte(step);
            if !class.possible.contains(byte) || !class.set.contains(self.point(step)) {
                break;
            }
            step += 1;
        }
        step
    }

    pub(super) fn holds(&self, assertion: Assertion, step: usize) -> bool {
        let at = self.flip(step);
        let is_word = |index: usize| {
            let folded = self
                .bytes
                .get(index)
                .map(|&byte| self.fold[usize::from(byte)]);
            folded.is_some_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        match assertion {
            Assertion::Start => at == 0,
            Assertion::End => at == self.len(),
            Assertion::WordBoundary => is_word(at.wrapping_sub(1)) != is_word(at),
            Assertion::NotWordBoundary => is_word(at.wrapping_sub(1)) == is_word(at),
        }
    }
}
