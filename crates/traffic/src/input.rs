//! What there is to scan: files, the files under folders, and streams.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::compressed::{Bytes, Contents, TextStream};
use crate::file_name::{is_called_skill, is_markdown};
use crate::limits::Limits;
use crate::problem::{Cause, Skip};
use crate::saved_result::SavedResult;

/// Which files to take from a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputFilter {
    /// Logs, saved results and skill documents. A named `.md` file is a skill document, and in a
    /// folder so is each text file at or under the folder of a `SKILL.md`.
    Everything,
    /// A named file, whatever it is called, and the skill documents in a folder.
    Skills,
    /// Every file, whatever it is called.
    EveryFile,
}

enum Backing<'a> {
    Path(PathBuf),
    Reader(Bytes<'a>),
    /// It will not be read, for this reason.
    Refused(Cause),
}

/// One log, saved result or skill document. A file is opened only when its turn comes.
pub struct Input<'a> {
    pub(crate) name: Arc<str>,
    is_skill: bool,
    /// It is only beside a `SKILL.md`, so it is no document unless it is text.
    pub(crate) may_be_binary: bool,
    /// It is read as a log, even if it is a skill document too.
    pub(crate) is_log: bool,
    /// It is read as one result, unless it is a skill document.
    pub(crate) saved_result: Option<SavedResult>,
    /// The caller asked for this very input, so finding nothing in it is a problem.
    pub is_named: bool,
    /// It may never end.
    is_stream: bool,
    backing: Backing<'a>,
}

impl<'a> Input<'a> {
    /// A log from any bytes that will end. Findings carry `name` as their file.
    pub fn reader(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self {
            is_named: true,
            ..Self::at(Path::new(name), Backing::Reader(Box::new(reader)))
        }
    }

    /// A log that may never end, such as standard input.
    pub fn stream(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self {
            is_stream: true,
            ..Self::reader(name, reader)
        }
    }

    /// Whether it may never end, as a [`Self::stream`] or a named pipe.
    pub fn is_stream(&self) -> bool {
        let is_pipe = |path: &Path| path.metadata().is_ok_and(|file| !file.is_file());
        self.is_stream || self.path().is_some_and(is_pipe)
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

    /// This input, which is `bytes` long, read as a file under the folder of a skill.
    ///
    /// Unless it is Markdown it is read as a log too. If it is larger than a document may be, it is
    /// only a log, and a problem if it holds no messages.
    #[must_use]
    pub fn in_skill(self, bytes: u64) -> Self {
        let is_markdown = is_markdown(Path::new(&*self.name));
        let is_skill = is_markdown || bytes <= Limits::default().record_bytes as u64;
        Self {
            is_skill,
            may_be_binary: !is_markdown,
            is_log: !is_markdown,
            is_named: !is_skill,
            ..self
        }
    }

    /// The file at `path`, or those under the folder in order of name. Links are followed, unless
    /// they lead out of a skill, and `.git` is left out. What can't be read is returned too, and is
    /// reported by the scan. A transcript comes after its saved results, as it does in a folder.
    pub fn find(path: impl AsRef<Path>, wanted: InputFilter) -> Vec<Self> {
        let path = path.as_ref();
        let input = Self::at(path, Backing::Path(path.into()));
        let is_skill = wanted == InputFilter::Skills || input.is_document();
        let mut links = Links::new(wanted);
        // A shell's `skill/*` names each link in the skill.
        if (is_skill || path.is_dir()) && links.leaves_skill(path, 1) {
            return vec![Self::at(path, Backing::Refused(Cause::LeavesSkill))];
        }
        if path.is_dir() {
            let mut inputs = Self::find_in_folder(path, wanted, &mut links);
            if inputs.is_empty() {
                inputs.push(Self {
                    is_named: true,
                    ..Self::at(path, Backing::Refused(Cause::Skipped(Skip::NoFiles)))
                });
            }
            return inputs;
        }
        let mut inputs = Vec::new();
        if wanted == InputFilter::Everything
            && let Some(folder) = SavedResult::folder_of(path)
            && folder.is_dir()
        {
            inputs = Self::find_in_folder(&folder, wanted, &mut links);
        }
        inputs.push(Self {
            is_skill,
            is_log: !is_skill,
            is_named: true,
            ..input
        });
        inputs
    }

    /// Keeps the first of each saved result, which may be both named and found by its transcript.
    pub fn drop_repeated_results(inputs: &mut Vec<Self>) {
        let mut seen = HashSet::new();
        inputs.retain(|input| {
            let identity = || {
                let result = input.saved_result.clone()?;
                Some((result, fs::canonicalize(input.path()?).ok()?))
            };
            identity().is_none_or(|identity| seen.insert(identity))
        });
    }

    fn find_in_folder(folder: &Path, wanted: InputFilter, links: &mut Links) -> Vec<Self> {
        let entries = walk(folder, links);
        let mut skill_folders = HashSet::new();
        for entry in &entries {
            let file = match entry {
                Ok(entry) => entry.path(),
                Err((path, _)) => path,
            };
            if is_called_skill(file)
                && let Some(parent) = file.parent()
            {
                skill_folders.insert(parent);
            }
        }
        let mut inputs = Vec::new();
        for entry in &entries {
            match entry {
                Ok(entry) => inputs.extend(Self::of_entry(entry, &skill_folders, wanted)),
                Err((path, cause)) => inputs.push(Self::at(path, Backing::Refused(cause.clone()))),
            }
        }
        inputs
    }

    /// The name that findings and problems carry.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// Whether it will be read as a skill document.
    pub fn is_skill(&self) -> bool {
        self.is_skill
    }

    /// The file that will be read, if it is one.
    pub fn path(&self) -> Option<&Path> {
        if let Backing::Path(path) = &self.backing {
            Some(path)
        } else {
            None
        }
    }

    /// Why it will not be read, if that is known before it is opened.
    pub fn refusal(&self) -> Option<&Cause> {
        if let Backing::Refused(cause) = &self.backing {
            Some(cause)
        } else {
            None
        }
    }

    /// Reads all of it.
    ///
    /// # Errors
    /// If it can't be read to its end, or its text is longer than `max_bytes`.
    pub fn contents(self, max_bytes: usize) -> Result<Contents, Cause> {
        let mut contents = Contents::default();
        TextStream::open(self.open()?)?.read_to_end(max_bytes, &mut contents)?;
        Ok(contents)
    }

    pub(crate) fn open(self) -> Result<Bytes<'a>, Cause> {
        match self.backing {
            Backing::Path(path) => match File::open(path) {
                Ok(file) => Ok(Box::new(file)),
                Err(error) => Err(Cause::Unreadable(error.to_string())),
            },
            Backing::Reader(reader) => Ok(reader),
            Backing::Refused(cause) => Err(cause),
        }
    }

