//! Where each rule fires on a corpus: on the presentations of its texts, and in a scan of its logs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use atrx_engine::{Engine, Rule, Settings};
use atrx_logs::{Cause, Input, Limit, Payload, Problem, Scanner};
use rayon::prelude::*;

use crate::benign::{BenignLog, SampleKind};
use crate::marked::masker_for;
use crate::{BenignSample, Corpus, Marked, Sample};

/// A false positive.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The file of its sample.
    pub file: Arc<str>,
    /// The line of the match, or of its message.
    pub line: u64,
    /// The presentation of a text, or what a message's payload is.
    pub presentation: &'static str,
    /// The names of the conditions that matched.
    pub conditions: Vec<String>,
    /// The first match.
    pub span: Option<Marked>,
}

/// What a pack made of a corpus, or of part of it.
#[derive(Default)]
pub(super) struct Hits<'e> {
    /// A rule's id, a sample's index, and nothing more if the rule ran out of budget.
    pub(super) found: Vec<(&'e str, usize, Option<Hit>)>,
    /// Where the messages of the logs fill each field that a rule reads.
    pub(super) filled: HashMap<&'e str, Settings>,
    /// The rules that need a session, and had what they need in some log.
    in_session: HashSet<&'e str>,
    /// What kept a scan from being whole, that reading its log could not show.
    pub(super) problems: Vec<Problem>,
}

impl<'e> Hits<'e> {
    pub(super) fn of(engine: &'e Engine, corpus: &Corpus) -> Self {
        let texts = corpus.samples().par_iter().enumerate().filter(|(_, it)| it.kind != SampleKind::Message);
        let found = texts
            .flat_map_iter(|(index, sample)| in_text(engine, sample).map(move |(id, hit)| (id, index, hit)));
        let mut all = Self { found: found.collect(), ..Self::default() };
        let jobs = rayon::current_num_threads() / corpus.logs.len().max(1);
        let conditions = engine.pack().rules().iter().flat_map(|rule| &rule.conditions);
        let fields = BTreeSet::from_iter(conditions.filter_map(|condition| condition.field.as_deref()));
        let logs = corpus.logs.par_iter().map(|log| Self::in_log(engine, jobs, &fields, corpus, log));
        for Self { found, filled, in_session, problems } in logs.collect::<Vec<_>>() {
            all.found.extend(found);
            all.in_session.extend(in_session);
            filled
                .into_iter()
                .for_each(|(field, settings)| *all.filled.entry(field).or_default() |= settings);
            all.problems.extend(problems);
        }
        all.found.sort_by_key(|(_, sample, _)| *sample);
        all
    }

    fn in_log(
        engine: &'e Engine,
        jobs: usize,
        fields: &BTreeSet<&'e str>,
        corpus: &Corpus,
        log: &BenignLog,
    ) -> Self {
        let filled = Mutex::new(HashMap::<_, Settings>::new());
        let observer = |_, payloads: &[Payload<'_>]| {
            let mut filled = filled.lock().expect("nothing fails under the lock");
            for event in payloads.iter().flat_map(|payload| payload.events) {
                for field in fields.iter().filter(|field| event.field(field).is_some()) {
                    *filled.entry(*field).or_default() |= Settings::of_event(event);
                }
            }
        };
        let input = Input::reader(&log.file, log.text.as_bytes());
        let report = Scanner::new(engine).with_jobs(jobs).observed_report([input], Some(&observer));

        let own_id = |id: &str| engine.pack().get(id).expect("the scan reports its own rules").id.as_str();
        let messages = &corpus.samples()[log.samples.clone()];
        let on_line =
            |line| log.samples.start + messages.partition_point(|it| it.line <= line).saturating_sub(1);
        let mut hits =
            Self { filled: filled.into_inner().expect("nothing fails under the lock"), ..Self::default() };
        let ran = |rule: &&Arc<Rule>| {
            report.summary.has_applied(engine, rule) && report.summary.lack(engine, rule).is_none()
        };
        hits.in_session.extend(engine.session_rules().filter(ran).map(|rule| rule.id.as_str()));
        for finding in report.findings.into_iter().filter(|finding| !finding.suppressed) {
            // A trace is numbered after the messages, and counts with the one at its span.
            let sample =
                log.samples.clone().nth(finding.message as usize).unwrap_or_else(|| on_line(finding.line));
            let hit = Hit {
                file: finding.file,
                line: finding.line,
                presentation: finding.subject.form.noun(),
                conditions: finding.matched_conditions,
                span: finding.excerpt.map(|excerpt| Marked::of_scan(excerpt, finding.layers)),
            };
            hits.found.push((own_id(&finding.rule.id), sample, Some(hit)));
        }
        for problem in report.problems {
            match &problem.cause {
                Cause::Undecided(id) => {
                    hits.found.push((own_id(id), on_line(problem.line.unwrap_or(0)), None))
                }
                Cause::Refused(Limit::Layers(_)) | Cause::TooManySpans(_) | Cause::SpansNotKept(_) => {
                    hits.problems.push(problem)
                }
                _ => {}
            }
        }
        hits
    }

    /// Whether the logs fill enough of the fields of `rule`, in messages that it runs on, for it to have fired.
    pub(super) fn gave_chance(&self, engine: &Engine, rule: &Rule) -> bool {
        let is_filled =
            |field| self.filled.get(field).is_some_and(|settings| engine.applies_in(rule, *settings));
        let filled: HashSet<_> =
            rule.conditions.iter().filter_map(|it| it.field.as_deref()).filter(|it| is_filled(*it)).collect();
        let in_session = self.in_session.contains(rule.id.as_str());
        (in_session || !filled.is_empty())
            && rule.could_fire(|it| it.field.as_deref().map_or(in_session, |field| filled.contains(field)))
    }
}

fn in_text<'e>(
    engine: &'e Engine,
    benign: &BenignSample,
) -> impl Iterator<Item = (&'e str, Option<Hit>)> + use<'e> {
    let sample = Sample::new(&benign.text);
    let events = sample.events();
    let evaluation = engine.evaluate_all(&events);
    let hits = evaluation.findings.into_iter().filter(|finding| !finding.suppressed).map(|finding| {
        let event = &events[finding.event];
        let span = Marked::first(&finding, event, &masker_for(engine, event));
        // Only a span of the text itself, and not of its JSON, tells a line.
        let field = finding.matches.first().and_then(|first| event.field(first.field.as_deref()?));
        let offset = match (&finding.decoded, &span) {
            (Some(decoded), _) => decoded.span.start,
            (None, Some(span)) if field == Some(&benign.text) => span.start,
            _ => 0,
        };
        let hit = Hit {
            file: benign.file.clone(),
            line: benign.line_of(offset),
            presentation: Sample::PRESENTATIONS[finding.event],
            conditions: finding.matches.into_iter().map(|each| each.condition).collect(),
            span,
        };
        (finding.rule.id.as_str(), Some(hit))
    });
    Vec::from_iter(hits)
        .into_iter()
        .chain(evaluation.undecided.into_iter().map(|rule| (rule.id.as_str(), None)))
}
