//! What is done to a field's text before and after patterns run on it.

pub(crate) mod base64;
mod code;
mod code_compat;
mod normalize;
pub(crate) mod view;
