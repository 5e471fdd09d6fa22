//! The `protected_paths` policy, which keeps every tool from the listed files.

use std::collections::HashSet;
use std::fs;

use atrx_source::Diagnostic;
use serde::Deserialize;

pub use crate::access::Access;
use crate::access::FileUse;
use crate::call::Call;
use crate::call_reading::{CallReading, Objection, Objections};
use crate::entries::{self, Entries, SettingError};
use crate::path_pattern::{Overlap, PathPattern};
use crate::places::{Location, Machine, Places, TEMPORARY};
use crate::policy::{Action, Category, Policy, Violation};
use crate::quote::quote;
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::{paths, shell, wildcard};

/// The most distinct uses of files that are checked in one call.
const MAX_USES: usize = 10_000;

/// The settings of `protected_paths`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools to check. Arguments are known by their names, so they can't be narrowed.
    #[serde(flatten)]
    pub scope: ScopeSettings,
    /// What is protected, and from what.
    pub entries: Vec<Entry>,
}

/// Paths that are protected for one reason.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// Globs, each with all that is under it. One that starts with `!` is an exception.
    pub paths: Entries,
    /// What may not be done to them. Deleting counts as writing too.
    pub refuse: Vec<Access>,
    /// What is done about a call that would.
    #[serde(default)]
    pub action: Action,
    /// What the model is told.
    pub reason: String,
}

