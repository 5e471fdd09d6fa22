//! Loads Agent Threat Rules and evaluates events against them.
//!
//! Load a [`Pack`], build an [`Engine`] once, and share it between threads.
//!
//! ```
//! use atrx_engine::{Engine, Event, EventKind, Options, Pack, Source};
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
//! let (pack, errors) = Pack::from_sources(vec![Source::new("walrus.yaml", rule)]);
//! assert!(errors.is_empty());
//! let engine = Engine::new(pack, Options::default());
//!
//! let text = "a Pur\u{200B}ple walrus";
//! let evaluation = engine.evaluate(&Event::new(EventKind::ToolResponse, text));
//! let span = evaluation.findings[0].matches[0].span.clone().unwrap();
//! assert_eq!(&text[span], "Pur\u{200B}ple walrus");
//! ```

mod case;
mod evaluate;
mod event;
mod fact;
mod names;
mod outcome;
mod pack;
mod read;
mod rule;
mod setting;
mod text;
mod trace;

#[doc(hidden)]
pub use atrx_source::yaml;
pub use atrx_source::{Diagnostic, Failure, Level, Source, Spanned};
#[doc(hidden)]
pub use case::CaseLog;
pub use case::{Case, CaseKind};
#[doc(hidden)]
pub use evaluate::Reading;
pub use evaluate::{Engine, Options};
pub use event::Event;
#[doc(hidden)]
pub use fact::Fact;
pub use names::{EventKind, Lane, Severity, UnknownName};
pub use outcome::{ConditionReport, Decoded, Evaluation, Explanation, Finding, Match, Verdict};
#[doc(hidden)]
pub use pack::files as pack_files;
pub use pack::loaded::Loaded;
pub use pack::select::SelectBy;
pub use pack::{LoadError, Pack};
#[doc(hidden)]
pub use read::{pattern_body, refused_by_reference};
#[doc(hidden)]
pub use rule::chain::Chain;
#[doc(hidden)]
pub use rule::metadata::head_of;
pub use rule::metadata::{Metadata, Response, Spans};
#[doc(hidden)]
pub use rule::window::{Aggregation, CallAttributes, Window};
pub use rule::{Condition, Method, Rule};
#[doc(hidden)]
pub use setting::Settings;
#[doc(hidden)]
pub use text::code::Regions;
pub use trace::Trace;
