//! Embeds the starter pack.

use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `rules` links to the workspace's folder, so that the packaged crate holds a copy. Where git made no link,
    // as on Windows, the folder itself is used.
    let root = Path::new(if Path::new("rules").is_dir() {
        "rules"
    } else {
        "../../rules"
    })
    .canonicalize()?;
    println!("cargo::rerun-if-changed={}", root.display());
    let mut list = String::from("&[");
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        if path
            .extension()
            .is_some_and(|extension| extension == "yaml")
        {
            let name =
                format!("built-in/{}", path.strip_prefix(&root)?.display()).replace('\\', "/");
            write!(list, "({name:?}, include_str!({path:?})),")?;
        }
    }
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("builtin.rs"),
        list + "]",
    )?)
}
