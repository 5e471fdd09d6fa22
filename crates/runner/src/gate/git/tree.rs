//! The rule files of a git tree, chosen as they are in a folder, and the logs of their cases.

use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use atrx_engine::pack_files::{self, is_ignored, is_rule_file};
use atrx_engine::{Diagnostic, Failure, PackFolder, SourceFile};

use super::cat_file::{CatFile, Object};
use super::repository::{Repository, unreadable};

/// This is the limit for a rule on disk. It is also room for a folder of 50,000 files.
const MAX_OBJECT: u64 = 4 << 20;
const MAX_DEPTH: usize = 64;

const FOLDER_MODE: &str = "40000";
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

type RuleFile = Result<SourceFile, Diagnostic>;

/// The rule files at `inside` in `commit`, named as if they were at `shown`.
pub(crate) fn rule_files(
    repository: &Repository,
    commit: &str,
    inside: &str,
    shown: &Path,
) -> Result<Vec<RuleFile>, Failure> {
    let place = format!("{commit}:{inside}");
    let files = CatFile::run(repository, |cat_file| {
        let mut walker = TreeWalker {
            cat_file,
            ancestors: Vec::new(),
            files: Vec::new(),
        };
        walker.visit(&place, &place, shown, true)?;
        Ok(walker.files)
    });
    files.map_err(unreadable)
}

/// Enough of the file at `path` from `folder`, as it is in `commit`, to tell whether a case's log
/// is too large.
pub(crate) fn file(commit: &str, folder: &Path, path: &Path) -> io::Result<Box<dyn Read>> {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    let name = format!("{commit}:./{}", parts.join("/"));
    let object = CatFile::run(&Repository::at(folder), |cat_file| {
        cat_file.read(&name, PackFolder::MAX_BYTES)
    })?;
    match object {
        Some(Object { header, bytes }) if header.split(' ').nth(1) == Some("blob") => {
            Ok(Box::new(Cursor::new(bytes)))
        }
        _ => Err(io::Error::other("it is no file in the base")),
    }
}

struct TreeWalker<'c> {
    cat_file: &'c mut CatFile,
    /// The ids of the trees that are being walked. A link can lead back to one.
    ancestors: Vec<String>,
    files: Vec<RuleFile>,
}

impl TreeWalker<'_> {
    /// Reads `object`, which is at `place` (`COMMIT:PATH`). If it is a file, it counts only if
    /// `is_rule`.
    fn visit(&mut self, object: &str, place: &str, shown: &Path, is_rule: bool) -> io::Result<()> {
        let Some(Object { header, bytes }) = self.cat_file.read(object, MAX_OBJECT)? else {
            return Err(error_at(shown, "is missing from this clone"));
        };
        let words: Vec<_> = header.split_whitespace().collect();
        let name = shown.display().to_string();
        let is_whole = bytes.len() as u64 <= MAX_OBJECT;
        match words[..] {
            [id, "tree", _] if self.ancestors.iter().any(|ancestor| ancestor == id) => {
                let error = pack_files::unreadable(&name, &"it links to a folder above it");
                self.files.push(Err(error));
            }
            [_, "tree", _] if self.ancestors.len() == MAX_DEPTH => {
                let cause = format!("is over {MAX_DEPTH} folders deep");
                return Err(error_at(shown, &cause));
            }
            [id, "tree", _] if is_whole => {
                self.ancestors.push(id.to_owned());
                self.visit_entries(&bytes, id.len() / 2, place, shown)?;
                self.ancestors.pop();
            }
            [_, "blob", _] => {
                if is_rule {
                    self.files.push(pack_files::read_source(name, &bytes[..]));
                }
            }
            ["dangling" | "loop" | "notdir", _] => {
                let error = pack_files::unreadable(&name, &"a broken link");
                self.files.push(Err(error));
            }
            ["symlink", _] => return Err(error_at(shown, "links out of the repository")),
            _ => {
                let cause = "is neither a file nor a folder of at most 4 MiB of names";
                return Err(error_at(shown, cause));
            }
        }
        Ok(())
    }

    fn visit_entries(
        &mut self,
        mut tree: &[u8],
        id_size: usize,
        place: &str,
        shown: &Path,
    ) -> io::Result<()> {
        let is_top_of_commit = place.ends_with(':') && self.ancestors.len() == 1;
        let separator = if is_top_of_commit { "" } else { "/" };
        while !tree.is_empty() {
            let TreeEntry { mode, name, id } = TreeEntry::read(&mut tree, id_size)?;
            if is_ignored(name.as_ref()) {
                continue;
            }
            let place = format!("{place}{separator}{name}");
            let shown = shown.join(name);
            let is_rule = is_rule_file(&shown);
            if mode == SUBMODULE_MODE {
                return Err(error_at(&shown, "is a submodule"));
            } else if mode == LINK_MODE {
                // Git follows a link only when asked by path.
                self.visit(&place, &place, &shown, is_rule)?;
            } else if mode == FOLDER_MODE || is_rule {
                self.visit(&id, &place, &shown, is_rule)?;
            }
        }
        Ok(())
    }
}

struct TreeEntry {
    mode: String,
    name: String,
    id: String,
}

impl TreeEntry {
    /// Takes an entry from the start of `tree`. It is `MODE NAME`, a zero, and the bytes of an id.
    fn read(tree: &mut &[u8], id_size: usize) -> io::Result<Self> {
        let mut label = Vec::new();
        tree.read_until(0, &mut label)?;
        let mut id = vec![0; id_size];
        tree.read_exact(&mut id)?;
        let label = String::from_utf8_lossy(&label);
        let label = label.trim_end_matches('\0');
        let (mode, name) = label.split_once(' ').unwrap_or_default();
        Ok(Self {
            mode: mode.trim_start_matches('0').to_owned(),
            name: name.to_owned(),
            id: hex::encode(id),
        })
    }
}

fn error_at(path: &Path, cause: &str) -> io::Error {
    io::Error::other(format!("{} {cause}", path.display()))
}
