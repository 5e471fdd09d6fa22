//! Decides whether a scan may use a settings file or a pack that no flag names. What is scanned
//! must not configure its scan.

use std::fs;
use std::path::{Path, PathBuf};

use atrx_engine::{Pack, pack_files};
use atrx_report::{output, safe};

use crate::error::Error;
use crate::settings::config::{self, Config};

/// The help of `--no-config`, which does more in a scan than in other commands.
pub(crate) const NO_CONFIG: &str =
    "Read no settings file, and look for no pack in ./rules or node_modules";

pub(crate) struct Trust<'a> {
    flags: &'a config::Args,
    /// The real paths of what is scanned.
    scanned: Vec<PathBuf>,
    /// Files that no flag names may be used at all.
    searches: bool,
}

impl<'a> Trust<'a> {
    /// For a scan of `paths`, which may use what it finds outside them.
    pub(crate) fn outside(paths: &[PathBuf], flags: &'a config::Args) -> Self {
        let scanned = paths
            .iter()
            .filter_map(|path| fs::canonicalize(path).ok())
            .collect();
        Self {
            flags,
            scanned,
            searches: !flags.no_config,
        }
    }

    /// For a scan of other people's files, whose repository may well be the working folder.
    pub(crate) fn only_named(flags: &'a config::Args) -> Self {
        Self {
            flags,
            scanned: Vec::new(),
            searches: false,
        }
    }

    pub(crate) fn config(&self) -> Result<Config, Error> {
        self.flags
            .load_if(|found| self.searches && self.may_use(found, "--config"))
    }

    /// The packs that are `named`, or else the default one.
    pub(crate) fn packs(&self, named: &[PathBuf]) -> Vec<PathBuf> {
        if !named.is_empty() {
            return named.into();
        }
        if self.searches {
            for pack in pack_files::default_packs() {
                if self.is_beside_named_config(&pack) || self.may_use(&pack, "--rules") {
                    return vec![pack];
                }
            }
        }
        vec![Pack::BUILTIN.into()]
    }

    /// To name a scanned folder's own settings is to trust that folder.
    fn is_beside_named_config(&self, pack: &Path) -> bool {
        let Some(config) = &self.flags.config else {
            return false;
        };
        self.holders_of(pack)
            .any(|folder| self.holders_of(config).any(|other| other == folder))
    }

    /// If it may not be used, this says so, with the `flag` that would name it.
    fn may_use(&self, found: &Path, flag: &str) -> bool {
        let is_scanned = self.holders_of(found).next().is_some();
        if is_scanned {
            let name = found.display();
            let line = format!(
                "Not using {name}, since it is part of what is scanned; {flag} {name} uses it"
            );
            output::note(safe::printable(&line));
        }
        !is_scanned
    }

    /// The scanned paths that hold `path`, or what it is a link to.
    fn holders_of(&self, path: &Path) -> impl Iterator<Item = &PathBuf> {
        let path = Path::new(".").join(path);
        // The folders that it names count too, since one of them may be the link. Those above `..`
        // don't hold it.
        let depth = path
            .ancestors()
            .take_while(|place| place.file_name().is_some())
            .count();
        let named = path.ancestors().take(depth + 1);
        let places = Vec::from_iter(named.filter_map(|place| fs::canonicalize(place).ok()));
        self.scanned
            .iter()
            .filter(move |scanned| places.iter().any(|place| place.starts_with(scanned)))
    }
}
