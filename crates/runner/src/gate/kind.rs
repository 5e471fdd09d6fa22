//! The kinds of thing that the gate can find.

use atrx_engine::Level;
use atrx_source::words;

/// What a finding does to the verdict, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GateWeight {
    /// The change makes something worse.
    Regression,
    /// The gate could not tell.
    Undecided,
    /// It is worth a reviewer's look.
    Note,
}

impl GateWeight {
    pub(crate) fn level(self) -> Level {
        if self == Self::Note {
            Level::Warning
        } else {
            Level::Error
        }
    }
}

/// What a check needs besides the two packs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// The rules' own cases are enough.
    Nothing,
    /// A benign corpus.
    Corpus,
    /// Logs of attacks.
    AttackLogs,
}

/// A kind of finding. Each is a constant in the file of the check that finds it.
#[derive(Debug)]
pub struct GateKind {
    /// The name for programs, such as `lost-attack`.
    pub code: &'static str,
    /// A heading for findings of this kind.
    pub title: &'static str,
    /// The weight of its findings, unless the check or the settings give one another.
    pub weight: GateWeight,
    /// Without this it is not checked.
    pub needs: Needs,
    /// One line on what it finds.
    pub summary: &'static str,
    /// Why it matters, in Markdown. The last paragraph says what to do.
    pub explanation: &'static str,
}

impl GateKind {
    /// What to do about such a finding, on one line.
    pub(super) fn advice(&self) -> String {
        words::one_line(self.explanation.rsplit("\n\n").next().unwrap_or_default())
    }
}

impl PartialEq for GateKind {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// Any check may run out of budget, so this kind belongs to no one of them.
pub(super) const UNDECIDED: &GateKind = &GateKind {
    code: "undecided",
    title: "Checks that could not be decided",
    weight: GateWeight::Undecided,
    needs: Needs::Nothing,
    summary: "the gate could not decide a check",
    explanation: "\
A match ran out of budget, or a log could not be scanned whole. The change is not known to be \
safe, so the exit status is 2. In practice only a backreference uses up the budget.

Simplify the pattern, shorten the text, or fix the log.",
};
