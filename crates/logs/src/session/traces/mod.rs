//! Gathers a scan's spans into traces. A trace's last span may come anywhere, so trace rules run at
//! the scan's end, on the little that was set aside of each span.

pub(crate) mod attributes;
pub(crate) mod export;
mod findings;
pub(crate) mod gather;
pub(crate) mod note;
