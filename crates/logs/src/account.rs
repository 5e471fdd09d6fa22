//! The last stage: which alerts are reported and how much they show, and what the scan did and didn't cover.

use atrx_engine::{Engine, Pack};
use atrx_policy::Unused;
use serde_json::{Value, json};

use crate::{Alert, Baseline, Call, Cause, Counts, Ignore, Problem, Skip, Summary, Update};

/// Raised when a key of a scan's JSON goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The most problems, and the most files, that a list holds. The rest are only counted.
const LISTED: usize = 1000;

/// Takes a scan's updates, passes on the alerts to report, and ends as the scan's summary row.
///
/// ```
/// # use atrx_engine::{Engine, Options, Pack};
/// # use atrx_logs::{Account, Input, Scanner};
/// let engine = Engine::new(Pack::builtin(), Options::default());
/// let (mut account, mut alerts) = (Account::new(engine.pack()), Vec::new());
/// let log = Input::reader("log", &br#"{"id":1,"result":{"content":[]}}"#[..]);
/// Scanner::new(&engine).scan([log], |update| std::io::Result::Ok(alerts.extend(account.admit(update))))?;
/// account.close(&engine);
/// assert!(alerts.is_empty() && account.to_json()["complete"] == true);
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Account {
    /// The totals so far, less what was ignored or accepted.
    pub summary: Summary,
    /// Everything was read, and every match was decided.
    pub is_complete: bool,
    /// Keeps all scanned text out of alerts and problems.
    pub is_redacted: bool,
    #[doc(hidden)]
    pub ignores: Vec<Ignore>,
    /// The findings, and the violations, that those covered.
    #[doc(hidden)]
    pub ignored: [u64; 2],
    /// What the reader should know, and that leaves the exit status alone. They may hold scanned text.
    #[doc(hidden)]
    pub warnings: Vec<String>,
    /// The acceptances that no alert has used up.
    pub baseline: Baseline,
    /// Findings that the baseline accepted.
    pub baselined: u64,
    /// Violations that it accepted.
    pub violations_baselined: u64,
    /// Matches in Markdown code that were reported on request.
    pub suppressed: u64,
    /// How many rules the pack had, before any was left out of the engine.
    pub rules_loaded: usize,
    /// How many rules the options left out, or are drafts or deprecated.
    pub rules_left_out: usize,
    /// The id of each rule that could not be run, and the reason.
    pub unevaluable: Vec<(String, String)>,
    /// The ids of the rules that read no kind of event that the scan met.
    pub not_applied: Vec<String>,
    /// The first files of a known kind with no message in them.
    pub no_traffic: Vec<String>,
    /// The first files in which nothing was scanned.
    pub skipped: Vec<(String, Skip)>,
    /// The first problems.
    pub problems: Vec<Problem>,
}

impl Account {
    /// For a scan with these rules, or with some of them.
    pub fn new(loaded: &Pack) -> Self {
        Self { rules_loaded: loaded.rules().len(), ..Self::default() }
    }

    /// Notes an update. Returns its alert, unless that is ignored or in the baseline.
    pub fn admit(&mut self, update: Update) -> Option<Alert> {
        match update {
            Update::Finding(finding) => return self.alert(Alert::Finding(finding)),
            Update::Breach(breach) => return self.alert(Alert::Breach(breach)),
            Update::Problem(mut problem) => {
                if let Cause::Malformed(what) = &mut problem.cause
                    && self.is_redacted
                {
                    *what = "part of a message [redacted]".into();
                }
                list(&mut self.problems, Some(problem));
            }
            Update::File(report) => {
                list(&mut self.skipped, report.skipped.map(|skip| (report.file.to_string(), skip)));
                list(&mut self.no_traffic, report.lacks_traffic.then(|| report.file.to_string()));
            }
            Update::Progress(summary) => {
                self.summary = summary;
                self.summary.findings -= self.baselined + self.ignored[0];
                let hidden = self.violations_baselined + self.ignored[1];
                self.summary.calls.iter_mut().for_each(|calls| calls.violations -= hidden);
            }
            Update::Unused(unused) => {
                let Unused { policy, setting, name, nearest } = *unused;
                let nearest = nearest.filter(|_| !self.is_redacted);
                let nearest =
                    nearest.map(|name| format!("; the nearest seen is `{name}`")).unwrap_or_default();
                self.warnings.push(format!("{policy}: `{name}` in its {setting} matched nothing{nearest}"));
            }
            Update::Call(_) | Update::Answer(_) => {}
        }
        None
    }

