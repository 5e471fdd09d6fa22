//! Decides which few rules are worth trying on an event.

use std::collections::HashMap;
use std::ops::Range;

use atrx_pattern::PatternSet;

use super::conditions::Texts;
use crate::Options;
use crate::channel::{Channel, Channels};
use crate::rule::Test;
use crate::text::prepared::Prefilter;
use crate::{Event, EventKind, Pack, Rule};

/// The kinds of event that have a part of the prefilter to themselves, each with the fields that it seldom has.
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

/// Fewer patterns than this don't repay parts, nor remembering events.
const MANY_PATTERNS: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Owner {
    rule: u32,
    field: u32,
    /// Where the rule runs.
    channels: Channels,
}

/// What one channel needs.
#[derive(Debug, Default)]
struct ChannelPlan {
    /// The fields that its patterns read.
    fields: Vec<usize>,
    /// The rules that can fire though none of their patterns matches.
    always: Vec<usize>,
    /// Its part of the prefilter, and the fields whose patterns that lacks.
    part: usize,
    outside_part: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Plan {
    set: Option<PatternSet>,
    /// For each pattern of the set.
    owners: Vec<Owner>,
    /// For each rule, where its patterns start in the set, if they are there.
    first_patterns: Vec<Option<usize>>,
    field_names: Vec<String>,
    by_channel: [ChannelPlan; Channel::COUNT],
    trace_rules: Vec<usize>,
    pub(super) session_rules: Vec<usize>,
}

impl Plan {
    pub(super) fn new(pack: &Pack, options: Options) -> Self {
        let runs = |rule: &Rule| options.why_not_run(rule).is_none();
        let (mut patterns, mut owners, mut first_patterns) = (Vec::new(), Vec::new(), Vec::new());
        let (mut by_channel, mut trace_rules) =
            (<[ChannelPlan; Channel::COUNT]>::default(), Vec::new());
        let (mut field_names, mut field_ids) = (Vec::new(), HashMap::new());
        for (index, rule) in pack.rules().iter().enumerate() {
            first_patterns.push(None);
            // A scanner runs windows and correlations itself.
            if !runs(rule) || rule.detection.is_aggregate() {
                continue;
            }
            if rule.detection.is_trace() {
                trace_rules.push(index);
                continue;
            }
            first_patterns[index] = Some(patterns.len());
            let channels = Channels::of_rule(rule, options.compat);
            let runs_in = Vec::from_iter(
                Channel::all()
                    .filter(|&it| channels.has(it))
                    .map(Channel::index),
            );
            if options.no_prefilter
                || rule.could_fire(|condition| pattern_count(&condition.test).is_none())
            {
                runs_in
                    .iter()
                    .for_each(|&context| by_channel[context].always.push(index));
            }
            for condition in &rule.conditions {
                let (Some(name), Some(count)) = (&condition.field, pattern_count(&condition.test))
                else {
                    continue;
                };
                let field = *field_ids.entry(name).or_insert_with(|| {
                    field_names.push(name.clone());
                    field_names.len() - 1
                });
                runs_in
                    .iter()
                    .for_each(|&context| by_channel[context].fields.push(field));
                owners.extend(std::iter::repeat_n(
                    Owner {
                        rule: index as u32,
                        field: field as u32,
                        channels,
                    },
                    count,
                ));
            }
            patterns.extend(
                rule.patterns
                    .iter()
                    .map(|pattern| pattern.get(options.compat).clone()),
            );
        }
        for context in &mut by_channel {
            context.fields.sort_unstable();
            context.fields.dedup();
        }
        let parts = (1..)
            .zip(PARTS)
            .filter(|_| owners.len() >= MANY_PATTERNS)
            .map(|(part, (kind, seldom))| {
                let outside = Vec::from_iter(
                    (0..field_names.len()).filter(|&it| seldom.contains(&&*field_names[it])),
                );
                let channels =
                    Vec::from_iter(Channel::all().filter(|channel| channel.kind() == kind));
                for channel in &channels {
                    (
                        by_channel[channel.index()].part,
                        by_channel[channel.index()].outside_part,
                    ) = (part, outside.clone());
                }
                let is_member = |owner: &Owner| {
                    channels.iter().any(|&it| owner.channels.has(it))
                        && !outside.contains(&(owner.field as usize))
                };
                (0..)
                    .zip(&owners)
                    .filter(|(_, owner)| is_member(owner))
                    .map(|(pattern, _)| pattern)
                    .collect()
            });
        let set = (!options.no_prefilter).then(|| PatternSet::with_parts(patterns, parts));
        let rules = pack.rules().iter().enumerate();
        let session_rules = rules
            .filter(|(_, rule)| runs(rule) && rule.needs_session())
            .map(|it| it.0)
            .collect();
        Self {
            set,
            owners,
            first_patterns,
            field_names,
            by_channel,
            trace_rules,
            session_rules,
        }
    }

