//! Turns the literals in a text into the places from which the matcher has to start.
//!
//! The text is read in overlapping windows. In each, the scan finds every literal, and then looks
//! at the branches that those literals trigger. A branch is dropped unless all of its cuts are
//! there and near enough to each other. Otherwise the occurrences of its least frequent cut become
//! [`Anchor`]s.
//!
//! A cut that may lie further off than the windows overlap can't be checked within one window. In a
//! text of several windows, such a cut only has to occur somewhere.

use super::index::{Index, IndexedCut, UNUSED};
use super::occurrences::Occurrences;
use super::required::{ANYWHERE, AT_BOUNDARY, MAX_CUTS};
use super::symbol::{SPACE, TOKEN_LENGTH, is_control, page};
use super::table::Hits;
use super::window::Window;
use crate::text::Text;

/// Cuts that are this near to the rarest one share a window with it, as windows overlap by twice as
/// much.
const NEAR: u64 = 1_000;
const OVERLAP: usize = 2 * (NEAR as usize + TOKEN_LENGTH);
/// An anchor costs about as much as searching this many units with none. So a branch that has more
/// than one for this many units, beyond the first [`FEW_ANCHORS`], is searched with none.
const UNITS_PER_ANCHOR: usize = 64;
const FEW_ANCHORS: usize = 32;
/// Anchors are handed over to be compacted when there are this many, or one for each 128 units if
/// more. That bounds their memory, and also the number of batches, each of which may read to the
/// end of the text.
const BATCH: usize = 250_000;

/// The site of an anchor that has been followed to the end of its pattern.
pub(crate) const END: u32 = ANYWHERE - 1;

/// A match of `pattern` may pass its `site` at the positions `first..=last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub(crate) pattern: u32,
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// This is [`ANYWHERE`] if the pattern has to be tried at every position.
    pub(crate) site: u32,
    pub(crate) branch: u32,
}

impl Anchor {
    pub(crate) fn anywhere(pattern: u32) -> Self {
        Self {
            pattern,
            first: 0,
            last: 0,
            site: ANYWHERE,
            branch: 0,
        }
    }
}

/// What a scanner remembers of one branch, with no clearing between texts.
#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The number of the window in which the branch was last looked at.
    window: u32,
    /// How many anchors it has had in that window's text, or `u32::MAX` once there were too many.
    anchors: u32,
}

/// One thread's memory for scanning with one index.
#[derive(Debug, Default)]
pub(crate) struct Scanner {
    window: Window,
    hits: Hits,
    found: Occurrences,
    triggers: Vec<u32>,
    visits: Vec<Visit>,
    /// How many windows have been read, in all texts. That is also the number of the current one.
    windows_read: u32,
    /// How many had been read before the current text.
    windows_before: u32,
    /// The branches whose n-grams are in the text. They are sought once a crowd's literal is found.
    ngram_branches: Option<Vec<u32>>,
}

impl Scanner {
    /// Returns the anchors in `text`, sorted by pattern and then by position. In a long text,
    /// `compact` is given one pattern's anchors at a time, and returns fewer that stand for the
    /// same matches.
    pub(crate) fn scan(
        &mut self,
        index: &Index,
        text: &Text<'_>,
        mut compact: impl FnMut(&[Anchor]) -> Vec<Anchor>,
    ) -> Vec<Anchor> {
        let mut compacted = Vec::new();
        let mut hand_over = |anchors: &mut Vec<Anchor>, compacted: &mut Vec<Anchor>| {
            sort(anchors);
            compacted.extend(
                anchors
                    .chunk_by(|a, b| a.pattern == b.pattern)
                    .flat_map(&mut compact),
            );
            anchors.clear();
        };
        let mut anchors = Vec::with_capacity(32);
        anchors.extend(
            index
                .unfiltered
                .iter()
                .map(|&branch| anywhere(index, branch)),
        );
        if self.visits.is_empty() || self.windows_read > u32::MAX / 2 {
            self.visits = vec![Visit::default(); index.branches.len()];
            self.windows_read = 0;
        }
        self.ngram_branches = None;
        self.windows_before = self.windows_read;

        let mut start = 0;
        self.window.read(text.bytes(), start);
        let is_whole = self.window.end == text.len_utf16();
        let mut ever_found = Vec::new();
        if !is_whole {
            ever_found = vec![false; index.literal_count as usize];
        }
        loop {
            self.find_literals(index, text, start);
            self.anchor_triggered_branches(index, text.bytes(), is_whole, &mut anchors);
            if !is_whole {
                for &literal in &self.found.literals {
                    ever_found[literal as usize] = true;
                }
            }
            if self.window.end == text.len_utf16() {
                break;
            }
            if anchors.len() > BATCH.max(text.len_utf16() / 128) {
                hand_over(&mut anchors, &mut compacted);
            }
            start = self.window.position((self.window.len() - OVERLAP) as u16) as usize;
            self.window.read(text.bytes(), start);
        }
        if !is_whole {
            drop_incomplete_branches(index, &ever_found, &mut anchors);
        }
        if !compacted.is_empty() {
            hand_over(&mut anchors, &mut compacted);
            anchors = compacted;
        }
        sort(&mut anchors);
        anchors
    }

