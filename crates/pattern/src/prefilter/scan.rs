//! Turns the literals in a text into the places from which the matcher has to start.

use super::found::Found;
use super::index::{Index, IndexedCut, UNUSED};
use super::required::{ANYWHERE, AT_BOUNDARY, MAX_CUTS};
use super::symbol::{SPACE, TOKEN_LENGTH, is_control, page};
use super::table::Hashes;
use super::window::Window;
use crate::text::Text;

/// Cuts that are this near to the rarest one share a window with it, as windows overlap by twice as much.
const NEAR: u64 = 1_000;
const OVERLAP: usize = 2 * (NEAR as usize + TOKEN_LENGTH);
/// An anchor costs about as much as searching this many units with none. A branch with more is searched so.
const UNITS_PER_ANCHOR: usize = 64;
const FEW_ANCHORS: usize = 32;
/// Anchors are handed over to be compacted when there are this many, or one for each 128 units if more.
/// That bounds their memory, and also the number of batches, each of which may read to the end of the text.
const BATCH: usize = 250_000;

/// The site of an anchor that has been followed to the end of its pattern.
pub(crate) const END: u32 = ANYWHERE - 1;

/// A match of `pattern` may pass its `site` at the positions `first..=last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub(crate) pattern: u32,
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// [`ANYWHERE`] if the pattern has to be tried at every position.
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

/// One thread's memory for scanning with one index.
#[derive(Debug, Default)]
pub(crate) struct Scanner {
    window: Window,
    hashes: Hashes,
    found: Found,
    triggers: Vec<u32>,
    /// For each branch, the window in which it was last looked at, and its anchors in that window's text.
    looked_at: Vec<(u32, u32)>,
    windows_read: u32,
    /// The count of those before the text in hand.
    windows_before: u32,
    /// The branches whose marks are in the text, once a crowd's literal has been found.
    marked: Option<Vec<u32>>,
}

impl Scanner {
    /// The anchors in `text`, sorted by pattern and then by position. In a long text, `compact` is given
    /// one pattern's anchors at a time, and returns fewer that stand for the same matches.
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
        if self.looked_at.is_empty() || self.windows_read > u32::MAX / 2 {
            (self.looked_at, self.windows_read) = (vec![(0, 0); index.branches.len()], 0);
        }
        (self.marked, self.windows_before) = (None, self.windows_read);
        let mut start = 0;
        self.window.read(text.bytes(), start);
        let is_whole = self.window.end == text.len_utf16();
        let mut ever_found = vec![
            false;
            if is_whole {
                0
            } else {
                index.literal_count as usize
            }
        ];
        loop {
            self.find_literals(index, text, start);
            self.anchor_triggered_branches(index, text.bytes(), is_whole, &mut anchors);
            if !is_whole {
                self.found
                    .literals
                    .iter()
                    .for_each(|&literal| ever_found[literal as usize] = true);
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
            let is_there = |cut| {
                index
                    .members(cut)
                    .iter()
                    .any(|member| ever_found[member.0 as usize])
            };
            let mut possible = vec![None; index.branches.len()];
            anchors.retain(|anchor| {
                let branch = anchor.branch as usize;
                *possible[branch]
                    .get_or_insert_with(|| index.cuts(&index.branches[branch]).iter().all(is_there))
            });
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
            hashes,
            ..
        } = self;
        found.reset(index, window.len());
        index.table.find(window.padded(), hashes, |literal, at| {
            found.add(literal, at)
        });
        if index.token != UNUSED {
            window.find_tokens(|at| found.add(index.token, at));
        }
        let bytes = &text.bytes()[start..window.end];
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
        let controls = (start..)
            .zip(if has_controls { bytes } else { &[] })
            .filter(|at| is_control(*at.1));
        controls.for_each(|(position, _)| add_page(position, 0));
        text.each_wide(start..window.end, add_page);
    }

