//! The one JSON reader for logs. It takes what a client would take and a strict reader would not:
//! lone surrogates, repeated keys, deep nesting, and values that stop short.
//!
//! A [`Document`] is a flat list of nodes that point into the text. Nothing recurses, and a string
//! is unescaped only when it is asked for.

mod document;
mod escape;
mod stringify;
mod strings;
#[cfg(test)]
mod tests;
mod value;

pub use document::Document;
pub(crate) use document::{ResumedArray, is_bare};
pub(crate) use escape::unescape;
pub(crate) use stringify::stringify;
pub(crate) use strings::{Aside, MIN_ENCODED_DIGITS, Strings, StringsView};
pub use value::Value;
pub(crate) use value::{PathStep, is_same_but_for_case};
