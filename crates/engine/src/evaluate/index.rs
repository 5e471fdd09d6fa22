//! Decides which few rules are worth trying on an event.
//!
//! The patterns of all rules go into one [`PatternSet`]. One scan of a text gives the patterns that
//! may match it, and only their rules are tried. A rule is known here by its position in the pack.

use std::collections::HashMap;
use std::ops::Range;

use atrx_pattern::PatternSet;

use crate::call::CallFact;
use crate::event::{Channel, Event};
use crate::names::EventKind;
use crate::options::Options;
use crate::pack::Pack;
use crate::routing::Channels;
use crate::rule::Rule;
use crate::text::cache::TextCache;
use crate::text::prepared::Prefilter;

/// Channels whose events have one text in several fields. The patterns on those fields share a part
/// of the prefilter, so that the text is scanned once. Any other field has a part to itself.
#[derive(Clone, Copy)]
enum Family {
    Call,
    CallWithFacts,
    Result,
    Other,
}

impl Family {
    const ALL: [Self; 4] = [Self::Call, Self::CallWithFacts, Self::Result, Self::Other];

    fn of(channel: Channel) -> Self {
        match (channel, channel.kind()) {
            (Channel::CallWithFacts, _) => Self::CallWithFacts,
            (_, EventKind::ToolCall) => Self::Call,
            (_, EventKind::ToolResponse) => Self::Result,
            _ => Self::Other,
        }
    }

    /// A wrong answer costs time, never a match.
    fn shares(self, field: &str) -> bool {
        match self {
            Self::Call | Self::CallWithFacts => {
                matches!(field, "content" | "tool_args" | "tool_input")
            }
            Self::Result => {
                matches!(
                    field,
                    "content" | "user_input" | "agent_output" | "tool_response"
                )
            }
            Self::Other => CallFact::named(field).is_none(),
        }
    }
}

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
    /// For each field, the part of the prefilter that has their patterns on it.
    parts: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct RuleIndex {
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
    pub(crate) fn new(pack: &Pack, options: Options) -> Self {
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
            let set = PatternSet::with_parts(patterns, parts);
            index.set = Some(set.with_saved(pack.saved_indexes(options)));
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

    /// Gives each channel its parts of the prefilter, and returns the patterns of each part after
    /// the whole.
    fn split_into_parts(&mut self) -> Vec<Vec<u32>> {
        let fields = self.field_names.len();
        if self.owners.len() < MANY_PATTERNS {
            for channel in &mut self.by_channel {
                channel.parts = vec![Prefilter::WHOLE; fields];
            }
            return Vec::new();
        }
        // The families' parts follow the whole, and those of the fields follow them.
        let mut members = vec![Vec::new(); Family::ALL.len() + fields];
        let mut channels_of = [Channels::default(); Family::ALL.len()];
        for channel in Channel::all() {
            let family = Family::of(channel);
            channels_of[family as usize] |= Channels::only(channel);
            let part_of = |(field, name): (usize, &String)| {
                let own = Family::ALL.len() + field;
                1 + if family.shares(name) {
                    family as usize
                } else {
                    own
                }
            };
            let parts = self.field_names.iter().enumerate().map(part_of);
            self.by_channel[channel.index()].parts = parts.collect();
        }
        let is_shared = Family::ALL
            .map(|family| Vec::from_iter(self.field_names.iter().map(|name| family.shares(name))));
        for (pattern, owner) in (0..).zip(&self.owners) {
            let field = owner.field as usize;
            let mut needs_own_part = false;
            for family in 0..Family::ALL.len() {
                match (
                    owner.channels.overlaps(channels_of[family]),
                    is_shared[family][field],
                ) {
                    (true, true) => members[family].push(pattern),
                    (true, false) => needs_own_part = true,
                    (false, _) => {}
                }
            }
            if needs_own_part {
                members[Family::ALL.len() + field].push(pattern);
            }
        }
        members
    }

    /// The index of each part of the prefilter. That of the whole is left empty: it is as large as
    /// the others together, and only explanations need it.
    pub(crate) fn save(&self) -> Vec<Vec<u8>> {
        let mut indexes = vec![Vec::new()];
        if let Some(set) = &self.set {
            indexes.extend((1..set.part_count()).map(|part| set.save_index(part)));
        }
        indexes
    }

    pub(super) fn is_large(&self) -> bool {
        self.set.is_some() && self.owners.len() >= MANY_PATTERNS
    }

    /// Where the patterns of the rule at `position` are in the prefilter. They are in the parts of
    /// `channel` if one is given and the rule runs there, and else in the whole.
    pub(super) fn rule_at(
        &self,
        position: usize,
        channel: Option<Channel>,
    ) -> Option<IndexedRule<'_>> {
        Some(IndexedRule {
            index: self,
            set: self.set.as_ref()?,
            channel,
            first_pattern: self.first_patterns[position]?,
            candidates: &[],
        })
    }

    /// Scans the event's texts, to find the rules that may fire on it.
    pub(super) fn candidates<'a>(
        &self,
        event: &'a Event<'_>,
        texts: &mut TextCache<'a>,
    ) -> CandidateRules<'_> {
        let patterns = self.candidate_patterns(event, texts);
        let mut rules: Vec<usize> = patterns
            .iter()
            .map(|&pattern| self.owners[pattern].rule as usize)
            .collect();
        rules.extend(&self.by_channel[event.channel.index()].always_tried);
        if event.has_trace() {
            rules.extend(&self.trace_rules);
        }
        rules.sort_unstable();
        rules.dedup();
        CandidateRules {
            rules,
            patterns,
            index: self,
            channel: event.channel,
        }
    }

    /// The sorted patterns that run on `event` and may match the field that they read.
    fn candidate_patterns<'a>(
        &self,
        event: &'a Event<'_>,
        texts: &mut TextCache<'a>,
    ) -> Vec<usize> {
        let mut patterns = Vec::new();
        let Some(set) = &self.set else {
            return patterns;
        };
        let channel = &self.by_channel[event.channel.index()];
        // Each field that has a text is listed under that text and its part.
        let mut readers = Vec::with_capacity(8);
        for &field in &channel.fields {
            if let Some(text) = texts.index_of(event, &self.field_names[field]) {
                readers.push((text, channel.parts[field], field));
            }
        }
        readers.sort_unstable();
        for same_scan in readers.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (text, part, _) = same_scan[0];
            texts
                .get(text)
                .for_each_candidate(Prefilter { set, part }, |pattern| {
                    let owner = self.owners[pattern];
                    let reads_text = same_scan
                        .binary_search_by_key(&(owner.field as usize), |&(_, _, field)| field)
                        .is_ok();
                    if reads_text && owner.channels.contains(event.channel) {
                        patterns.push(pattern);
                    }
                });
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
    index: &'i RuleIndex,
    channel: Channel,
}

