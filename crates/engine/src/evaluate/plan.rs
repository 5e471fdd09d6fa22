//! Decides which few rules are worth trying on an event.

use std::collections::HashMap;
use std::ops::Range;

use atrx_pattern::PatternSet;

use super::Options;
use super::judge::Views;
use crate::rule::Test;
use crate::setting::{Setting, Settings};
use crate::text::view::Prefilter;
use crate::{Event, EventKind, Method, Pack, Rule};

/// The kinds of event that have a part of the prefilter to themselves, each with the fields that it seldom has.
const PARTS: [(EventKind, &[&str]); Prefilter::PARTS - 1] = [
    (
        EventKind::ToolCall,
        &["user_input", "agent_output", "agent_message", "tool_response", "tool_description"],
    ),
    (EventKind::ToolResponse, &["tool_args", "tool_input", "agent_message"]),
];

/// Fewer patterns than this don't repay parts, nor remembering events.
const MANY_PATTERNS: usize = 64;

pub(super) fn runs(rule: &Rule, options: Options) -> bool {
    (options.any_status || rule.is_active() && rule.is_in_lane(options.lane)) && rule.unevaluable.is_none()
}

#[derive(Clone, Copy, Debug)]
struct Owner {
    rule: u32,
    field: u32,
    /// Where the rule runs.
    settings: Settings,
}

/// What one setting needs.
#[derive(Debug, Default)]
struct Context {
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
    contexts: [Context; Setting::COUNT],
    trace_rules: Vec<usize>,
    pub(super) session_rules: Vec<usize>,
}

impl Plan {
    pub(super) fn new(pack: &Pack, options: Options) -> Self {
        let (mut patterns, mut owners, mut first_patterns) = (Vec::new(), Vec::new(), Vec::new());
        let (mut contexts, mut trace_rules) = (<[Context; Setting::COUNT]>::default(), Vec::new());
        let (mut field_names, mut field_ids) = (Vec::new(), HashMap::new());
        for (index, rule) in pack.rules().iter().enumerate() {
            first_patterns.push(None);
            // A scanner runs windows and chains itself.
            if !runs(rule, options) || rule.method == Method::Other {
                continue;
            }
            if rule.method == Method::Trace {
                trace_rules.push(index);
                continue;
            }
            first_patterns[index] = Some(patterns.len());
            let settings = Settings::of_rule(rule, options.compat);
            let runs_in = Vec::from_iter(Setting::all().filter(|&it| settings.has(it)).map(Setting::index));
            if options.plain || rule.could_fire(|condition| pattern_count(&condition.test).is_none()) {
                runs_in.iter().for_each(|&context| contexts[context].always.push(index));
            }
            for condition in &rule.conditions {
                let (Some(name), Some(count)) = (&condition.field, pattern_count(&condition.test)) else {
                    continue;
                };
                let field = *field_ids.entry(name).or_insert_with(|| {
                    field_names.push(name.clone());
                    field_names.len() - 1
                });
                runs_in.iter().for_each(|&context| contexts[context].fields.push(field));
                owners.extend(std::iter::repeat_n(
                    Owner { rule: index as u32, field: field as u32, settings },
                    count,
                ));
            }
            patterns.extend(rule.patterns.iter().map(|pattern| pattern.get(options.compat).clone()));
        }
        for context in &mut contexts {
            context.fields.sort_unstable();
            context.fields.dedup();
        }
        let parts =
            (1..).zip(PARTS).filter(|_| owners.len() >= MANY_PATTERNS).map(|(part, (kind, seldom))| {
                let outside =
                    Vec::from_iter((0..field_names.len()).filter(|&it| seldom.contains(&&*field_names[it])));
                let settings = Vec::from_iter(Setting::all().filter(|setting| setting.kind() == kind));
                for setting in &settings {
                    (contexts[setting.index()].part, contexts[setting.index()].outside_part) =
                        (part, outside.clone());
                }
                let is_member = |owner: &Owner| {
                    settings.iter().any(|&it| owner.settings.has(it))
                        && !outside.contains(&(owner.field as usize))
                };
                (0..).zip(&owners).filter(|(_, owner)| is_member(owner)).map(|(pattern, _)| pattern).collect()
            });
        let set = (!options.plain).then(|| PatternSet::with_parts(patterns, parts));
        let rules = pack.rules().iter().enumerate();
        let session_rules =
            rules.filter(|(_, rule)| runs(rule, options) && rule.needs_session()).map(|it| it.0).collect();
        Self { set, owners, first_patterns, field_names, contexts, trace_rules, session_rules }
    }

    pub(super) fn is_large(&self) -> bool {
        self.set.is_some() && self.owners.len() >= MANY_PATTERNS
    }

    /// The whole prefilter, if it has the patterns of the rule at this index.
    pub(super) fn of_rule(&self, rule: usize) -> Option<Indexed<'_>> {
        let prefilter = Prefilter { set: self.set.as_ref()?, part: 0 };
        Some(Indexed { prefilter, first: self.first_patterns[rule]?, candidates: &[] })
    }

    /// Calls `visit`, in order, with the index of each rule that may fire on `event`.
    pub(super) fn each_rule_to_try<'a>(
        &self,
        event: &'a Event<'_>,
        views: &mut Views<'a>,
        mut visit: impl FnMut(usize, Option<Indexed<'_>>, &mut Views<'a>),
    ) {
        let (prefilter, candidates) = self.set.as_ref().map(|set| self.candidates(set, event, views)).unzip();
        let candidates = candidates.unwrap_or_default();
        let mut rules: Vec<_> =
            candidates.iter().map(|&pattern| self.owners[pattern].rule as usize).collect();
        rules.extend(&self.contexts[event.setting.index()].always);
        rules.extend(self.trace_rules.iter().filter(|_| event.has_trace()));
        rules.sort_unstable();
        rules.dedup();
        for rule in rules {
            let indexed = prefilter.zip(self.first_patterns[rule]).map(|(prefilter, first)| {
                let candidates = &candidates[candidates.partition_point(|&pattern| pattern < first)..];
                Indexed { prefilter, first, candidates }
            });
            visit(rule, indexed, views);
        }
    }

    /// The patterns, in order, that run on the event and may match the field that they read.
    fn candidates<'a, 's>(
        &self,
        set: &'s PatternSet,
        event: &'a Event<'_>,
        views: &mut Views<'a>,
    ) -> (Prefilter<'s>, Vec<usize>) {
        let context = &self.contexts[event.setting.index()];
        let mut view_of_field = vec![None; self.field_names.len()];
        for &field in &context.fields {
            view_of_field[field] = views.index_of(event, &self.field_names[field]);
        }
        let fits_part = context.outside_part.iter().all(|&field| view_of_field[field].is_none());
        let prefilter = Prefilter { set, part: if fits_part { context.part } else { 0 } };
        let mut candidates = Vec::with_capacity(16);
        for (index, view) in
            views.all().iter().enumerate().filter(|view| view_of_field.contains(&Some(view.0)))
        {
            candidates.extend(view.candidates(prefilter).filter(|&pattern| {
                let owner = self.owners[pattern];
                owner.settings.has(event.setting) && view_of_field[owner.field as usize] == Some(index)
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
        let next =
            self.candidates.iter().map(|pattern| pattern - self.first).find(|&own| own >= patterns.start);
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
