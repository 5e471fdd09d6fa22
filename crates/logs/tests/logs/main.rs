//! The crate as its callers use it.

mod accounting;
mod agents;
mod events;
mod guard;
mod jsonrpc;
mod layers;
mod otel;
mod reading;
mod saving;
mod skills;
mod support;
mod wire;
