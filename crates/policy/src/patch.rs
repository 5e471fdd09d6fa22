//! Finds the files that a patch changes.

/// The lines with which a patch in the form of `apply_patch` names its files.
const HEADERS: [&str; 4] = [
    "*** Add File: ",
    "*** Update File: ",
    DELETE_HEADER,
    "*** Move to: ",
];
const DELETE_HEADER: &str = "*** Delete File: ";

/// The lines with which git names a file that it moves or copies, and may show no change to.
const GIT_HEADERS: [&str; 3] = ["rename from ", "rename to ", "copy to "];

/// A file that a patch names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PatchedFile<'a> {
    /// Its path, as the patch writes it.
    pub path: &'a str,
    /// Whether the patch deletes it.
    pub is_deleted: bool,
}

impl<'a> PatchedFile<'a> {
    /// The files of `text`, if that starts with `*** Begin Patch`.
    pub fn in_envelope(text: &'a str) -> Vec<Self> {
        if !is_envelope(text) {
            return Vec::new();
        }
        Self::after_headers(text)
    }

    /// The files of a text that is meant as a patch, in that form or as a unified diff.
    pub(crate) fn in_patch(text: &'a str) -> Vec<Self> {
        let mut files = Self::after_headers(text);
        if is_envelope(text) {
            return files;
        }
        let mut previous = "";
        for line in text.lines() {
            // Either line alone may be a changed line of the file.
            if let (Some(old), Some(new)) =
                (previous.strip_prefix("--- "), line.strip_prefix("+++ "))
            {
                let (old, new) = (path_in_diff(old), path_in_diff(new));
                let is_deleted = new == "/dev/null";
                for path in [old, new].into_iter().filter(|path| *path != "/dev/null") {
                    files.push(Self { path, is_deleted });
                }
            } else if let Some(path) = path_in_git_header(line) {
                let is_deleted = false;
                files.push(Self { path, is_deleted });
            }
            previous = line;
        }
        files.dedup();
        files
    }

    /// `apply_patch` accepts a header that is indented.
    fn after_headers(text: &'a str) -> Vec<Self> {
        let mut files = Vec::new();
        for line in text.lines().map(str::trim_start) {
            if let Some(path) = HEADERS.iter().find_map(|header| line.strip_prefix(header)) {
                files.push(Self {
                    path: path.trim(),
                    is_deleted: line.starts_with(DELETE_HEADER),
                });
            }
        }
        files
    }
}

fn is_envelope(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    text.trim_start().starts_with("*** Begin Patch")
}

fn path_in_git_header(line: &str) -> Option<&str> {
    if let Some(both) = line.strip_prefix("diff --git ") {
        return Some(both.rsplit_once(" b/")?.1);
    }
    let path = GIT_HEADERS.iter().find_map(|each| line.strip_prefix(each));
    Some(path?.trim_matches('"'))
}

/// The path in `a/src/x.rs`, which a tab and a time may follow.
fn path_in_diff(rest: &str) -> &str {
    let path = rest.split('\t').next().unwrap_or(rest);
    let path = path.trim().trim_matches('"');
    let bare = path.strip_prefix("a/").or(path.strip_prefix("b/"));
    bare.unwrap_or(path)
}
