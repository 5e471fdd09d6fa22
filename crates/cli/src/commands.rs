//! One module for each command.

pub(crate) mod completions;
pub(crate) mod new;
pub(crate) mod scan;
pub(crate) mod stats;
pub(crate) mod test;
