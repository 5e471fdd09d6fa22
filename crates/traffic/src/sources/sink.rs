//! Where a search puts what it finds.

use super::Locator;
use super::otel::Telemetry;
use crate::message::Message;
use crate::pieces::Piece;
use crate::problem::Cause;

/// Takes what is found in an input, in order.
pub trait Sink {
    /// A message, with the means to tell where its parts are.
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>);
    /// A result that holds no text, and so is no message to scan.
    fn empty_result(&mut self, _result: &Message<'_>, _locator: &mut Locator<'_>) {}
    /// Something on this line could not be read.
    fn problem(&mut self, line: u64, cause: Cause);
    /// Part of a text that the log has in several records.
    fn piece(&mut self, _piece: Piece) {}
    /// A skill document, with its file's bytes if they are not those of the text.
    fn skill(&mut self, _document: &str, _file: Option<&[u8]>) {}
    /// The structure of an OpenTelemetry export, round the messages that it holds.
    fn telemetry(&mut self, _seen: Telemetry<'_, '_>, _locator: &mut Locator<'_>) {}
    /// A header that names the session of all that follows.
    fn start_session(&mut self, _id: &str) {}
    /// Whether what the user and the model said makes messages too.
    fn wants_conversation(&self) -> bool {
        false
    }
    /// Whether to read no more of a message than the reference engine would be given.
    fn is_compat(&self) -> bool {
        false
    }
}
