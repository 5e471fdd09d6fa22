//! Where atrx keeps what outlives a process. Only its owner may read any of it.

use std::fs::{DirBuilder, OpenOptions};
use std::io;
use std::path::PathBuf;

use etcetera::BaseStrategy;

/// The folder of this `name` in atrx's state, which is made if it is missing.
pub fn folder(name: &str) -> io::Result<PathBuf> {
    let base = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    let root = base.state_dir().unwrap_or_else(|| base.cache_dir());
    let folder = root.join("atrx").join(name);
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder)?;
    Ok(folder)
}

/// Options with which a file that is created is its owner's alone.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
