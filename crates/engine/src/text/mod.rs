//! What is done to a field's text before and after patterns run on it.

pub(crate) mod base64;
pub(crate) mod cache;
pub(crate) mod code;
mod code_compat;
pub(crate) mod language;
mod normalize;
pub(crate) mod prepared;
