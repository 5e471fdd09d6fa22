//! The `path_allow_list` policy. It judges a path both as it is written and where its links lead.

mod path;
mod refused;

use std::env;

use url::Url;

use self::path::{folded, has_drive, is_absolute, normal};
use self::refused::Refused;
use crate::quote::quote;
use crate::scope::{Scope, narrowable};
use crate::setting::{check_literal, read_setting};
use crate::walk::{self, Lists, Piece, Verdict};
use crate::{Call, Category, Error, Policy, Violation};

/// The longest path that Linux opens.
const MAX_BYTES: usize = 4096;

/// Refuses every path but those in the listed folders.
#[derive(Debug, Clone)]
pub struct PathAllowList {
    /// Normal paths: each as it was written, and as its links lead.
    roots: Vec<String>,
    /// The working folder, if a root is relative to it. Only then is a relative path taken to start there.
    base: Option<String>,
    refused: Vec<Refused>,
    scope: Scope,
}

narrowable!(PathAllowList);

impl PathAllowList {
    pub(crate) const TYPE: &str = "path_allow_list";

    /// Allows the folders and all in them. A relative one, such as `.`, starts at the present working folder.
    pub fn new(roots: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let advice = "list folders such as `/srv/app`, `~/notes` or `.`, without wildcards";
        let here = env::current_dir()
            .ok()
            .and_then(|folder| Some(normal(&folder.to_str()?.replace('\\', "/"))));
        let roots = read_setting("roots", roots, advice, |root| {
            check_literal(root)?;
            if root.contains('*') {
                return Err("has a wildcard");
            }
            let root = path::from_home(&root.replace('\\', "/"))
                .ok_or("is in a home folder that atrx can't find")?;
            let whole = absolute(&root, here.as_deref())
                .ok_or("is relative to a folder that atrx can't find")?;
            Ok((whole, !is_absolute(&root)))
        })?;
        let base = here.filter(|_| roots.iter().any(|(_, is_relative)| *is_relative));
        let roots = roots
            .iter()
            .flat_map(|(root, _)| path::resolved(root).into_iter().chain([normal(root)]));
        Ok(Self {
            roots: roots.collect(),
            base,
            refused: Vec::new(),
            scope: Scope::default(),
        })
    }

    /// Refuses what matches a glob such as `**/.env`, however its names are spelt, and all that is under it.
    pub fn with_refuse(
        self,
        globs: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let advice = "list globs such as `**/.env` or `**/.git/**`";
        let refused = read_setting("refuse", globs, advice, |glob| {
            Refused::new(glob, &self.roots)
        })?;
        Ok(Self { refused, ..self })
    }

    fn judge(&self, text: &str) -> Verdict {
        if text.len() > MAX_BYTES {
            return Err((
                Category::NotAllowlisted,
                format!("the path is longer than {MAX_BYTES} bytes"),
            ));
        }
        let refuse = |fault: &str| {
            Err((
                Category::NotAllowlisted,
                format!("the path {} {fault}", quote(text)),
            ))
        };
        // Some tools trim, unquote or expand a path.
        if text.trim() != text
            || text.starts_with(['~', '$', '"', '\''])
            || text.contains(char::is_control)
        {
            return refuse("could be read in several ways; write it out in full");
        }
        let is_url = text.contains("://")
            || text
                .get(..5)
                .is_some_and(|start| start.eq_ignore_ascii_case("file:"));
        let from_url = is_url.then(|| path_in_url(text));
        let Some(path) = from_url.as_ref().map_or(Some(text), Option::as_deref) else {
            return refuse("is not that of a local file");
        };
        // A backslash divides a path on Windows alone, so without a drive it is read both ways.
        for reading in [path.replace('\\', "/")]
            .into_iter()
            .chain((!has_drive(path)).then(|| path.into()))
        {
            let Some(path) = absolute(&reading, self.base.as_deref()) else {
                return refuse("is relative; write it out in full");
            };
            if let Err(fault) = self.check_absolute(&path) {
                return refuse(&fault);
            }
        }
        Ok(())
    }

    fn check_absolute(&self, path: &str) -> Result<(), String> {
        let written = normal(path);
        let places = places(path).ok_or("has a link that can't be followed")?;
        for place in &places {
            if !self.is_in_roots(place) {
                let verb = if *place == written { "is" } else { "leads" };
                return Err(format!("{verb} outside the allowed folders"));
            }
        }
        for place in [&written].into_iter().chain(&places) {
            let spellings = [folded(place), folded(&path::on_windows(place))];
            if let Some(entry) = self
                .refused
                .iter()
                .find(|it| spellings.iter().any(|path| it.covers(path)))
            {
                let verb = if *place == written {
                    "is"
                } else {
                    "leads to one that is"
                };
                return Err(format!("{verb} refused by {}", quote(&entry.written)));
            }
        }
        Ok(())
    }

    /// On Linux another spelling of a root is another folder, so only a path with a drive is folded.
    fn is_in_roots(&self, path: &str) -> bool {
        if has_drive(path) {
            let path = folded(&path::on_windows(path));
            return self
                .roots
                .iter()
                .any(|root| path.starts_with(&folded(&path::on_windows(root))));
        }
        self.roots.iter().any(|root| path.starts_with(root))
    }
}

/// The normal path of each file that a tool could act on, given this absolute one.
fn places(path: &str) -> Option<Vec<String>> {
    // The system takes `..` after it has followed a link, and many tools take it before.
    let mut spellings = vec![
        path.trim_end_matches('/').to_owned(),
        normal(path).trim_end_matches('/').into(),
    ];
    spellings.dedup();
    let mut places = Vec::new();
    for path in spellings {
        places.push(path::resolved(&format!("{path}/"))?);
        // A tool that deletes or replaces a link acts on the link itself.
        if let Some((folder, name)) = path.rsplit_once('/') {
            places.push(normal(&(path::resolved(&format!("{folder}/"))? + name)));
        }
    }
    places.dedup();
    Some(places)
}

impl Policy for PathAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Self::TYPE,
            &self.scope,
            call,
            Lists::ItemByItem,
            |piece, place| match piece {
                Piece::Text(path) => self.judge(path),
                Piece::Scalar(path) if place.is_named => self.judge(path),
                _ => Ok(()),
            },
        )
    }
}

/// Nothing if it has `..`, by which a tool that takes it for a plain path would end up elsewhere.
fn path_in_url(text: &str) -> Option<String> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| url.scheme() == "file" && !text.contains(".."))?;
    Some(url.to_file_path().ok()?.to_str()?.into())
}

fn absolute(path: &str, base: Option<&str>) -> Option<String> {
    Some(if is_absolute(path) {
        path.into()
    } else {
        format!("{}{path}", base?)
    })
}
