//! Decides which few rules are worth trying on an event.
//!
//! The patterns of all rules go into one [`PatternSet`]. One scan of a text gives the patterns that
//! may match it, and only their rules are tried. A rule is known here by its position in the pack.

use std::collections::HashMap;
use std::ops::Range;

use atrx_pattern::PatternSet;

use crate::event::{Channel, Event};
use crate::names::EventKind;
use crate::options::Options;
use crate::pack::Pack;
use crate::routing::Channels;
use crate::rule::Rule;
use crate::text::cache::TextCache;
use crate::text::prepared::Prefilter;

/// The kinds of event that have a part of the prefilter to themselves, each with the fields that it
/// seldom has. The part leaves out the patterns on those fields.
const PARTS: [(EventKind, &[&str]); Prefilter::PARTS - 1] = [
    (
        EventKind::ToolCall,
        &[
            "user_input",
            "agent_output",
            "agent_message",
            "tool_response",
            "tool_description",
        ],
    ),
    (
        EventKind::ToolResponse,
        &["tool_args", "tool_input", "agent_message"],
    ),
];

/// With fewer patterns than this, it doesn't pay to split the prefilter or to remember clean
/// events.
const MANY_PATTERNS: usize = 64;

/// The rule that a pattern belongs to, and the field that the pattern reads.
#[derive(Clone, Copy, Debug)]
struct PatternOwner {
    rule: u32,
    field: u32,
    /// Where the rule runs.
    channels: Channels,
}

/// What the rules of one channel need.
#[derive(Debug, Default)]
struct ChannelIndex {
    /// The fields that their patterns read.
    fields: Vec<usize>,
    /// The rules that can fire though none of their patterns matches.
    always_tried: Vec<usize>,
    /// The channel's part of the prefilter.
    part: usize,
    /// The fields whose patterns that part leaves out.
    fields_outside_part: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct RuleIndex {
    /// There is no set with `no_prefilter`.
    set: Option<PatternSet>,
    /// There is one for each pattern of the set.
    owners: Vec<PatternOwner>,
    /// For each rule, where its patterns start in the set, if they are there.
    first_patterns: Vec<Option<usize>>,
    /// A field is known by its index in this list.
    field_names: Vec<String>,
    by_channel: [ChannelIndex; Channel::COUNT],
    trace_rules: Vec<usize>,
    pub(super) session_rules: Vec<usize>,
}

impl RuleIndex {
    pub(super) fn new(pack: &Pack, options: Options) -> Self {
        let mut index = Self {
            first_patterns: vec![None; pack.rules().len()],
            ..Self::default()
        };
        let mut patterns = Vec::new();
        let mut field_ids = HashMap::new();
        for (position, rule) in pack.rules().iter().enumerate() {
            if options.why_not_run(rule).is_some() {
                continue;
            }
            if rule.needs_session() {
                index.session_rules.push(position);
            }
            // A scanner runs windows and correlations itself.
            if rule.detection.is_aggregate() {
                continue;
            }
            if rule.detection.is_trace() {
                index.trace_rules.push(position);
                continue;
            }
            index.first_patterns[position] = Some(patterns.len());
            index.add_rule(position, rule, options, &mut field_ids);
            for pattern in &rule.patterns {
                patterns.push(pattern.get(options.compat).clone());
            }
        }
        for channel in &mut index.by_channel {
            channel.fields.sort_unstable();
            channel.fields.dedup();
        }
        if !options.no_prefilter {
            let parts = index.split_into_parts();
            index.set = Some(PatternSet::with_parts(patterns, parts));
        }
        index
    }

    /// Records the channels that a rule runs in, and the owner of each of its patterns.
    fn add_rule<'r>(
        &mut self,
        position: usize,
        rule: &'r Rule,
        options: Options,
        field_ids: &mut HashMap<&'r str, usize>,
    ) {
        let channels = Channels::of_rule(rule, options.compat);
        let runs_in: Vec<Channel> = Channel::all()
            .filter(|&channel| channels.contains(channel))
            .collect();
        if options.no_prefilter || rule.could_fire(|condition| condition.pattern_range().is_none())
        {
            for channel in &runs_in {
                self.by_channel[channel.index()].always_tried.push(position);
            }
        }
        for condition in &rule.conditions {
            let (Some(name), Some(patterns)) = (&condition.field, condition.pattern_range()) else {
                continue;
            };
            let field = *field_ids.entry(name).or_insert_with(|| {
                self.field_names.push(name.clone());
                self.field_names.len() - 1
            });
            // A fact is worked out when its field is read, which under `compat` would be in vain.
            if !(options.compat && condition.call_fact().is_some()) {
                for channel in &runs_in {
                    self.by_channel[channel.index()].fields.push(field);
                }
            }
            let owner = PatternOwner {
                rule: position as u32,
                field: field as u32,
                channels,
            };
            self.owners
                .extend(std::iter::repeat_n(owner, patterns.len()));
        }
    }