impl PolicyType for Settings {
    const TYPE: &str = "protected_paths";
    const KEYS: &[&str] = &["tools", "entries"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let mut entries = Vec::new();
        for entry in fields.maps("entries", &["paths", "refuse", "action", "reason"])? {
            entries.push(Entry {
                paths: entry
                    .list("paths")?
                    .ok_or_else(|| entry.missing_list("paths"))?,
                refuse: entry.choices("refuse")?,
                action: entry.choice("action")?.unwrap_or_default(),
                reason: entry.text("reason")?,
            });
        }
        let scope = fields.scope()?;
        Ok(Self { scope, entries })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        entries::require_some("entries", &self.entries)?;
        let groups = self.entries.iter().map(Group::new);
        Ok(Box::new(ProtectedPaths {
            groups: groups.collect::<Result<_, _>>()?,
            machine: Machine::new(),
            scope: self.scope.build()?,
        }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

/// An [`Entry`] with its globs parsed.
struct Group {
    patterns: Vec<PathPattern>,
    exceptions: Vec<PathPattern>,
    refused: Vec<Access>,
    action: Action,
    reason: String,
}

impl Group {
    fn new(entry: &Entry) -> Result<Self, SettingError> {
        entries::require_some("refuse", &entry.refuse)?;
        let advice = "list globs such as `.env`, `~/.ssh` or `!*.pub`";
        let (patterns, exceptions) =
            entry
                .paths
                .parse_with_exceptions("paths", advice, |glob, _| PathPattern::parse(glob))?;
        let mut refused = entry.refuse.clone();
        if refused.contains(&Access::Write) {
            refused.push(Access::Delete);
        }
        Ok(Self {
            patterns: patterns.into_iter().flatten().collect(),
            exceptions: exceptions.into_iter().flatten().collect(),
            refused,
            action: entry.action,
            reason: entry.reason.clone(),
        })
    }

    fn excepts(&self, location: &Location) -> bool {
        let is_named = |path: &Vec<String>| self.exceptions.iter().any(|each| each.is(path));
        location.iter().any(is_named)
    }

    fn overlap(&self, location: &Location, file_use: &FileUse) -> Overlap {
        let mut closest = Overlap::Apart;
        let has_globs = wildcard::is_in(&file_use.path);
        for path in location {
            for pattern in &self.patterns {
                closest = closest.max(pattern.overlap(path, has_globs, file_use.matches_hidden));
            }
        }
        // A folder that a command names, as `mktemp` does, is taken for a temporary one.
        let is_temporary = location
            .iter()
            .any(|path| path[0] == TEMPORARY || path[0].starts_with("$("));
        match closest {
            Overlap::Holds if !file_use.is_whole || is_temporary => Overlap::Apart,
            Overlap::Holds | Overlap::Within if self.excepts(location) => Overlap::Apart,
            _ => closest,
        }
    }
}

struct ProtectedPaths {
    groups: Vec<Group>,
    machine: Machine,
    scope: Scope,
}

impl Policy for ProtectedPaths {
    fn check(&self, call: &Call) -> Vec<Violation> {
        if !self.scope.covers_tool(&call.tool) {
            return Vec::new();
        }
        let reading = CallReading::new(call);
        let mut check = Check {
            groups: &self.groups,
            places: Places::new(&self.machine, call.folder.as_deref()),
            seen: HashSet::new(),
            found: Objections::default(),
        };
        reading.for_each_use(|argument, file_use| {
            check.add(argument, file_use);
        });
        let folder = reading
            .own_folder("")
            .filter(|folder| folder.len() <= paths::MAX_BYTES);
        let cut = reading.for_each_script(|argument, script| {
            script.for_each_use(|mut file_use| {
                file_use.path = shell::resolve(folder.unwrap_or_default(), &file_use.path);
                check.add(argument, file_use)
            });
        });
        if let Some(argument) = cut {
            check
                .found
                .add_unchecked(argument, "the call has too many commands to check");
        }
        reading.violations(Settings::TYPE, check.found)
    }
}

/// The check of one call.
struct Check<'a> {
    groups: &'a [Group],
    places: Places<'a>,
    seen: HashSet<FileUse>,
    found: Objections,
}

impl Check<'_> {
    /// Checks one use, and says whether more would be checked.
    fn add(&mut self, argument: usize, file_use: FileUse) -> bool {
        if self.seen.len() >= MAX_USES {
            let reason = format!("the call names more than {MAX_USES} paths, too many to check");
            self.found.add_unchecked(argument, reason);
            return false;
        }
        if !self.seen.insert(file_use.clone()) {
            return true;
        }
        let locations = self.locations(&file_use.path, file_use.access);
        let mut strictest: Option<(Action, Overlap, &Group)> = None;
        for group in self
            .groups
            .iter()
            .filter(|each| each.refused.contains(&file_use.access))
        {
            let overlaps = locations.iter().map(|each| group.overlap(each, &file_use));
            let overlap = overlaps.max().unwrap_or(Overlap::Apart);
            let action = match overlap {
                Overlap::Apart => continue,
                // Whether the folder has such a file, and whether that is wanted, is for a person.
                Overlap::Holds => Action::Ask,
                Overlap::Within if self.starts_from_template(group, &file_use) => continue,
                Overlap::Within => group.action,
            };
            if strictest.is_none_or(|(worst, closest, _)| (action, overlap) > (worst, closest)) {
                strictest = Some((action, overlap, group));
            }
        }
        if let Some((action, overlap, group)) = strictest {
            self.found.add(Objection {
                argument,
                action,
                category: Category::ProtectedPath,
                reason: reason(&file_use, overlap, group),
            });
        }
        true
    }

    /// Whether a new file is made from one that the entry would protect but for an exception, as
    /// by `cp .env.example .env`. Only a question is spared, since the template may be the agent's.
    fn starts_from_template(&self, group: &Group, file_use: &FileUse) -> bool {
        let Some(source) = file_use
            .copy_of
            .as_ref()
            .filter(|_| group.action == Action::Ask)
        else {
            return false;
        };
        let target = self.places.absolute(&file_use.path);
        let is_new = |path: String| {
            fs::symlink_metadata(paths::normal(&path).trim_end_matches('/')).is_err()
        };
        let is_template = |location: &Location| group.excepts(location);
        target.is_ok_and(is_new) && self.locations(source, Access::Read).iter().all(is_template)
    }

    /// Each file that a tool could act on, given `path`.
    fn locations(&self, path: &str, access: Access) -> Vec<Location> {
        let decoded = paths::is_file_url(path).then(|| paths::path_in_file_url(path));
        let mut path = decoded.flatten().unwrap_or_else(|| path.into());
        // To delete all that is in a folder is as good as to delete the folder.
        let is_emptied = access == Access::Delete && (path == "*" || path.ends_with("/*"));
        if is_emptied {
            path.pop();
            path.push('.');
        }
        let absolute = match self.places.absolute(&path) {
            Ok(absolute) => absolute,
            // If the variable is not set, `$FOLDER/*` is `/*`.
            Err(names) if is_emptied && names.len() == 1 && !path.starts_with("$(") => "/".into(),
            Err(names) => return vec![vec![names]],
        };
        let mut files = vec![paths::normal(&absolute)];
        // Where links can't be followed, the path is still checked as it is written.
        if absolute.len() <= paths::MAX_BYTES {
            if access == Access::Delete && !is_emptied {
                files.extend(paths::link_itself(files[0].trim_end_matches('/')));
            } else {
                files.extend(paths::targets(&absolute).unwrap_or_default());
            }
        } else if files[0].len() <= paths::MAX_BYTES {
            files.extend(paths::targets(&files[0]).unwrap_or_default());
        }
        // Windows would read a name of dots as its folder, which is no way to delete that here.
        if access != Access::Delete {
            files.push(paths::on_windows(&files[0]));
        }
        files.sort();
        files.dedup();
        let climbs = path.split('/').any(|name| name == "..");
        files
            .iter()
            .map(|file| self.places.locate(file, climbs))
            .collect()
    }
}

fn reason(file_use: &FileUse, overlap: Overlap, group: &Group) -> String {
    let verb = match file_use.access {
        Access::Read => "reads",
        Access::Write => "writes",
        Access::Delete => "deletes",
    };
    let path = quote(&file_use.path);
    let holding = if overlap == Overlap::Holds {
        ", which may hold protected files"
    } else {
        ""
    };
    format!("the call {verb} {path}{holding}: {}", group.reason)
}
