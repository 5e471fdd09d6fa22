//! The results of `atrx timeline`: each tool call in order, with its outcome and what fired.

use std::collections::BTreeSet;
use std::io::{self, Write};

use atrx_logs::{Alert, ListedAnswer, ListedCall, Sink, Summary};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::call_rows::{CallRow, CallRows, CallState};
use super::rows::{SummaryRow, indented};
use super::setup::Scope;
use super::{coverage, describe};
use crate::output::{Output, Palette};
use crate::rows::Format;
use crate::{safe, schema, words};

/// How much of a call's arguments a line of text shows, in characters.
const ARGUMENTS: usize = 100;
const DOCUMENT_OPENING: &str = "{\n  \"calls\": [";

/// The schema of a row of `timeline --format jsonl`.
pub fn row_schema() -> Schema {
    schema::of::<JsonRow<'_>>()
}

/// The schema of `timeline --format json`.
pub fn document_schema() -> Schema {
    schema::of::<Document<'_>>()
}

/// Writes a timeline as its calls are answered. The scan must [list calls](atrx_logs::Scanner::with_calls).
pub struct TimelineWriter {
    out: Output,
    format: Format,
    scope: Scope,
    rows: CallRows,
    /// The session of the row that was written last.
    session_key: Option<u64>,
    /// How many calls have been written in each state.
    ok: usize,
    failed: usize,
    unanswered: usize,
}

impl Sink for TimelineWriter {
    type Error = io::Error;

    fn alert(&mut self, alert: Alert) -> io::Result<()> {
        if !alert.is_suppressed() {
            self.rows.alert(&alert);
        }
        Ok(())
    }

    fn call(&mut self, call: ListedCall) -> io::Result<()> {
        self.rows.call(call);
        Ok(())
    }

    fn answer(&mut self, answer: ListedAnswer) -> io::Result<()> {
        self.rows.answer(answer);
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
    pub fn new(out: Output, format: Format, scope: Scope) -> Self {
        Self {
            out,
            format,
            scope,
            rows: CallRows::default(),
            session_key: None,
            ok: 0,
            failed: 0,
            unanswered: 0,
        }
    }

    fn calls(&self) -> usize {
        self.ok + self.failed + self.unanswered
    }

    fn write_rows(&mut self, has_ended: bool) -> io::Result<()> {
        while let Some(row) = self.rows.next(has_ended) {
            // Only the text shows alerts that are of no call.
            match (self.format, JsonCall::new(&row)) {
                (Format::Text, _) => self.write_text(&row)?,
                (_, None) => {}
                (Format::Jsonl, Some(call)) => self.out.json_line(&JsonRow::Call(call))?,
                (Format::Json, Some(call)) => {
                    let before = if self.calls() == 0 {
                        DOCUMENT_OPENING
                    } else {
                        ","
                    };
                    write!(
                        self.out,
                        "{before}\n    {}",
                        safe::json(&serde_json::to_string(&call)?)
                    )?;
                }
            }
            match row.outcome {
                Some(CallState::Ok) => self.ok += 1,
                Some(CallState::Error) => self.failed += 1,
                Some(CallState::Unanswered) => self.unanswered += 1,
                None => {}
            }
        }
        Ok(())
    }

    fn write_text(&mut self, row: &CallRow) -> io::Result<()> {
        let out = &mut self.out;
        let Palette {
            bad,
            warn,
            bold,
            dim,
            ..
        } = out.palette();
        let origin = &row.origin;
        if self.session_key != Some(origin.session_key) {
            if self.session_key.is_some() {
                writeln!(out)?;
            }
            writeln!(out, "{bold}{}{bold:#}", describe::session(origin))?;
            self.session_key = Some(origin.session_key);
        }

        let time = origin
            .time
            .as_deref()
            .map(|time| describe::time(time) + "  ")
            .unwrap_or_default();
        let style = if matches!(row.outcome, Some(CallState::Error | CallState::Unanswered)) {
            warn
        } else {
            dim
        };
        let outcome = row.outcome.map_or("no call", CallState::as_str);
        let names: Vec<_> = origin
            .server
            .iter()
            .chain(&origin.tool)
            .map(|name| safe::shortened(name, 60))
            .collect();
        write!(out, "  {dim}line {:<5} {time}{dim:#}", origin.line)?;
        write!(out, "{style}{outcome:<10}{style:#}  {}", names.join(" / "))?;
        if let Some(arguments) = &row.arguments {
            write!(out, "  {}", safe::shortened(arguments, ARGUMENTS))?;
        }
        writeln!(out)?;
        for fired in &row.fired {
            let id = safe::printable(&fired.id);
            let title = safe::printable(&fired.title);
            let place = fired.whereabouts();
            writeln!(
                out,
                "      {bad}{}{bad:#} {id} {title} {dim}({place}){dim:#}",
                fired.severity
            )?;
        }
        Ok(())
    }

    fn write_totals(&mut self, summary: &Summary) -> io::Result<()> {
        if self.session_key.is_some() {
            writeln!(self.out)?;
        }
        coverage::write(summary, self.scope, &mut self.out)?;
        let calls = words::count(self.calls(), "call");
        let [ok, failed, unanswered] = [self.ok, self.failed, self.unanswered].map(words::number);
        let findings = words::count(summary.findings, "finding");
        writeln!(
            self.out,
            "{calls}: {ok} ok, {failed} failed, {unanswered} unanswered. {findings}."
        )?;
        coverage::write_incomplete(summary, &mut self.out)
    }
}

/// A call, or a scan's summary, which comes last.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "A row of atrx timeline --format jsonl")]
enum JsonRow<'a> {
    Call(JsonCall<'a>),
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
    outcome: CallState,
    #[schemars(range(min = 1))]
    result_line: Option<u64>,
    /// The ids of what fired on the call or on its result, a policy's violations too.
    rules: BTreeSet<&'a str>,
}

impl<'a> JsonCall<'a> {
    fn new(row: &'a CallRow) -> Option<Self> {
        let origin = &row.origin;
        Some(Self {
            outcome: row.outcome?,
            file: &origin.file,
            line: origin.line,
            time: origin.time.as_deref(),
            session: origin.session.as_deref(),
            user: origin.user.as_deref(),
            server: origin.server.as_deref(),
            tool: origin.tool.as_deref(),
            call_id: origin.call_id.as_deref(),
            arguments_preview: row.arguments.as_deref(),
            result_line: row.result_line,
            rules: row.fired.iter().map(|fired| fired.id.as_str()).collect(),
        })
    }
}
