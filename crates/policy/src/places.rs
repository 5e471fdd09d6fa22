//! Says where a path of a call is: in the project, in a home folder, or in the temporary folder.

use std::env;

use crate::paths;
use crate::shell::is_listed;

/// The first name of a path that starts at one of these places.
pub(crate) const TOP: &str = "/";
pub(crate) const HOME: &str = "~";
pub(crate) const PROJECT: &str = "$project";
pub(crate) const TEMPORARY: &str = "$tmpdir";

const TEMPORARY_FOLDERS: &str = "/tmp/ /var/tmp/ /private/tmp/ /private/var/tmp/ /var/folders/ \
    /private/var/folders/ /dev/shm/";

/// Variables that mean the same everywhere, unless a user has moved the folder.
const USUAL_VALUES: [(&str, &str); 7] = [
    ("home userprofile", "~"),
    ("xdg_config_home", "~/.config"),
    ("xdg_data_home", "~/.local/share"),
    ("appdata", "~/AppData/Roaming"),
    ("localappdata", "~/AppData/Local"),
    ("tmpdir temp tmp", "/tmp"),
    ("pwd", "."),
];

/// One file, as a list of folded names from each place that it is in. The first name of each list
/// stands for the place.
pub(crate) type Location = Vec<Vec<String>>;

/// The folders of atrx's own process, as normal paths.
pub(crate) struct Machine {
    working_folder: String,
    /// Each folder is there as it is written, and as its links lead.
    home: Vec<String>,
    temporary: Vec<String>,
}

impl Machine {
    pub(crate) fn new() -> Self {
        let temporary = env::temp_dir().to_string_lossy().replace('\\', "/");
        let mut temporary = spellings(&temporary);
        temporary.extend(TEMPORARY_FOLDERS.split_whitespace().map(String::from));
        Self {
            working_folder: paths::working_folder().unwrap_or_else(|| TOP.into()),
            home: spellings(&paths::expand_home(HOME).unwrap_or_default()),
            temporary,
        }
    }

    /// The home folder that a normal path is in, which may be any user's.
    fn home_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        if let Some(home) = self.home.iter().find(|home| path.starts_with(*home)) {
            return Some(&path[..home.len()]);
        }
        let mut names = path.split_inclusive('/');
        let (top, first) = (names.next()?, names.next()?);
        let user = match first.to_ascii_lowercase().as_str() {
            "root/" => "",
            "home/" | "users/" => names.next()?,
            _ => return None,
        };
        Some(&path[..top.len() + first.len() + user.len()])
    }

    /// The top of the file system, a home folder and what holds one are no project.
    fn can_be_project(&self, folder: &str) -> bool {
        !is_listed("/ /home/ /Users/", folder)
            && !folder.ends_with(":/")
            && self.home_of(folder) != Some(folder)
            && !self.home.iter().any(|home| home.starts_with(folder))
    }
}

/// An absolute path in its normal form, and as its links lead.
fn spellings(path: &str) -> Vec<String> {
    if !paths::is_absolute(path) {
        return Vec::new();
    }
    let mut all = vec![paths::normal(path)];
    all.extend(paths::resolved(path));
    all.dedup();
    all.retain(|folder| folder != TOP);
    all
}

/// The folders of one call.
pub(crate) struct Places<'a> {
    machine: &'a Machine,
    /// Where relative paths start, as a normal path.
    folder: String,
    project: Vec<String>,
}

impl<'a> Places<'a> {
    /// `folder` is the agent's working folder, if it said which that is.
    pub(crate) fn new(machine: &'a Machine, folder: Option<&str>) -> Self {
        let working = &machine.working_folder;
        let mut places = Self {
            machine,
            folder: working.clone(),
            project: Vec::new(),
        };
        if let Some(folder) = folder.filter(|folder| folder.len() <= paths::MAX_BYTES)
            && let Ok(folder) = places.absolute(folder)
        {
            places.folder = paths::normal(&folder);
        }
        let is_inside = spellings(&places.folder)
            .iter()
            .any(|each| each.starts_with(working));
        if is_inside && machine.can_be_project(working) {
            places.project = spellings(working);
        } else if machine.can_be_project(&places.folder) {
            places.project = spellings(&places.folder);
        }
        places
    }

    /// `path` from the top of the file system. If it starts with a variable that is not known, the
    /// error has its names, of which the first is `$name`.
    pub(crate) fn absolute(&self, path: &str) -> Result<String, Vec<String>> {
        let path = path.replace('\\', "/");
        let (first, rest) = path.split_once('/').unwrap_or((&path, ""));
        let start = match variable_name(first) {
            None => first,
            Some(name) => match USUAL_VALUES.iter().find(|(all, _)| is_listed(all, &name)) {
                Some((_, value)) => *value,
                None if name.ends_with("project_dir") => {
                    self.project.first().unwrap_or(&self.folder)
                }
                None => {
                    return Err(names(
                        &format!("${name}"),
                        &paths::normal(&format!("/{rest}")),
                    ));
                }
            },
        };
        let path = format!("{start}/{rest}");
        Ok(match path.strip_prefix('~') {
            Some(rest) if rest.starts_with('/') => {
                let home = self.machine.home.first();
                format!("{}{rest}", home.map_or("/root", |home| home))
            }
            Some(user_and_rest) => format!("/home/{user_and_rest}"),
            None if paths::is_absolute(&path) => path,
            None => format!("{}{path}", self.folder),
        })
    }

    /// Where a normal path is. One that `climbs` out of the project by `..` is not taken for a
    /// temporary file, even if the project is in the temporary folder.
    pub(crate) fn locate(&self, path: &str, climbs: bool) -> Location {
        let mut location = vec![names(TOP, path)];
        let home = self.machine.home_of(path);
        if let Some(home) = home {
            location.push(names(HOME, &path[home.len()..]));
        }
        let under = |folders: &[String]| folders.iter().find_map(|each| path.strip_prefix(each));
        let holds = |folders: &[String]| folders.iter().any(|each| each.starts_with(path));
        if let Some(rest) = under(&self.project) {
            location.push(names(PROJECT, rest));
        } else if let Some(rest) = under(&self.machine.temporary)
            && !(climbs || home.is_some() || holds(&self.project) || holds(&self.machine.home))
        {
            location.push(names(TEMPORARY, rest));
        }
        location
    }
}

/// The name in `$NAME`, `${NAME}`, `$env:NAME` or `%NAME%`, in lower case.
pub(crate) fn variable_name(word: &str) -> Option<String> {
    let name = match word.strip_prefix('$') {
        Some(name) => name.trim_matches(['{', '}']),
        None => word.strip_prefix('%')?.strip_suffix('%')?,
    };
    let name = name.to_lowercase();
    Some(name.strip_prefix("env:").unwrap_or(&name).into())
}

/// `place`, and then the folded names of `path`.
pub(crate) fn names(place: &str, path: &str) -> Vec<String> {
    let path = paths::folded(path);
    let below = path.split('/').filter(|name| !matches!(*name, "" | "."));
    [place].into_iter().chain(below).map(String::from).collect()
}
