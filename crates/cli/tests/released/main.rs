//! Files that a release wrote or read must open in every later one.

mod command;
mod library;

use std::path::PathBuf;

const WALRUS: &str = "ATR-2026-DRAFT-a11ce0";

fn file(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/released/files", name]
        .iter()
        .collect()
}