    /// Whether it is Markdown that no tool returned.
    fn is_document(&self) -> bool {
        self.saved_result.is_none() && is_markdown(Path::new(&*self.name))
    }

    fn at(path: &Path, backing: Backing<'a>) -> Self {
        let saved_result = match backing {
            // A relative path may start inside the session's folder.
            Backing::Path(_) => SavedResult::at(&path::absolute(path).unwrap_or(path.into())),
            _ => SavedResult::at(path),
        };
        Self {
            name: path.to_string_lossy().into(),
            is_skill: false,
            may_be_binary: false,
            is_log: true,
            saved_result,
            is_named: false,
            is_stream: false,
            backing,
        }
    }

    fn of_entry(
        entry: &DirEntry,
        skill_folders: &HashSet<&Path>,
        wanted: InputFilter,
    ) -> Option<Self> {
        let path = entry.path();
        let is_skill = is_called_skill(path)
            || (wanted != InputFilter::EveryFile
                && path
                    .ancestors()
                    .any(|folder| skill_folders.contains(folder)));
        if wanted == InputFilter::Skills && !is_skill {
            return None;
        }
        let mut input = Self::at(path, Backing::Path(path.into()));
        if !entry.file_type().is_file() {
            input.backing = Backing::Refused(Cause::Skipped(Skip::NotAFile));
        } else if input.is_document() && !is_skill && wanted != InputFilter::EveryFile {
            input.backing = Backing::Refused(Cause::Skipped(Skip::NotASkill));
        }
        if !is_skill {
            Some(input)
        } else if wanted == InputFilter::Skills {
            Some(input.in_skill(0).into_skill())
        } else {
            Some(input.in_skill(entry.metadata().map_or(0, |file| file.len())))
        }
    }
}

/// Everything under `folder` but the folders themselves, in order of name, with the cause where
/// something can't be read.
fn walk(folder: &Path, links: &mut Links) -> Vec<Result<DirEntry, (PathBuf, Cause)>> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut walk = walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git");
    let mut entries = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry)
                if entry.path_is_symlink() && links.leaves_skill(entry.path(), entry.depth()) =>
            {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                entries.push(Err((entry.into_path(), Cause::LeavesSkill)));
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => entries.push(Ok(entry)),
            // An error with no I/O error is a loop, which leads only to files that are listed
            // anyway.
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                if links.leaves_skill(path, error.depth()) {
                    entries.push(Err((path.into(), Cause::LeavesSkill)));
                } else if let Some(cause) = error.io_error() {
                    entries.push(Err((path.into(), Cause::Unreadable(cause.to_string()))));
                }
            }
        }
    }
    entries
}

/// Finds the links that lead out of a skill. A skill is someone else's work, so it may not choose
/// which other files are read.
struct Links {
    knows_skills: bool,
    /// The result of [`homes_of`] for each folder, so that a folder of many links is listed once.
    homes: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Links {
    fn new(wanted: InputFilter) -> Self {
        Self {
            knows_skills: wanted != InputFilter::EveryFile,
            homes: HashMap::new(),
        }
    }

    /// Whether `path` is a link that leads out of the outermost skill among the `levels` folders
    /// above it.
    fn leaves_skill(&mut self, path: &Path, levels: usize) -> bool {
        if !self.knows_skills || !path.is_symlink() {
            return false;
        }
        // A link that leads nowhere is reported when it is opened.
        let Ok(target) = fs::canonicalize(path) else {
            return false;
        };
        let folders: Vec<&Path> = path.ancestors().skip(1).take(levels).collect();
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
