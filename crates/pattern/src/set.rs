//! Many patterns behind one prefilter.

use std::cell::RefCell;
use std::sync::Arc;

use thread_local::ThreadLocal;

use crate::matcher::{Scratch, Seed};
use crate::prefilter::{ANYWHERE, Anchor, Index, Scanner};
use crate::{Matches, OutOfBudget, Pattern, Text};

/// Patterns that are searched together. One pass over a text rules most of them out.
#[derive(Debug)]
pub struct PatternSet {
    patterns: Vec<Arc<Pattern>>,
    index: Index,
    memory: ThreadLocal<RefCell<(Scanner, Scratch)>>,
}

/// The patterns of a set that may match one text, and where.
#[derive(Debug, Default)]
pub struct Candidates(Vec<Anchor>);

impl Candidates {
    /// The indices of the patterns, in order. No other pattern matches.
    pub fn patterns(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.chunk_by(|a, b| a.pattern == b.pattern).map(|anchors| anchors[0].pattern as usize)
    }

    fn of(&self, pattern: usize) -> &[Anchor] {
        let rest = &self.0[self.0.partition_point(|anchor| (anchor.pattern as usize) < pattern)..];
        &rest[..rest.partition_point(|anchor| anchor.pattern as usize == pattern)]
    }
}

impl PatternSet {
    /// Indexes `patterns`, without compiling any.
    pub fn new(patterns: Vec<Arc<Pattern>>) -> Self {
        Self { index: Index::new(patterns.iter().map(Arc::as_ref)), patterns, memory: ThreadLocal::new() }
    }

    /// Finds the patterns that may match `text`.
    pub fn scan(&self, text: &Text<'_>) -> Candidates {
        Candidates(self.memory.get_or_default().borrow_mut().0.scan(&self.index, text))
    }

    /// What [`Pattern::search`] gives for the pattern at `index`, using the candidates of the same text.
    pub fn search<'a>(
        &'a self,
        index: usize,
        text: &'a Text<'a>,
        candidates: &Candidates,
    ) -> Result<Option<Matches<'a>>, OutOfBudget> {
        let (pattern, anchors) = (&self.patterns[index], candidates.of(index));
        if anchors.is_empty() {
            return Ok(None);
        }
        let scratch = &mut self.memory.get_or_default().borrow_mut().1;
        if anchors.iter().take_while(|anchor| anchor.first == 0).any(|anchor| anchor.site == ANYWHERE) {
            return pattern.search_from(text, None, scratch);
        }
        let graph = pattern.graph();
        let mut seeds = anchors.iter().map(|anchor| {
            let state = graph.state_at(anchor.site).expect("a literal's site is a term of its pattern");
            Seed { first: anchor.first, state, last: anchor.last }
        });
        pattern.search_from(text, Some(&mut seeds), scratch)
    }
}
