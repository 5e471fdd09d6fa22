//! `atrx timeline`: each tool call in order, with its outcome and what fired.

use std::io::{self, Write};
use std::path::PathBuf;

use atrx_logs::{Account, Alert, Answer, Call, View, Wanted};
use serde_json::{Value, json};

use super::calls::{Fired, Outcome, Row, Rows};
use super::job::{Job, Scope};
use super::text::coverage;
use super::trust::{NO_CONFIG, Trust};
use super::{Reporter, Settings, facts};
use crate::output::{Output, Palette};
use crate::status::{Error, Status};
use crate::writers::plain::Format;
use crate::{config, flags, safe, words};

/// How much of a call's arguments a line of text shows, in characters.
const ARGUMENTS: usize = 100;

#[derive(clap::Args)]
#[command(mut_arg("no_config", |arg| arg.help(NO_CONFIG)))]
pub(crate) struct Args {
    /// Logs or folders of them, or - for standard input
    #[arg(value_name = "LOG", required = true)]
    paths: Vec<PathBuf>,

    /// List only the session with this id
    #[arg(long, value_name = "ID")]
    session: Option<String>,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten, next_help_heading = "Output")]
    results: flags::Results<Format>,

    #[command(flatten)]
    config: config::Args,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let trust = Trust::outside(&args.paths, &args.config);
    let (config, format) = (trust.config()?, args.results.format.unwrap_or_default());
    let (mut flags, mut file) = (args.settings, config.scan);
    // A timeline tells what happened, whatever a scan accepts or fails on.
    (file.baseline, file.fail_on) = (None, None);
    flags.lane = flags.lane.or_environment();
    let settings = flags.or(file);
    let job = Job {
        paths: &args.paths,
        wanted: Wanted::Everything,
        settings: &settings,
        packs: trust.packs(&settings.rules.packs),
        view: View { session: args.session.as_deref(), lists_calls: true, ..settings.view()? },
        config: config.path,
        output: args.results.output.as_deref(),
        write_baseline: None,
        streams: true,
    };
    job.run(|_, scope| {
        Ok(Box::new(Timeline { format, scope, rows: Rows::default(), session: None, outcomes: [0; 3] }))
    })
}

struct Timeline {
    format: Format,
    scope: Scope,
    rows: Rows,
    /// That of the row that was written last.
    session: Option<u64>,
    /// How many calls were written with each.
    outcomes: [usize; 3],
}

impl Reporter for Timeline {
    fn alert(&mut self, alert: Alert, _: &mut Output) -> io::Result<()> {
        if !alert.is_suppressed() {
            self.rows.alert(&alert);
        }
        Ok(())
    }

    fn call(&mut self, call: Call, _: &mut Output) -> io::Result<()> {
        self.rows.call(call);
        Ok(())
    }

    fn answer(&mut self, answer: Answer) {
        self.rows.answer(answer);
    }

    fn pause(&mut self, out: &mut Output) -> io::Result<()> {
        self.write_rows(false, out)
    }

    fn finish(&mut self, account: &Account, out: &mut Output) -> io::Result<()> {
        self.write_rows(true, out)?;
        match self.format {
            Format::Jsonl => out.json_line(&account.to_json()),
            Format::Json => {
                let summary = safe::json(&format!("{:#}", account.to_json())).replace('\n', "\n  ");
                let before = if self.calls() == 0 { "{\n  \"calls\": [" } else { "\n  " };
                writeln!(out, "{before}],\n  \"summary\": {summary}\n}}")
            }
            Format::Text => {
                self.session.map_or(Ok(()), |_| writeln!(out))?;
                coverage::write(account, self.scope, out)?;
                let [ok, failed, unanswered] = self.outcomes.map(words::number);
                let (calls, findings) =
                    (words::count(self.calls(), "call"), words::count(account.summary.findings, "finding"));
                writeln!(out, "{calls}: {ok} ok, {failed} failed, {unanswered} unanswered. {findings}.")?;
                coverage::write_incomplete(account, out)
            }
        }
    }
}

impl Timeline {
    fn calls(&self) -> usize {
        self.outcomes.iter().sum()
    }

    fn write_rows(&mut self, has_ended: bool, out: &mut Output) -> io::Result<()> {
        while let Some(row) = self.rows.next(has_ended) {
            match self.format {
                Format::Text => self.write_text(&row, out)?,
                _ if row.outcome.is_none() => {}
                Format::Jsonl => out.json_line(&to_json(&row))?,
                Format::Json => {
                    let before = if self.calls() == 0 { "{\n  \"calls\": [" } else { "," };
                    write!(out, "{before}\n    {}", safe::json(&to_json(&row).to_string()))?;
                }
            }
            row.outcome.iter().for_each(|outcome| self.outcomes[*outcome as usize] += 1);
        }
        Ok(())
    }

    fn write_text(&mut self, Row { call, outcome, fired, .. }: &Row, out: &mut Output) -> io::Result<()> {
        let Palette { bad, warn, bold, dim, .. } = out.palette();
        let before = self.session.replace(call.session_key);
        if before != self.session {
            let name = facts::session(call.session.as_deref(), &call.file, call.user.as_deref());
            writeln!(out, "{}{bold}{name}{bold:#}", if before.is_some() { "\n" } else { "" })?;
        }
        let time = call.time.as_deref().map(|time| facts::time(time) + "  ").unwrap_or_default();
        let style = if matches!(outcome, Some(Outcome::Error | Outcome::Unanswered)) { warn } else { dim };
        let names = Vec::from_iter(
            [&call.server, &call.tool].into_iter().flatten().map(|it| safe::shortened(it, 60)),
        );
        let arguments = call.arguments.as_deref().map(|it| format!("  {}", safe::shortened(it, ARGUMENTS)));
        let (line, outcome) = (call.line, outcome.map_or("no call", Outcome::as_str));
        write!(out, "  {dim}line {line:<5} {time}{dim:#}{style}{outcome:<10}{style:#}")?;
        writeln!(out, "  {}{}", names.join(" / "), arguments.unwrap_or_default())?;
        fired.iter().try_for_each(|it @ Fired { id, severity, title, .. }| {
            let (id, title) = (safe::printable(id), safe::printable(title));
            writeln!(out, "      {bad}{severity}{bad:#} {id} {title} {dim}({}){dim:#}", it.whereabouts())
        })
    }
}

fn to_json(Row { call, outcome, result_line, fired }: &Row) -> Value {
    let mut rules = Vec::from_iter(fired.iter().map(|it| &it.id));
    rules.sort();
    rules.dedup();
    json!({
        "file": *call.file,
        "line": call.line,
        "time": call.time,
        "session": call.session,
        "user": call.user,
        "server": call.server,
        "tool": call.tool,
        "call_id": call.call_id,
        "arguments_preview": call.arguments,
        "outcome": outcome,
        "result_line": result_line,
        "rules": rules,
    })
}
