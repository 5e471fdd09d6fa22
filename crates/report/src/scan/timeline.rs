//! The results of `atrx timeline`: each tool call in order, with its outcome and what fired.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;

use atrx_logs::{Alert, Handling, ListedAnswer, ListedCall, Sink, Summary};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::call_rows::{CallRow, CallRows, CallState};
use super::rows::{SummaryRow, indented};
use super::setup::ScanScope;
use super::{describe, summary_text};
use crate::output::{Output, Palette};
use crate::rows::Format;
use crate::{safe, schema, words};

/// How much of a call's arguments a line of text shows, in characters.
const ARGUMENTS_WIDTH: usize = 100;
const DOCUMENT_OPENING: &str = "{\n  \"calls\": [";

/// The schema of a row of `timeline --format jsonl`.
pub fn row_schema() -> Schema {
    schema::of::<JsonRow<'_>>()
}

/// The schema of `timeline --format json`.
pub fn document_schema() -> Schema {
    schema::of::<Document<'_>>()
}

/// Writes a timeline as its calls are answered. The scan must
/// [list calls](atrx_logs::Scanner::with_calls).
pub struct TimelineWriter {
    out: Output,
    format: Format,
    scope: ScanScope,
    rows: CallRows,
    /// The session and the file of the row that was written last.
    heading: Option<(u64, Arc<str>)>,
    /// How many calls have been written in each state.
    ok: usize,
    failed: usize,
    unanswered: usize,
    refused: usize,
    withheld: usize,
}

impl Sink for TimelineWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        if !alert.is_suppressed() {
            self.rows.add_alert(&alert);
        }
        Ok(())
    }

    fn call(&mut self, call: ListedCall) -> io::Result<()> {
        self.rows.add_call(call);
        Ok(())
    }

    fn answer(&mut self, answer: ListedAnswer) -> io::Result<()> {
        self.rows.add_answer(answer);
        Ok(())
    }

    fn progress(&mut self, _: &Summary) -> io::Result<()> {
        self.write_rows(false)?;
        self.out.flush()
    }

    fn finish(&mut self, summary: Summary) -> io::Result<()> {
        self.write_rows(true)?;
        let row = SummaryRow { summary: &summary };
        match self.format {
            Format::Text => self.write_totals(&summary)?,
            Format::Jsonl => self.out.json_line(&JsonRow::Summary(row))?,
            Format::Json => {
                let before = if self.calls() == 0 {
                    DOCUMENT_OPENING
                } else {
                    "\n  "
                };
                writeln!(
                    self.out,
                    "{before}],\n  \"summary\": {}\n}}",
                    indented(&row, "\n  ")?
                )?;
            }
        }
        self.out.close()
    }
}

impl TimelineWriter {
    /// A writer of this format to `out`.
    pub fn new(out: Output, format: Format, scope: ScanScope) -> Self {
        Self {
            out,
            format,
            scope,
            rows: CallRows::default(),
            heading: None,
            ok: 0,
            failed: 0,
            unanswered: 0,
            refused: 0,
            withheld: 0,
        }
    }

    fn calls(&self) -> usize {
        self.ok + self.failed + self.unanswered + self.refused + self.withheld
    }

    fn write_rows(&mut self, has_ended: bool) -> io::Result<()> {
        while let Some(row) = self.rows.pop_ready(has_ended) {
            match self.format {
                Format::Text => self.write_text(&row)?,
                Format::Json | Format::Jsonl => self.write_json(&row)?,
            }
            match row.outcome {
                Some(CallState::Ok) => self.ok += 1,
                Some(CallState::Error) => self.failed += 1,
                Some(CallState::Unanswered) => self.unanswered += 1,
                Some(CallState::Refused) => self.refused += 1,
                Some(CallState::Withheld) => self.withheld += 1,
                None => {}
            }
        }
        Ok(())
    }

    fn write_json(&mut self, row: &CallRow) -> io::Result<()> {
        // Only the text shows alerts that belong to no call.
        let Some(call) = JsonCall::new(row) else {
            return Ok(());
        };
        if matches!(self.format, Format::Jsonl) {
            return self.out.json_line(&JsonRow::Call(call.into()));
        }
        let is_first = self.calls() == 0;
        let before = if is_first { DOCUMENT_OPENING } else { "," };
        let json = serde_json::to_string(&call)?;
        write!(self.out, "{before}\n    {}", safe::json(&json))
    }

