//! The file that holds one server's pins. It is replaced whole, so reading it needs no lock.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atrx_source::Failure;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::definition::Definition;
use crate::state;

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct PinFile {
    format_version: u32,
    pub(super) server: Server,
    pub(super) tools: BTreeMap<String, Pin>,
}

/// What the user is shown of a server.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Server {
    /// Its credentials are masked.
    pub(super) command: String,
    /// The working folder, if the pins hold only there.
    pub(super) folder: Option<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Pin {
    pub(super) pinned: Option<Definition>,
    /// What the server last listed, if that was withheld.
    pub(super) pending: Option<Pending>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) definition: Definition,
    /// What rules have against it.
    pub(super) objections: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Store {
    pub(super) path: PathBuf,
    /// What a new file says of its server.
    server: Server,
}

impl Store {
    /// The store of the server that `command` starts in the working folder.
    ///
    /// A command that names a relative path is another server in each folder. Any other is the same
    /// everywhere. A file that exists decides first, so making or removing a path sheds no pins.
    pub(super) fn of(command: &[OsString]) -> Result<Self, Failure> {
        let pins = folder()?;
        // A command can't name a path in a folder that is gone.
        let here = std::env::current_dir().unwrap_or_default();
        let store = |folder: Option<&Path>| Self {
            path: pins.join(key(command, folder) + ".json"),
            server: Server {
                command: shown(command),
                folder: folder.map(|folder| folder.display().to_string()),
            },
        };
        let (local, global) = (store(Some(&here)), store(None));
        if local.path.exists() || (!global.path.exists() && names_relative_path(command)) {
            Ok(local)
        } else {
            Ok(global)
        }
    }

    /// The store of each server that has pins, in the order of their ids.
    pub(super) fn all() -> Result<Vec<Self>, Failure> {
        let folder = folder()?;
        let unreadable = |error| unusable(&folder, "read", error);
        let mut stores = Vec::new();
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            if path.extension().is_some_and(|ending| ending == "json") {
                let server = Server::default();
                stores.push(Self { path, server });
            }
        }
        stores.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(stores)
    }

    /// A short name for its server.
    pub(super) fn id(&self) -> String {
        let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
        name.chars().take(12).collect()
    }

    pub(super) fn read(&self) -> Result<PinFile, Failure> {
        let mut bytes = Vec::new();
        let read = File::open(&self.path)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
        match read {
            Ok(_) => parse(&bytes).map_err(|cause| {
                unusable(&self.path, "read", cause).with_advice(
                    "restore the file, or delete it to pin whatever the server lists next",
                )
            }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(PinFile {
                format_version: FORMAT_VERSION,
                server: self.server.clone(),
                tools: BTreeMap::new(),
            }),
            Err(error) => Err(unusable(&self.path, "read", error)),
        }
    }

    /// Lets `change` have the pins while no other process may, and saves them if they changed.
    pub(super) fn update<T>(
        &self,
        change: impl FnOnce(&mut BTreeMap<String, Pin>) -> T,
    ) -> Result<T, Failure> {
        let unwritable = |error| unusable(&self.path, "write", error);
        let _lock = self.lock().map_err(unwritable)?;
        let mut file = self.read()?;
        let before = file.tools.clone();
        let changed = change(&mut file.tools);
        if file.tools != before {
            self.replace(&file).map_err(unwritable)?;
        }
        Ok(changed)
    }

    /// The lock is on a file of its own, since the pins' file is replaced.
    fn lock(&self) -> io::Result<File> {
        let path = self.path.with_file_name("lock");
        let file = state::private_file().append(true).create(true).open(path)?;
        file.lock()?;
        Ok(file)
    }

    fn replace(&self, file: &PinFile) -> io::Result<()> {
        let bytes = serde_json::to_vec_pretty(file)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(io::Error::other(format!(
                "they would take more than {limit} MiB"
            )));
        }
        // A temporary file is its owner's alone.
        let mut new = NamedTempFile::new_in(self.path.with_file_name(""))?;
        new.write_all(&bytes)?;
        new.as_file().sync_all()?;
        new.persist(&self.path)?;
        Ok(())
    }
}

fn parse(bytes: &[u8]) -> Result<PinFile, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let damaged = |error| format!("the file is damaged ({error})");
    let Versioned { format_version } = serde_json::from_slice(bytes).map_err(damaged)?;
    if format_version != FORMAT_VERSION {
        return Err(format!(
            "this atrx doesn't know version {format_version} of the file"
        ));
    }
    let file: PinFile = serde_json::from_slice(bytes).map_err(damaged)?;
    for pin in file.tools.values() {
        let pending = pin.pending.iter().map(|pending| &pending.definition);
        if !pending.chain(&pin.pinned).all(Definition::is_object) {
            return Err("the file is damaged (a definition is no JSON object)".into());
        }
    }
    Ok(file)
}

fn folder() -> Result<PathBuf, Failure> {
    state::folder("pins").map_err(|error| {
        Failure::new(format!("cannot make a folder for the pins: {error}"))
            .with_advice("set XDG_STATE_HOME to a folder that you may write")
    })
}

fn unusable(path: &Path, verb: &str, cause: impl Display) -> Failure {
    Failure::new(format!(
        "cannot {verb} the pins in {}: {cause}",
        path.display()
    ))
    .with_advice("check that you may read and write there, and that the disk has room")
}

/// No word of a command holds a NUL, so no two commands have the same bytes.
fn key(command: &[OsString], folder: Option<&Path>) -> String {
    let mut hash = Sha256::new();
    hash.update(
        folder
            .unwrap_or(Path::new(""))
            .as_os_str()
            .as_encoded_bytes(),
    );
    for word in command {
        hash.update([0]);
        hash.update(word.as_encoded_bytes());
    }
    hex::encode(hash.finalize())
}

fn names_relative_path(command: &[OsString]) -> bool {
    command.iter().enumerate().any(|(index, word)| {
        let word = word.to_string_lossy();
        // A program with no slash is found on `PATH`.
        if index == 0 && !word.contains('/') {
            return false;
        }
        // A path may be an option's value, or a word in a script.
        let mut paths = word.split(['=', ' ']).chain([&*word]).map(Path::new);
        paths.any(|path| path.is_relative() && path.exists())
    })
}

fn shown(command: &[OsString]) -> String {
    let words = Vec::from_iter(command.iter().map(|word| word.to_string_lossy()));
    atrx_secrets::masked(&words.join(" ")).into_owned()
}
