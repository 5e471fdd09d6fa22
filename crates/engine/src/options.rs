//! The choices that change an engine's verdicts.

use crate::names::Lane;
use crate::rule::{NotRun, Rule};

/// How an [`Engine`](crate::Engine) evaluates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Gives the reference engine's verdicts where it sees less than atrx.
    pub compat: bool,
    /// Which maturities may fire.
    pub lane: Lane,
    /// Also reports the rules that only Markdown code kept from firing, marked as suppressed.
    pub keep_suppressed: bool,
    /// Leaves credentials in what scans and tests with this engine quote. By default they are
    /// masked.
    pub show_secrets: bool,
    /// Tries every pattern on every text, with no prefilter. The verdicts are the same; it is for
    /// tests.
    pub no_prefilter: bool,
    /// Runs a rule whatever its status and maturity, as its test cases do.
    pub ignore_status: bool,
}

impl Options {
    pub(crate) fn why_not_run(self, rule: &Rule) -> Option<NotRun<'_>> {
        if self.ignore_status {
            rule.unevaluable().map(NotRun::Unevaluable)
        } else {
            rule.why_not_run(self.lane)
        }
    }
}
