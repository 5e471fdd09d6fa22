//! The sessions of some logs in which a pack finds anything.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;

use atrx_engine::Engine;
use atrx_logs::{Alert, Input, InputFilter, Problem, Scanner, Sink, Summary};

/// A session, with the place of one of its findings.
#[derive(Clone, Debug)]
pub struct Session {
    /// Its id. With none, the session is its file.
    pub id: Option<String>,
    /// The file of the finding.
    pub file: Arc<str>,
    /// The line of the finding.
    pub line: u64,
}

#[derive(Default)]
pub(super) struct FoundSessions {
    /// For each session's key, the first finding of each rule.
    found: BTreeMap<u64, BTreeMap<String, Session>>,
    pub(super) problems: Vec<Problem>,
    pub(super) summary: Summary,
}

impl FoundSessions {
    pub(super) fn scan(engine: &Engine, paths: &[PathBuf]) -> Self {
        let mut sessions = Self::default();
        if !paths.is_empty() {
            let inputs = paths
                .iter()
                .flat_map(|path| Input::find(path, InputFilter::Everything));
            let scanner = Scanner::new(engine).with_jobs(rayon::current_num_threads());
            let Ok(()) = scanner.scan(inputs, &mut sessions);
        }
        sessions
    }

    pub(super) fn count(&self) -> usize {
        self.found.len()
    }

    /// For each session that `other` lacks, the first finding of each rule, by the rule's id.
    pub(super) fn not_in(&self, other: &Self) -> Vec<&BTreeMap<String, Session>> {
        let only_here = self
            .found
            .iter()
            .filter(|(key, _)| !other.found.contains_key(key));
        only_here.map(|(_, by_rule)| by_rule).collect()
    }

    /// The sessions that `other` lacks, in the order of their files and lines.
    pub(super) fn list_not_in(&self, other: &Self) -> Vec<Session> {
        let mut sessions = Vec::new();
        for by_rule in self.not_in(other) {
            sessions.extend(
                by_rule
                    .values()
                    .min_by_key(|session| session.place())
                    .cloned(),
            );
        }
        sessions.sort_by(|a, b| a.place().cmp(&b.place()));
        sessions
    }
}

impl Session {
    pub(super) fn place(&self) -> (&str, u64) {
        (&self.file, self.line)
    }

    /// Its id and its place. The text is hostile.
    pub fn describe(&self) -> String {
        match &self.id {
            Some(id) => format!("{id} ({}:{})", self.file, self.line),
            None => format!("{}:{}", self.file, self.line),
        }
    }
}

impl Sink for FoundSessions {
    type Error = Infallible;

    fn alert(&mut self, alert: Alert) -> Result<(), Infallible> {
        let rule = alert.id().into_owned();
        let origin = alert.origin;
        let by_rule = self.found.entry(origin.session_key).or_default();
        by_rule.entry(rule).or_insert(Session {
            id: origin.session,
            file: origin.file,
            line: origin.line,
        });
        Ok(())
    }

    fn problem(&mut self, problem: Problem) -> Result<(), Infallible> {
        self.problems.push(problem);
        Ok(())
    }

    fn finish(&mut self, summary: Summary) -> Result<(), Infallible> {
        self.summary = summary;
        Ok(())
    }
}
