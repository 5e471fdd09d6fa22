//! What is worked out from a scan's settings before it starts, and shared by all its threads.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use atrx_engine::{Event, Fact, Rule};
use jiff::Timestamp;

use crate::config::ScanConfig;
use crate::every_match::EveryMatch;
use crate::explain::Explainer;
use crate::finding::{Finding, Subject};

#[derive(Clone)]
pub(crate) struct Plan<'e> {
    pub(crate) config: ScanConfig<'e>,
    pub(crate) needs: Needs,
    pub(crate) explainer: Option<Explainer<'e>>,
    /// A live message on which a rule fires goes no further.
    pub(crate) is_blocking: bool,
    /// When the scan started, in RFC 3339 form.
    started: Arc<str>,
}

/// What the rules need of a session. Work that no rule needs is skipped.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    /// A rule has a window of time, so each call's time is read.
    pub(crate) times: bool,
    pub(crate) correlations: bool,
    /// A rule reads some fact about a call.
    pub(crate) call_facts: bool,
    /// One of those facts rests on what earlier messages said, so their texts are kept.
    pub(crate) texts: bool,
    /// A rule reads a tool's previous definition.
    pub(crate) definitions: bool,
}

impl<'e> Plan<'e> {
    pub(crate) fn new(config: ScanConfig<'e>) -> Self {
        let time = config.time.unwrap_or_else(SystemTime::now).max(UNIX_EPOCH);
        let started = Timestamp::try_from(time).unwrap_or(Timestamp::MAX);
        Self {
            config,
            needs: Needs::of(&config),
            explainer: config
                .explain
                .map(|request| Explainer::new(config.engine, request, config.lists_fields)),
            is_blocking: false,
            started: format!("{started:.0}").into(),
        }
    }

    /// A finding of the rule with this id, with nothing yet of what matched.
    pub(crate) fn finding(
        &self,
        rule_id: &str,
        subject: Arc<Subject>,
        message_number: u64,
    ) -> Finding {
        let pack = self.config.engine.pack();
        let rule = pack.get(rule_id).expect("the engine reports its own rules");
        Finding::new(rule.clone(), subject, message_number, self.started.clone())
    }

    /// All that `rule` matches in a message's `events`, if an ignore of it, or of a correlation on
    /// it, will ask.
    pub(crate) fn every_match(
        &self,
        rule: &Arc<Rule>,
        events: &[Event<'_>],
    ) -> Option<Arc<EveryMatch>> {
        if !self.is_ignored_by_text(rule) {
            return None;
        }
        Some(Arc::new(EveryMatch::new(self.config.engine, rule, events)))
    }

    /// Whether an ignore with a `matched` is for `rule`, or for a correlation on it.
    fn is_ignored_by_text(&self, rule: &Rule) -> bool {
        let pack = self.config.engine.pack();
        for ignore in self.config.ignores {
            if ignore.matched.is_none() {
                continue;
            }
            for ignored in ignore.ids.iter().flatten().filter_map(|id| pack.get(id)) {
                if ignored.id == rule.id || ignored.sources_picking(rule) != 0 {
                    return true;
                }
            }
        }
        false
    }
}

impl Needs {
    fn of(config: &ScanConfig<'_>) -> Self {
        let mut needs = Self::default();
        let mut facts = Vec::new();
        for rule in config.engine.session_rules() {
            needs.times |= rule.needs_times();
            needs.correlations |= rule.correlation().is_some();
            facts.extend(rule.facts());
        }
        if config.lists_fields {
            facts.extend(Fact::ALL);
        }
        // The reference engine supplies no facts.
        if config.engine.options().compat {
            return needs;
        }
        for fact in facts {
            if fact == Fact::PreviousDefinition {
                needs.definitions = true;
            } else {
                needs.call_facts = true;
                needs.texts |= !fact.is_metric();
            }
        }
        needs
    }

    /// Whether any rule reads a fact.
    pub(crate) fn facts(self) -> bool {
        self.call_facts || self.definitions
    }
}
