//! One list of diagnostics, which `test`, `validate` and `gate` each fill, and a file for each
//! format that it can be written in.

pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod list;
pub(crate) mod sarif;
pub mod snippet;
