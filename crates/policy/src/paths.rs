//! Paths as text, with `/` between their names: where one leads, and which names are the same.

use std::io::ErrorKind;
use std::{env, fs};

use unicode_normalization::UnicodeNormalization;

/// The most links that Linux follows in one path.
const MAX_LINKS: usize = 40;

pub(crate) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

/// `path` with the home folder in place of a leading `~`. Another user's home is not looked up.
pub(crate) fn from_home(path: &str) -> Option<String> {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => Some(format!(
            "{}{rest}",
            env::home_dir()?.to_str()?.replace('\\', "/")
        )),
        Some(_) => None,
        None => Some(path.into()),
    }
}

/// An absolute path without `.`, `..` and doubled slashes. It ends in a slash, so `/app/` is no prefix of `/app-old/`.
pub(crate) fn normal(path: &str) -> String {
    let (mut normal, names) = split(path);
    names.for_each(|name| step(&mut normal, name));
    normal
}

/// The normal path of the file that opening `path` would reach, or would create. Nothing if that can't be told.
///
/// `fs::canonicalize` won't do, since it fails for a file that is not there yet, and for a link to one.
pub(crate) fn resolved(path: &str) -> Option<String> {
    if has_drive(path) != cfg!(windows) {
        return Some(normal(path));
    }
    let (mut done, names) = split(path);
    let mut pending = Vec::from_iter(names.rev().map(String::from));
    let mut links = 0;
    while let Some(name) = pending.pop() {
        step(&mut done, &name);
        let Some(target) = link_at(done.trim_end_matches('/'))? else {
            continue;
        };
        links += 1;
        // The links under `/proc` lead elsewhere for the tool than they do for atrx.
        if links > MAX_LINKS || done.starts_with("/proc/") {
            return None;
        }
        step(&mut done, "..");
        let target = if is_absolute(&target) {
            target
        } else {
            done + &target
        };
        let names;
        (done, names) = split(&target);
        pending.extend(names.rev().map(String::from));
    }
    Some(done)
}

/// The target, if `path` is a link. Nothing at all if it can't be looked at.
fn link_at(path: &str) -> Option<Option<String>> {
    match fs::symlink_metadata(path) {
        Ok(file) if file.is_symlink() => {
            let target = fs::read_link(path)
                .ok()?
                .into_os_string()
                .into_string()
                .ok()?;
            Some(Some(if cfg!(windows) {
                target.trim_start_matches(r"\\?\").replace('\\', "/")
            } else {
                target
            }))
        }
        Ok(_) => Some(None),
        Err(error) => {
            matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory).then_some(None)
        }
    }
}

/// The top of an absolute path, `/` or a drive, and the names below it.
fn split(path: &str) -> (String, impl DoubleEndedIterator<Item = &str>) {
    let (top, below) = path.split_once('/').unwrap_or((path, ""));
    (format!("{}/", top.to_ascii_uppercase()), below.split('/'))
}

/// Goes from a normal `path` to a `name` in it.
fn step(path: &mut String, name: &str) {
    match name {
        "" | "." => {}
        ".." => {
            let parent = path
                .trim_end_matches('/')
                .rfind('/')
                .map_or(path.len(), |slash| slash + 1);
            path.truncate(parent);
        }
        _ => path.extend([name, "/"]),
    }
}

/// What the spellings of a name on macOS or Windows have in common: one letter case, and no composed letters.
pub(crate) fn folded(path: &str) -> String {
    // HFS+ passes over these when it compares names.
    let is_ignored = |c: &char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    // Going by way of upper case joins `ß` to `ss`, and the two forms of sigma.
    let letters = path
        .nfd()
        .filter(|c| !is_ignored(c))
        .flat_map(char::to_lowercase);
    letters
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfd()
        .collect()
}

/// A normal path as Windows reads it, which drops a stream's name and trailing dots and spaces from each name.
pub(crate) fn on_windows(path: &str) -> String {
    let (mut read, names) = split(path);
    for name in names {
        let name = name.split(':').next().unwrap_or(name);
        step(
            &mut read,
            if name.trim_end() == ".." {
                ".."
            } else {
                name.trim_end_matches(['.', ' '])
            },
        );
    }
    read
}
