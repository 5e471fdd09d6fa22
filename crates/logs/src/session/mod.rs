//! The ordered stage: all that a message's alerts owe to the messages before it.
//!
//! It takes items in input order on one thread, so no result depends on the number of jobs. Its memory is
//! bounded, and but for tools' definitions ends with its input.
//!
//! | module | gives |
//! |---|---|
//! | `facts` | the findings of rules that read a session's facts |
//! | `windows` | those of behavioural rules |
//! | `pairing`, `register` | a result's tool; each call once, however often it is recorded |
//! | `calls` | each call and its answer, for a timeline |
//! | `chains` | the findings of correlation rules, from all the others |
//! | `traces` | those of trace rules, when the input ends |

mod bounded;
mod calls;
mod chains;
mod facts;
mod pairing;
mod recent;
mod register;
mod step;
mod timeline;
mod traces;
mod windows;

use std::cmp::Reverse;
use std::sync::Arc;

use atrx_engine::{Event, Rule, Settings};
use atrx_secrets::Masker;
use atrx_traffic::Pieces;

pub(crate) use self::bounded::hash;
pub(crate) use self::calls::CallNote;
use self::calls::Calls;
use self::chains::Chains;
use self::facts::Facts;
pub(crate) use self::pairing::CallLink;
use self::pairing::Pairing;
pub(crate) use self::register::CallIdentity;
use self::register::Register;
pub(crate) use self::step::{Needs, Step};
use self::step::{Payload, StepPart};
use self::traces::Traces;
pub(crate) use self::traces::{NeededAttributes, SpanNote, TraceFindings};
use self::windows::Windows;
use crate::examine::{Examiner, Item};
use crate::{Cause, Evidence, Finding, Origin, Problem, SessionCounts, Subject, Summary, Update};

/// What is remembered of one input.
#[derive(Default)]
pub(crate) struct Session {
    /// The id that the latest header gave.
    id: Option<String>,
    pairing: Pairing,
    calls: Calls,
    /// Of the calls that policies checked, and of those that rules count.
    policed: Register,
    counted: Register,
    facts: Facts,
    windows: Windows,
    chains: Chains,
    pub(crate) pieces: Pieces,
    pub(crate) traces: Traces,
}

/// The message in hand.
struct Visit<'v> {
    examiner: &'v Examiner<'v>,
    file: &'v Arc<str>,
    step: &'v Step,
    session: Option<&'v str>,
    server: Option<&'v str>,
}

/// What comes of it.
struct Verdicts<'v> {
    findings: &'v mut Vec<Finding>,
    problems: &'v mut Vec<Update>,
    counts: &'v mut SessionCounts,
    reach: &'v mut Settings,
}

impl Session {
    /// Returns all that was remembered of the input that has ended.
    pub(crate) fn end_input(&mut self) -> Self {
        let next =
            Self { facts: self.facts.carried_over(), calls: self.calls.carried_over(), ..Self::default() };
        std::mem::replace(self, next)
    }

