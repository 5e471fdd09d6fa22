//! Decides live calls, by the stages that scan a log.

use std::io::{self, BufRead};
use std::sync::Arc;

use atrx_engine::Rule;
use atrx_policy::{Category, Violation};
use atrx_secrets::Masker;
use atrx_traffic::{Batch, BatchReport, Hook, LiveCall, LiveCalls, Sink};

use crate::examine::{BatchSink, Examiner};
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
    /// Which hook that is.
    #[doc(hidden)]
    pub hook: Option<Hook>,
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

    /// Of all that it keeps, only a violation has scanned text to mask.
    fn add(&mut self, update: Update, masker: &mut Masker) {
        match update {
            Update::Finding(finding) if !finding.suppressed => self.fired.push(finding.rule),
            Update::Breach(mut breach) => {
                breach.mask(masker);
                self.violations.push(breach.violation);
            }
            Update::Problem(Problem { cause: Cause::Undecided(id), .. }) => self.undecided.push(id),
            Update::Problem(Problem { cause: Cause::Refused(limit), .. }) => {
                self.fault.get_or_insert(limit.to_string());
            }
            _ => {}
        }
    }
}

/// Decides the messages of one live session, one at a time.
#[doc(hidden)]
pub struct Judge<'e> {
    examiner: Examiner<'e>,
    session: Session,
    summary: Summary,
}

impl<'e> Judge<'e> {
    pub fn new(scanner: Scanner<'e>, is_blocking: bool) -> Self {
        let examiner = Examiner { is_blocking, ..scanner.examiner() };
        Self { examiner, session: Session::default(), summary: Summary::default() }
    }

    /// Decides a message from its `record`, exactly as a scan of that line would. A `fault` is grounds to refuse it.
    pub fn decide_record(&mut self, line: u64, record: String, fault: Option<String>) -> Decision {
        let mut limits = self.examiner.scanner.limits;
        // The record is one more object round the message.
        limits.nesting += 1;
        let batch = Batch::of_line("<record>".into(), line, record, limits);
        self.decide(Decision { line, fault, ..Decision::default() }, "the message", |sink| batch.read(sink))
    }

    fn decide(
        &mut self,
        mut decision: Decision,
        subject: &str,
        read: impl FnOnce(&mut BatchSink<'_>) -> BatchReport,
    ) -> Decision {
        let examined = self.examiner.examine("<live>".into(), read);
        // A reason may go to a model, so it is always masked. It quotes only its own message.
        let mut masker = Masker::default();
        for item in examined.items {
            let updates =
                self.session.take(&self.examiner, &examined.file, item, &mut self.summary, &mut masker);
            updates.into_iter().for_each(|update| decision.add(update, &mut masker));
        }
        if let Some(cause) = &decision.fault {
            let violation = Violation::new("input", format!("{subject} {cause}"));
            decision.violations.insert(0, violation.with_category(Category::Unparseable));
        }
        if self.examiner.is_blocking {
            let notes = Vec::from_iter(decision.rule_notes().map(|note| Violation::new("rules", note)));
            decision.violations.extend(notes);
        }
        decision
    }
}

/// Yields a decision on each `{"name", "arguments"}` object, `tools/call` request or hook's input of a
/// stream, as soon as it is whole. A bad call is denied, and doesn't end the stream.
pub struct Guard<'e, R> {
    calls: LiveCalls<R>,
    judge: Judge<'e>,
}

impl<'e, R: BufRead> Guard<'e, R> {
    /// Denies what the scanner's policies object to. Its rules are only reported.
    pub fn new(scanner: Scanner<'e>, input: R) -> Self {
        Self { calls: LiveCalls::new(input, scanner.limits), judge: Judge::new(scanner, false) }
    }

    /// Also denies a call on which a rule fires, or runs out of budget.
    #[must_use]
    pub fn with_blocking(mut self, is_blocking: bool) -> Self {
        self.judge.examiner.is_blocking = is_blocking;
        self
    }
}

impl<R: BufRead> Iterator for Guard<'_, R> {
    type Item = io::Result<Decision>;

    fn next(&mut self) -> Option<Self::Item> {
        let has_rules = !self.judge.examiner.scanner.engine.pack().rules().is_empty();
        self.calls.next_with(|LiveCall { line, id, is_hook, hook, mut message, mut locator }| {
            if !has_rules && hook.and_then(Hook::result_key).is_some() {
                message = Err("has already run, and no rule is loaded to scan its result".into());
            }
            let fault = message.as_ref().err().cloned();
            let decision = Decision { line, id, is_hook, hook, fault, ..Decision::default() };
            self.judge.decide(decision, &format!("the call on line {line}"), |sink| {
                message.iter().for_each(|(_, message)| sink.message(message, &mut locator));
                BatchReport::default()
            })
        })
    }
}
