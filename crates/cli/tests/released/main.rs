//! Programs written against version 0.1.0, and files that it wrote or read.
//!
//! These pin a promise. Add to them, but never change one to make it pass.

mod command;
mod engine;
mod logs;
mod pattern;
mod policy;
mod runner;

use std::path::PathBuf;

use atrx_engine::{Engine, Options, Pack};

const WALRUS: &str = "ATR-2026-DRAFT-a11ce0";
const SEAL: &str = "ATR-2026-DRAFT-b0b000";

fn file(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/released/files", name].iter().collect()
}

fn text(name: &str) -> String {
    std::fs::read_to_string(file(name)).unwrap()
}

fn engine(pack: &str) -> Engine {
    Engine::new(Pack::load(file(pack)).unwrap(), Options::default())
}
