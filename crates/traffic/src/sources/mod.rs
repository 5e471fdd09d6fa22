//! Records to messages. The kinds of log are told apart by their shape. Most are rows of `shapes`,
//! and the others have a file each.
//!
//! | module | job |
//! |---|---|
//! | `record` | lists the sources in order of precedence, and accounts for what none of them took |
//! | `search` | finds the JSON in a record, and offers each object in it, outermost first |
//! | `transcript` | builds the messages of an agent's own records |
//! | `strays` | collects the text that no source claims, so that it is scanned all the same |

mod antigravity;
mod catalogue;
mod claude_code;
mod client_log;
mod cline;
mod codex;
mod config;
mod deltas;
mod fields;
mod gateway;
mod glued;
mod har;
mod jsonrpc;
mod literals;
mod loaded;
mod own_record;
mod record;
mod reference;
mod search;
mod shape;
mod shapes;
mod speech;
mod sse;
mod strays;
mod swe_agent;
mod telemetry;
mod torn;
mod transcript;
mod unclaimed;
mod vscode;
mod wrapper;

pub(crate) use jsonrpc::rest_of_call;
pub(crate) use record::{read_record, read_wire_message};
pub(crate) use transcript::{name_tool, outputs, text_of};
