//! The `path_allow_list` policy. It reads a path's text, and never the file system.

use std::env;

use globset::{GlobBuilder, GlobMatcher};
use url::Url;

use crate::error::read_setting;
use crate::quote::quote;
use crate::scope::{Scope, narrowable};
use crate::walk::{self, Lists, Piece, Verdict};
use crate::{Call, Category, Error, Policy, Violation};

/// The longest path that Linux opens.
const MAX_BYTES: usize = 4096;

/// Refuses every path but those in the listed folders.
#[derive(Debug, Clone)]
pub struct PathAllowList {
    roots: Vec<String>,
    /// The working folder, if a root is relative to it. Only then is a relative path taken to start there.
    base: Option<String>,
    /// As it was written, and as it matches a normal path.
    refused: Vec<(String, GlobMatcher)>,
    scope: Scope,
}

narrowable!(PathAllowList);

impl PathAllowList {
    pub(crate) const TYPE: &str = "path_allow_list";

    /// Allows the folders and all in them. A relative one, such as `.`, starts at the present working folder.
    pub fn new(roots: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let advice = "list folders such as `/srv/app`, `~/notes` or `.`, without wildcards";
        let here =
            env::current_dir().ok().and_then(|folder| Some(normal(&folder.to_str()?.replace('\\', "/"))));
        let roots = read_setting("roots", roots, advice, |root| {
            let root = from_home(root).filter(|root| !root.contains('*'))?.replace('\\', "/");
            Some((absolute(&root, here.as_deref())?, !is_absolute(&root)))
        })?;
        let base = here.filter(|_| roots.iter().any(|(_, is_relative)| *is_relative));
        let roots = roots.into_iter().map(|(root, _)| root).collect();
        Ok(Self { roots, base, refused: Vec::new(), scope: Scope::default() })
    }

    /// Refuses what matches a glob such as `**/.env`, in any letter case, and all that is under it.
    pub fn with_refuse(self, globs: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let refused =
            read_setting("refuse", globs, "list globs such as `**/.env` or `**/.git/**`", |written| {
                let glob = from_home(written)?;
                let glob = glob.trim_start_matches("./").trim_end_matches("/**").trim_end_matches('/');
                let anywhere = if is_absolute(glob) { "" } else { "**/" };
                let glob = format!("{anywhere}{glob}/**");
                let glob =
                    GlobBuilder::new(&glob).literal_separator(true).case_insensitive(true).build().ok()?;
                Some((written.to_owned(), glob.compile_matcher()))
            })?;
        Ok(Self { refused, ..self })
    }

    fn judge(&self, text: &str) -> Verdict {
        if text.len() > MAX_BYTES {
            return Err((Category::NotAllowlisted, format!("the path is longer than {MAX_BYTES} bytes")));
        }
        let refuse =
            |fault: &str| Err((Category::NotAllowlisted, format!("the path {} {fault}", quote(text))));
        // Some tools trim, unquote or expand a path.
        if text.trim() != text || text.starts_with(['~', '$', '"', '\'']) || text.contains(char::is_control) {
            return refuse("could be read in several ways; write it out in full");
        }
        let is_url =
            text.contains("://") || text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("file:"));
        let from_url = is_url.then(|| path_in_url(text));
        let Some(path) = from_url.as_ref().map_or(Some(text), Option::as_deref) else {
            return refuse("is not that of a local file");
        };
        // A backslash divides a path on Windows alone, so without a drive it is read both ways.
        for reading in [path.replace('\\', "/")].into_iter().chain((!has_drive(path)).then(|| path.into())) {
            let Some(path) = absolute(&reading, self.base.as_deref()) else {
                return refuse("is relative; write it out in full");
            };
            if !self.roots.iter().any(|root| path.starts_with(root)) {
                return refuse("is outside the allowed folders");
            } else if let Some((written, _)) = self.refused.iter().find(|(_, glob)| glob.is_match(&path)) {
                return refuse(&format!("is refused by {}", quote(written)));
            }
        }
        Ok(())
    }
}

impl Policy for PathAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(Self::TYPE, &self.scope, call, Lists::ItemByItem, |piece, place| match piece {
            Piece::Text(path) => self.judge(path),
            Piece::Scalar(path) if place.is_named => self.judge(path),
            _ => Ok(()),
        })
    }
}

/// Nothing if it has `..`, by which a tool that takes it for a plain path would end up elsewhere.
fn path_in_url(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "file" && !text.contains(".."))?;
    Some(url.to_file_path().ok()?.to_str()?.into())
}

fn from_home(path: &str) -> Option<String> {
    match path.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => {
            Some(format!("{}{rest}", env::home_dir()?.to_str()?))
        }
        Some(_) => None,
        None => Some(path.into()),
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

fn absolute(path: &str, base: Option<&str>) -> Option<String> {
    Some(if is_absolute(path) { normal(path) } else { normal(&format!("{}{path}", base?)) })
}

/// An absolute path without `.`, `..` and doubled slashes. It ends in a slash, so `/app/` is no prefix of `/app-old/`.
fn normal(path: &str) -> String {
    let (top, below) = path.split_once('/').unwrap_or((path, ""));
    let mut parts = Vec::new();
    for part in below.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.into_iter().fold(format!("{}/", top.to_ascii_uppercase()), |path, part| path + part + "/")
}