    fn anchor_triggered_branches(
        &mut self,
        index: &Index,
        bytes: &[u8],
        is_whole: bool,
        anchors: &mut Vec<Anchor>,
    ) {
        self.windows_read += 1;
        // Picked out with no branch, which the processor could not predict.
        self.triggers.resize(self.found.literals.len(), 0);
        let mut count = 0;
        for &literal in &self.found.literals {
            self.triggers[count] = literal;
            count += usize::from(index.is_trigger(literal));
        }
        // A long text is judged by its start too, where that is far over.
        let most = FEW_ANCHORS + bytes.len().min(4 * self.window.end) / UNITS_PER_ANCHOR;
        let mut looked_at = std::mem::take(&mut self.looked_at);
        let is_crowded = self.triggers[..count]
            .iter()
            .any(|&literal| index.is_crowded(literal));
        if is_crowded && self.marked.is_none() {
            self.marked = Some(index.marks.found_in(bytes));
        }
        let mut look_at = |&branch: &u32| {
            let (window, so_far) = &mut looked_at[branch as usize];
            *so_far *= u32::from(*window > self.windows_before);
            if std::mem::replace(window, self.windows_read) != self.windows_read
                && *so_far as usize <= most
            {
                let before = anchors.len();
                self.anchor(index, bytes, branch, is_whole, anchors);
                *so_far += (anchors.len() - before) as u32;
                if *so_far as usize > most {
                    anchors.truncate(before);
                    *so_far = u32::MAX;
                    anchors.push(anywhere(index, branch));
                }
            }
        };
        self.triggers[..count]
            .iter()
            .flat_map(|&literal| index.triggered_by(literal))
            .for_each(&mut look_at);
        let is_triggered = |branch: &&u32| {
            self.found
                .has_any(index, &index.cuts(&index.branches[**branch as usize])[0])
        };
        self.marked
            .iter()
            .filter(|_| is_crowded)
            .flatten()
            .filter(is_triggered)
            .for_each(look_at);
        self.looked_at = looked_at;
    }

    fn anchor(
        &self,
        index: &Index,
        bytes: &[u8],
        branch: u32,
        is_whole: bool,
        anchors: &mut Vec<Anchor>,
    ) {
        let cuts = index.cuts(&index.branches[branch as usize]);
        let is_usable = |cut: &IndexedCut| is_whole || cut.offset.distance(cuts[0].offset) <= NEAR;
        if cuts[1..]
            .iter()
            .any(|cut| !self.found.has_any(index, cut) && is_usable(cut))
        {
            return;
        }
        let mut usable = [None; MAX_CUTS];
        for (rank, cut) in cuts
            .iter()
            .enumerate()
            .filter(|(rank, cut)| *rank == 0 || is_usable(cut))
        {
            usable[rank] = Some((cut, self.found.of_cut(index, cut)));
        }
        let usable = usable.iter().flatten();
        let rarest = usable
            .clone()
            .filter(|(cut, _)| cut.anchors)
            .min_by_key(|(_, presence)| presence.count);
        let Some((rarest, _)) = rarest else {
            return anchors.push(anywhere(index, branch));
        };
        let near = usable
            .filter(|(cut, _)| !std::ptr::eq(*cut, *rarest))
            .map(|(cut, presence)| {
                self.found.around(
                    presence.blocks,
                    rarest.offset.lead(cut.offset),
                    cut.offset.lead(rarest.offset),
                )
            });
        let allowed = near.fold(u64::MAX, |a, b| a & b);
        if allowed == 0 {
            return;
        }
        let template = anywhere(index, branch);
        self.found.each_of(index, rarest, |literal, presence| {
            for site in (presence.blocks & allowed != 0)
                .then(|| index.sites(rarest, literal))
                .into_iter()
                .flatten()
            {
                let (site, needs_boundary) = (site & !AT_BOUNDARY, site & AT_BOUNDARY != 0);
                self.found.each_within(presence, allowed, |at| {
                    let position = self.window.position(at);
                    match anchors.last_mut() {
                        _ if needs_boundary && is_inside_word(bytes, position as usize) => {}
                        Some(later)
                            if (later.branch, later.site, later.first)
                                == (branch, site, position + 1) =>
                        {
                            later.first = position;
                        }
                        _ => anchors.push(Anchor {
                            first: position,
                            last: position,
                            site,
                            ..template
                        }),
                    }
                });
            }
        });
    }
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
