//! An entry of `refuse`.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

use super::path::{self, folded, is_absolute};
use crate::setting::{Fault, check_literal};

#[derive(Debug, Clone)]
pub(super) struct Refused {
    pub(super) written: String,
    /// Each way to read it, for a path that is normal and folded.
    globs: GlobSet,
}

impl Refused {
    pub(super) fn new(written: &str, roots: &[String]) -> Result<Self, Fault> {
        check_literal(written)?;
        let with_slashes = written.replace('\\', "/");
        let is_escape = written.starts_with(r"\[");
        let mut globs = if is_escape {
            Vec::new()
        } else {
            readings(&with_slashes, roots)?
        };
        // A backslash divides a path on Windows, and elsewhere escapes a wildcard.
        if with_slashes != written {
            globs.extend(readings(written, roots).unwrap_or_default());
        }
        let compiled = globs.iter().filter_map(|glob| {
            GlobBuilder::new(&folded(glob))
                .literal_separator(true)
                .backslash_escape(true)
                .build()
                .ok()
        });
        let globs = GlobSet::new(compiled)
            .ok()
            .filter(|globs| !globs.is_empty());
        Ok(Self {
            written: written.into(),
            globs: globs.ok_or("is not a glob")?,
        })
    }

    /// Whether it covers a `path` that is normal and folded.
    pub(super) fn covers(&self, path: &str) -> bool {
        self.globs.is_match(path)
    }
}

/// The globs for all at or under `entry`. An absolute one has a second, for where its links lead.
fn readings(entry: &str, roots: &[String]) -> Result<Vec<String>, Fault> {
    let entry = path::from_home(entry).ok_or("is in a home folder that atrx can't find")?;
    let mut names = Vec::from_iter(entry.split('/').filter(|name| !["", "."].contains(name)));
    names.pop_if(|last| *last == "**");
    if names.contains(&"..") {
        return Err("has `..`, which no path has once it is resolved");
    } else if entry.contains(", ") && entry.matches(", ").count() == entry.matches(' ').count() {
        return Err("is a list, and not one glob");
    }
    let under =
        |names: &[&str]| String::from_iter(names.iter().flat_map(|name| [name, "/"])) + "**";
    if !is_absolute(&entry) {
        return Ok(vec![format!("**/{}", under(&names))]);
    }
    let top = if entry.starts_with('/') { "/" } else { "" };
    let (fixed, rest) = names.split_at(
        names
            .iter()
            .take_while(|name| !name.contains(['*', '?', '[', '{']))
            .count(),
    );
    if let Some(first) = names.first().filter(|_| top == "/")
        && is_nowhere(first, roots)
    {
        return Err(
            "starts at the top of the file system, and not at a root; leave out the first `/`",
        );
    }
    let led_to = path::resolved(&format!("{top}{}", fixed.join("/"))).filter(|_| !fixed.is_empty());
    let led_to = led_to.map(|folder| globset::escape(&folder) + &under(rest));
    Ok([format!("{top}{}", under(&names))]
        .into_iter()
        .chain(led_to)
        .collect())
}

/// Whether `/name` is neither on this machine nor on the way to a root. `.gitignore` anchors a name that way.
fn is_nowhere(name: &str, roots: &[String]) -> bool {
    let folder = format!("/{name}/");
    let is_related = |root: &String| root == "/" || folded(root).starts_with(&folded(&folder));
    !name.starts_with('*')
        && !Path::new(&folder[..folder.len() - 1]).exists()
        && !roots.iter().any(is_related)
}
