//! One web page for reviewing a scan. It holds the list of findings as data, from which its script
//! draws every count, chart and row.

mod data;
mod findings;
mod timelines;

use std::io::{self, Write};

use askama::Template;
use atrx_logs::{Alert, ListedAnswer, ListedCall, Sink, Summary};

use self::findings::{Findings, LeftOut};
use self::timelines::Timelines;
use super::setup::{ScanScope, Setup};
use super::{describe, summary_text};
use crate::html::text::script_json;
use crate::html::{Assets, LIST_SCRIPT, render};
use crate::output::Output;
use crate::packs::describe_pack;
use crate::{markers, words};

const FORMAT_VERSION: u32 = 2;

/// The most findings on the page, which a browser still filters as a reader types.
const MAX_FINDINGS: usize = 100_000;

const STYLE: &str = include_str!("../../../templates/scan/style.css");
const SCRIPTS: [&str; 6] = [
    LIST_SCRIPT,
    include_str!("../../../templates/scan/elements.js"),
    include_str!("../../../templates/scan/filters.js"),
    include_str!("../../../templates/scan/charts.js"),
    include_str!("../../../templates/scan/findings.js"),
    include_str!("../../../templates/scan/page.js"),
];

pub(super) struct HtmlWriter {
    out: Output,
    inputs: String,
    pack: String,
    scope: ScanScope,
    findings: Findings,
    timelines: Timelines,
}

#[derive(Template)]
#[template(path = "scan/page.html")]
struct ScanPage<'a> {
    assets: Assets,
    inputs: &'a str,
    pack: &'a str,
    summary: &'a Summary,
    /// How many findings and violations the page holds.
    held: usize,
    left_out: Vec<LeftOut>,
    /// What was and wasn't read, as the text report says it.
    summary_text: String,
    /// The findings, as JSON that can stand in a `script` element.
    data: String,
}

impl ScanPage<'_> {
    /// What a page with no findings says.
    fn all_clear(&self) -> &'static str {
        let summary = self.summary;
        let baselined = summary.baselined + summary.violations_baselined.unwrap_or_default();
        if summary.judged_nothing() {
            "No rule could run, so nothing was judged."
        } else if !summary.is_complete() {
            "No findings in what was read."
        } else if baselined > 0 {
            "No new findings."
        } else {
            "No findings."
        }
    }
}

impl HtmlWriter {
    pub(super) fn new(out: Output, setup: &Setup<'_>) -> io::Result<Self> {
        Ok(Self {
            out,
            inputs: words::list(setup.paths.iter().map(|path| path.to_string_lossy()), 3),
            pack: describe_pack(setup.loaded),
            scope: setup.scope,
            findings: Findings::new(MAX_FINDINGS),
            timelines: Timelines::new()?,
        })
    }
}

impl Sink for HtmlWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        if !alert.is_suppressed() {
            self.timelines.rows.add_alert(&alert);
            self.findings.add(&alert);
        }
        Ok(())
    }

    fn call(&mut self, call: ListedCall) -> io::Result<()> {
        self.timelines.rows.add_call(call);
        Ok(())
    }

    fn answer(&mut self, answer: ListedAnswer) -> io::Result<()> {
        self.timelines.rows.add_answer(answer);
        Ok(())
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.timelines.spill(false)
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        let findings = self.findings.worst_first();
        let timelines = self.timelines.read_back(&findings)?;
        let mut text = Vec::new();
        summary_text::write(&summary, self.scope, &mut text)?;
        let page = ScanPage {
            assets: Assets::new(STYLE, &SCRIPTS),
            inputs: &self.inputs,
            pack: &self.pack,
            summary: &summary,
            held: findings.len(),
            left_out: self.findings.left_out(),
            summary_text: String::from_utf8_lossy(&text).into(),
            data: script_json(&data::json(&findings, &timelines, summary.redacted)?),
        };
        let html = render(&page)?;
        writeln!(self.out, "{}{FORMAT_VERSION} -->", markers::SCAN_PAGE)?;
        writeln!(self.out, "{html}")?;
        self.out.close()
    }
}
