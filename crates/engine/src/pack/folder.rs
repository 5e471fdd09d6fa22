//! The files that lie beside a pack's rules: the logs that test cases name.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{self, Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::files::{ARCHIVE_RULES, default_packs, for_each_member};

/// Opens a file, given the folder and the file's path inside it.
type Opener =
    dyn Fn(&Path, &Path) -> io::Result<Box<dyn Read>> + Send + Sync + RefUnwindSafe + UnwindSafe;

/// A pack's folder, wherever it is kept. Nothing outside it can be read, since a rule may be a
/// stranger's.
pub struct PackFolder {
    root: PathBuf,
    open: Box<Opener>,
    /// The logs that came with one rule of a compiled pack, by the paths that its cases give.
    packed: BTreeMap<String, Vec<u8>>,
    /// Any number of cases may name one log, so each file is read once.
    cache: Mutex<HashMap<PathBuf, Arc<[u8]>>>,
}

impl std::fmt::Debug for PackFolder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.root.fmt(f)
    }
}

impl PackFolder {
    /// The most that is read of a file. A case is an excerpt of a log, and is held in memory.
    pub const MAX_BYTES: u64 = 16 << 20;

    /// The folder of the rules at `path`. `open` is given its folder, and a path from there with no
    /// `..`.
    ///
    /// A path inside the default pack has that whole pack as its folder, so that a rule's cases run
    /// the same when the rule is named alone.
    pub fn new(
        path: &Path,
        open: impl Fn(&Path, &Path) -> io::Result<Box<dyn Read>>
        + Send
        + Sync
        + RefUnwindSafe
        + UnwindSafe
        + 'static,
    ) -> Self {
        let root = match default_packs().next() {
            Some(default) if absolute(path).starts_with(absolute(&default)) => default,
            _ if path.is_dir() => path.into(),
            _ => path.with_file_name("."),
        };
        Self {
            root,
            open: Box::new(open),
            packed: BTreeMap::new(),
            cache: Mutex::default(),
        }
    }

    /// The folder of the rules at `path`, whose files are read from disk.
    pub fn on_disk(path: &Path) -> Self {
        Self::new(path, open_on_disk)
    }

    /// The archive is unpacked when a file is first asked for.
    pub(super) fn in_archive(path: &Path) -> Self {
        let archive = path.to_owned();
        let unpacked = OnceLock::new();
        let open = move |_: &Path, inside: &Path| -> io::Result<Box<dyn Read>> {
            // The error is kept as text, since an `io::Error` can't be cloned.
            let files = match unpacked
                .get_or_init(|| unpack(&archive).map_err(|error| error.to_string()))
            {
                Ok(files) => files,
                Err(cause) => return Err(io::Error::other(cause.as_str())),
            };
            let bytes = files.get(inside).ok_or(io::ErrorKind::NotFound)?;
            Ok(Box::new(io::Cursor::new(bytes.clone())))
        };
        Self {
            root: path.join(ARCHIVE_RULES),
            open: Box::new(open),
            packed: BTreeMap::new(),
            cache: Mutex::default(),
        }
    }

    /// The logs of one rule of the compiled pack at `path`. It has no other file.
    pub(super) fn of_logs(path: &Path, packed: BTreeMap<String, Vec<u8>>) -> Self {
        Self {
            root: path.into(),
            open: Box::new(|_, _| Err(io::ErrorKind::NotFound.into())),
            packed,
            cache: Mutex::default(),
        }
    }

    /// The bytes of the file that the rule in `rule_file` calls `name`.
    pub(crate) fn read(&self, rule_file: &str, name: &str) -> io::Result<Arc<[u8]>> {
        if let Some(bytes) = self.packed.get(name) {
            return Ok(bytes[..].into());
        }
        let file = absolute(&Path::new(rule_file).with_file_name(".").join(name));
        let inside = match file.strip_prefix(absolute(&self.root)) {
            Ok(inside) if Path::new(name).is_relative() => inside,
            _ => {
                return Err(io::Error::other(
                    "it is not a relative path inside the pack",
                ));
            }
        };
        let mut cache = self.cache.lock().expect("nothing fails under the lock");
        if let Some(bytes) = cache.get(inside) {
            return Ok(bytes.clone());
        }
        let reader = (self.open)(&self.root, inside)?;
        let mut bytes = Vec::new();
        reader.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > Self::MAX_BYTES {
            let message = format!("it is larger than {} MiB", Self::MAX_BYTES >> 20);
            return Err(io::Error::other(message));
        }
        let bytes: Arc<[u8]> = bytes.into();
        cache.insert(inside.into(), bytes.clone());
        Ok(bytes)
    }
}

/// The absolute form of `path`, with no `.` or `..`. It need not be on disk.
fn absolute(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path).unwrap_or_default().components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    resolved
}

fn open_on_disk(root: &Path, inside: &Path) -> io::Result<Box<dyn Read>> {
    let file = root.join(inside).canonicalize()?;
    if !file.starts_with(root.canonicalize()?) {
        return Err(io::Error::other("it links out of the pack"));
    }
    // Opening a pipe could wait for ever.
    if !file.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(Box::new(File::open(file)?))
}

fn unpack(archive: &Path) -> io::Result<HashMap<PathBuf, Vec<u8>>> {
    let mut files = HashMap::new();
    for_each_member(archive, |inside, member| {
        let mut bytes = Vec::new();
        member.read_to_end(&mut bytes)?;
        files.insert(inside.to_owned(), bytes);
        Ok(())
    })?;
    Ok(files)
}
