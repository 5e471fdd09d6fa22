//! Runs the test cases of Agent Threat Rules against a whole pack.
//!
//! Each case is tried on its own rule, which gives an [`Outcome`], and its text is tried on every
//! other rule as a [`Sample`], which gives its [`Coverage`]. It is also sent through the scanner as
//! each [`Delivery`], which shows whether the rule fires in real traffic. The crate returns data
//! and prints nothing.
//!
//! ```
//! use atrx_engine::{Engine, Options, Pack};
//! use atrx_runner::{CaseKind, Catchers, Outcome};
//!
//! let engine = Engine::new(Pack::builtin(), Options::default());
//! let report = atrx_runner::run(&engine, |_| true, &CaseKind::ALL, Catchers::All);
//! for failure in report.cases().filter_map(|result| result.failure()) {
//!     eprintln!("{failure}");
//! }
//! assert_eq!(report.count(Outcome::Missed), 0);
//! ```

mod actions;
mod add_case;
mod attempts;
mod benign;
mod cases;
mod codes;
mod delivery;
mod diagnose;
mod digest;
mod explain;
mod frameworks;
mod gate;
mod labels;
mod lint;
mod matches;
mod measure;
mod mutate;
mod outcome;
mod protection;
mod redundancy;
mod report;
mod run;
mod sample;

pub use actions::Tier;
pub use add_case::{Addition, CaseRequest, NewCase, add_case};
pub use atrx_engine::{Case, CaseKind};
pub use benign::{BenignSample, Corpus};
pub use cases::read_cases;
pub use codes::{lint_named, lints};
pub use delivery::Delivery;
pub use explain::{Explained, Presentation, Question, RuleExplanation, explain_line, explain_text};
pub use frameworks::{Framework, FrameworkEntry, cited};
pub use gate::{
    Edit, EditKind, Figure, Gain, GateFinding, GateKind, GateOptions, GateReport, GateWeight,
    Needs, Remark, Revision, Session, Waiver, gate, gate_kinds, keep_older_duplicates, pack_in_git,
    pack_on_disk,
};
pub use labels::{Relabelled, relabel};
pub use lint::{FileReport, Lint, LintLevels, known_fields, lint_rule, validate};
pub use measure::{Costs, Hit, Measurement, Measurements, costs, measure};
pub use mutate::{Mutant, Mutants, mutate};
pub use outcome::{CaseResult, Coverage, Outcome};
pub use redundancy::{could_be_redundant, redundant};
pub use report::{RuleReport, TestReport};
pub use run::{Catchers, run};
pub use sample::Sample;
