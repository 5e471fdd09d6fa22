//! The verdict of a run, which several formats state.

/// How a run ended. Combine two with `max`: not finishing outranks failing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It is done, with nothing to report.
    Clean,
    /// A case failed, or there is a finding that counts.
    Failed,
    /// Something could not be read or decided.
    Incomplete,
}

impl Status {
    /// The exit status of the process.
    pub fn code(self) -> u8 {
        match self {
            Self::Clean => 0,
            Self::Failed => 1,
            Self::Incomplete => 2,
        }
    }
}
