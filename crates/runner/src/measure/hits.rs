//! Where each rule fires on a corpus: on the presentations of its texts, and in a scan of its logs.

use std::sync::Arc;

use atrx_engine::{Engine, Event, Finding};
use atrx_logs::{
    Alert, AlertKind, Cause, Excerpt, ExcerptStyle, ExplainRequest, ExplainRules, Input, Limit,
    Problem, Scanner, masker_for,
};
use rayon::prelude::*;

use super::chances::LogOutline;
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

/// A rule that fired on a sample, or ran out of budget on it.
pub(super) struct SampleMatch<'e> {
    pub(super) rule_id: &'e str,
    /// The sample's index in the corpus.
    pub(super) sample: usize,
    /// This is `None` if the rule ran out of budget.
    pub(super) hit: Option<Hit>,
}

/// The matches of a pack on a corpus, or on one log of it.
#[derive(Default)]
pub(super) struct CorpusMatches<'e> {
    pub(super) found: Vec<SampleMatch<'e>>,
    pub(super) logs: Vec<LogOutline>,
    /// Why a scan was incomplete, where reading its log could not tell.
    pub(super) problems: Vec<Problem>,
}

impl<'e> CorpusMatches<'e> {
    /// Finds the matches in the whole corpus, in the order of its samples.
    pub(super) fn of(engine: &'e Engine, corpus: &Corpus) -> Self {
        let found = corpus
            .samples()
            .par_iter()
            .enumerate()
            .filter(|(_, sample)| sample.kind != SampleKind::Message)
            .flat_map_iter(|(index, sample)| matches_in_text(engine, index, sample))
            .collect();
        let mut all = Self {
            found,
            ..Self::default()
        };

        let jobs = rayon::current_num_threads() / corpus.logs.len().max(1);
        let of_logs: Vec<_> = corpus
            .logs
            .par_iter()
            .map(|log| Self::of_log(engine, jobs, corpus, log))
            .collect();
        for of_log in of_logs {
            all.merge(of_log);
        }
        all.found.sort_by_key(|found| found.sample);
        all
    }

    fn merge(&mut self, other: Self) {
        self.found.extend(other.found);
        self.logs.extend(other.logs);
        self.problems.extend(other.problems);
    }

    fn of_log(engine: &'e Engine, jobs: usize, corpus: &Corpus, log: &BenignLog) -> Self {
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

        let mut matches = Self::default();
        matches
            .logs
            .push(LogOutline::new(report.explanations, report.summary));
        for alert in report.alerts {
            matches
                .found
                .extend(match_of_alert(engine, corpus, log, alert));
        }
        for problem in report.problems {
            match &problem.cause {
                Cause::Undecided(id) => matches.found.push(SampleMatch {
                    rule_id: id_in_pack(engine, id),
                    sample: sample_on_line(corpus, log, problem.line.unwrap_or(0)),
                    hit: None,
                }),
                Cause::Refused(Limit::Layers(_) | Limit::LayerDepth(_))
                | Cause::TooManySpans(_)
                | Cause::TooMuchState(_)
                | Cause::NotKept(_) => matches.problems.push(problem),
                _ => {}
            }
        }
        matches
    }
}

fn match_of_alert<'e>(
    engine: &'e Engine,
    corpus: &Corpus,
    log: &BenignLog,
    alert: Alert,
) -> Option<SampleMatch<'e>> {
    if alert.is_suppressed() {
        return None;
    }
    let AlertKind::Finding(finding) = alert.kind else {
        return None;
    };
    let number = finding.message_number as usize;
    let sample = if number < log.samples.len() {
        log.samples.start + number
    } else {
        // A trace is numbered after the messages, and counts with the one at its span.
        sample_on_line(corpus, log, alert.origin.line)
    };
    let hit = Hit {
        file: alert.origin.file,
        line: alert.origin.line,
        presentation: finding.subject.form.noun(),
        conditions: finding.matched_conditions,
        excerpt: finding.excerpt,
    };
    Some(SampleMatch {
        rule_id: id_in_pack(engine, &finding.rule.id),
        sample,
        hit: Some(hit),
    })
}

/// The same id, borrowed from the engine so that it outlives a scan's report.
fn id_in_pack<'e>(engine: &'e Engine, id: &str) -> &'e str {
    let rule = engine.pack().get(id);
    &rule.expect("the scan reports its own rules").id
}

/// The index in the corpus of the log's last message that starts on `line` or before it.
fn sample_on_line(corpus: &Corpus, log: &BenignLog, line: u64) -> usize {
    let messages = &corpus.samples()[log.samples.clone()];
    let started = messages.partition_point(|message| message.line <= line);
    log.samples.start + started.saturating_sub(1)
}

fn matches_in_text<'e>(
    engine: &'e Engine,
    index: usize,
    benign: &BenignSample,
) -> Vec<SampleMatch<'e>> {
    let sample = Sample::new(&benign.text);
    let events = sample.events();
    let evaluation = engine.evaluate_all(&events);
    let mut found = Vec::new();
    for finding in evaluation.findings {
        if finding.suppressed {
            continue;
        }
        let event = &events[finding.event];
        found.push(SampleMatch {
            rule_id: &finding.rule.id,
            sample: index,
            hit: Some(hit_in_text(engine, benign, event, finding)),
        });
    }
    for rule in evaluation.undecided {
        found.push(SampleMatch {
            rule_id: &rule.id,
            sample: index,
            hit: None,
        });
    }
    found
}

fn hit_in_text(
    engine: &Engine,
    benign: &BenignSample,
    event: &Event<'_>,
    finding: Finding<'_>,
) -> Hit {
    let mut excerpt = Excerpt::of_finding(&finding, event, ExcerptStyle::Sample);
    if let Some(excerpt) = &mut excerpt {
        excerpt.mask(&masker_for(engine, event));
    }
    // A span gives a line only if it is in the text itself, and not in the JSON made from it.
    let first_match = finding.matches.first();
    let matched_text = first_match.and_then(|first| event.field(first.field.as_deref()?));
    let offset = match (&finding.decoded, &excerpt) {
        (Some(decoded), _) => decoded.span.start,
        (None, Some(excerpt)) if matched_text == Some(&benign.text) => excerpt.span.start,
        _ => 0,
    };
    let conditions = finding.matches.into_iter().map(|matched| matched.condition);
    Hit {
        file: benign.file.clone(),
        line: benign.line_of(offset),
        presentation: Sample::PRESENTATIONS[finding.event],
        conditions: conditions.collect(),
        excerpt,
    }
}
