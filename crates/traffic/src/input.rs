//! What there is to scan: files, the files under folders, and streams.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::limits::Limits;
use crate::problem::{Cause, Skip};

/// Which files to take from a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// Logs and skill documents. A named `.md` file is a skill document, and in a folder so is
    /// each text file at or under the folder of a `SKILL.md`.
    Everything,
    /// A named file, whatever it is called, and the skill documents in a folder.
    Skills,
    /// Every file, whatever it is called.
    EveryFile,
}

enum Origin<'a> {
    Path(PathBuf),
    Reader(Box<dyn Read + Send + 'a>),
    Closed(Cause),
}

/// One log or skill document. A file is opened only when its turn comes.
pub struct Input<'a> {
    pub(crate) name: Arc<str>,
    is_skill: bool,
    /// It is only near a `SKILL.md`, so it may be no text.
    pub(crate) may_be_binary: bool,
    /// It is read as a log, even if it is a skill document too.
    pub(crate) is_log: bool,
    #[doc(hidden)]
    pub is_named: bool,
    origin: Origin<'a>,
}

impl<'a> Input<'a> {
    /// A log from any stream of bytes. Findings carry `name` as their file.
    pub fn reader(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self { is_named: true, ..Self::at(Path::new(name), Origin::Reader(Box::new(reader))) }
    }

    /// This input, read as one skill document.
    #[must_use]
    pub fn into_skill(self) -> Self {
        Self { is_skill: true, is_log: false, ..self }
    }

    /// This input of so many bytes, as a file under the folder of a skill. Unless it is Markdown it may be a log too,
    /// and if it is larger than a document may be, it is only that.
    #[doc(hidden)]
    #[must_use]
    pub fn in_skill(self, bytes: u64) -> Self {
        let is_other = !is_markdown(Path::new(&*self.name));
        let is_skill = !is_other || bytes <= Limits::default().record_bytes as u64;
        Self { is_skill, may_be_binary: is_other, is_log: is_other, ..self }
    }

    /// The file at `path`, or those under the folder in order of name. Links are followed, and `.git`
    /// is left out. What can't be read is returned too, and is reported by the scan.
    pub fn find(path: impl AsRef<Path>, wanted: Wanted) -> Vec<Self> {
        let path = path.as_ref();
        if !path.is_dir() {
            let is_skill = wanted == Wanted::Skills || is_markdown(path);
            return vec![Self {
                is_skill,
                is_log: !is_skill,
                is_named: true,
                ..Self::at(path, Origin::Path(path.into()))
            }];
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git");
        let entries = Vec::from_iter(entries);
        let manifests = entries
            .iter()
            .flatten()
            .filter(|entry| is_called_skill(entry.path()) && !entry.file_type().is_dir());
        let skills = HashSet::from_iter(manifests.filter_map(|entry| entry.path().parent()));
        let mut inputs: Vec<Self> = entries
            .iter()
            .filter_map(|entry| match entry {
                Ok(entry) => Self::in_folder(entry, &skills, wanted),
                // An error with no I/O error is a loop, which leads only to files that are listed anyway.
                Err(error) => error.io_error().map(|cause| {
                    Self::at(
                        error.path().unwrap_or(path),
                        Origin::Closed(Cause::Unreadable(cause.to_string())),
                    )
                }),
            })
            .collect();
        if inputs.is_empty() {
            inputs.push(Self {
                is_named: true,
                ..Self::at(path, Origin::Closed(Cause::Skipped(Skip::NoFiles)))
            });
        }
        inputs
    }

    /// Whether it will be read as a skill document.
    pub fn is_skill(&self) -> bool {
        self.is_skill
    }

    /// The file that will be read, if it is one.
    pub fn path(&self) -> Option<&Path> {
        if let Origin::Path(path) = &self.origin { Some(path) } else { None }
    }

    pub(crate) fn open(self) -> Result<Box<dyn Read + Send + 'a>, Cause> {
        match self.origin {
            Origin::Path(path) => match File::open(path) {
                Ok(file) => Ok(Box::new(file)),
                Err(error) => Err(Cause::Unreadable(error.to_string())),
            },
            Origin::Reader(reader) => Ok(reader),
            Origin::Closed(cause) => Err(cause),
        }
    }

    fn at(path: &Path, origin: Origin<'a>) -> Self {
        Self {
            name: path.to_string_lossy().into(),
            is_skill: false,
            may_be_binary: false,
            is_log: true,
            is_named: false,
            origin,
        }
    }

    fn in_folder(entry: &DirEntry, skills: &HashSet<&Path>, wanted: Wanted) -> Option<Self> {
        let path = entry.path();
        let is_skill = is_called_skill(path)
            || (wanted != Wanted::EveryFile && path.ancestors().any(|folder| skills.contains(folder)));
        if entry.file_type().is_dir() || (wanted == Wanted::Skills && !is_skill) {
            return None;
        }
        let origin = if !entry.file_type().is_file() {
            Origin::Closed(Cause::Skipped(Skip::NotAFile))
        } else if is_markdown(path) && !is_skill && wanted != Wanted::EveryFile {
            Origin::Closed(Cause::Skipped(Skip::NotASkill))
        } else {
            Origin::Path(path.into())
        };
        let input = Self::at(path, origin);
        Some(match wanted {
            _ if !is_skill => input,
            Wanted::Skills => input.in_skill(0).into_skill(),
            _ => input.in_skill(entry.metadata().map_or(0, |file| file.len())),
        })
    }
}

fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md"])
}

pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    unpacked_name(path)
        .extension()
        .is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn is_called_skill(path: &Path) -> bool {
    unpacked_name(path).as_os_str().eq_ignore_ascii_case("SKILL.md")
}

/// The file's name, less a suffix that compressing it added.
pub fn unpacked_name(path: &Path) -> &Path {
    let is_packed = path.extension().is_some_and(|extension| {
        ["gz", "zst", "zstd"].iter().any(|suffix| extension.eq_ignore_ascii_case(suffix))
    });
    Path::new(if is_packed { path.file_stem() } else { path.file_name() }.unwrap_or_default())
}
