//! One glob of a protected path, and whether a call's path or glob reaches it.

use std::{env, fs};

use crate::entries::{Fault, check_literal};
use crate::places::{self, HOME, PROJECT, TEMPORARY, TOP};
use crate::{paths, wildcard};

/// A set of positions in a pattern is the bits of one number.
const MAX_NAMES: usize = 60;

/// How many bytes the brace lists of one entry may expand to.
const MAX_EXPANDED_BYTES: usize = 64 << 10;

/// No file has a longer name, so a longer glob is not tried.
const MAX_NAME_BYTES: usize = 255;

/// How a path stands to a pattern. The closer is the greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Overlap {
    Apart,
    /// It is a folder on the way to what the pattern matches.
    Holds,
    /// It is what the pattern matches, or is under that.
    Within,
}

/// Folded names, each of which may have wildcards. The first is a place, or `**` for any depth.
pub(crate) struct PathPattern {
    names: Vec<String>,
    /// The positions of the names that are `**`.
    skips: u64,
}

impl PathPattern {
    /// The patterns that an entry stands for. It has no `!`.
    pub(crate) fn parse(entry: &str) -> Result<Vec<Self>, Fault> {
        let mut budget = MAX_EXPANDED_BYTES;
        let (first, rest) = entry.split_once('/').unwrap_or((entry, ""));
        let variable = first.strip_prefix('$');
        match variable {
            Some(name) if !name.is_empty() && name.chars().all(is_in_variable) => {
                check_literal(rest)?
            }
            _ => check_literal(entry)?,
        }
        if entry.contains('\\') {
            return Err("has a backslash; write `/` on every system");
        }
        if entry.contains(", ") {
            return Err("is a list, and not one glob");
        }
        let texts = wildcard::expand_braces(entry, |_| true, &mut budget);
        let mut patterns = Vec::new();
        for text in texts.ok_or("has too many choices in braces")? {
            let (first, rest) = text.split_once('/').unwrap_or((&text, ""));
            if let Some(name) = variable {
                let place = paths::folded(first);
                if place != PROJECT
                    && place != TEMPORARY
                    && let Ok(value) = env::var(name)
                    && paths::is_absolute(&value)
                {
                    let folder = paths::normal(&value.replace('\\', "/"));
                    patterns.push(Self::new(TOP, &(folder + rest))?);
                }
                patterns.push(Self::new(&place, rest)?);
            } else if first == HOME {
                patterns.push(Self::new(HOME, rest)?);
            } else if first.starts_with('~') {
                return Err("names one user's home; `~` stands for every user's");
            } else {
                let place = if paths::is_absolute(&text) { TOP } else { "**" };
                patterns.push(Self::new(place, &text)?);
            }
            patterns.extend(Self::behind_links(&text));
        }
        Ok(patterns)
    }

    fn new(place: &str, path: &str) -> Result<Self, Fault> {
        let mut names = places::names(place, path);
        names.dedup_by(|a, b| a == "**" && b == "**");
        if names.iter().any(|name| name == "..") {
            return Err("has `..`, which no path has once it is resolved");
        }
        if names.len() > MAX_NAMES {
            return Err("has too many names");
        }
        let skips = names
            .iter()
            .rev()
            .fold(0, |skips, name| skips << 1 | u64::from(name == "**"));
        Ok(Self { names, skips })
    }

    /// The pattern for where an entry leads, if that is a link, as `~/.bashrc` often is.
    fn behind_links(entry: &str) -> Option<Self> {
        let path = paths::expand_home(entry).filter(|path| paths::is_absolute(path))?;
        let wild = path.find(['*', '?', '[']);
        let (literal, rest) =
            path.split_at(wild.map_or(Some(path.len()), |at| path[..at].rfind('/'))?);
        // Most entries are not on this machine, which one call shows.
        fs::symlink_metadata(literal).ok()?;
        let target = paths::resolved(literal).filter(|target| *target != paths::normal(literal))?;
        Self::new(TOP, &(target + rest)).ok()
    }

    /// Whether it matches just this path. A wildcard in `path` is only a character here, so an
    /// exception holds for a glob only if it holds for all that the glob matches.
    pub(crate) fn is(&self, path: &[String]) -> bool {
        let mut positions = self.with_skips(1);
        for name in path {
            positions = self.step(positions, |_, own| wildcard::matches(own, name));
        }
        positions >> self.names.len() != 0
    }

    /// How `path` stands to it. Most paths have no globs, and are quicker to match.
    pub(crate) fn overlap(
        &self,
        path: &[String],
        has_globs: bool,
        matches_hidden: bool,
    ) -> Overlap {
        let end = self.names.len();
        let is_anywhere = self.skips & 1 != 0;
        let mut is_folder_named = true;
        let mut positions = self.with_skips(1);
        for name in path {
            if name == "**" && !is_anywhere {
                // This leads into any folder that the pattern has, but to no file.
                positions = (1 << end) - (1 << positions.trailing_zeros());
                is_folder_named = false;
                continue;
            }
            positions = self.step(positions, |position, own| {
                wildcard::matches(own, name)
                    || (has_globs
                        && name.len() <= MAX_NAME_BYTES
                        && wildcard::is_in(name)
                        && position > 0
                        && aims_at(name, own, position > 1 && is_folder_named, matches_hidden))
            });
            if positions >> end != 0 {
                return Overlap::Within;
            }
            if positions == 0 {
                return Overlap::Apart;
            }
        }
        if positions >> (1 + usize::from(is_anywhere)) != 0 {
            Overlap::Holds
        } else {
            Overlap::Apart
        }
    }

    /// The positions that are reached from these by one more name.
    fn step(&self, positions: u64, matches: impl Fn(usize, &str) -> bool) -> u64 {
        let mut next = positions & self.skips;
        let mut pending = positions & !self.skips;
        while let Some(own) = self.names.get(pending.trailing_zeros() as usize) {
            let position = pending.trailing_zeros() as usize;
            pending &= pending - 1;
            if matches(position, own) {
                next |= 2 << position;
            }
        }
        self.with_skips(next)
    }

    /// `**` may also stand for no name at all. No two of them are side by side.
    fn with_skips(&self, positions: u64) -> u64 {
        positions | (positions & self.skips) << 1
    }
}

fn is_in_variable(c: char) -> bool {
    c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_'
}

/// Whether a call's `glob` is meant to reach a protected `name`.
///
/// `*` and `*.json` could match some protected name in any folder, so to match is not enough. The
/// glob must be in the protected name's own folder, start with a dot, or spell half of the name.
fn aims_at(glob: &str, name: &str, is_in_own_folder: bool, matches_hidden: bool) -> bool {
    let sample = name.replace('*', "");
    if name.starts_with('.') && !glob.starts_with('.') && !matches_hidden {
        return false;
    }
    if !wildcard::matches(glob, &sample) {
        return false;
    }
    // An extension alone says little of a name.
    let stem = match sample.rfind('.') {
        Some(dot) if dot > 0 => &sample[..dot],
        _ => &sample,
    };
    let glob_stem = glob.strip_suffix(&sample[stem.len()..]).unwrap_or(glob);
    let spelled = glob_stem
        .bytes()
        .filter(|byte| !b"*?".contains(byte))
        .count();
    // A search for a word anywhere in a name, such as `*config*`, is one for source files.
    let is_for_a_word = glob.starts_with('*') && glob.ends_with('*') && !glob.starts_with("*.");
    is_in_own_folder
        || (glob.starts_with('.') && name.starts_with('.'))
        || (!is_for_a_word && 2 * spelled >= stem.len())
}