    pub(super) fn is_large(&self) -> bool {
        self.set.is_some() && self.owners.len() >= MANY_PATTERNS
    }

    /// The whole prefilter, if it has the patterns of the rule at this index.
    pub(super) fn of_rule(&self, rule: usize) -> Option<Indexed<'_>> {
        let prefilter = Prefilter {
            set: self.set.as_ref()?,
            part: 0,
        };
        Some(Indexed {
            prefilter,
            first: self.first_patterns[rule]?,
            candidates: &[],
        })
    }

    /// Calls `visit`, in order, with the index of each rule that may fire on `event`.
    pub(super) fn each_rule_to_try<'a>(
        &self,
        event: &'a Event<'_>,
        texts: &mut Texts<'a>,
        mut visit: impl FnMut(usize, Option<Indexed<'_>>, &mut Texts<'a>),
    ) {
        let (prefilter, candidates) = self
            .set
            .as_ref()
            .map(|set| self.candidates(set, event, texts))
            .unzip();
        let candidates = candidates.unwrap_or_default();
        let mut rules: Vec<_> = candidates
            .iter()
            .map(|&pattern| self.owners[pattern].rule as usize)
            .collect();
        rules.extend(&self.by_channel[event.channel.index()].always);
        rules.extend(self.trace_rules.iter().filter(|_| event.has_trace()));
        rules.sort_unstable();
        rules.dedup();
        for rule in rules {
            let indexed = prefilter
                .zip(self.first_patterns[rule])
                .map(|(prefilter, first)| {
                    let candidates =
                        &candidates[candidates.partition_point(|&pattern| pattern < first)..];
                    Indexed {
                        prefilter,
                        first,
                        candidates,
                    }
                });
            visit(rule, indexed, texts);
        }
    }

    /// The patterns, in order, that run on the event and may match the field that they read.
    fn candidates<'a, 's>(
        &self,
        set: &'s PatternSet,
        event: &'a Event<'_>,
        texts: &mut Texts<'a>,
    ) -> (Prefilter<'s>, Vec<usize>) {
        let context = &self.by_channel[event.channel.index()];
        let mut view_of_field = vec![None; self.field_names.len()];
        for &field in &context.fields {
            view_of_field[field] = texts.index_of(event, &self.field_names[field]);
        }
        let fits_part = context
            .outside_part
            .iter()
            .all(|&field| view_of_field[field].is_none());
        let prefilter = Prefilter {
            set,
            part: if fits_part { context.part } else { 0 },
        };
        let mut candidates = Vec::with_capacity(16);
        for (index, view) in texts
            .all()
            .iter()
            .enumerate()
            .filter(|view| view_of_field.contains(&Some(view.0)))
        {
            candidates.extend(view.candidates(prefilter).filter(|&pattern| {
                let owner = self.owners[pattern];
                owner.channels.has(event.channel)
                    && view_of_field[owner.field as usize] == Some(index)
            }));
        }
        candidates.sort_unstable();
        (prefilter, candidates)
    }
}

/// Where a rule's patterns are in the set, and which of them are worth a search.
#[derive(Clone, Copy)]
pub(super) struct Indexed<'a> {
    pub(super) prefilter: Prefilter<'a>,
    pub(super) first: usize,
    /// Sorted, from the rule's first on.
    candidates: &'a [usize],
}

impl Indexed<'_> {
    /// Whether any of these of the rule's patterns may match.
    pub(super) fn has_candidate(&self, patterns: &Range<usize>) -> bool {
        let next = self
            .candidates
            .iter()
            .map(|pattern| pattern - self.first)
            .find(|&own| own >= patterns.start);
        next.is_some_and(|own| own < patterns.end)
    }
}

fn pattern_count(test: &Test) -> Option<usize> {
    match test {
        Test::Patterns(range) => Some(range.len()),
        Test::Comparison(_) => Some(1),
        _ => None,
    }
}
