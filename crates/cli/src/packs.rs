//! Finding and loading rule packs, and saying which were used.

use std::path::{Path, PathBuf};

use atrx_engine::{Diagnostic, Level, Pack};

use crate::output::{self, Palette};
use crate::status::{Error, Status};
use crate::writers::snippet;
use crate::{files, safe, words};

/// Where a pack is looked for when none is named, in order.
const DEFAULT_PLACES: [&str; 2] = ["rules", "node_modules/agent-threat-rules/rules"];

/// Advice for a command that is given its rules as paths.
pub(crate) const NAME_RULES: &str = "name a rule file, a folder of them, or a pack's .tgz";

/// The rules that could be read, and what was wrong with the rest.
#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) pack: Pack,
    /// Where the rules came from, for people.
    pub(crate) name: String,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The archives that were read. Their rules are named by paths that are not on disk.
    pub(crate) archives: Vec<PathBuf>,
}

impl Loaded {
    /// Reads `paths` as one pack, in which an id may appear once. Prints nothing.
    pub(crate) fn read(paths: &[PathBuf]) -> Self {
        let (pack, diagnostics) = Pack::read(paths);
        let name = words::list(paths.iter().map(|path| path.to_string_lossy()), 3);
        let archives = paths.iter().filter(|path| is_archive(path)).cloned().collect();
        Self { pack, name, diagnostics, archives }
    }

    /// Reads each of `paths` as a pack. A later pack's rule replaces an earlier one of the same id.
    pub(crate) fn layered(paths: &[PathBuf]) -> Self {
        paths.chunks(1).map(Self::read).reduce(Self::overlay).unwrap_or_default()
    }

    /// Reads the `named` packs, or else the default one, or else the built-in one.
    pub(crate) fn named_or_default(named: &[PathBuf]) -> Self {
        match (named, find_default()) {
            ([], Some(place)) => Self::read(&[place]),
            ([], None) => Self { pack: Pack::builtin(), name: "the built-in pack".into(), ..Self::default() },
            _ => Self::layered(named),
        }
    }

    fn overlay(mut self, top: Self) -> Self {
        self.diagnostics.extend(top.diagnostics);
        self.archives.extend(top.archives);
        Self { pack: self.pack.overlay(top.pack), name: format!("{}, {}", self.name, top.name), ..self }
    }

    /// Prints every load error to standard error, and fails with `advice` if no rule could be read.
    pub(crate) fn require_rules(&self, advice: &str) -> Result<(), Error> {
        print_diagnostics(&self.diagnostics);
        if self.pack.rules().is_empty() {
            return Err(Error::new(format!("no rule could be read from {}", self.name)).with_advice(advice));
        }
        Ok(())
    }

    /// Such as `785 rules from rules`, printable.
    pub(crate) fn describe(&self) -> String {
        format!("{} from {}", words::count(self.pack.rules().len(), "rule"), safe::printable(&self.name))
    }

    /// `Incomplete` if a rule could not be read.
    pub(crate) fn status(&self) -> Status {
        let broken = self.diagnostics.iter().any(|diagnostic| diagnostic.level == Level::Error);
        if broken { Status::Incomplete } else { Status::Clean }
    }

    /// The files that the rules came from, which `--output` must not overwrite.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let read = self.pack.rules().iter().map(|rule| &rule.source);
        let refused = self.diagnostics.iter().map(|diagnostic| &diagnostic.source);
        read.chain(refused)
            .map(|source| Path::new(source.name()))
            .chain(self.archives.iter().map(PathBuf::as_path))
    }
}

/// Whether the loader would unpack `path`.
pub(crate) fn is_archive(path: &Path) -> bool {
    path.is_file() && files::has_extension(path, ["tgz", "gz"])
}

/// The first default place that holds a pack.
pub(crate) fn find_default() -> Option<PathBuf> {
    DEFAULT_PLACES.iter().map(PathBuf::from).find(|place| place.is_dir())
}

/// Loads the packs named with `--rules`, or else the default one.
/// Prints every load error, and which pack is in use, to standard error. Fails if no rule could be read;
/// otherwise the caller goes on with the good rules, and ends with at least [`Loaded::status`].
pub(crate) fn load(named: &[PathBuf]) -> Result<Loaded, Error> {
    let loaded = Loaded::named_or_default(named);
    loaded.require_rules("give --rules a rule file, a folder of them, or a pack's .tgz")?;
    output::note(format_args!("Using {}", loaded.describe()));
    Ok(loaded)
}

/// Prints each diagnostic to standard error, with its line of source.
pub(crate) fn print_diagnostics<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let palette = Palette::for_stderr();
    for diagnostic in diagnostics {
        output::note(format_args!("{}\n", snippet::render(diagnostic, palette)));
    }
}
