//! All that loading works out about a pack, as bytes that the same build can start from.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use atrx_pattern::SavedIndexes;
use serde::{Deserialize, Serialize};

use super::Pack;
use crate::evaluate::index::RuleIndex;
use crate::options::Options;
use crate::rule::Rule;

/// The indexes of the prefilter follow it.
#[derive(Serialize, Deserialize)]
struct Analysis<R> {
    /// They are in the pack's order, each with its digest.
    rules: Vec<(R, [u8; 32])>,
    index_lengths: Vec<usize>,
}

/// A prefilter that was built ahead. It serves only an engine that runs the very same rules.
#[derive(Debug)]
pub(crate) struct SavedPrefilter {
    rules: Vec<Arc<Rule>>,
    indexes: Arc<SavedIndexes>,
}

impl SavedPrefilter {
    pub(super) fn new(rules: &[Arc<Rule>], indexes: SavedIndexes) -> Self {
        let running = rules.iter().filter(|rule| runs(rule, Options::default()));
        Self {
            rules: running.cloned().collect(),
            indexes: indexes.into(),
        }
    }
}

fn runs(rule: &Rule, options: Options) -> bool {
    options.why_not_run(rule).is_none()
}

impl Pack {
    /// The saved indexes of the prefilter, if they are those of an engine with these `options`.
    pub(crate) fn saved_indexes(&self, options: Options) -> Option<Arc<SavedIndexes>> {
        let saved = self.saved_prefilter.as_ref().filter(|_| !options.compat)?;
        let running = self.rules.iter().filter(|rule| runs(rule, options));
        let is_same = running
            .map(Arc::as_ptr)
            .eq(saved.rules.iter().map(Arc::as_ptr));
        is_same.then(|| saved.indexes.clone())
    }
}

pub(super) fn write(pack: &Pack) -> Vec<u8> {
    let indexes = RuleIndex::new(pack, Options::default()).save();
    let analysis = Analysis {
        rules: pack
            .rules
            .iter()
            .map(|rule| (rule, rule.digest()))
            .collect(),
        index_lengths: indexes.iter().map(Vec::len).collect(),
    };
    let mut bytes = postcard::to_stdvec(&analysis).expect("every part of a rule can be written");
    bytes.extend(indexes.concat());
    bytes
}

/// The rules, which lack their sources, and the indexes.
pub(super) fn read(bytes: Cow<'static, [u8]>) -> Option<(Vec<Rule>, SavedIndexes)> {
    let (analysis, indexes): (Analysis<Rule>, _) = postcard::take_from_bytes(&bytes).ok()?;
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut start = bytes.len() - indexes.len();
    for length in analysis.index_lengths {
        let end = start.checked_add(length)?;
        parts.push(start..end);
        start = end;
    }
    let with_digest = |(rule, digest): (Rule, [u8; 32])| Rule {
        digest: digest.into(),
        ..rule
    };
    let rules = analysis.rules.into_iter().map(with_digest).collect();
    Some((rules, SavedIndexes { bytes, parts }))
}
