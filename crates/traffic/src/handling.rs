//! What atrx's proxy or hook did with a message, as its record says.

use serde::{Deserialize, Serialize};

/// The latest version of the record's format.
pub const RECORD_VERSION: u32 = 2;

/// What a record says of a message that was not simply forwarded.
#[derive(Debug)]
pub struct Handled {
    /// What was done.
    pub handling: Handling,
    /// The message was on its way to the client, so any call that it repeats had run.
    pub is_to_client: bool,
    /// Why it was done. Records of version 1 don't say.
    pub reasons: Vec<String>,
    /// In a list of tools, those that it was done to. With none, it was done to the whole message.
    pub tools: Vec<String>,
}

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
    /// The handling that a record's `action` names. A forwarded message has no `action`.
    pub(crate) fn named(action: &str) -> Option<Self> {
        [
            Self::WouldRefuse,
            Self::Asked,
            Self::Refused,
            Self::Answered,
        ]
        .into_iter()
        .find(|handling| handling.as_str() == action)
    }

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
