//! A language server for rule files.
//!
//! It runs `validate` and `test` on an editor's buffer, and puts their results in the protocol's
//! terms. It judges no rule itself.

mod buffer;
mod check;
mod completion;
mod diagnostics;
mod hover;
mod project;
mod server;
#[cfg(test)]
mod tests;
mod workspace;

use std::path::PathBuf;

use atrx_engine::{Failure, Options};
use atrx_report::Status;
use atrx_runner::LintLevels;
use lsp_server::Connection;

use crate::server::Server;

/// What the commands would use in the working folder. The server asks again as files change.
pub trait Settings {
    /// The packs that a rule is tested beside, each laid over those before it.
    fn packs(&self) -> Vec<PathBuf>;

    /// The file that [`Self::lint_levels`] reads, if there is one.
    fn file(&self) -> Option<PathBuf>;

    /// The levels of the lints.
    fn lint_levels(&self) -> Result<LintLevels, Failure>;

    /// The engine's options.
    fn options(&self) -> Options;
}

/// Serves the editor on standard input and output until it leaves. The folder that it has open
/// becomes the process's working folder.
///
/// As the protocol asks, the status is clean only if the editor sent `shutdown` first.
///
/// # Errors
/// If the input is not the protocol, or the output is closed.
pub fn serve(settings: &dyn Settings) -> Result<Status, Failure> {
    let (connection, threads) = Connection::stdio();
    let status = Server::new(connection, settings).run()?;
    threads.join().map_err(|error| {
        Failure::new(format!("cannot talk to the editor: {error}"))
            .with_advice("have an editor start `atrx server` as a language server")
    })?;
    Ok(status)
}