    /// Gives channels their parts of the prefilter, and returns the patterns of each part after the
    /// whole.
    fn split_into_parts(&mut self) -> Vec<Vec<u32>> {
        let mut parts = Vec::new();
        if self.owners.len() < MANY_PATTERNS {
            return parts;
        }
        for (kind, rare_fields) in PARTS {
            let mut left_out = Vec::new();
            for (field, name) in self.field_names.iter().enumerate() {
                if rare_fields.contains(&name.as_str()) {
                    left_out.push(field);
                }
            }
            let channels: Vec<Channel> = Channel::all()
                .filter(|channel| channel.kind() == kind)
                .collect();
            let mut members = Vec::new();
            for (pattern, owner) in self.owners.iter().enumerate() {
                let runs_here = channels
                    .iter()
                    .any(|&channel| owner.channels.contains(channel));
                if runs_here && !left_out.contains(&(owner.field as usize)) {
                    members.push(pattern as u32);
                }
            }
            parts.push(members);
            for channel in channels {
                let channel_index = &mut self.by_channel[channel.index()];
                // Parts count from 1, since part 0 is the whole set.
                channel_index.part = parts.len();
                channel_index.fields_outside_part = left_out.clone();
            }
        }
        parts
    }

    pub(super) fn is_large(&self) -> bool {
        self.set.is_some() && self.owners.len() >= MANY_PATTERNS
    }

    /// Where the patterns of the `rule` at `position` are in the prefilter: in the channel's part if
    /// that has them all. No event has been scanned, so it lists no candidates.
    pub(super) fn rule_at(
        &self,
        position: usize,
        rule: &Rule,
        channel: Channel,
    ) -> Option<IndexedRule<'_>> {
        let first_pattern = self.first_patterns[position]?;
        let own = &self.by_channel[channel.index()];
        let is_in_part = |owner: &PatternOwner| {
            owner.channels.contains(channel)
                && !own.fields_outside_part.contains(&(owner.field as usize))
        };
        let owners = &self.owners[first_pattern..][..rule.patterns.len()];
        let part = if owners.iter().all(is_in_part) {
            own.part
        } else {
            Prefilter::WHOLE
        };
        Some(IndexedRule {
            prefilter: Prefilter {
                set: self.set.as_ref()?,
                part,
            },
            first_pattern,
            candidates: &[],
        })
    }

    /// Scans the event's texts, to find the rules that may fire on it.
    pub(super) fn candidates<'a>(
        &self,
        event: &'a Event<'_>,
        texts: &mut TextCache<'a>,
    ) -> CandidateRules<'_> {
        let channel = &self.by_channel[event.channel.index()];
        let mut prefilter = None;
        let mut patterns = Vec::new();
        if let Some(set) = &self.set {
            let mut text_of_field = vec![None; self.field_names.len()];
            for &field in &channel.fields {
                text_of_field[field] = texts.index_of(event, &self.field_names[field]);
            }
            let fits_part = channel
                .fields_outside_part
                .iter()
                .all(|&field| text_of_field[field].is_none());
            let part = if fits_part {
                channel.part
            } else {
                Prefilter::WHOLE
            };
            let chosen = Prefilter { set, part };
            patterns = self.candidate_patterns(chosen, event.channel, texts, &text_of_field);
            prefilter = Some(chosen);
        }

        let mut rules: Vec<usize> = patterns
            .iter()
            .map(|&pattern| self.owners[pattern].rule as usize)
            .collect();
        rules.extend(&channel.always_tried);
        if event.has_trace() {
            rules.extend(&self.trace_rules);
        }
        rules.sort_unstable();
        rules.dedup();
        CandidateRules {
            rules,
            patterns,
            prefilter,
            first_patterns: &self.first_patterns,
        }
    }

    /// The sorted patterns that run in `channel` and may match the field that they read.
    fn candidate_patterns(
        &self,
        prefilter: Prefilter<'_>,
        channel: Channel,
        texts: &TextCache<'_>,
        text_of_field: &[Option<usize>],
    ) -> Vec<usize> {
        let mut patterns = Vec::with_capacity(16);
        for (text_index, text) in texts.all().iter().enumerate() {
            // The cache also holds the texts of earlier events.
            if !text_of_field.contains(&Some(text_index)) {
                continue;
            }
            for pattern in text.candidates(prefilter) {
                let owner = self.owners[pattern];
                let reads_text = text_of_field[owner.field as usize] == Some(text_index);
                if reads_text && owner.channels.contains(channel) {
                    patterns.push(pattern);
                }
            }
        }
        patterns.sort_unstable();
        patterns
    }
}

/// The rules that may fire on one event.
pub(super) struct CandidateRules<'i> {
    /// Their positions in the pack, in order.
    pub(super) rules: Vec<usize>,
    /// The patterns that may match, in order.
    patterns: Vec<usize>,
    prefilter: Option<Prefilter<'i>>,
    first_patterns: &'i [Option<usize>],
}

impl CandidateRules<'_> {
    pub(super) fn rule_at(&self, position: usize) -> Option<IndexedRule<'_>> {
        let prefilter = self.prefilter?;
        let first_pattern = self.first_patterns[position]?;
        let start = self
            .patterns
            .partition_point(|&pattern| pattern < first_pattern);
        Some(IndexedRule {
            prefilter,
            first_pattern,
            candidates: &self.patterns[start..],
        })
    }
}

/// Where a rule's patterns are in the set, and which of them are worth a search.
#[derive(Clone, Copy)]
pub(super) struct IndexedRule<'i> {
    pub(super) prefilter: Prefilter<'i>,
    pub(super) first_pattern: usize,
    /// The sorted patterns of the set that may match, from `first_pattern` on.
    candidates: &'i [usize],
}

impl IndexedRule<'_> {
    /// Whether any pattern in this range of the rule's own patterns may match.
    pub(super) fn has_candidate(&self, patterns: &Range<usize>) -> bool {
        for candidate in self.candidates {
            let index_in_rule = candidate - self.first_pattern;
            if index_in_rule >= patterns.start {
                return index_in_rule < patterns.end;
            }
        }
        false
    }
}
