//! The crate as its callers use it.

mod accounting;
mod agents;
mod chains;
mod damage;
mod events;
mod facts;
mod guard;
mod jsonrpc;
mod layers;
mod otel;
mod reading;
mod saving;
mod skills;
mod sources;
mod support;
mod windows;
mod wire;
mod wrappers;
