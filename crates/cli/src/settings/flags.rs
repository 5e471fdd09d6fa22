//! The flags that several commands take. Those that are also keys of `[scan]` are unset unless
//! given.

use std::fmt::Display;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use atrx_engine::{Lane, Options, Severity};
use atrx_logs::OwnHost;
use atrx_report::output::{self, Output};
use atrx_report::safe;
use atrx_source::Failure;
use clap::ValueEnum;
use serde::{Deserialize, Deserializer};

#[derive(Default, clap::Args, Deserialize)]
#[serde(transparent)]
pub(crate) struct Rules {
    /// A rule file, folder, .tgz or compiled pack, or builtin; repeat it to lay one pack over
    /// another [default: the default pack]
    #[arg(id = "rules", long = "rules", value_name = "PACK")]
    pub(crate) packs: Vec<PathBuf>,
}

#[derive(Default, clap::Args, Deserialize)]
#[serde(transparent)]
pub(crate) struct Include {
    /// Report only these rule ids or categories; a final * matches any ending
    #[arg(
        id = "include",
        long = "include",
        value_name = "ID|CATEGORY",
        value_delimiter = ','
    )]
    pub(crate) names: Vec<String>,
}

#[derive(Default, clap::Args, Deserialize)]
#[serde(transparent)]
pub(crate) struct Exclude {
    /// Don't run these rule ids or categories; wins over --include
    #[arg(
        id = "exclude",
        long = "exclude",
        value_name = "ID|CATEGORY",
        value_delimiter = ','
    )]
    pub(crate) names: Vec<String>,
}

#[derive(Default, clap::Args, Deserialize)]
#[serde(transparent)]
pub(crate) struct OwnHosts {
    /// Your team's hosts, with their subdomains: a call to one is not suspect for where it learnt
    /// the address
    #[arg(
        id = "own_hosts",
        long = "own-hosts",
        value_name = "HOST",
        value_delimiter = ','
    )]
    pub(crate) hosts: Vec<OwnHost>,
}

#[derive(Clone, Copy, Default, clap::Args, Deserialize)]
#[serde(transparent)]
pub(crate) struct AtLeast {
    /// Report only rules at or above this: informational, low, medium, high or critical
    #[arg(long)]
    #[serde(deserialize_with = "as_flag")]
    pub(crate) severity: Option<Severity>,
}

#[derive(Clone, Copy, Default, clap::Args, Deserialize)]
#[serde(transparent)]
pub(crate) struct Compat {
    /// Give the reference engine's verdicts, blind spots included
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) compat: Option<bool>,
}

#[derive(Clone, Copy, Default, clap::Args, Deserialize)]
#[serde(transparent)]
pub(crate) struct InLane {
    /// Which maturities run: hunt (all), alert (stable and test) or enforce (stable) [default:
    /// hunt; on traffic, ATR_LANE]
    #[arg(long)]
    #[serde(deserialize_with = "as_flag")]
    pub(crate) lane: Option<Lane>,
}

impl InLane {
    /// The lane in `ATR_LANE`, unless the flag gives one. As in the reference, a bad value gives
    /// the widest lane.
    pub(crate) fn or_environment(self) -> Self {
        Self {
            lane: self.lane.or_else(lane_in_environment),
        }
    }
}

fn lane_in_environment() -> Option<Lane> {
    let value = std::env::var_os("ATR_LANE")?;
    let name = value.to_string_lossy().trim().to_lowercase();
    if name.is_empty() {
        return None;
    }
    Some(name.parse().unwrap_or_else(|error| {
        let warning = format!("warning: ATR_LANE: {error}; running the lane hunt");
        output::note(safe::printable(&warning));
        Lane::Hunt
    }))
}

/// An engine's options where no flag but the global ones is given.
pub(crate) fn default_options() -> Options {
    Options {
        show_secrets: safe::shows_secrets(),
        ..Options::default()
    }
}

impl Compat {
    pub(crate) fn options(self, InLane { lane }: InLane) -> Options {
        Options {
            compat: self.compat.unwrap_or_default(),
            lane: lane.unwrap_or_default(),
            ..default_options()
        }
    }
}

// `F` is the formats of one command.
#[derive(clap::Args)]
pub(crate) struct Results<F: ValueEnum + Send + Sync + 'static> {
    /// How to write the results [default: text]
    #[arg(long, value_enum, default_value_ifs = [("json", "true", "json"), ("sarif", "true", "sarif")])]
    pub(crate) format: Option<F>,

    /// Short for --format json
    #[arg(id = "json", long = "json", conflicts_with = "format")]
    _json: bool,

    /// Write the results to this file
    #[arg(long, short, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
}

impl<F: ValueEnum + Send + Sync + 'static> Results<F> {
    pub(crate) fn format(&self) -> F
    where
        F: Default,
    {
        self.format.clone().unwrap_or_default()
    }

    /// Opens `--output`, which may be none of the run's `inputs`, or else standard output.
    pub(crate) fn open(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Output, Failure> {
        Output::open(self.output.as_deref(), inputs)
    }
}

#[derive(clap::Args)]
pub(crate) struct Sarif {
    /// Short for --format sarif
    #[arg(id = "sarif", long = "sarif", conflicts_with_all = ["format", "json"])]
    _sarif: bool,
}

/// Reads a setting as its flag would be read, so that both take the same values.
pub(crate) fn as_flag<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::Datetime(time) => time.to_string(),
        toml::Value::String(text) => text,
        toml::Value::Integer(number) => number.to_string(),
        other => {
            return Err(serde::de::Error::custom(format!(
                "expected one value, not this {}",
                other.type_str()
            )));
        }
    };
    text.parse().map(Some).map_err(serde::de::Error::custom)
}

/// Parses `FILE:LINE`.
pub(crate) fn parse_place(text: &str) -> Result<(PathBuf, u64), &'static str> {
    if let Some((file, line)) = text.rsplit_once(':')
        && let Ok(line) = line.parse::<NonZeroU64>()
    {
        return Ok((file.into(), line.get()));
    }
    Err("give a file and a line from 1, as in session.jsonl:12")
}
