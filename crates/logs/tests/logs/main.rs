//! The crate as its callers use it.

mod accounting;
mod events;
mod jsonrpc;
mod reading;
mod support;
