//! A glob that picks a scan's files, however the scan came to name them.

use std::path::{Component, Path, PathBuf};
use std::{env, io};

use globset::{GlobBuilder, GlobMatcher};

/// A glob for the files under a folder. `*` stays within one name, and `**` crosses folders.
#[derive(Debug, Clone)]
pub struct FileGlob {
    matcher: GlobMatcher,
    /// The absolute folder at which the matcher starts.
    base: PathBuf,
    working_folder: PathBuf,
}

impl FileGlob {
    /// A relative `glob` starts at `folder`.
    pub fn new(glob: &str, folder: &Path) -> io::Result<Self> {
        let mut start = folder.to_path_buf();
        let mut rest = glob;
        while let Some((step @ ("" | "." | ".."), after)) = rest.split_once('/') {
            start.push(if step.is_empty() { "/" } else { step });
            rest = after;
        }
        let glob = GlobBuilder::new(rest).literal_separator(true).build();
        let working_folder = env::current_dir()?;
        Ok(Self {
            matcher: glob.map_err(io::Error::other)?.compile_matcher(),
            base: resolve(&working_folder, &start),
            working_folder,
        })
    }

    /// A file that lies elsewhere is matched by its whole path, which only `**` can reach.
    pub(crate) fn is_match(&self, name: &str) -> bool {
        let file = resolve(&self.working_folder, Path::new(name));
        self.matcher
            .is_match(file.strip_prefix(&self.base).unwrap_or(&file))
    }
}

/// `path` from `start`, with no link followed. A `..` leaves only a real folder, so the hostile name
/// of an archive's member can't climb out of the archive.
fn resolve(start: &Path, path: &Path) -> PathBuf {
    let mut resolved = start.to_path_buf();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if resolved.is_dir() => {
                resolved.pop();
            }
            other => resolved.push(other),
        }
    }
    resolved
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_by_any_spelling_and_no_other() {
        let here = env::current_dir().unwrap().display().to_string();
        for (glob, folder, name, fits) in [
            ("src/**", "", "src/a/b.jsonl", true),
            ("./src/**", "", "./src/b.jsonl", true),
            ("src/**", "", &format!("{here}/src/b.jsonl"), true),
            (&format!("{here}/src/*"), "tests", "src/b.jsonl", true),
            ("logs/src/*", "..", "src/b.jsonl", true),
            ("../src/*", "tests", "src/b.jsonl", true),
            ("**/staging/*", "", "/var/log/staging/a.log", true),
            ("src/*", "", "src/a/b.jsonl", false),
            ("src/**", "", "tests/src/b.jsonl", false),
            ("src/**", "tests", "src/b.jsonl", false),
            ("src/**", "", "src/../tests/b.jsonl", false),
            ("**/logs/**", "", "src/b.jsonl", false),
            ("src/**", "", "tests/a.zip/../../src/b.jsonl", false),
        ] {
            let matcher = FileGlob::new(glob, Path::new(folder)).unwrap();
            assert_eq!(matcher.is_match(name), fits, "{glob} in {folder:?}: {name}");
        }
    }
}
