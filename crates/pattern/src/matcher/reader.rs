//! Tests an edge's label against the text, reading forward or backward.

use super::graph::{Class, Graph};
use crate::syntax::Assertion;
use crate::text::Text;

/// Counts in *steps*: units from the end of the text at which reading begins. That lets one piece of code
/// search in both directions.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, const BACKWARD: bool> {
    graph: &'a Graph,
    text: &'a Text<'a>,
    bytes: &'a [u8],
    /// Whether the pattern counts code points, and that differs from units in this text.
    by_point: bool,
}

impl<'a, const BACKWARD: bool> Reader<'a, BACKWARD> {
    pub(super) fn new(graph: &'a Graph, text: &'a Text<'a>) -> Self {
        Self {
            graph,
            text,
            bytes: text.bytes(),
            by_point: graph.flags.unicode && text.has_pairs(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Turns a step into a position, or a position into a step.
    pub(super) fn flip(&self, at: usize) -> usize {
        if BACKWARD { self.len() - at } else { at }
    }

    fn index(&self, step: usize) -> usize {
        if BACKWARD {
            self.len() - 1 - step
        } else {
            step
        }
    }

    pub(super) fn byte(&self, step: usize) -> u8 {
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
        let found = match BACKWARD {
            true => self.bytes[self.flip(to)..self.flip(from)]
                .iter()
                .rev()
                .position(|&byte| wanted(byte)),
            false => self.bytes[from..to].iter().position(|&byte| wanted(byte)),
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
    pub(super) fn has_text(&self, step: usize, from: u32, to: u32) -> bool {
        let wanted = &self.graph.text[from as usize..to as usize];
        if wanted.len() > self.len() - step {
            return false;
        }
        let start = if BACKWARD {
            self.flip(step) - wanted.len()
        } else {
            step
        };
        wanted
            .iter()
            .zip(&self.bytes[start..])
            .all(|(&a, &b)| a == self.graph.fold[usize::from(b)])
    }

    /// The step that lies `count` members of `class` further on. It may be past the end.
    #[inline]
    pub(super) fn after(&self, step: usize, class: &Class, count: u32) -> usize {
        let count = count as usize;
        let by_point = self.by_point && class.has_pairs;
        step.saturating_add(if by_point {
            self.text.width(self.flip(step), count, BACKWARD)
        } else {
            count
        })
    }

    /// How far from `step` the members of `class` go on, up to `limit`.
    #[inline]
    pub(super) fn run_end(&self, mut step: usize, limit: usize, class: &Class) -> usize {
        let limit = limit.min(self.len());
        if class.is_everything {
            return limit.max(step);
        }
        while step < limit {
            let Some(unsure) = self.find(step, limit, |byte| !class.surely.has(byte)) else {
                return limit;
            };
            step = unsure;
            let byte = self.byte(step);
            if !class.bytes.has(byte) || !class.set.contains(self.point(step)) {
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
                .map(|&byte| self.graph.fold[usize::from(byte)]);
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
