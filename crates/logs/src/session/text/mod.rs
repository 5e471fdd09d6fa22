//! Finding the words of a call in the texts of earlier messages.

pub(super) mod index;
pub(super) mod passage;
pub(super) mod payload_text;
pub(super) mod values;
pub(super) mod words;
