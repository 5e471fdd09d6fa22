//! The files that lie beside a pack's rules: the logs that test cases name.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{self, Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::files::{ARCHIVE_RULES, default_packs, each_member};

type Open =
    dyn Fn(&Path, &Path) -> io::Result<Box<dyn Read>> + Send + Sync + RefUnwindSafe + UnwindSafe;

/// A pack's folder, wherever it is kept. Nothing outside it can be read, since a rule may be a stranger's.
pub struct PackFolder {
    root: PathBuf,
    open: Box<Open>,
    /// Any number of cases may name one log.
    known: Mutex<HashMap<PathBuf, Arc<[u8]>>>,
}

impl std::fmt::Debug for PackFolder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.root.fmt(f)
    }
}

impl PackFolder {
    /// The most that is read of a file. A case is an excerpt of a log, and is held in memory.
    pub const MAX_BYTES: u64 = 16 << 20;

    /// The folder of the rules at `path`. `open` is given its folder, and a path from there with no `..`.
    ///
    /// Part of the default pack has all of that as its folder, so that a rule tests the same when it is named alone.
    pub fn new(
        path: &Path,
        open: impl Fn(&Path, &Path) -> io::Result<Box<dyn Read>>
        + Send
        + Sync
        + RefUnwindSafe
        + UnwindSafe
        + 'static,
    ) -> Self {
        let default = default_packs()
            .next()
            .filter(|default| whole(path).starts_with(whole(default)));
        let own = || {
            if path.is_dir() {
                path.into()
            } else {
                path.with_file_name(".")
            }
        };
        Self {
            root: default.unwrap_or_else(own),
            open: Box::new(open),
            known: Mutex::default(),
        }
    }

    pub(super) fn on_disk(path: &Path) -> Self {
        Self::new(path, |root, inside| {
            match root.join(inside).canonicalize()? {
                file if !file.starts_with(root.canonicalize()?) => {
                    Err(io::Error::other("it links out of the pack"))
                }
                // Opening a pipe could wait for ever.
                file if !file.is_file() => Err(io::Error::other("it is not a regular file")),
                file => Ok(Box::new(File::open(file)?)),
            }
        })
    }

    pub(super) fn in_archive(path: &Path) -> Self {
        let (archive, unpacked) = (path.to_owned(), OnceLock::new());
        let unpack = move || {
            let mut files = HashMap::new();
            let read = each_member(&archive, |inside, member| {
                let mut bytes = Vec::new();
                member
                    .read_to_end(&mut bytes)
                    .map(|_| _ = files.insert(inside.to_owned(), bytes))
            });
            read.map(|()| files).map_err(|error| error.to_string())
        };
        let open = move |_: &Path, inside: &Path| -> io::Result<Box<dyn Read>> {
            let files = unpacked
                .get_or_init(&unpack)
                .as_ref()
                .map_err(|cause| io::Error::other(&**cause))?;
            Ok(Box::new(io::Cursor::new(
                files.get(inside).ok_or(io::ErrorKind::NotFound)?.clone(),
            )))
        };
        Self {
            root: path.join(ARCHIVE_RULES),
            open: Box::new(open),
            known: Mutex::default(),
        }
    }

    /// The bytes of the file that the rule in `rule_file` calls `name`.
    pub(crate) fn read(&self, rule_file: &str, name: &str) -> io::Result<Arc<[u8]>> {
        let (file, root) = (
            whole(&Path::new(rule_file).with_file_name(".").join(name)),
            whole(&self.root),
        );
        let inside = file
            .strip_prefix(root)
            .ok()
            .filter(|_| Path::new(name).is_relative());
        let inside =
            inside.ok_or_else(|| io::Error::other("it is not a relative path inside the pack"))?;
        let mut known = self.known.lock().expect("nothing fails under the lock");
        if let Some(bytes) = known.get(inside) {
            return Ok(bytes.clone());
        }
        let (limit, mut bytes) = (Self::MAX_BYTES, Vec::new());
        match (self.open)(&self.root, inside)?
            .take(limit + 1)
            .read_to_end(&mut bytes)? as u64
            > limit
        {
            true => Err(io::Error::other(format!(
                "it is larger than {} MiB",
                limit >> 20
            ))),
            false => Ok(known.entry(inside.into()).or_insert(bytes.into()).clone()),
        }
    }
}

/// `path` from the top, with no `.` or `..`. It need not be on disk.
fn whole(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in path::absolute(path).unwrap_or_default().components() {
        if part == Component::ParentDir {
            _ = whole.pop()
        } else {
            whole.push(part)
        }
    }
    whole
}
