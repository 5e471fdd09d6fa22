//! What shows that a file has changed, with no need to read it.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file as it was at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and its time of change, which show a replacement that kept the length and date.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    /// The stamp of the file at `path`, or of the archive that the path leads into.
    pub fn of(path: &Path) -> Option<Self> {
        let nearest = path.ancestors().find_map(|path| path.metadata().ok())?;
        nearest.is_file().then(|| Self::new(&nearest))
    }

    fn new(file: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.ino(), file.ctime(), file.ctime_nsec()),
        }
    }
}

/// The stamps of some files. One that is missing has none.
#[derive(Debug, Default, PartialEq)]
pub struct Stamps(Vec<(PathBuf, Option<Stamp>)>);

impl Stamps {
    /// Take these before reading the files, so that a write in between is noticed later.
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut stamps = Vec::new();
        for file in files {
            let stamp = Stamp::of(&file);
            stamps.push((file, stamp));
        }
        Self(stamps)
    }

    /// Whether no file has changed since.
    pub fn are_current(&self) -> bool {
        self.0.iter().all(|(file, seen)| Stamp::of(file) == *seen)
    }
}
