//! Where each rule fires on a corpus: on the presentations of its texts, and in a scan of its logs.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use atrx_engine::{Channels, Engine, Rule};
use atrx_logs::{
    AlertKind, Cause, Excerpt, ExcerptStyle, ExplainRequest, ExplainRules, Input, Limit, Problem,
    Scanner, masker_for,
};
use rayon::prelude::*;

use crate::benign::{BenignLog, SampleKind};
use crate::{BenignSample, Corpus, Sample};

/// A false positive.
#[derive(Clone, Debug)]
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
    pub excerpt: Option<Excerpt>,
}

/// What a pack made of a corpus, or of part of it.
#[derive(Default)]
pub(super) struct Hits<'e> {
    /// A rule's id, a sample's index, and nothing more if the rule ran out of budget.
    pub(super) found: Vec<(&'e str, usize, Option<Hit>)>,
    /// Where the messages of the logs fill each field that a rule reads.
    pub(super) filled: HashMap<Arc<str>, Channels>,
    /// The rules that need a session, and had what they need in some log.
    in_session: HashSet<&'e str>,
    /// What kept a scan from being whole, that reading its log could not show.
    pub(super) problems: Vec<Problem>,
}

impl<'e> Hits<'e> {
    pub(super) fn of(engine: &'e Engine, corpus: &Corpus) -> Self {
        let texts = corpus
            .samples()
            .par_iter()
            .enumerate()
            .filter(|(_, it)| it.kind != SampleKind::Message);
        let found = texts.flat_map_iter(|(index, sample)| {
            in_text(engine, sample).map(move |(id, hit)| (id, index, hit))
        });
        let mut all = Self {
            found: found.collect(),
            ..Self::default()
        };
        let jobs = rayon::current_num_threads() / corpus.logs.len().max(1);
        let logs = corpus
            .logs
            .par_iter()
            .map(|log| Self::in_log(engine, jobs, corpus, log));
        for Self {
            found,
            filled,
            in_session,
            problems,
        } in logs.collect::<Vec<_>>()
        {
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

    fn in_log(engine: &'e Engine, jobs: usize, corpus: &Corpus, log: &BenignLog) -> Self {
        // No rule is explained, but each event's outline shows which rules had a chance on it.
        let request = ExplainRequest {
            rules: ExplainRules::None,
            line: None,
            style: ExcerptStyle::Alert,
        };
        let scanner = Scanner::new(engine)
            .with_jobs(jobs)
            .with_explanations(request);
        let report = scanner.report([Input::reader(&log.file, log.text.as_bytes())]);

        let own_id = |id: &str| {
            engine
                .pack()
                .get(id)
                .expect("the scan reports its own rules")
                .id
                .as_str()
        };
        let messages = &corpus.samples()[log.samples.clone()];
        let on_line = |line| {
            log.samples.start
                + messages
                    .partition_point(|it| it.line <= line)
                    .saturating_sub(1)
        };
        let mut hits = Self::default();
        let payloads = report
            .explanations
            .into_iter()
            .flat_map(|message| message.payloads);
        for event in payloads.flat_map(|payload| payload.events) {
            for field in event.fields {
                *hits.filled.entry(field).or_default() |= event.channels;
            }
        }
        let have_run = engine
            .session_rules()
            .filter(|rule| report.summary.has_run(engine, rule));
        hits.in_session
            .extend(have_run.map(|rule| rule.id.as_str()));
        for alert in report
            .alerts
            .into_iter()
            .filter(|alert| !alert.is_suppressed())
        {
            let AlertKind::Finding(finding) = alert.kind else {
                continue;
            };
            // A trace is numbered after the messages, and counts with the one at its span.
            let sample = log
                .samples
                .clone()
                .nth(finding.message_number as usize)
                .unwrap_or_else(|| on_line(alert.origin.line));
            let hit = Hit {
                file: alert.origin.file,
                line: alert.origin.line,
                presentation: finding.subject.form.noun(),
                conditions: finding.matched_conditions,
                excerpt: finding.excerpt,
            };
            hits.found
                .push((own_id(&finding.rule.id), sample, Some(hit)));
        }
        for problem in report.problems {
            match &problem.cause {
                Cause::Undecided(id) => {
                    hits.found
                        .push((own_id(id), on_line(problem.line.unwrap_or(0)), None))
                }
                Cause::Refused(Limit::Layers(_))
                | Cause::TooManySpans(_)
                | Cause::SpansNotKept(_) => hits.problems.push(problem),
                _ => {}
            }
        }
        hits
    }

    /// Whether the logs fill enough of the fields of `rule`, in messages that it runs on, for it to have fired.
    pub(super) fn gave_chance(&self, engine: &Engine, rule: &Rule) -> bool {
        let is_filled = |field| {
            self.filled
                .get(field)
                .is_some_and(|settings| engine.applies(rule, *settings))
        };
        let filled: HashSet<_> = rule
            .conditions
            .iter()
            .filter_map(|it| it.field.as_deref())
            .filter(|it| is_filled(*it))
            .collect();
        let in_session = self.in_session.contains(rule.id.as_str());
        (in_session || !filled.is_empty())
            && rule.could_fire(|it| {
                it.field
                    .as_deref()
                    .map_or(in_session, |field| filled.contains(field))
            })
    }
}

fn in_text<'e>(
    engine: &'e Engine,
    benign: &BenignSample,
) -> impl Iterator<Item = (&'e str, Option<Hit>)> + use<'e> {
    let sample = Sample::new(&benign.text);
    let events = sample.events();
    let evaluation = engine.evaluate_all(&events);
    let hits = evaluation
        .findings
        .into_iter()
        .filter(|finding| !finding.suppressed)
        .map(|finding| {
            let event = &events[finding.event];
            let mut excerpt = Excerpt::of_finding(&finding, event, ExcerptStyle::Sample);
            if let Some(excerpt) = &mut excerpt {
                excerpt.mask(&masker_for(engine, event));
            }
            // Only a span of the text itself, and not of its JSON, tells a line.
            let field = finding
                .matches
                .first()
                .and_then(|first| event.field(first.field.as_deref()?));
            let offset = match (&finding.decoded, &excerpt) {
                (Some(decoded), _) => decoded.span.start,
                (None, Some(excerpt)) if field == Some(&benign.text) => excerpt.span.start,
                _ => 0,
            };
            let hit = Hit {
                file: benign.file.clone(),
                line: benign.line_of(offset),
                presentation: Sample::PRESENTATIONS[finding.event],
                conditions: finding
                    .matches
                    .into_iter()
                    .map(|each| each.condition)
                    .collect(),
                excerpt,
            };
            (finding.rule.id.as_str(), Some(hit))
        });
    Vec::from_iter(hits).into_iter().chain(
        evaluation
            .undecided
            .into_iter()
            .map(|rule| (rule.id.as_str(), None)),
    )
}
