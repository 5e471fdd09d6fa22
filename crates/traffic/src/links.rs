//! Links in a skill's folder. A skill is someone else's work, so it may not choose which other
//! files are read.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::input::is_called_skill;

/// Remembers each folder that it has looked into, so that a folder of many links is listed once.
#[derive(Default)]
pub(crate) struct Links {
    homes: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Links {
    /// Whether `path` is a link that leads out of the outermost skill among the `levels` folders
    /// above it.
    pub(crate) fn leaves_skill(&mut self, path: &Path, levels: usize) -> bool {
        // One that leads nowhere is reported when it is opened.
        let Some(target) = path
            .is_symlink()
            .then(|| fs::canonicalize(path).ok())
            .flatten()
        else {
            return false;
        };
        let folders = Vec::from_iter(path.ancestors().skip(1).take(levels));
        for folder in folders.into_iter().rev() {
            let homes = self
                .homes
                .entry(folder.into())
                .or_insert_with(|| homes_of(folder));
            if !homes.is_empty() {
                return !homes.iter().any(|home| target.starts_with(home));
            }
        }
        false
    }
}

/// The real folders of the skill in `folder`, if it is one. Tools that install a skill file by file
/// link its `SKILL.md` to the one in their store, and that folder is the skill's too.
fn homes_of(folder: &Path) -> Vec<PathBuf> {
    let folder = Path::new(".").join(folder);
    let mut files = fs::read_dir(&folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let Some(manifest) = files.find(|file| is_called_skill(file) && !file.is_dir()) else {
        return Vec::new();
    };
    let stored = fs::canonicalize(manifest)
        .ok()
        .filter(|file| is_called_skill(file));
    let store = stored.and_then(|file| Some(file.parent()?.to_owned()));
    fs::canonicalize(folder).into_iter().chain(store).collect()
}
