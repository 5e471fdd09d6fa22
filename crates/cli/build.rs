//! Compiles the built-in pack, since a hook starts once for each call and has no time to parse it.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The engine holds the rules, and Cargo runs this again whenever the engine changes.
    println!("cargo::rerun-if-changed=build.rs");
    let compiled = Path::new(&std::env::var("OUT_DIR")?).join("builtin.bin");
    std::fs::write(compiled, atrx_engine::Pack::compile_builtin())?;
    Ok(())
}
