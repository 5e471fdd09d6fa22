//! Bytes to messages to events. No rule runs here.
//!
//! | step | modules | runs |
//! |---|---|---|
//! | paths to inputs | `input`, `walk`, `selection`, `agent_files`, `archive` | in order |
//! | bytes to text to records | `feed`, `compressed`, `framing`, `split` | in order, on one thread at a time |
//! | records to messages | `json`, `sources`, `settings`, `sink` | on any thread, a batch at a time |
//! | texts of several records to messages | `pieces` | in order, in the caller |
//! | a live stream to messages | `live` | as each call arrives |
//! | messages to events | `message`, `layers`, `events` | wherever the message is |

mod agent_files;
mod archive;
mod bookkeeping;
mod colours;
mod compressed;
mod counts;
mod events;
mod feed;
mod fetch;
mod file_name;
mod framing;
mod garbled;
mod handling;
mod input;
pub mod json;
mod layers;
mod limits;
mod live;
mod message;
pub mod otel;
mod padded;
mod pieces;
mod problem;
mod rotation;
mod saved_result;
mod selection;
mod setting;
mod settings;
mod sink;
mod skill;
mod sources;
mod split;
#[cfg(test)]
mod testing;
mod texts;
pub mod time;
mod walk;

pub use compressed::Contents;
pub use counts::Counts;
pub use events::{OwnedPart, PayloadForm, Provenance};
pub use feed::{Batch, BatchReport, Ending, Feed};
pub use fetch::Fetch;
pub use file_name::unpacked_name;
pub use handling::{Handled, Handling, RECORD_VERSION};
pub use input::{Input, InputFilter};
pub use layers::{Layer, Layers};
pub use limits::{ArchiveLimit, Limit, Limits};
pub use live::{
    LiveCall, LiveCalls, StrictObject, WireKind, WireLine, WireMessage, WireTool, read_hook_message,
};
pub use message::{CallReading, Context, Message, Part, RecordKind, Role, Sequel, SpanForm};
pub use pieces::{Joined, Pieces};
pub use problem::{Cause, Omission, Problem, Skip};
pub use rotation::Rotation;
pub use saved_result::SavedResult;
pub use selection::loaded_by_agents;
pub use sink::{Locator, MessageSink, Piece};
pub use texts::Messages;
