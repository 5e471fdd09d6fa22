//! `atrx.toml`: a table of settings for each command that has any.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, iter};

use atrx_report::{output, safe};
use atrx_source::{SourceFile, read_file};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;

use super::gate::{GateSettings, GateTable};
use super::lints::LintSettings;
use super::scan::ScanSettings;
use crate::error::Error;

const NAME: &str = "atrx.toml";
const VERSION: i64 = 1;
const MAX_MEBIBYTES: u64 = 1;

#[derive(clap::Args)]
#[group(id = "configuration")]
#[command(next_help_heading = "Configuration")]
pub(crate) struct Args {
    /// Read settings from this file [default: the nearest atrx.toml, in this folder or above]
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,

    /// Read no settings file
    #[arg(long, conflicts_with = "config")]
    pub(crate) no_config: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub(crate) scan: ScanSettings,
    lints: LintSettings,
    #[serde(rename = "gate")]
    gate_table: GateTable,
    #[serde(skip)]
    pub(crate) gate: GateSettings,
    /// The file that this was read from.
    #[serde(skip)]
    pub(crate) path: Option<PathBuf>,
}

/// This is read first, so that a later version is refused as such and not for its new keys.
#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<i64>>,
}

impl Config {
    fn read(path: &Path) -> Result<Self, Error> {
        let source = read_file(path, MAX_MEBIBYTES)
            .map_err(|error| error.with_advice("give --config a TOML file, or use --no-config"))?;
        let source = Arc::new(source);
        check_version(&source)?;

        let mut config: Self = parse(&source)?;
        config.lints.check(source.name())?;
        let gate = config.gate_table.check(&source);
        config.gate = gate.map_err(|(span, cause)| fault(&source, span, &cause))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let ignores = config.scan.ignore.prepare(&source, folder);
        ignores.map_err(|(span, cause)| fault(&source, span, &cause))?;
        config.scan.resolve_paths(folder);
        config.path = Some(path.into());

        let name = safe::printable(source.name());
        output::note(format_args!("Using settings from {name}"));
        Ok(config)
    }

    /// The levels that `[lints]` chooses.
    pub(crate) fn lint_levels(&self) -> atrx_runner::LintLevels {
        self.lints.over(atrx_runner::LintLevels::default())
    }
}

impl Args {
    /// The settings in force, with their paths made usable from here. Says which file they came
    /// from.
    pub(crate) fn load(&self) -> Result<Config, Error> {
        self.load_if(|_| true)
    }

    /// As [`Self::load`], where a file that no flag names is skipped unless it `is_trusted`.
    pub(crate) fn load_if(&self, is_trusted: impl Fn(&Path) -> bool) -> Result<Config, Error> {
        match self.file_if(is_trusted) {
            Some(path) => Config::read(&path),
            None => Ok(Config::default()),
        }
    }

    /// The file that [`Self::load`] would read now.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        self.file_if(|_| true)
    }

    fn file_if(&self, is_trusted: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        if self.config.is_some() || self.no_config {
            return self.config.clone();
        }
        nearest_first().find(|path| is_trusted(path))
    }
}

/// Each `atrx.toml` in the working folder or above it.
fn nearest_first() -> impl Iterator<Item = PathBuf> {
    let depth = env::current_dir().map_or(1, |folder| folder.ancestors().count());
    let paths = (0..depth).map(|up| PathBuf::from_iter(iter::repeat_n("..", up)).join(NAME));
    paths.filter(|path| path.is_file())
}

fn check_version(source: &SourceFile) -> Result<(), Error> {
    let Some(version) = parse::<Header>(source)?.version else {
        return Ok(());
    };
    let found = *version.get_ref();
    if found == VERSION {
        return Ok(());
    }
    let cause = format!("this atrx reads version {VERSION}, not {found}");
    Err(fault(source, version.span(), &cause).with_advice("update atrx, or use --no-config"))
}

fn parse<T: DeserializeOwned>(source: &SourceFile) -> Result<T, Error> {
    toml::from_str(source.text()).map_err(|error| {
        fault(source, error.span().unwrap_or_default(), error.message())
            .with_advice("correct the file, or use --no-config")
    })
}

fn fault(source: &SourceFile, span: Range<usize>, cause: &str) -> Error {
    let (line, column) = source.position(span.start);
    Error::new(format!("{}:{line}:{column}: {cause}", source.name()))
}
