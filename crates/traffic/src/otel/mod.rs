//! The spans and log records of OpenTelemetry, as trace rules need them.

pub(crate) mod attributes;
pub(crate) mod span;

pub use attributes::{Attributes, to_json};
pub use span::Span;

/// The structure of an export, for the stage that sees a file in order.
pub enum Telemetry<'s, 'a> {
    /// The spans that follow share some resources.
    Group {
        /// This is a later piece of the same group.
        continues: bool,
        /// Each resource, under its Jaeger process id if it has one.
        resources: Vec<(String, Attributes<'a>)>,
    },
    /// The messages that follow are this span's or log record's.
    Enter(&'s Span<'a>),
    /// The messages of that span or log record have ended.
    Leave {
        /// How many were definitions or errors, which are exported even with payloads turned off.
        incidental: u64,
    },
}
