//! The results of `atrx stats`: counts of a pack's rules and test cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_engine::{Pack, Rule, Severity};
use atrx_runner::CaseKind;
use serde_json::{Value, json};

use crate::output::Output;
use crate::rows::Format;
use crate::{safe, words};

/// Raise this when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// Counts the pack, and writes the counts.
pub fn write(out: &mut Output, format: Format, pack: &Pack) -> io::Result<()> {
    let stats = Stats::of(pack);
    match format {
        Format::Text => stats.write_text(out),
        Format::Json => out.json_document(&stats.to_json()),
        Format::Jsonl => out.json_line(&stats.to_json()),
    }
}

/// How many rules have each value.
type Breakdown<'p> = Vec<(&'p str, usize)>;

struct Stats<'p> {
    pack: &'p Pack,
    conditions: usize,
    /// How many cases there are of each kind, in the order of `CaseKind::ALL`.
    cases: [usize; 3],
    with_cve: usize,
    unevaluable: usize,
    inactive: usize,
    categories: Breakdown<'p>,
    severities: Breakdown<'p>,
    maturities: Breakdown<'p>,
    tiers: Breakdown<'p>,
}

impl<'p> Stats<'p> {
    fn of(pack: &'p Pack) -> Self {
        let rules = pack.rules();
        let count = |test: fn(&Rule) -> bool| rules.iter().filter(|rule| test(rule)).count();
        let mut severities = breakdown(pack, "", |rule| rule.severity.as_str());
        severities.sort_by_key(|(name, _)| Reverse(name.parse::<Severity>().ok()));
        Self {
            pack,
            conditions: rules.iter().map(|rule| rule.conditions.len()).sum(),
            cases: CaseKind::ALL.map(|kind| rules.iter().map(|rule| kind.count_in(rule)).sum()),
            with_cve: count(|rule| rule.metadata().cited("cve").any(|id| !id.is_empty())),
            unevaluable: count(|rule| rule.unevaluable().is_some()),
            inactive: count(|rule| !rule.is_active()),
            categories: breakdown(pack, "unknown", |rule| &rule.category),
            severities,
            maturities: breakdown(pack, "experimental", |rule| rule.maturity.as_ref()),
            tiers: breakdown(pack, "pattern", detection_tier),
        }
    }

    /// The keys down to `rulesWithCVE` are those of the reference engine.
    fn to_json(&self) -> Value {
        let object = |breakdown: &Breakdown| breakdown.iter().copied().collect::<Value>();
        let [positives, negatives, evasions] = self.cases;
        json!({
            "totalRules": self.pack.rules().len(),
            "byCategory": object(&self.categories),
            "bySeverity": object(&self.severities),
            "byMaturity": object(&self.maturities),
            "byTier": object(&self.tiers),
            "testCases": {
                "truePositives": positives,
                "trueNegatives": negatives,
                "evasionTests": evasions,
            },
            "rulesWithCVE": self.with_cve,
            "conditions": self.conditions,
            "unevaluable_rules": self.unevaluable,
            "inactive_rules": self.inactive,
            "corpus_version": self.pack.version(),
            "format_version": FORMAT_VERSION,
        })
    }

    fn write_text(&self, out: &mut Output) -> io::Result<()> {
        let rules = vec![
            ("in all", self.pack.rules().len()),
            ("draft or deprecated", self.inactive),
            ("unevaluable", self.unevaluable),
            ("with a CVE", self.with_cve),
            ("their conditions", self.conditions),
        ];
        let [positives, negatives, evasions] = self.cases;
        let cases = vec![
            ("true positives", positives),
            ("true negatives", negatives),
            ("evasion tests", evasions),
        ];
        let sections = [
            ("Rules", &rules),
            ("Test cases", &cases),
            ("Category", &self.categories),
            ("Severity", &self.severities),
            ("Maturity", &self.maturities),
            ("Detection tier", &self.tiers),
        ];
        let bold = out.palette().bold;
        for (heading, rows) in sections {
            writeln!(out, "{bold}{heading}{bold:#}")?;
            for (name, count) in rows {
                writeln!(
                    out,
                    "  {:<26}{:>7}",
                    safe::shortened(name, 60),
                    words::number(*count)
                )?;
            }
        }
        Ok(())
    }
}

/// Counts the rules by `value`, commonest first. A rule with no value counts as `fallback`.
fn breakdown<'p>(
    pack: &'p Pack,
    fallback: &'p str,
    value: impl Fn(&'p Rule) -> &'p str,
) -> Breakdown<'p> {
    let mut counts = BTreeMap::new();
    for rule in pack.rules() {
        let name = value(rule);
        let name = if name.is_empty() { fallback } else { name };
        *counts.entry(name).or_insert(0) += 1;
    }
    let mut breakdown: Breakdown = counts.into_iter().collect();
    breakdown.sort_by_key(|&(_, count)| Reverse(count));
    breakdown
}

fn detection_tier(rule: &Rule) -> &str {
    match &rule.metadata().detection_tier {
        Some(tier) => &tier.value,
        None => "",
    }
}
