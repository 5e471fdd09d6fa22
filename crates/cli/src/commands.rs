//! One module for each command.

pub(crate) mod scan;
pub(crate) mod stats;
pub(crate) mod test;