    fn write_text(&mut self, row: &CallRow) -> io::Result<()> {
        let out = &mut self.out;
        let Palette { bad, bold, dim, .. } = out.palette();
        let origin = &row.origin;
        let heading = Some((origin.session_key, origin.file.clone()));
        if self.heading != heading {
            if self.heading.is_some() {
                writeln!(out)?;
            }
            writeln!(out, "{bold}{}{bold:#}", describe::session(origin))?;
            self.heading = heading;
        }
        write_call_line(out, row)?;
        for line in row.handling_lines() {
            writeln!(out, "      {dim}{line}{dim:#}")?;
        }
        for alert in &row.alerts {
            let id = safe::printable(&alert.id);
            let title = safe::printable(&alert.title);
            write!(out, "      {bad}{}{bad:#} ", alert.severity)?;
            writeln!(
                out,
                "{id} {title} {dim}({}){dim:#}",
                alert.place(&origin.file)
            )?;
        }
        Ok(())
    }

    fn write_totals(&mut self, summary: &Summary) -> io::Result<()> {
        if self.heading.is_some() {
            writeln!(self.out)?;
        }
        summary_text::write(summary, self.scope, &mut self.out)?;
        let calls = words::count(self.calls(), "call");
        let [ok, failed, unanswered] = [self.ok, self.failed, self.unanswered].map(words::number);
        let findings = words::count(summary.findings, "finding");
        write!(
            self.out,
            "{calls}: {ok} ok, {failed} failed, {unanswered} unanswered"
        )?;
        for (count, state) in [(self.refused, "refused"), (self.withheld, "withheld")] {
            if count > 0 {
                write!(self.out, ", {} {state}", words::number(count))?;
            }
        }
        writeln!(self.out, ". {findings}.")?;
        summary_text::write_incomplete(summary, &mut self.out)
    }
}

fn write_call_line(out: &mut Output, row: &CallRow) -> io::Result<()> {
    let Palette { warn, dim, .. } = out.palette();
    let origin = &row.origin;
    write!(out, "  {dim}line {:<5} ", origin.line)?;
    if let Some(time) = &origin.time {
        write!(out, "{}  ", describe::time(time))?;
    }
    write!(out, "{dim:#}")?;

    let style = match row.outcome {
        Some(CallState::Ok) | None => dim,
        Some(_) => warn,
    };
    let outcome = row.outcome.map_or("no call", CallState::as_str);
    let names = origin.server.iter().chain(&origin.tool);
    let names: Vec<_> = names.map(|name| safe::shortened(name, 60)).collect();
    write!(out, "{style}{outcome:<10}{style:#}  {}", names.join(" / "))?;
    if let Some(arguments) = &row.arguments {
        write!(out, "  {}", safe::shortened(arguments, ARGUMENTS_WIDTH))?;
    }
    writeln!(out)
}

/// A call, or a scan's summary, which comes last.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "A row of atrx timeline --format jsonl")]
enum JsonRow<'a> {
    Call(Box<JsonCall<'a>>),
    Summary(SummaryRow<'a>),
}

#[derive(Serialize, JsonSchema)]
#[schemars(
    title = "The output of atrx timeline --format json",
    deny_unknown_fields
)]
struct Document<'a> {
    calls: Vec<JsonCall<'a>>,
    summary: SummaryRow<'a>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "call", deny_unknown_fields)]
#[schemars(transform = schema::added_later(&["result_file"]))]
struct JsonCall<'a> {
    file: &'a str,
    #[schemars(range(min = 1))]
    line: u64,
    /// As the log wrote it.
    time: Option<&'a str>,
    session: Option<&'a str>,
    user: Option<&'a str>,
    server: Option<&'a str>,
    tool: Option<&'a str>,
    call_id: Option<&'a str>,
    /// The first 200 characters of their JSON.
    arguments_preview: Option<&'a str>,
    /// With refused, atrx kept the call from the tool; with withheld, its result from the model.
    outcome: CallState,
    /// What atrx's proxy or hook did with either: refused, would_refuse or asked. It is left out
    /// unless the log is their record and says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    handling: Option<&'static str>,
    /// The record's reasons for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasons: Option<Vec<&'a str>>,
    #[schemars(range(min = 1))]
    result_line: Option<u64>,
    /// The file of that line, which need not be the call's.
    result_file: Option<&'a str>,
    /// The ids of what fired on the call or on its result, a policy's violations too.
    rules: BTreeSet<&'a str>,
}

impl<'a> JsonCall<'a> {
    fn new(row: &'a CallRow) -> Option<Self> {
        let origin = &row.origin;
        Some(Self {
            outcome: row.outcome?,
            handling: origin.handling.map(Handling::as_str),
            reasons: origin.reasons.as_ref().map(|text| text.lines().collect()),
            file: &origin.file,
            line: origin.line,
            time: origin.time.as_deref(),
            session: origin.session.as_deref(),
            user: origin.user.as_deref(),
            server: origin.server.as_deref(),
            tool: origin.tool.as_deref(),
            call_id: origin.call_id.as_deref(),
            arguments_preview: row.arguments.as_deref(),
            result_line: row.result.as_ref().map(|(_, line)| *line),
            result_file: row.result.as_ref().map(|(file, _)| &**file),
            rules: row.alerts.iter().map(|alert| alert.id.as_str()).collect(),
        })
    }
}
