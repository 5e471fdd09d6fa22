//! A change to a pack: all that the gate's checks are given.

use std::collections::HashMap;
use std::path::PathBuf;

use atrx_engine::{Diagnostic, Engine, Rule};
use atrx_logs::Problem;

use super::catchers::HeadCatchers;
use super::found_sessions::FoundSessions;
use super::kind::GateKind;
use super::pairing::Pairing;
use super::unloaded::Unloaded;
use super::waivers::Waiver;
use crate::lint::LintLevels;
use crate::{Corpus, Measurement, measure};

/// A pack before or after a change.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    /// It runs the rules that loaded.
    pub engine: &'a Engine,
    /// The errors of those that didn't.
    pub load_errors: &'a [Diagnostic],
}

/// What the gate is given besides the two packs.
#[derive(Clone, Copy)]
pub struct GateOptions<'a> {
    /// The levels of lints.
    pub levels: &'a LintLevels,
    /// The kinds whose notes are regressions.
    pub denied: &'a [&'static GateKind],
    /// The regressions that are accepted.
    pub waivers: &'a [Waiver],
    /// Without one, false positives and actions are not checked.
    pub corpus: Option<&'a Corpus>,
    /// Logs, or folders of them, in which every session is an attack.
    pub attack_logs: &'a [PathBuf],
}

pub(super) struct Change<'a> {
    pub(super) base: Revision<'a>,
    pub(super) head: Revision<'a>,
    pub(super) options: GateOptions<'a>,
    pub(super) unloaded: Unloaded<'a>,
    pub(super) pairing: Pairing<'a>,
    pub(super) catchers: HeadCatchers<'a>,
    pub(super) before: Touched<'a>,
    pub(super) after: Touched<'a>,
}

/// The rules of one side that the other side lacks or has in another form. Only these can behave
/// differently, so only these are run again.
pub(super) struct Touched<'a> {
    /// It reports those rules alone.
    pub(super) engine: &'a Engine,
    /// The record of each on the benign corpus, if there is one.
    measurements: HashMap<&'a str, Measurement<'a>>,
    /// What kept the corpus from being scanned whole.
    pub(super) corpus_problems: Vec<Problem>,
    /// What the whole pack finds in the logs of attacks.
    pub(super) sessions: FoundSessions,
}

impl<'a> Touched<'a> {
    pub(super) fn new(engine: &'a Engine, whole: &Engine, options: GateOptions<'_>) -> Self {
        let mut touched = Self {
            engine,
            measurements: HashMap::new(),
            corpus_problems: Vec::new(),
            sessions: FoundSessions::scan(whole, options.attack_logs),
        };
        if let Some(corpus) = options.corpus
            && !engine.pack().rules().is_empty()
        {
            let measured = measure(engine, corpus);
            touched.corpus_problems = measured.problems;
            for measurement in measured.rules {
                touched
                    .measurements
                    .insert(&measurement.rule.id, measurement);
            }
        }
        touched
    }

    /// The rule's record on the benign corpus.
    pub(super) fn measurement(&self, rule: &Rule) -> Option<&Measurement<'a>> {
        self.measurements.get(rule.id.as_str())
    }
}
