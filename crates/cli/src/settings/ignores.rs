//! `[[scan.ignore]]` in `atrx.toml`.

use std::str::FromStr;

use atrx_engine::{Pack, SelectBy};
use atrx_logs::Ignore;
use atrx_source::SourceFile;
use jiff::Timestamp;
use serde::Deserialize;
use toml::Spanned;

use super::flags::as_flag;
use super::moment::Moment;

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Ignores(Vec<Spanned<Entry>>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table under [[scan.ignore]]")]
struct Entry {
    rule: NonBlank,
    tool: Option<NonBlank>,
    server: Option<NonBlank>,
    matched: Option<NonBlank>,
    #[serde(rename = "reason")]
    _reason: NonBlank,
    #[serde(default, deserialize_with = "as_flag")]
    expires: Option<Expiry>,
    /// Its file and line.
    #[serde(skip)]
    place: String,
}

/// A blank `matched` would ignore everything, and a blank `reason` is none.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct NonBlank(String);

impl TryFrom<String> for NonBlank {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let blank = "an ignore's `reason`, `rule`, `tool`, `server` or `matched` can't be blank";
        if text.trim().is_empty() {
            Err(blank)
        } else {
            Ok(Self(text))
        }
    }
}

/// The last instant at which it counts. An age would never be reached.
struct Expiry(Timestamp);

impl Expiry {
    fn has_passed(&self) -> bool {
        self.0 < Timestamp::now()
    }
}

impl FromStr for Expiry {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Moment::of_date_or_time(text)
            .map(|moment| Self(moment.last))
            .ok_or("give `expires` a date, such as 2026-03-01")
    }
}

impl Ignores {
    /// Notes where each one is, for the warning that it did nothing.
    pub(crate) fn locate(&mut self, source: &SourceFile) {
        for entry in &mut self.0 {
            let (line, _) = source.position(entry.span().start);
            entry.get_mut().place = format!("{}:{line}", source.name());
        }
    }

    pub(crate) fn for_pack(&self, pack: &Pack) -> Vec<Ignore> {
        self.0
            .iter()
            .map(|entry| entry.get_ref().for_pack(pack))
            .collect()
    }
}

impl Entry {
    /// `rule` picks from `pack` as `--exclude` does. Any other name may be a violation's id.
    fn for_pack(&self, pack: &Pack) -> Ignore {
        let rule = &self.rule.0;
        let mut ids = pack
            .select(&[rule], SelectBy::IdOrCategory)
            .unwrap_or_default();
        ids.insert(rule.clone());
        let text = |value: &Option<NonBlank>| value.as_ref().map(|value| value.0.clone());
        Ignore {
            name: format!("{}: the ignore of {rule}", self.place),
            ids,
            tool: text(&self.tool),
            server: text(&self.server),
            matched: text(&self.matched),
            is_expired: self.expires.as_ref().is_some_and(Expiry::has_passed),
        }
    }
}
