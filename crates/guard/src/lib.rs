//! Decides live traffic, by the stages that scan a log.
//!
//! | module | job |
//! |---|---|
//! | `decision` | decides one message, for the filter and the proxy alike |
//! | `filter` | answers each call on a stream, with a row or with a hook's reply |
//! | `checkpoint` | reports and records each message of the filter or of a hook |
//! | `hooks` | has a file for each agent, with what its hooks send and what they obey |
//! | `pins` | keeps tools' definitions from one run of the proxy to the next |
//! | `proxy` | stands between an MCP client and its server |
//! | `reach` | tells whether the rules could fire at all on such traffic |
//! | `record` | appends messages to a log, with what was done with them |
//! | `recorder` | writes that log over a whole run, and counts what it lacks |
//! | `state` | is where atrx keeps what outlives a process |

mod checkpoint;
mod decision;
mod filter;
mod hooks;
mod notice;
#[cfg(unix)]
pub mod pins;
#[cfg(unix)]
pub mod proxy;
pub mod reach;
mod record;
mod recorder;
mod row;
pub mod state;

pub use checkpoint::FilterOptions;
pub use decision::Decision;
pub use filter::{Filter, FilterCounts};
pub use hooks::{AGENTS, Agent};
pub use notice::Notice;
pub use row::Row;
