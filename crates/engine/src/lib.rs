//! Loads Agent Threat Rules and evaluates events against them.
//!
//! Load a [`Pack`], build an [`Engine`] once, and share it between threads.
//!
//! ```
//! use atrx_engine::{Engine, Event, EventKind, Options, Pack, SourceFile};
//!
//! let rule = r"
//! id: ATR-2026-DRAFT-0a1b2c
//! title: Purple walrus
//! agent_source: {type: mcp_exchange}
//! detection:
//!   conditions:
//!     - {field: content, operator: regex, value: 'purple\s+walrus'}
//! ";
//! // Or `Pack::load("rules")?`, or `Pack::builtin()`.
//! let source = SourceFile::new("walrus.yaml", rule);
//! let pack = Pack::builder().sources([source]).build().into_result()?;
//! let engine = Engine::new(pack, Options::default());
//!
//! let text = "a Pur\u{200B}ple walrus";
//! let evaluation = engine.evaluate(&Event::new(EventKind::ToolResponse, text));
//! let span = evaluation.findings[0].matches[0].span.clone().unwrap();
//! assert_eq!(&text[span], "Pur\u{200B}ple walrus");
//! # Ok::<(), atrx_engine::LoadError>(())
//! ```

mod call;
mod case;
mod evaluate;
mod evaluation;
mod event;
mod explanation;
mod fact;
mod names;
mod options;
mod pack;
mod read;
mod routing;
mod rule;
mod text;
mod trace;

pub use atrx_pattern::ascii_prefix;
pub use atrx_source::{Diagnostic, Failure, Level, SourceFile, Spanned};
pub use call::{Argument, CallFact, CallFacts, SETTINGS_FIELDS};
pub use case::{Case, CaseKind, CaseLog, TRAFFIC_CASES};
pub use evaluate::{Engine, Evaluator};
pub use evaluation::{Evaluation, Finding, Match};
pub use event::Event;
pub use explanation::{ConditionResult, Explanation, Verdict};
pub use fact::Fact;
pub use names::{EventKind, Lane, Severity, UnknownName};
pub use options::Options;
pub use pack::Pack;
pub use pack::builder::{LoadError, LoadedPack, PackBuilder};
pub use pack::files as pack_files;
pub use pack::folder::PackFolder;
pub use pack::narrow::SelectBy;
pub use read::patterns::{pattern_body, refused_by_reference};
pub use routing::Channels;
pub use rule::condition::Condition;
pub use rule::correlation::Correlation;
pub use rule::fields::{AgentSource, Maturity, RuleStatus, ScanTarget};
pub use rule::metadata::{Metadata, Response, Spans, head_of};
pub use rule::provenance::Provenance;
pub use rule::window::{Aggregation, CallAttributes, Window};
pub use rule::{Detection, NotRun, Rule};
pub use text::base64::Decoded;
pub use text::code::CodeRegions;
pub use trace::Trace;
