//! Finding the words of a call in the texts of earlier messages.

pub(super) mod destinations;
pub(super) mod index;
pub(super) mod passage;
pub(super) mod payload_text;
mod prose;
pub(super) mod saved;
pub(super) mod values;
pub(super) mod words;
