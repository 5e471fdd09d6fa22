//! The crate as its callers use it.

mod accounting;
mod agents;
mod damage;
mod events;
mod guard;
mod jsonrpc;
mod layers;
mod otel;
mod reading;
mod saving;
mod skills;
mod sources;
mod support;
mod wire;
mod wrappers;
