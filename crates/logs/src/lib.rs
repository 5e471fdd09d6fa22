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
//! `atrx-traffic` turns bytes into messages, and the stages here take them on:
//!
//! | stage | modules | runs |
//! |---|---|---|
//! | a message to its alerts, by rules and policies | `examine`, `policing` | in parallel |
//! | what earlier messages add: pairing, facts, windows, chains, traces | `session`, `ledger` | in input order, on the calling thread |
//! | masking of credentials | `masking` | as each update is delivered |
//! | ignores, the baseline, redaction and the summary row | `account`, `ignore`, `baseline` | in the caller's [`Account`] |
//!
//! A [`Scanner`] runs them on logs, and a [`Guard`] on live calls.

mod account;
mod alert;
mod baseline;
mod breach;
mod call;
mod every_match;
mod evidence;
mod examine;
mod excerpt;
mod finding;
mod fingerprint;
mod guard;
mod ignore;
mod keys;
mod ledger;
mod masking;
mod observe;
mod parallel;
mod policing;
mod report;
mod scanner;
mod session;
mod template;
mod view;

pub use account::Account;
pub use alert::{Alert, Origin};
pub use atrx_traffic::{
    Cause, Contents, Counts, Input, Limit, Limits, Messages, Omission, Problem, Skip, Wanted,
};
#[doc(hidden)]
pub use atrx_traffic::{Form, Hook, WireKind, WireLine, WireMessage, time};
pub use baseline::Baseline;
pub use breach::{Breach, CallCounts};
pub use evidence::Evidence;
pub use excerpt::Excerpt;
pub use finding::{Finding, Subject};
pub use guard::{Decision, Guard};
#[doc(hidden)]
pub use observe::{Observer, Payload};
pub use report::{FileReport, Report, SessionCounts, Summary, Update};
pub use scanner::Scanner;
#[doc(hidden)]
pub use {
    call::{Answer, Call},
    guard::Judge,
    ignore::Ignore,
    keys::Keys,
    view::{PeriodCounts, View},
};
