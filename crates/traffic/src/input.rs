//! What there is to scan: files, the files under folders, and streams.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::limits::Limits;
use crate::links::Links;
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
    /// It is only near a `SKILL.md`, so it is no document unless it is text.
    pub(crate) may_be_binary: bool,
    /// It is read as a log, even if it is a skill document too.
    pub(crate) is_log: bool,
    /// The caller asked for this very input, so finding nothing in it is a problem.
    pub is_named: bool,
    origin: Origin<'a>,
}

impl<'a> Input<'a> {
    /// A log from any stream of bytes. Findings carry `name` as their file.
    pub fn reader(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self {
            is_named: true,
            ..Self::at(Path::new(name), Origin::Reader(Box::new(reader)))
        }
    }

    /// This input, read as one skill document.
    #[must_use]
    pub fn into_skill(self) -> Self {
        Self {
            is_skill: true,
            is_log: false,
            ..self
        }
    }

    /// This input of so many bytes, as a file under the folder of a skill. Unless it is Markdown it
    /// may be a log too, and if it is larger than a document may be, it is only that, and a problem
    /// if it holds no messages.
    #[must_use]
    pub fn in_skill(self, bytes: u64) -> Self {
        let is_other = !is_markdown(Path::new(&*self.name));
        let is_skill = !is_other || bytes <= Limits::default().record_bytes as u64;
        Self {
            is_skill,
            may_be_binary: is_other,
            is_log: is_other,
            is_named: !is_skill,
            ..self
        }
    }

    /// The file at `path`, or those under the folder in order of name. Links are followed, unless
    /// they lead out of a skill, and `.git` is left out. What can't be read is returned too, and is
    /// reported by the scan.
    pub fn find(path: impl AsRef<Path>, wanted: Wanted) -> Vec<Self> {
        let path = path.as_ref();
        let is_skill = wanted == Wanted::Skills || is_markdown(path);
        let mut links = Links::default();
        let mut leaves_skill =
            |path: &Path, levels| wanted != Wanted::EveryFile && links.leaves_skill(path, levels);
        // A shell's `skill/*` names each link in the skill.
        if (is_skill || path.is_dir()) && leaves_skill(path, 1) {
            return vec![Self::at(path, Origin::Closed(Cause::LeavesSkill))];
        } else if !path.is_dir() {
            return vec![Self {
                is_skill,
                is_log: !is_skill,
                is_named: true,
                ..Self::at(path, Origin::Path(path.into()))
            }];
        }
        let entries = walk(path, leaves_skill);
        let files = entries.iter().filter_map(|entry| match entry {
            Ok(entry) => (!entry.file_type().is_dir()).then(|| entry.path()),
            Err((path, _)) => Some(&**path),
        });
        let skills = HashSet::from_iter(
            files
                .filter(|file| is_called_skill(file))
                .filter_map(Path::parent),
        );
        let mut inputs: Vec<Self> = entries
            .iter()
            .filter_map(|entry| match entry {
                Ok(entry) => Self::in_folder(entry, &skills, wanted),
                Err((path, cause)) => Some(Self::at(path, Origin::Closed(cause.clone()))),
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
        if let Origin::Path(path) = &self.origin {
            Some(path)
        } else {
            None
        }
    }

    /// Why it will not be read, if that is known before it is opened.
    pub fn refusal(&self) -> Option<&Cause> {
        if let Origin::Closed(cause) = &self.origin {
            Some(cause)
        } else {
            None
        }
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
            || (wanted != Wanted::EveryFile
                && path.ancestors().any(|folder| skills.contains(folder)));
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

/// All under `folder` in order of name, with the cause where one can't be read.
fn walk(
    folder: &Path,
    mut leaves_skill: impl FnMut(&Path, usize) -> bool,
) -> Vec<Result<DirEntry, (PathBuf, Cause)>> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut walk = walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git");
    let mut entries = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if entry.path_is_symlink() && leaves_skill(entry.path(), entry.depth()) => {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                entries.push(Err((entry.into_path(), Cause::LeavesSkill)));
            }
            Ok(entry) => entries.push(Ok(entry)),
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                // An error with no I/O error is a loop, which leads only to files that are listed
                // anyway.
                let unreadable = error
                    .io_error()
                    .map(|cause| Cause::Unreadable(cause.to_string()));
                let cause = leaves_skill(path, error.depth())
                    .then_some(Cause::LeavesSkill)
                    .or(unreadable);
                entries.extend(cause.map(|cause| Err((path.into(), cause))));
            }
        }
    }
    entries
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md"])
}

pub(crate) fn has_extension(path: &Path, known: &[&str]) -> bool {
    unpacked_name(path)
        .extension()
        .is_some_and(|own| known.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub(crate) fn is_called_skill(path: &Path) -> bool {
    unpacked_name(path)
        .as_os_str()
        .eq_ignore_ascii_case("SKILL.md")
}

/// The file's name, less a suffix that compressing it added.
pub fn unpacked_name(path: &Path) -> &Path {
    let is_packed = path.extension().is_some_and(|extension| {
        ["gz", "zst", "zstd"]
            .iter()
            .any(|suffix| extension.eq_ignore_ascii_case(suffix))
    });
    Path::new(
        if is_packed {
            path.file_stem()
        } else {
            path.file_name()
        }
        .unwrap_or_default(),
    )
}
