//! Reads MCP logs and scans them with Agent Threat Rules.
//!
//! ```
//! use atrx_engine::{Engine, Options, Pack};
//! use atrx_logs::Scanner;
//!
//! let engine = Engine::new(Pack::builtin(), Options::default());
//! let report = Scanner::new(&engine).scan_text(r#"{"jsonrpc":"2.0","id":1,"result":{"content":[]}}"#);
//! assert!(report.findings.is_empty() && report.summary.is_complete());
//! ```
//!
//! | stage | module | runs |
//! |---|---|---|
//! | paths to inputs | `input` | in order |
//! | bytes to text to records | `feed`, `compressed`, `decode`, `event_fields`, `split` | in order, on one thread at a time |
//! | records to messages | `json`, `sources` | in parallel |
//! | messages to events to findings | `message`, `examine`, `finding` | in parallel |
//! | calls to violations, with policies | `policing` | in parallel, then counted in order |
//! | pairing, totals and delivery | `pairing`, `scanner` | in order, on the calling thread |

mod call;
mod compressed;
mod event_fields;
mod examine;
mod feed;
mod finding;
mod fingerprint;
mod input;
mod json;
mod limits;
mod message;
mod pairing;
mod parallel;
mod policing;
mod problem;
mod reach;
mod report;
mod scanner;
mod sources;
mod split;
mod template;
#[cfg(test)]
mod testing;
mod texts;
mod traces;

pub use call::{Request, Requests};
pub use finding::{Excerpt, Finding, Subject};
pub use input::{Input, Wanted};
pub use limits::{Limit, Limits};
pub use policing::{Breach, CallCounts};
pub use problem::{Cause, Omission, Problem, Skip};
pub use report::{Counts, FileReport, Report, Summary, Update};
pub use scanner::Scanner;
pub use texts::{Contents, Messages};
