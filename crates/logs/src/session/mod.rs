//! All that a message's alerts owe to the messages before it.
//!
//! A session (`state`) takes its messages in order:
//!
//! | module, in the order that they run | gives |
//! |---|---|
//! | `calls` | the number and the tool of the call that a message belongs to |
//! | `facts` | the findings of rules that read a session's facts |
//! | `duplicates` | each finding once, however often its call is recorded |
//! | `policy_tally` | each checked call once, with its violations |
//!
//! Then `groups` judge what may span sessions: a server's definitions, `windows` and
//! `correlations`. Two drivers run the same sessions and groups. `files` sets every message aside,
//! and judges each session in order of time. `stream` judges each message at once, and may forget.
//! It can keep a `journal` of `note`s, from which another process goes on.
//! `traces` gathers spans for trace rules, which run at the end of either.

mod bounded;
mod calls;
mod capacity;
mod correlations;
mod current;
mod duplicates;
mod facts;
pub(crate) mod files;
mod groups;
pub(crate) mod journal;
mod note;
mod order;
mod outline;
pub(crate) mod payload;
mod policy_tally;
pub(crate) mod results;
mod state;
pub(crate) mod stream;
mod text;
mod time_order;
pub(crate) mod traces;
mod windows;
