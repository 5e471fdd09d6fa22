//! Finding the words of a call in the texts of earlier messages.

pub(super) mod indexed;
pub(super) mod passage;
pub(super) mod values;
mod words;
