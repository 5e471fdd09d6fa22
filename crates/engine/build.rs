//! Embeds the starter pack, and names the code that compiles a pack.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `rules` links to the workspace's folder, so that the packaged crate holds a copy. Where git
    // made no link, as on Windows, the folder itself is used.
    let mut root = Path::new("rules");
    if !root.is_dir() {
        root = Path::new("../../rules");
    }
    let root = root.canonicalize()?;
    println!("cargo::rerun-if-changed={}", root.display());

    let mut list = String::from("&[");
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension() == Some("yaml".as_ref()) {
            let inside = path.strip_prefix(&root)?;
            let name = format!("built-in/{}", inside.display()).replace('\\', "/");
            write!(list, "({name:?}, include_str!({path:?})),")?;
        }
    }
    list.push(']');

    let out_dir = std::env::var("OUT_DIR")?;
    std::fs::write(Path::new(&out_dir).join("builtin.rs"), list)?;
    println!("cargo::rustc-env=ATRX_COMPILER={}", compiler()?);
    Ok(())
}

/// The version and a hash of the sources, so that no build trusts an analysis that other code made.
/// A packaged crate lacks its neighbours' sources, and their versions move with its own.
fn compiler() -> Result<String, Box<dyn std::error::Error>> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "../pattern/src", "../source/src"].map(Path::new) {
        if !folder.is_dir() {
            continue;
        }
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.write(&std::fs::read(entry.path())?);
            }
        }
    }
    Ok(format!(
        "{} {:016x}",
        env!("CARGO_PKG_VERSION"),
        hasher.finish()
    ))
}
