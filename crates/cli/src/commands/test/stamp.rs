//! What shows that a file has changed, with no need to read it.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and its time of change, which show a replacement that kept the length and date.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    /// The stamp of the file at `path`, or of the archive that the path leads into.
    pub(super) fn of(path: &Path) -> Option<Self> {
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