impl CandidateRules<'_> {
    pub(super) fn rule_at(&self, position: usize) -> Option<IndexedRule<'_>> {
        let rule = self.index.rule_at(position, Some(self.channel))?;
        let start = self
            .patterns
            .partition_point(|&pattern| pattern < rule.first_pattern);
        Some(IndexedRule {
            candidates: &self.patterns[start..],
            ..rule
        })
    }
}

/// Where a rule's patterns are in the set, and which of them are worth a search.
#[derive(Clone, Copy)]
pub(super) struct IndexedRule<'i> {
    index: &'i RuleIndex,
    set: &'i PatternSet,
    channel: Option<Channel>,
    first_pattern: usize,
    /// The sorted patterns of the set that may match, from `first_pattern` on. It is empty until an
    /// event has been scanned.
    candidates: &'i [usize],
}

impl<'i> IndexedRule<'i> {
    /// The part of the prefilter that has the rule's pattern at `own_index`, and its index in the
    /// set.
    pub(super) fn locate(&self, own_index: usize) -> (Prefilter<'i>, usize) {
        let pattern = self.first_pattern + own_index;
        let owner = self.index.owners[pattern];
        let part = match self.channel {
            Some(channel) if owner.channels.contains(channel) => {
                self.index.by_channel[channel.index()].parts[owner.field as usize]
            }
            _ => Prefilter::WHOLE,
        };
        (
            Prefilter {
                set: self.set,
                part,
            },
            pattern,
        )
    }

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
