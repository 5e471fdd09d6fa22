//! The earlier messages that a case needs where its rule doesn't fire.
//!
//! A miss has no evidence, and its verdict holds however much is dropped. So it keeps what the
//! rule could read once it is fixed: the messages behind its facts, the calls that it counts, the
//! findings that it joins, or the spans of its trace.

use std::collections::BTreeSet;

use atrx_engine::{Engine, Fact, Options, Pack, Rule, SourceFile};
use serde_json::json;

use super::entry::{self, Entry};

/// A finding shows one passage, so a call's sources are looked for one after another.
const MAX_ROUNDS: usize = 8;
/// A case for a rule on repeats has so many of the latest calls, and the earlier ones like its own.
const RECENT_CALLS: usize = 256;

/// Tells which messages a rule's verdict on the targets could rest on.
pub(super) struct Context<'r> {
    rule: &'r Rule,
    /// Its rules fire wherever one of the rule's facts has a value, or are a correlation's sources.
    probes: Engine,
}

impl<'r> Context<'r> {
    /// The rule is in the pack of `engine`.
    pub(super) fn new(engine: &Engine, rule: &'r Rule) -> Self {
        let pack = if rule.correlation().is_some() {
            let sources = engine.pack().picked_by(rule);
            engine
                .pack()
                .narrow(sources.iter().map(|source| source.id.as_str()))
        } else {
            probes_of_facts(rule)
        };
        let options = Options {
            show_secrets: true,
            ..engine.options()
        };
        Self {
            rule,
            probes: Engine::new(pack, options),
        }
    }

    /// The indices of the entries that the rule could read.
    pub(super) fn needed(&self, entries: &[Entry]) -> BTreeSet<usize> {
        if self.rule.detection.is_trace() {
            return spans_of_traces(entries);
        }
        let mut needed = self.counted_calls(entries);
        needed.extend(self.sources(entries));
        needed
    }

    fn counted_calls(&self, entries: &[Entry]) -> BTreeSet<usize> {
        let latest_first = (0..entries.len()).rev();
        let calls = latest_first.filter(|&index| entries[index].is_call);
        if self.rule.facts().any(Fact::is_metric) {
            let own = entries.last().map(|last| &last.body);
            let is_counted = |&(age, index): &(usize, usize)| {
                age < RECENT_CALLS || Some(&entries[index].body) == own
            };
            return calls
                .enumerate()
                .filter(is_counted)
                .map(|(_, index)| index)
                .collect();
        }
        let mut counted = BTreeSet::new();
        if let Some(window) = self.rule.window()
            && let Some(end) = entries.last().and_then(Entry::instant)
        {
            for index in calls {
                if let Some(time) = entries[index].instant()
                    && end.duration_since(time).unsigned_abs() <= window.length
                {
                    counted.insert(index);
                }
            }
        }
        counted
    }

    fn sources(&self, entries: &[Entry]) -> BTreeSet<usize> {
        let mut sources = BTreeSet::new();
        if self.probes.pack().rules().is_empty() {
            return sources;
        }
        let joins_findings = self.rule.correlation().is_some();
        for _ in 0..MAX_ROUNDS {
            let mut indices: Vec<usize> = (0..entries.len()).collect();
            indices.retain(|index| entries[*index].is_target || !sources.contains(index));
            let rest: Vec<_> = indices
                .iter()
                .map(|&index| entries[index].clone())
                .collect();
            let known = sources.len();
            for (at, finding) in entry::scan(&self.probes, &rest) {
                if joins_findings || rest[at].is_target {
                    sources.insert(indices[at]);
                    for evidence in &finding.evidence {
                        sources.insert(indices[entry::index_of_line(evidence.line)]);
                    }
                }
            }
            if sources.len() == known {
                break;
            }
        }
        sources
    }
}

/// The indices of the spans that share a trace with a target.
fn spans_of_traces(entries: &[Entry]) -> BTreeSet<usize> {
    let targets = entries.iter().filter(|entry| entry.is_target);
    let traces: BTreeSet<_> = targets.map(|entry| &entry.session).collect();
    let indices = 0..entries.len();
    indices
        .filter(|&index| traces.contains(&entries[index].session))
        .collect()
}

/// A rule for each text that `rule` reads of a session, which fires on any value.
fn probes_of_facts(rule: &Rule) -> Pack {
    let mut fields = BTreeSet::new();
    for fact in rule.facts() {
        // The facts of a passage, or of a carried text, all rest on the same messages.
        let first_of_group = match fact {
            Fact::CarriedAcross => Fact::CarriedFrom,
            _ if fact.is_of_destination() => Fact::Destination,
            _ if fact.is_of_passage() => Fact::Source,
            _ => fact,
        };
        if !fact.is_metric() {
            fields.insert(first_of_group.name());
        }
    }
    let mut sources = Vec::new();
    for field in fields {
        let probe = json!({
            "id": field,
            "title": field,
            "agent_source": {"type": "mcp_exchange"},
            "detection": {"conditions": [{"field": field, "operator": "regex", "value": r"\S"}]},
        });
        sources.push(SourceFile::new(field, probe.to_string()));
    }
    Pack::builder().sources(sources).build().pack
}
