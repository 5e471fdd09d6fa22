//! Runs the test cases of Agent Threat Rules against a whole pack.
//!
//! Each case is tried on its own rule, which gives an [`Outcome`], and its text is tried on every other
//! rule as a [`Sample`], which gives its [`Coverage`]. It is also sent through the scanner as each
//! [`Delivery`], which shows whether the rule fires in real traffic. The crate returns data and prints nothing.
//!
//! ```
//! use atrx_engine::{Engine, Options, Pack};
//! use atrx_runner::{CaseKind, Outcome};
//!
//! let engine = Engine::new(Pack::builtin(), Options::default());
//! let report = atrx_runner::run(&engine, |_| true, &CaseKind::ALL);
//! for failure in report.cases().filter_map(|result| result.failure()) {
//!     eprintln!("{failure}");
//! }
//! assert_eq!(report.count(Outcome::Missed), 0);
//! ```

#[doc(hidden)]
pub mod account;
mod actions;
mod benign;
mod cases;
mod delivery;
mod diagnose;
mod frameworks;
mod gate;
mod labels;
mod lint;
mod marked;
mod measure;
mod mutate;
mod outcome;
mod redundancy;
mod report;
mod run;
mod sample;
mod trial;

pub use actions::Tier;
pub use atrx_engine::{Case, CaseKind};
pub use benign::{BenignSample, Corpus};
pub use cases::read_cases;
pub use delivery::Delivery;
pub use gate::{
    GateFinding, GateKind, GateReport, GateWeight, Revision, Waiver, gate, pack_in_git, pack_on_disk,
};
pub use lint::{FileReport, Lint, LintLevels, Linter, lint_named, lint_rule, lints, validate};
pub use measure::{Costs, Measurement, costs, measure};
pub use outcome::{CaseResult, ConditionResult, Coverage, Outcome};
pub use report::{Report, RuleReport};
pub use run::run;
pub use sample::Sample;
// These serve the command, and are no promise to other programs.
#[doc(hidden)]
pub use {
    frameworks::{Cited, Framework, cited},
    labels::{Relabelled, relabel},
    marked::Marked,
    measure::{Hit, measure_with_problems},
    mutate::{Mutant, mutate},
    redundancy::redundant,
    run::run_briefly,
};