    /// Notes the next item of `file`, and returns what is news in it. The `masker` learns its secrets.
    pub(crate) fn take(
        &mut self,
        examiner: &Examiner<'_>,
        file: &Arc<str>,
        item: Item,
        summary: &mut Summary,
        masker: &mut Masker,
    ) -> Vec<Update> {
        let mut updates = Vec::new();
        match item {
            Item::Problem(problem) => updates.push(Update::Problem(problem)),
            Item::Secrets { mut session, secrets } => {
                self.label(&mut session, &mut None);
                masker.enter(session.as_deref());
                secrets.teach(masker);
            }
            // The ledger has these joined, since what they make has yet to be examined.
            Item::Piece(..) => {}
            Item::Span(note) => self.traces.add(note),
            Item::Header(id) => {
                self.pairing.forget_records();
                (self.id, self.calls) = (Some(id), self.calls.carried_over());
            }
            Item::Message { link, mut findings, call, step, note } => {
                let Summary { sessions: counts, reach, calls, .. } = summary;
                let before = *counts;
                if let Some(step) = step {
                    let mut verdicts =
                        Verdicts { findings: &mut findings, problems: &mut updates, counts, reach };
                    self.visit(examiner, file, *step, &mut verdicts);
                }
                link.into_iter().for_each(|link| self.pairing.follow(link, &mut findings));
                findings.iter_mut().for_each(|finding| self.label(&mut finding.session, &mut finding.server));
                if examiner.needs.chains && !findings.is_empty() {
                    findings.extend(self.chains.follow(examiner.scanner.engine, &findings, counts));
                }
                findings.retain(|finding| examiner.scanner.engine.pack().reports(&finding.rule));
                // Each rule counts for itself, and the summary counts messages.
                counts.untimed = counts.untimed.min(before.untimed + 1);
                counts.out_of_order = counts.out_of_order.min(before.out_of_order + 1);
                findings.sort_by(|a, b| {
                    (Reverse(a.rule.severity), &a.rule.id).cmp(&(Reverse(b.rule.severity), &b.rule.id))
                });
                let (number, mut news) = note.map_or((None, None), |mut note| {
                    self.label(&mut note.call.session, &mut note.call.server);
                    self.calls.take(*note)
                });
                updates.extend(news.take_if(|news| matches!(news, Update::Call(_))));
                findings.iter_mut().for_each(|finding| finding.keys.call = number);
                updates.extend(findings.into_iter().map(Box::new).map(Update::Finding));
                let breaches = call.map(|call| self.policed.count(*call, calls.get_or_insert_default()));
                for mut breach in breaches.into_iter().flatten() {
                    self.label(&mut breach.session, &mut breach.server);
                    breach.keys.call = number;
                    updates.push(Update::Breach(breach.into()));
                }
                updates.extend(news);
            }
        }
        updates
    }

    fn visit(
        &mut self,
        examiner: &Examiner<'_>,
        file: &Arc<str>,
        mut step: Step,
        verdicts: &mut Verdicts<'_>,
    ) {
        let [mut session, mut server] = [&step.context.session, &step.context.server]
            .map(|label| label.as_deref().filter(|label| !label.is_empty()).map(String::from));
        self.label(&mut session, &mut server);
        let (parts, needs) = (std::mem::take(&mut step.parts), examiner.needs);
        let is_new = step.identity.as_ref().is_none_or(|identity| self.counted.is_another_call(identity));
        let visit =
            Visit { examiner, file, step: &step, session: session.as_deref(), server: server.as_deref() };
        if let Some(StepPart::Call(call, _)) = parts.first().filter(|_| is_new && needs.times) {
            self.windows.count(&visit, call, verdicts);
        }
        if needs.calls || needs.definitions {
            self.facts.take(&visit, parts, is_new, verdicts);
        }
    }

    /// Fills in what a message itself did not say.
    fn label(&self, session: &mut Option<String>, server: &mut Option<String>) {
        *session = session.take().or_else(|| self.id.clone());
        self.traces.label(session, server);
    }
}

impl Visit<'_> {
    /// A finding of `rule` in a payload whose first view is `event`, with nothing yet of what matched.
    fn finding(&self, payload: &Payload, rule: &Rule, event: &Event<'_>) -> Finding {
        let Payload { kept, line, path } = payload;
        let origin = Origin::new(self.file, *line, Some(path), &self.step.context, Some(&kept.tool));
        let subject = Arc::new(Subject::new(event, kept.form, None));
        Finding { message: self.step.message, ..Finding::new(self.examiner, &rule.id, origin, subject) }
    }

    fn evidence(&self, payload: &Payload, text: &str) -> Evidence {
        Evidence::new(self.file, payload.line, payload.kept.form, Some(&payload.kept.tool), text)
    }
}

impl Verdicts<'_> {
    fn undecided(&mut self, visit: &Visit<'_>, payload: &Payload, rule: &Rule) {
        let cause = Cause::Undecided(rule.id.clone());
        self.problems.push(Update::Problem(Problem::new(visit.file, Some(payload.line), cause)));
    }

    fn reach(&mut self, event: &Event<'_>) {
        *self.reach |= Settings::of_event(event);
    }
}