    fn find_literals(&mut self, index: &Index, text: &Text<'_>, start: usize) {
        let Self {
            window,
            found,
            hits,
            ..
        } = self;
        found.reset(index, window.len());
        index
            .table
            .find(window.padded(), hits, |literal, at| found.add(literal, at));
        if index.token != UNUSED {
            window.find_tokens(|at| found.add(index.token, at));
        }
        if index.pages.is_empty() {
            return;
        }
        let bytes = &text.bytes()[start..window.end];
        // A test that never stops early is vectorised, and most texts have no control character.
        let has_controls = bytes
            .iter()
            .fold(false, |any, &byte| any | is_control(byte));
        let mut add_page = |position, unit| {
            let literal = index.pages[usize::from(page(unit))];
            if literal != UNUSED {
                let at = window.symbol_at(position);
                // A long run of wide spaces is one symbol, and needs one occurrence.
                if window.padded()[usize::from(at)] != SPACE || found.latest(literal) != Some(at) {
                    found.add(literal, at);
                }
            }
        };
        if has_controls {
            for (position, &byte) in (start..).zip(bytes) {
                if is_control(byte) {
                    add_page(position, 0);
                }
            }
        }
        text.each_wide(start..window.end, add_page);
    }

    /// Adds the anchors of every branch that the window triggers. `is_whole` says whether the
    /// window holds all of the text.
    fn anchor_triggered_branches(
        &mut self,
        index: &Index,
        bytes: &[u8],
        is_whole: bool,
        anchors: &mut Vec<Anchor>,
    ) {
        self.windows_read += 1;
        // The triggers are picked out with no `if`, which the processor could not predict.
        self.triggers.resize(self.found.literals.len(), 0);
        let mut count = 0;
        for &literal in &self.found.literals {
            self.triggers[count] = literal;
            count += usize::from(index.is_trigger(literal));
        }
        let triggers = &self.triggers[..count];
        let is_crowded = triggers.iter().any(|&literal| index.is_crowded(literal));
        if is_crowded && self.ngram_branches.is_none() {
            self.ngram_branches = Some(index.ngrams.found_in(bytes));
        }

        // The limit is on at most four times what has been read, so that a branch with dense
        // anchors gives them up early in a long text.
        let limit = FEW_ANCHORS + bytes.len().min(4 * self.window.end) / UNITS_PER_ANCHOR;
        let mut visits = std::mem::take(&mut self.visits);
        let mut look_at = |branch: u32| {
            let visit = &mut visits[branch as usize];
            // This clears a count that is left from an earlier text, again with no `if`.
            visit.anchors *= u32::from(visit.window > self.windows_before);
            let previous = std::mem::replace(&mut visit.window, self.windows_read);
            if previous == self.windows_read || visit.anchors as usize > limit {
                return;
            }
            let before = anchors.len();
            self.anchor_branch(index, bytes, branch, is_whole, anchors);
            visit.anchors += (anchors.len() - before) as u32;
            if visit.anchors as usize > limit {
                anchors.truncate(before);
                visit.anchors = u32::MAX;
                anchors.push(anywhere(index, branch));
            }
        };
        for &literal in triggers {
            for &branch in index.triggered_by(literal) {
                look_at(branch);
            }
        }
        if is_crowded && let Some(branches) = &self.ngram_branches {
            for &branch in branches {
                if self.found.has_any(index, &index.cuts(branch)[0]) {
                    look_at(branch);
                }
            }
        }
        self.visits = visits;
    }

