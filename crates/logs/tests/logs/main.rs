//! The crate as its callers use it.

mod accounting;
mod agents;
mod calls;
mod correlations;
mod damage;
mod events;
mod facts;
mod jsonrpc;
mod layers;
mod loaded;
mod markers;
mod memory;
mod order;
mod otel;
mod reading;
mod saved_results;
mod saving;
mod skills;
mod sources;
mod strays;
mod summary;
mod support;
mod triage;
mod windows;
mod wire;
mod wrappers;
