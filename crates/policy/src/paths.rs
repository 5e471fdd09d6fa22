//! Paths as text, with `/` between their names: where one leads, and which names are the same.
//!
//! A *normal* path is absolute, and has no `.`, `..` or doubled slash. It ends in a slash, so that
//! `/app/` is no prefix of `/app-old/`.

use std::io::{self, ErrorKind};
use std::{env, fs};

use unicode_normalization::UnicodeNormalization;
use url::Url;

/// The longest path that Linux opens.
pub(crate) const MAX_BYTES: usize = 4096;

/// The most links that Linux follows in one path.
const MAX_LINKS: usize = 40;

pub(crate) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

/// Puts the home folder in the place of a leading `~`. Returns `None` if that folder is unknown, as
/// another user's always is.
pub(crate) fn expand_home(path: &str) -> Option<String> {
    let Some(rest) = path.strip_prefix('~') else {
        return Some(path.into());
    };
    if !rest.is_empty() && !rest.starts_with('/') {
        return None;
    }
    let home = env::home_dir()?.to_str()?.replace('\\', "/");
    Some(home + rest)
}

/// The working folder, as a normal path.
pub(crate) fn working_folder() -> Option<String> {
    let folder = env::current_dir().ok()?;
    Some(normal(&folder.to_str()?.replace('\\', "/")))
}

pub(crate) fn is_file_url(text: &str) -> bool {
    let start = text.get(.."file:".len()).unwrap_or_default();
    start.eq_ignore_ascii_case("file:")
}

/// The path that a `file:` URL names, if that is on this machine.
pub(crate) fn path_in_file_url(text: &str) -> Option<String> {
    let path = Url::parse(text).ok()?.to_file_path().ok()?;
    Some(path.to_str()?.into())
}

/// The normal form of an absolute path. The file system is not consulted.
pub(crate) fn normal(path: &str) -> String {
    let (mut normal, names) = split(path);
    for name in names {
        step(&mut normal, name);
    }
    normal
}

/// The normal path of the file that opening `path` would reach, or would create. Returns `None` if
/// that can't be told.
///
/// `fs::canonicalize` won't do: it fails for a file that is not there yet, and for a link to one.
pub(crate) fn resolved(path: &str) -> Option<String> {
    // A path of another kind of system has no links on this one.
    if has_drive(path) != cfg!(windows) {
        return Some(normal(path));
    }
    let (mut reached, names) = split(path);
    let mut pending: Vec<String> = names.rev().map(String::from).collect();
    let mut links = 0;
    while let Some(name) = pending.pop() {
        step(&mut reached, &name);
        let Some(mut target) = link_target(reached.trim_end_matches('/')).ok()? else {
            continue;
        };
        links += 1;
        // The links under `/proc` lead elsewhere for the tool than they do for atrx.
        if links > MAX_LINKS || reached.starts_with("/proc/") {
            return None;
        }
        if !is_absolute(&target) {
            step(&mut reached, "..");
            target.insert_str(0, &reached);
        }
        let (top, names) = split(&target);
        reached = top;
        pending.extend(names.rev().map(String::from));
    }
    Some(reached)
}

/// The normal path of each file that a tool could act on, given this absolute one. Returns `None`
/// if a link can't be followed.
pub(crate) fn targets(path: &str) -> Option<Vec<String>> {
    // The system applies `..` after it has followed a link, and many tools apply it before.
    let normal = normal(path);
    let mut spellings = vec![path.trim_end_matches('/'), normal.trim_end_matches('/')];
    spellings.dedup();
    let mut targets = Vec::new();
    for spelling in spellings {
        targets.push(resolved(&format!("{spelling}/"))?);
        if spelling.contains('/') {
            targets.push(link_itself(spelling)?);
        }
    }
    targets.dedup();
    Some(targets)
}

/// As [`resolved`], but a link in the last place is not followed. A tool that deletes or replaces a
/// link acts on the link itself.
pub(crate) fn link_itself(path: &str) -> Option<String> {
    let (folder, name) = path.rsplit_once('/')?;
    Some(normal(&(resolved(&format!("{folder}/"))? + name)))
}

/// The target, if `path` is a link. A file that doesn't exist is no link, and no error.
fn link_target(path: &str) -> io::Result<Option<String>> {
    let is_link = match fs::symlink_metadata(path) {
        Ok(metadata) => metadata.is_symlink(),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            false
        }
        Err(error) => return Err(error),
    };
    if !is_link {
        return Ok(None);
    }
    let target = fs::read_link(path)?;
    let target = target.to_str().ok_or(ErrorKind::InvalidData)?;
    if cfg!(windows) {
        return Ok(Some(target.trim_start_matches(r"\\?\").replace('\\', "/")));
    }
    Ok(Some(target.into()))
}

/// The top of an absolute path, which is `/` or a drive, and the names below it.
fn split(path: &str) -> (String, impl DoubleEndedIterator<Item = &str>) {
    let (top, below) = path.split_once('/').unwrap_or((path, ""));
    (format!("{}/", top.to_ascii_uppercase()), below.split('/'))
}

/// Goes from a normal `path` to a `name` in it.
fn step(path: &mut String, name: &str) {
    match name {
        "" | "." => {}
        ".." => {
            // The top has no parent, and stays as it is.
            if let Some(slash) = path.trim_end_matches('/').rfind('/') {
                path.truncate(slash + 1);
            }
        }
        _ => {
            path.push_str(name);
            path.push('/');
        }
    }
}

/// What the spellings of a name on macOS or Windows have in common: one letter case, and no
/// composed letters.
pub(crate) fn folded(path: &str) -> String {
    if path.is_ascii() {
        return path.to_ascii_lowercase();
    }
    // Going by way of upper case joins `ß` to `ss`, and the two forms of sigma.
    path.nfd()
        .filter(|c| !is_ignored_by_hfs(*c))
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfd()
        .collect()
}

/// Whether HFS+ skips the character when it compares names.
fn is_ignored_by_hfs(c: char) -> bool {
    matches!(
        c,
        '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}'
    )
}

/// A normal path as Windows reads it, which drops a stream's name and trailing dots and spaces from
/// each name.
pub(crate) fn on_windows(path: &str) -> String {
    let (mut normal, names) = split(path);
    for name in names {
        let name = name.split(':').next().unwrap_or(name);
        if name.trim_end() == ".." {
            step(&mut normal, "..");
        } else {
            step(&mut normal, name.trim_end_matches(['.', ' ']));
        }
    }
    normal
}
