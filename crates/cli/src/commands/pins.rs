//! `atrx pins`: show the tools that proxies withhold, and approve a changed one.

use std::path::Path;

use atrx_guard::pins::{Review, WithheldTool};
use atrx_report::pins::{self, ChangeRow, State, Summary, ToolRow};
use atrx_report::{Format, Status};

use crate::error::{self, Error};
use crate::settings::flags;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if no tool is withheld or the approval is done, 1 if a tool is withheld, 2 on an error."
)]
pub(crate) struct Args {
    /// Accept this tool's changed definition, also for a proxy that is running
    #[arg(long, value_name = "TOOL")]
    approve: Option<String>,

    /// Take only the server with this id, where several have a tool of one name
    #[arg(long, value_name = "ID")]
    server: Option<String>,

    #[command(flatten)]
    results: flags::Results<Format>,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut out = args.results.open(None::<&Path>)?;
    let mut review = Review::read(args.server.as_deref())?;
    let mut status = Status::Clean;
    for failure in std::mem::take(&mut review.failures) {
        status = Error::from(failure).report();
    }
    let complete = status == Status::Clean;

    let approved = args.approve.map(|tool| review.approve(&tool)).transpose()?;
    let rows = match &approved {
        Some(tool) => vec![ToolRow {
            state: State::Approved,
            ..row(tool)
        }],
        None => review.withheld.iter().map(row).collect(),
    };
    if complete && approved.is_none() && !rows.is_empty() {
        status = Status::Failed;
    }
    let summary = Summary {
        servers: review.servers,
        pinned: review.pinned,
        withheld: review.withheld.len(),
        complete,
    };
    let written = pins::write(&mut out, args.results.format(), &rows, &summary);
    error::close(out, written, status)
}

fn row(tool: &WithheldTool) -> ToolRow<'_> {
    let changes = tool.differences.iter().map(|difference| ChangeRow {
        path: &difference.path,
        old: difference.old.as_deref(),
        new: difference.new.as_deref(),
    });
    ToolRow {
        tool: &tool.tool,
        state: if tool.objections.is_empty() {
            State::Changed
        } else {
            State::Flagged
        },
        server: &tool.server,
        command: &tool.command,
        folder: tool.folder.as_deref(),
        objections: &tool.objections,
        changes: changes.collect(),
    }
}
