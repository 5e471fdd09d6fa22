//! The `path_allow_list` policy, which refuses every path but those in the listed folders.
//!
//! A path is checked both as it is written and where its links lead.

use std::collections::HashSet;
use std::path::Path;

use atrx_source::Diagnostic;
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::call::Call;
use crate::call_reading::{CallReading, Objection, Objections};
use crate::entries::{Entries, Fault, SettingError, check_literal};
use crate::paths;
use crate::policy::{Action, Category, Policy, Refusal, Violation};
use crate::quote::quote;
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::walk::{self, Lists, Piece};

const UNKNOWN_HOME: Fault = "is in a home folder that atrx can't find";

/// The settings of `path_allow_list`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools and arguments to check.
    #[serde(flatten)]
    pub scope: ScopeSettings,
    /// The allowed folders. A relative one, such as `.`, starts at the working folder as it is when
    /// the policy is built.
    pub roots: Entries,
    /// Globs such as `**/.env`. What matches one is refused, and so is all that is under it. One
    /// that starts with `!` is an exception, for just what it matches.
    pub refuse: Option<Entries>,
}

impl PolicyType for Settings {
    const TYPE: &str = "path_allow_list";
    const KEYS: &[&str] = &["tools", "arguments", "roots", "refuse"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let scope = fields.scope()?;
        let roots = fields.list("roots")?;
        let refuse = fields.list("refuse")?;
        Ok(Self {
            scope,
            roots: roots.ok_or_else(|| fields.missing_list("roots"))?,
            refuse,
        })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        let working_folder = paths::working_folder();
        let advice = "list folders such as `/srv/app`, `~/notes` or `.`, without wildcards";
        let listed = self.roots.parse("roots", advice, |entry| {
            Root::parse(entry, working_folder.as_deref())
        })?;
        let mut roots = Vec::new();
        let mut base = None;
        for root in listed {
            if let Some(target) = paths::resolved(&root.path) {
                roots.push(target);
            }
            roots.push(paths::normal(&root.path));
            if root.was_relative {
                base = working_folder.clone();
            }
        }
        let (refused, exceptions) = match &self.refuse {
            Some(refuse) => {
                let advice = "list globs such as `**/.env` or `**/.git/**`";
                refuse.parse_with_exceptions("refuse", advice, |entry, is_exception| {
                    RefusedPath::parse(entry, &roots, is_exception)
                })?
            }
            None => Default::default(),
        };
        let scope = self.scope.build()?;
        Ok(Box::new(PathAllowList {
            roots,
            base,
            refused,
            exceptions,
            scope,
        }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

/// An entry of `roots`, made absolute.
struct Root {
    path: String,
    was_relative: bool,
}

impl Root {
    fn parse(entry: &str, working_folder: Option<&str>) -> Result<Self, Fault> {
        check_literal(entry)?;
        if entry.contains('*') {
            return Err("has a wildcard");
        }
        let written = paths::expand_home(&entry.replace('\\', "/")).ok_or(UNKNOWN_HOME)?;
        let Some(path) = make_absolute(&written, working_folder) else {
            return Err("is relative to a folder that atrx can't find");
        };
        Ok(Self {
            path,
            was_relative: !paths::is_absolute(&written),
        })
    }
}

struct PathAllowList {
    /// Each root as a normal path, both as it was written and as its links lead.
    roots: Vec<String>,
    /// The working folder, if a root is relative to it. Without it, relative paths are refused.
    base: Option<String>,
    refused: Vec<RefusedPath>,
    exceptions: Vec<RefusedPath>,
    scope: Scope,
}

impl Policy for PathAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        if !self.scope.covers_tool(&call.tool) {
            return Vec::new();
        }
        let reading = CallReading::new(call);
        let mut found = Objections::default();
        let mut patches = HashSet::new();
        for (argument, text, files) in reading.patches() {
            patches.insert((reading.arguments[argument].key.as_str(), text));
            for refusal in files.iter().filter_map(|path| self.check_text(path).err()) {
                found.add(Objection {
                    argument,
                    action: Action::Deny,
                    category: refusal.category,
                    reason: refusal.reason,
                });
            }
        }
        let mut violations = walk::check(
            Settings::TYPE,
            &self.scope,
            call,
            Lists::ItemByItem,
            |piece, place| match piece {
                Piece::Text(text) if patches.contains(&(place.label, text)) => Ok(()),
                Piece::Text(text) => self.check_text(text),
                Piece::Scalar(text) if place.is_named => self.check_text(text),
                _ => Ok(()),
            },
        );
        violations.extend(reading.violations(Settings::TYPE, found));
        violations.truncate(walk::MAX_VIOLATIONS);
        violations
    }
}

impl PathAllowList {
    fn check_text(&self, text: &str) -> Result<(), Refusal> {
        if text.len() > paths::MAX_BYTES {
            let reason = format!("the path is longer than {} bytes", paths::MAX_BYTES);
            return Err(Refusal::new(Category::NotAllowlisted, reason));
        }
        if let Err(fault) = self.check_path(text) {
            let reason = format!("the path {} {fault}", quote(text));
            return Err(Refusal::new(Category::NotAllowlisted, reason));
        }
        Ok(())
    }

    /// The error is worded to follow the path in a sentence.
    fn check_path(&self, text: &str) -> Result<(), String> {
        // Some tools trim, unquote or expand a path.
        if text.trim() != text
            || text.starts_with(['~', '$', '"', '\''])
            || text.contains(char::is_control)
        {
            return Err("could be read in several ways; write it out in full".into());
        }
        let path = if is_url(text) {
            path_in_url(text).ok_or("is not that of a local file")?
        } else {
            text.to_owned()
        };
        // A backslash divides a path on Windows alone, so without a drive it is read both ways.
        let mut readings = vec![path.replace('\\', "/")];
        if !paths::has_drive(&path) {
            readings.push(path);
        }
        for reading in readings {
            let Some(absolute) = make_absolute(&reading, self.base.as_deref()) else {
                return Err("is relative; write it out in full".into());
            };
            self.check_absolute(&absolute)?;
        }
        Ok(())
    }

    fn check_absolute(&self, path: &str) -> Result<(), String> {
        let written = paths::normal(path);
        let targets = paths::targets(path).ok_or("has a link that can't be followed")?;
        for target in &targets {
            if !self.is_in_roots(target) {
                let verb = if *target == written { "is" } else { "leads" };
                return Err(format!("{verb} outside the allowed folders"));
            }
        }
        if let Some(entry) = self.refusing_entry(&written) {
            return Err(format!("is refused by {}", quote(entry)));
        }
        for target in &targets {
            if let Some(entry) = self.refusing_entry(target) {
                return Err(format!("leads to one that is refused by {}", quote(entry)));
            }
        }
        Ok(())
    }

    /// On Linux another spelling of a root is another folder, so only a path with a drive is
    /// folded.
    fn is_in_roots(&self, path: &str) -> bool {
        if !paths::has_drive(path) {
            return self.roots.iter().any(|root| path.starts_with(root));
        }
        let path = folded_for_windows(path);
        self.roots
            .iter()
            .any(|root| path.starts_with(&folded_for_windows(root)))
    }

    /// The first entry of `refuse` that covers a normal path, as macOS or Windows would read it.
    fn refusing_entry(&self, path: &str) -> Option<&str> {
        for spelling in [paths::folded(path), folded_for_windows(path)] {
            let matches = |entry: &&RefusedPath| entry.globs.is_match(&spelling);
            if let Some(refused) = self.refused.iter().find(matches)
                && !self.exceptions.iter().any(|entry| matches(&entry))
            {
                return Some(&refused.written);
            }
        }
        None
    }
}

fn folded_for_windows(path: &str) -> String {
    paths::folded(&paths::on_windows(path))
}

fn is_url(text: &str) -> bool {
    text.contains("://") || paths::is_file_url(text)
}

/// The local path that a `file:` URL names.
fn path_in_url(text: &str) -> Option<String> {
    // With `..`, a tool that takes the URL for a plain path would end up elsewhere.
    if !paths::is_file_url(text) || text.contains("..") {
        return None;
    }
    paths::path_in_file_url(text)
}

/// Returns `None` for a relative path if there is no `base`.
fn make_absolute(path: &str, base: Option<&str>) -> Option<String> {
    if paths::is_absolute(path) {
        return Some(path.into());
    }
    Some(format!("{}{path}", base?))
}

/// An entry of `refuse`.
struct RefusedPath {
    written: String,
    /// There is a glob for each way to read the entry. They match paths that are normal and folded.
    globs: GlobSet,
}

impl RefusedPath {
    fn parse(entry: &str, roots: &[String], is_exception: bool) -> Result<Self, Fault> {
        check_literal(entry)?;
        // A backslash divides a path on Windows, and elsewhere escapes a wildcard. In a leading
        // `\[` it can only be an escape.
        let mut patterns = Vec::new();
        if !entry.starts_with(r"\[") {
            patterns = glob_patterns(&entry.replace('\\', "/"), roots)?;
        }
        if entry.contains('\\') {
            patterns.extend(glob_patterns(entry, roots).unwrap_or_default());
        }
        let mut globs = Vec::new();
        for mut pattern in patterns {
            // Otherwise `!*.example` would let `a.example/.env` pass.
            if is_exception && !entry.ends_with("**") {
                pattern.truncate(pattern.len() - "**".len());
            }
            let glob = GlobBuilder::new(&paths::folded(&pattern))
                .literal_separator(true)
                .backslash_escape(true)
                .build();
            // It is enough that one way to read the entry makes a glob.
            if let Ok(glob) = glob {
                globs.push(glob);
            }
        }
        match GlobSet::new(globs) {
            Ok(globs) if !globs.is_empty() => Ok(Self {
                written: entry.into(),
                globs,
            }),
            _ => Err("is not a glob"),
        }
    }
}

/// The patterns for all that is at or under `entry`. An absolute entry has a second one, for where
/// its links lead.
fn glob_patterns(entry: &str, roots: &[String]) -> Result<Vec<String>, Fault> {
    let entry = paths::expand_home(entry).ok_or(UNKNOWN_HOME)?;
    let mut names: Vec<&str> = entry
        .split('/')
        .filter(|name| !matches!(*name, "" | "."))
        .collect();
    names.pop_if(|last| *last == "**");
    if names.contains(&"..") {
        return Err("has `..`, which no path has once it is resolved");
    }
    if entry.contains(", ") && entry.matches(", ").count() == entry.matches(' ').count() {
        return Err("is a list, and not one glob");
    }
    if !paths::is_absolute(&entry) {
        return Ok(vec![format!("**/{}", all_under(&names))]);
    }

    // An entry with a drive has that as its first name.
    let top = if entry.starts_with('/') { "/" } else { "" };
    if top == "/"
        && let Some(first) = names.first()
        && is_unknown_top_folder(first, roots)
    {
        return Err("starts at the top of the file system, and not at a root; \
            leave out the first `/`");
    }
    let mut patterns = vec![format!("{top}{}", all_under(&names))];

    // Links can be followed only as far as the names have no wildcard.
    let is_literal = |name: &&&str| !name.contains(['*', '?', '[', '{']);
    let (literal, rest) = names.split_at(names.iter().take_while(is_literal).count());
    if !literal.is_empty()
        && let Some(folder) = paths::resolved(&format!("{top}{}", literal.join("/")))
    {
        patterns.push(globset::escape(&folder) + &all_under(rest));
    }
    Ok(patterns)
}

/// The pattern `a/b/**` for the names `a` and `b`.
fn all_under(names: &[&str]) -> String {
    let mut pattern = String::new();
    for name in names {
        pattern.push_str(name);
        pattern.push('/');
    }
    pattern + "**"
}

/// Whether `/name` is neither on this machine nor on the way to a root. Its author then probably
/// meant a name at the top of a root, as `.gitignore` writes it.
fn is_unknown_top_folder(name: &str, roots: &[String]) -> bool {
    if name.starts_with('*') || Path::new(&format!("/{name}")).exists() {
        return false;
    }
    let folder = paths::folded(&format!("/{name}/"));
    let is_related = |root: &String| root == "/" || paths::folded(root).starts_with(&folder);
    !roots.iter().any(is_related)
}
