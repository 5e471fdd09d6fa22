//! What atrx's proxy or hook did with a message, as its record says.

use serde::{Deserialize, Serialize};

/// What was done with a message. The variants go from the mildest to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Handling {
    /// It went on as it was.
    Forwarded,
    /// It went on under `--monitor`, and would otherwise have been stopped.
    WouldRefuse,
    /// It was put to the user.
    Asked,
    /// It went no further.
    Refused,
    /// The proxy wrote it, in place of one that it refused.
    Answered,
}

impl Handling {
    /// Its name in a record and in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Forwarded => "forwarded",
            Self::WouldRefuse => "would_refuse",
            Self::Asked => "asked",
            Self::Refused => "refused",
            Self::Answered => "answered",
        }
    }
}