    /// Adds the anchors that a triggered branch has in the window.
    fn anchor_branch(
        &self,
        index: &Index,
        bytes: &[u8],
        branch: u32,
        is_whole: bool,
        anchors: &mut Vec<Anchor>,
    ) {
        let cuts = index.cuts(branch);
        let is_usable = |cut: &IndexedCut| is_whole || cut.offset.distance(cuts[0].offset) <= NEAR;
        if cuts[1..]
            .iter()
            .any(|cut| !self.found.has_any(index, cut) && is_usable(cut))
        {
            return;
        }
        let mut usable = [None; MAX_CUTS];
        for (rank, cut) in cuts.iter().enumerate() {
            if rank == 0 || is_usable(cut) {
                usable[rank] = Some((cut, self.found.of_cut(index, cut)));
            }
        }
        let usable = usable.iter().flatten();
        let rarest = usable
            .clone()
            .filter(|(cut, _)| cut.has_sites)
            .min_by_key(|(_, presence)| presence.count);
        let Some(&(rarest, _)) = rarest else {
            anchors.push(anywhere(index, branch));
            return;
        };

        // An occurrence of that cut counts only in a zone that is near enough to all the others.
        let mut zones = u64::MAX;
        for &(cut, presence) in usable {
            if !std::ptr::eq(cut, rarest) {
                let before = rarest.offset.lead(cut.offset);
                let after = cut.offset.lead(rarest.offset);
                zones &= self.found.around(presence.zones, before, after);
            }
        }
        if zones == 0 {
            return;
        }

        let template = anywhere(index, branch);
        self.found.each_of(index, rarest, |literal, presence| {
            if presence.zones & zones == 0 {
                return;
            }
            for site in index.sites(rarest, literal) {
                let needs_boundary = site & AT_BOUNDARY != 0;
                let site = site & !AT_BOUNDARY;
                self.found.each_within(presence, zones, |at| {
                    let position = self.window.position(at);
                    if needs_boundary && is_inside_word(bytes, position as usize) {
                        return;
                    }
                    // The occurrences come last to first, and neighbouring ones share an anchor.
                    if let Some(later) = anchors.last_mut()
                        && later.branch == branch
                        && later.site == site
                        && later.first == position + 1
                    {
                        later.first = position;
                    } else {
                        anchors.push(Anchor {
                            first: position,
                            last: position,
                            site,
                            ..template
                        });
                    }
                });
            }
        });
    }
}

/// Drops the anchors of each branch that has a cut of which no window held a literal.
fn drop_incomplete_branches(index: &Index, ever_found: &[bool], anchors: &mut Vec<Anchor>) {
    let was_found = |cut| {
        index
            .members(cut)
            .iter()
            .any(|member| ever_found[member.literal as usize])
    };
    let mut is_complete = vec![None; index.branches.len()];
    anchors.retain(|anchor| {
        *is_complete[anchor.branch as usize]
            .get_or_insert_with(|| index.cuts(anchor.branch).iter().all(was_found))
    });
}

fn is_inside_word(bytes: &[u8], at: usize) -> bool {
    at > 0
        && bytes[at - 1..=at]
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

fn sort(anchors: &mut [Anchor]) {
    anchors
        .sort_unstable_by_key(|anchor| u64::from(anchor.pattern) << 32 | u64::from(anchor.first));
}

fn anywhere(index: &Index, branch: u32) -> Anchor {
    Anchor {
        branch,
        ..Anchor::anywhere(index.branches[branch as usize].pattern)
    }
}
