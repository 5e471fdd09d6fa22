//! File names as URIs.

use std::collections::HashMap;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// The URI of each file in a log: relative if it is under the current folder, and otherwise
/// `file:`.
pub(super) struct Uris<'a>(HashMap<&'a str, String>);

impl<'a> Uris<'a> {
    pub(super) fn new(files: impl Iterator<Item = &'a str>) -> Self {
        let root = fs::canonicalize(".").unwrap_or_default();
        let mut uris = HashMap::new();
        for file in files {
            uris.entry(file)
                .or_insert_with(|| uri(Path::new(file), &root));
        }
        Self(uris)
    }

    /// The URI of one of the files that were given to `new`.
    pub(super) fn of(&self, file: &str) -> &str {
        &self.0[file]
    }
}

fn uri(file: &Path, root: &Path) -> String {
    let named = without_dots(&root.join(file));
    // GitHub can't show a result in a symbolic link, so the real file comes first.
    let real = fs::canonicalize(file).ok();
    let relative = real
        .iter()
        .chain([&named])
        .find_map(|path| path.strip_prefix(root).ok());
    if let Some(relative) = relative
        && relative.is_relative()
    {
        if relative.as_os_str().is_empty() {
            return ".".to_owned();
        }
        return encoded(relative);
    }
    let absolute = match path::absolute(file) {
        Ok(path) => without_dots(&path),
        Err(_) => named,
    };
    format!("file:///{}", encoded(&absolute))
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                plain.pop();
            }
            _ => plain.push(component),
        }
    }
    plain
}

fn encoded(path: &Path) -> String {
    let mut segments = Vec::new();
    for component in path.components() {
        if component != Component::RootDir {
            let name = component.as_os_str().as_encoded_bytes();
            segments.push(percent_encode(name, RESERVED).to_string());
        }
    }
    segments.join("/")
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_under_the_root_are_relative() {
        for (file, expected) in [
            (
                "./logs/../a:b #1%?é\\.log",
                "a%3Ab%20%231%25%3F%C3%A9%5C.log",
            ),
            ("/project/logs/a.log", "logs/a.log"),
            ("/project", "."),
            ("/project-2/x/../a b.log", "file:///project-2/a%20b.log"),
            ("<stdin>", "%3Cstdin%3E"),
        ] {
            assert_eq!(uri(Path::new(file), Path::new("/project")), expected);
        }
    }
}
