//! Scans logs, skill documents and live traffic with Agent Threat Rules.
//!
//! ```
//! use atrx_engine::{Engine, Options, Pack};
//! use atrx_logs::Scanner;
//!
//! let engine = Engine::new(Pack::builtin(), Options::default());
//! let log = r#"{"jsonrpc":"2.0","id":1,"result":{"content":[]}}"#;
//! let report = Scanner::new(&engine).scan_text(log);
//! assert!(report.alerts.is_empty() && report.summary.is_complete());
//! ```
//!
//! A [`Scanner`] hands each [`Alert`] to a [`Sink`], and ends with a [`Summary`]. `atrx-traffic`
//! turns bytes into messages, and the stages here take them on:
//!
//! | stage | module | runs |
//! |---|---|---|
//! | a message to its alerts, by rules and policies | `examine` | in parallel |
//! | each message to its session | `run` | in input order |
//! | calls, facts, windows, correlations and traces | `session` | in order of time, in parallel |
//! | the period, masking, ignores, the baseline and redaction | `triage` | in the results' order |
//! | delivery to the sink, and the totals | `reporter` | in the results' order |

mod alert;
mod baseline;
mod call;
mod call_part;
mod config;
mod ended_input;
mod every_match;
mod evidence;
mod examine;
mod excerpt;
mod explain;
mod fields;
mod file_glob;
mod finding;
mod fingerprint;
mod ignore;
mod live;
mod masking;
mod message;
mod origin;
mod own_host;
mod parallel;
mod period;
mod plan;
mod policy_check;
mod pseudonyms;
mod reporter;
mod request_check;
mod run;
mod scanner;
mod session;
mod sink;
mod spool;
mod summary;
mod template;
mod triage;

pub use alert::{Alert, AlertKind, BlockedCall};
pub use atrx_traffic::{
    ArchiveLimit, Cause, Contents, Counts, Handling, Input, InputFilter, Limit, Limits, Messages,
    Omission, PayloadForm, Problem, Skip, time,
};
pub use baseline::Baseline;
pub use call::{ListedAnswer, ListedCall};
pub use evidence::Evidence;
pub use excerpt::{Excerpt, ExcerptStyle};
pub use explain::{
    Attempt, EventOutline, ExplainRequest, ExplainRules, ExplainedMessage, ExplainedPayload,
    RuleAttempts,
};
pub use fields::{EventFields, FieldText};
pub use file_glob::FileGlob;
pub use finding::{Finding, Subject};
pub use ignore::Ignore;
pub use live::LiveScanner;
pub use masking::masker_for;
pub use origin::Origin;
pub use own_host::OwnHost;
pub use period::Period;
pub use pseudonyms::Pseudonyms;
pub use scanner::Scanner;
pub use session::journal::SessionFiles;
pub use sink::{Report, Sink};
pub use summary::{
    CallCounts, CappedList, ListedProblem, PeriodCounts, SessionCounts, SkippedFile, Summary,
    UnevaluableRule,
};
