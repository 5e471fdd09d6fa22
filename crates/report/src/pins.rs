//! The results of `atrx pins`: each tool that a proxy withholds, and how its definition changed.

use std::io::{self, Write};

use serde::Serialize;

use crate::output::{Output, Palette};
use crate::rows::{self, Format};
use crate::{safe, words};

/// A tool that is withheld, or was until now. All of its text is hostile.
#[derive(Serialize)]
pub struct ToolRow<'a> {
    /// Its name.
    pub tool: &'a str,
    /// Where it stands.
    pub state: State,
    /// The id of its server.
    pub server: &'a str,
    /// The server's command.
    pub command: &'a str,
    /// The working folder, if the pins hold only there.
    pub folder: Option<&'a str>,
    /// What rules have against it.
    pub objections: &'a [String],
    /// The parts that differ from the pinned definition.
    pub changes: Vec<ChangeRow<'a>>,
}

/// Where a tool stands.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It waits for approval.
    Changed,
    /// A rule objects to it.
    Flagged,
    /// This run approved it.
    Approved,
}

/// One part of a definition.
#[derive(Serialize)]
pub struct ChangeRow<'a> {
    /// Its keys, joined by dots.
    pub path: &'a str,
    /// Its JSON as it was pinned.
    pub old: Option<&'a str>,
    /// Its JSON now.
    pub new: Option<&'a str>,
}

/// The totals, after any approval.
#[derive(Serialize)]
pub struct Summary {
    /// How many servers have pins.
    pub servers: usize,
    /// How many tools are pinned.
    pub pinned: usize,
    /// How many tools are withheld.
    pub withheld: usize,
    /// Whether every file of pins could be read.
    pub complete: bool,
}

/// Writes the `tools`, and then the `summary`.
pub fn write(
    out: &mut Output,
    format: Format,
    tools: &[ToolRow<'_>],
    summary: &Summary,
) -> io::Result<()> {
    match format {
        Format::Text => write_text(out, tools, summary),
        Format::Json => rows::json(out, "tools", tools, summary),
        Format::Jsonl => rows::json_lines(out, tools, summary),
    }
}

fn write_text(out: &mut Output, tools: &[ToolRow<'_>], summary: &Summary) -> io::Result<()> {
    for tool in tools {
        write_tool(out, tool)?;
    }
    writeln!(
        out,
        "{} pinned for {}, {} withheld.",
        words::count(summary.pinned, "tool"),
        words::count(summary.servers, "server"),
        words::number(summary.withheld),
    )?;
    if tools.iter().any(|tool| tool.state == State::Changed) {
        writeln!(out, "To accept a change, run `atrx pins --approve TOOL`.")?;
    }
    Ok(())
}

/// No value is cut short, since the user approves all of it.
fn write_tool(out: &mut Output, tool: &ToolRow<'_>) -> io::Result<()> {
    let Palette {
        good,
        bad,
        warn,
        bold,
        dim,
    } = out.palette();
    let (style, state) = match tool.state {
        State::Changed => (warn, "changed"),
        State::Flagged => (bad, "flagged"),
        State::Approved => (good, "approved"),
    };
    writeln!(
        out,
        "{style}{state}{style:#} {bold}{}{bold:#}",
        safe::printable(tool.tool)
    )?;
    let mut server = format!("server {}: {}", tool.server, tool.command);
    if let Some(folder) = tool.folder {
        server += &format!(" (in {folder})");
    }
    writeln!(out, "  {dim}{}{dim:#}", safe::printable(&server))?;
    for objection in tool.objections {
        writeln!(out, "  {}", safe::printable(objection))?;
    }
    for change in &tool.changes {
        writeln!(out, "  {}", safe::printable(change.path))?;
        for (sign, style, json) in [('-', bad, change.old), ('+', good, change.new)] {
            if let Some(json) = json {
                writeln!(out, "    {style}{sign} {}{style:#}", safe::printable(json))?;
            }
        }
    }
    writeln!(out)
}