    /// Redacts a call, as it would an alert.
    #[doc(hidden)]
    pub fn conceal(&self, call: &mut Call) {
        for label in call.labels() {
            label.take_if(|_| self.is_redacted);
        }
    }

    fn alert(&mut self, mut alert: Alert) -> Option<Alert> {
        if alert.is_suppressed() {
            self.suppressed += 1;
        } else if Ignore::hide(&mut self.ignores, &alert) {
            self.ignored[usize::from(matches!(alert, Alert::Breach(_)))] += 1;
            return None;
        } else if self.baseline.take(&alert) {
            match alert {
                Alert::Finding(_) => self.baselined += 1,
                Alert::Breach(_) => self.violations_baselined += 1,
            }
            return None;
        }
        // Done here, so that no format ever holds the text.
        if self.is_redacted {
            alert.redact();
        }
        Some(alert)
    }

    /// Accounts for the rules, once the scan has ended.
    pub fn close(&mut self, engine: &Engine) {
        self.is_complete = self.summary.is_complete();
        self.warnings.extend(self.ignores.iter().filter_map(Ignore::warning));
        self.rules_left_out = self.rules_loaded;
        let rules = engine.pack().reported();
        for rule in rules.filter(|rule| rule.is_active() && rule.is_in_lane(engine.options().lane)) {
            self.rules_left_out = self.rules_left_out.saturating_sub(1);
            if let Some(reason) = rule.unevaluable().or_else(|| self.summary.lack(engine, rule)) {
                self.unevaluable.push((rule.id.clone(), reason.to_owned()));
            } else if !self.summary.has_applied(engine, rule) {
                self.not_applied.push(rule.id.clone());
            }
        }
    }

    /// Whether no rule or policy could have objected to what was scanned. A log with no traffic needs only that one could run.
    #[doc(hidden)]
    pub fn judged_nothing(&self) -> bool {
        let Counts { messages, skills, .. } = self.summary.counts;
        let idle = self.rules_left_out
            + self.unevaluable.len()
            + if messages + skills > 0 { self.not_applied.len() } else { 0 };
        // Policies judge only calls.
        idle >= self.rules_loaded && (self.summary.calls.is_none() || (messages == 0 && skills > 0))
    }

    /// The summary row of `schema/scan-row.schema.json`.
    pub fn to_json(&self) -> Value {
        let problems = self.problems.iter().map(|problem| {
            json!({"file": *problem.file, "line": problem.line, "message": problem.cause.to_string()})
        });
        let skipped =
            self.skipped.iter().map(|(file, skip)| json!({"file": file, "reason": skip.to_string()}));
        let unevaluable =
            self.unevaluable.iter().map(|(rule, reason)| json!({"rule": rule, "reason": reason}));
        let mut summary = json!(self.summary);
        summary["complete"] = self.is_complete.into();
        summary["rules_loaded"] = self.rules_loaded.into();
        summary["unevaluable"] = unevaluable.collect();
        summary["rules_left_out"] = self.rules_left_out.into();
        summary["not_applied"] = json!(self.not_applied);
        summary["no_traffic"] = json!(self.no_traffic);
        summary["baselined"] = self.baselined.into();
        summary["baseline_unmatched"] = self.baseline.total().into();
        if self.summary.calls.is_some() {
            summary["violations_baselined"] = self.violations_baselined.into();
        }
        summary["ignored"] = self.ignored.iter().sum::<u64>().into();
        summary["warnings"] = json!(self.warnings);
        summary["suppressed"] = self.suppressed.into();
        summary["redacted"] = self.is_redacted.into();
        summary["skipped"] = skipped.collect();
        summary["errors"] = problems.collect();
        summary["format_version"] = FORMAT_VERSION.into();
        summary
    }
}

fn list<T>(items: &mut Vec<T>, item: Option<T>) {
    items.extend(item.filter(|_| items.len() < LISTED));
}
