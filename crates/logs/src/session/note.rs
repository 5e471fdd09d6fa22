//! What a session's journal holds. A session that is given its notes again is as it was.
//!
//! This is a stored format, and so are the hashes in it. Add a variant only at the end of its enum;
//! any other change needs a new version of the journal, and a migration.

use serde::{Deserialize, Serialize};

use super::text::saved::TextLayout;
use super::text::words::Phrase;

/// One thing that a message added to its session.
#[derive(Serialize, Deserialize)]
pub(super) struct Note {
    /// The slot of the message. That of a call is also its number.
    pub(super) slot: u64,
    pub(super) tool: Option<String>,
    pub(super) content: Content,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Content {
    /// Some notes before this one have been dropped.
    Forgotten,
    Call {
        /// The hash of the id by which its answer finds it.
        request: u64,
        /// The hash of its tool and arguments.
        key: u64,
    },
    /// What the facts of later calls read of a call's arguments.
    Arguments {
        start: Box<str>,
        hashes: Box<[(u64, u64)]>,
    },
    Answer {
        call: u64,
        /// The hash of what it says, unless it reports a failure.
        hash: Option<u64>,
    },
    Text {
        author: Author,
        /// For a result, the number of its call.
        call: Option<u64>,
        is_flagged: bool,
        /// The hash by which a repeat of it is known.
        identity: u64,
        layout: TextLayout,
    },
    /// A result held a credential, whose first words have these hashes.
    Secret { kind: String, phrase: Phrase },
    /// A behavioural rule counted a call.
    Counted {
        member: Box<GroupMember>,
        key: u64,
        number: f64,
    },
    /// A correlation picked a finding of the rule with this id.
    Linked {
        member: Box<GroupMember>,
        source: String,
    },
}

/// Who wrote a text.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Author {
    Agent,
    Tool,
    User,
}

/// A message's place in the group of a window or a correlation.
#[derive(Serialize, Deserialize)]
pub(super) struct GroupMember {
    pub(super) group: u64,
    /// The id of the group's rule.
    pub(super) rule: String,
    /// It is in nanoseconds since 1970.
    pub(super) time: i128,
}
