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
    rule: Words,
    tool: Option<Words>,
    server: Option<Words>,
    matched: Option<Words>,
    #[serde(rename = "reason")]
    _reason: Words,
    #[serde(default, deserialize_with = "as_flag")]
    expires: Option<Expiry>,
    /// Its file and line.
    #[serde(skip)]
    place: String,
}

/// A blank `matched` would ignore everything, and a blank `reason` is none.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Words(String);

impl TryFrom<String> for Words {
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

impl FromStr for Expiry {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Moment::of_date_or_time(text)
            .map(|it| Self(it.last))
            .ok_or("give `expires` a date, such as 2026-03-01")
    }
}

impl Ignores {
    pub(crate) fn locate(&mut self, source: &SourceFile) {
        for entry in &mut self.0 {
            entry.get_mut().place = format!(
                "{}:{}",
                source.name(),
                source.position(entry.span().start).0
            );
        }
    }

    /// `rule` picks from `pack` as `--exclude` does. Any other name may be a violation's id.
    pub(crate) fn for_pack(&self, pack: &Pack) -> Vec<Ignore> {
        let ignore = |Entry {
                          rule: Words(rule),
                          tool,
                          server,
                          matched,
                          expires,
                          place,
                          ..
                      }: &Entry| {
            let mut ids = pack
                .select(std::slice::from_ref(rule), SelectBy::IdOrCategory)
                .unwrap_or_default();
            ids.insert(rule.clone());
            let [tool, server, matched] =
                [tool, server, matched].map(|it| it.as_ref().map(|it| it.0.clone()));
            Ignore {
                name: format!("{place}: the ignore of {rule}"),
                ids,
                tool,
                server,
                matched,
                is_expired: expires
                    .as_ref()
                    .is_some_and(|Expiry(last)| *last < Timestamp::now()),
            }
        };
        self.0.iter().map(Spanned::get_ref).map(ignore).collect()
    }
}
