//! `atrx.toml`: a table of settings for each command that has any.

use std::ops::Range;
use std::path::{Path, PathBuf};

use atrx_report::{output, safe};
use atrx_source::{SourceFile, read_file};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;

use super::gate::GateSettings;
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
    gate: GateSettings,
    #[serde(skip)]
    pub(crate) waivers: Vec<atrx_runner::Waiver>,
    /// The file that this was read from.
    #[serde(skip)]
    pub(crate) path: Option<PathBuf>,
}

/// Read first, so that a later version is refused as such and not for its new keys.
#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<i64>>,
}

impl Config {
    /// The levels that `[lints]` chooses.
    pub(crate) fn lint_levels(&self) -> atrx_runner::LintLevels {
        self.lints.over(atrx_runner::LintLevels::default())
    }
}

impl Args {
    /// The settings in force, with their paths made usable from here. Says which file they came from.
    pub(crate) fn load(&self) -> Result<Config, Error> {
        self.load_if(|_| true)
    }

    /// As [`Self::load`], where a file that no flag names is passed over unless it `is_trusted`.
    pub(crate) fn load_if(&self, is_trusted: impl Fn(&Path) -> bool) -> Result<Config, Error> {
        let found = || {
            nearest_first()
                .filter(|_| !self.no_config)
                .find(|path| is_trusted(path))
        };
        let Some(path) = self.config.clone().or_else(found) else {
            return Ok(Config::default());
        };
        let source = read_file(&path, MAX_MEBIBYTES)
            .map_err(|error| error.with_advice("give --config a TOML file, or use --no-config"))?;
        let source = std::sync::Arc::new(source);
        if let Some(version) = parse::<Header>(&source)?
            .version
            .filter(|found| *found.get_ref() != VERSION)
        {
            let cause = format!(
                "this atrx reads version {VERSION}, not {}",
                version.get_ref()
            );
            return Err(fault(&source, version.span(), &cause)
                .with_advice("update atrx, or use --no-config"));
        }
        let mut config: Config = parse(&source)?;
        config.lints.check(source.name())?;
        config.waivers = config
            .gate
            .waivers(&source)
            .map_err(|(span, cause)| fault(&source, span, cause))?;
        config.scan.ignore.locate(&source);
        config
            .scan
            .resolve_paths(path.parent().unwrap_or(Path::new("")));
        output::note(format_args!(
            "Using settings from {}",
            safe::printable(source.name())
        ));
        Ok(Config {
            path: Some(path),
            ..config
        })
    }
}

fn nearest_first() -> impl Iterator<Item = PathBuf> {
    let depth = std::env::current_dir().map_or(1, |folder| folder.ancestors().count());
    (0..depth)
        .map(|up| {
            std::iter::repeat_n("..", up)
                .chain([NAME])
                .collect::<PathBuf>()
        })
        .filter(|at| at.is_file())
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
