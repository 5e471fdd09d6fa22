//! A language server for rule files.
//!
//! It runs `validate` and `test` on an editor's buffer, and puts their results in the protocol's
//! terms. It judges no rule itself.

mod buffer;
mod case_summary;
mod check;
mod completion;
mod diagnostics;
mod hover;
mod project;
mod server;
mod settings;
#[cfg(test)]
mod tests;
mod workspace;

use atrx_engine::Failure;
use atrx_report::Status;
use lsp_server::Connection;

use crate::server::Server;
pub use crate::settings::Settings;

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
