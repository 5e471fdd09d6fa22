//! Flags that several commands take, and the tables of `atrx.toml` that hold the same settings.

pub(crate) mod config;
pub(crate) mod flags;
mod gate;
mod ignores;
pub(crate) mod lints;
mod moment;
pub(crate) mod scan;
