//! Decides live calls, by the stages that scan a log.

use std::io::{self, BufRead};
use std::sync::Arc;

use atrx_engine::Rule;
use atrx_policy::{Category, Violation};
use atrx_traffic::{BatchReport, LiveCall, LiveCalls, Sink};

use crate::examine::Examiner;
use crate::session::Session;
use crate::{Cause, Problem, Scanner, Summary, Update};

/// The answer to one call.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Decision {
    /// The line on which the call starts, from 1.
    pub line: u64,
    /// Its `id` as JSON, exactly as written, if that is a string or a number.
    pub id: Option<String>,
    /// Whether it wants a hook's answer.
    pub is_hook: bool,
    /// Why it could not be checked, if so. That is a violation too.
    pub fault: Option<String>,
    /// The grounds for denying it.
    pub violations: Vec<Violation>,
    /// The rules that fired, worst first.
    pub fired: Vec<Arc<Rule>>,
    /// The ids of the rules that ran out of budget.
    pub undecided: Vec<String>,
}

impl Decision {
    /// Whether nothing speaks against the call.
    pub fn is_allowed(&self) -> bool {
        self.violations.is_empty()
    }

    /// A sentence for each rule that fired or could not be decided. None quotes the call.
    pub fn rule_notes(&self) -> impl Iterator<Item = String> {
        let fired = self.fired.iter().map(|rule| {
            format!("rule {} fired: {} ({}, {})", rule.id, rule.title, rule.severity, rule.category)
        });
        fired.chain(self.undecided.iter().map(|id| format!("rule {id} ran out of budget on this call")))
    }

    fn refuse(&mut self, cause: String) {
        let violation = Violation::new("input", format!("the call on line {} {cause}", self.line));
        self.violations.push(violation.with_category(Category::Unparseable));
        self.fault = Some(cause);
    }

    fn add(&mut self, update: Update) {
        match update {
            Update::Finding(finding) if !finding.suppressed => self.fired.push(finding.rule),
            Update::Breach(breach) => self.violations.push(breach.violation),
            Update::Problem(Problem { cause: Cause::Undecided(id), .. }) => self.undecided.push(id),
            Update::Problem(Problem { cause: Cause::Refused(limit), .. }) => self.refuse(limit.to_string()),
            _ => {}
        }
    }
}

/// Yields a decision on each `{"name", "arguments"}` object, `tools/call` request or `PreToolUse` hook
/// payload of a stream, as soon as it is whole. A bad call is denied, and doesn't end the stream.
pub struct Guard<'e, R> {
    calls: LiveCalls<R>,
    examiner: Examiner<'e>,
    session: Session,
    summary: Summary,
    is_blocking: bool,
}

impl<'e, R: BufRead> Guard<'e, R> {
    /// Denies what the scanner's policies object to. Its rules are only reported.
    pub fn new(scanner: Scanner<'e>, input: R) -> Self {
        let calls = LiveCalls::new(input, scanner.limits);
        let (examiner, session) = (scanner.examiner(), Session::default());
        Self { calls, examiner, session, summary: Summary::default(), is_blocking: false }
    }

    /// Also denies a call on which a rule fires, or runs out of budget.
    #[must_use]
    pub fn with_blocking(self, is_blocking: bool) -> Self {
        Self { is_blocking, ..self }
    }
}

impl<R: BufRead> Iterator for Guard<'_, R> {
    type Item = io::Result<Decision>;

    fn next(&mut self) -> Option<Self::Item> {
        self.calls.next_with(|LiveCall { line, id, is_hook, message, mut locator }| {
            let mut decision = Decision { line, id, is_hook, ..Decision::default() };
            match message {
                Ok((_, message)) => {
                    let examined = self.examiner.examine("<calls>".into(), |sink| {
                        sink.message(&message, &mut locator);
                        BatchReport::default()
                    });
                    for item in examined.items {
                        let updates =
                            self.session.take(&self.examiner, &examined.file, item, &mut self.summary);
                        updates.into_iter().for_each(|update| decision.add(update));
                    }
                }
                Err(cause) => decision.refuse(cause),
            }
            if self.is_blocking {
                let notes = Vec::from_iter(decision.rule_notes().map(|note| Violation::new("rules", note)));
                decision.violations.extend(notes);
            }
            decision
        })
    }
}
