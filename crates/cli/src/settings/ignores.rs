//! `[[scan.ignore]]` in `atrx.toml`.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use atrx_engine::{Pack, SelectBy};
use atrx_logs::{FileGlob, Ignore};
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
    rule: Option<NonBlank>,
    tool: Option<NonBlank>,
    server: Option<NonBlank>,
    user: Option<NonBlank>,
    file: Option<Spanned<NonBlank>>,
    fingerprint: Option<Fingerprint>,
    matched: Option<NonBlank>,
    #[serde(rename = "reason")]
    _reason: NonBlank,
    #[serde(default, deserialize_with = "as_flag")]
    expires: Option<Expiry>,
    /// What it is called in a warning, which starts with its file and line.
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    glob: Option<FileGlob>,
}

/// A blank `matched` would ignore everything, and a blank `reason` is none.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct NonBlank(String);

impl TryFrom<String> for NonBlank {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() {
            Err("an ignore's `reason` can't be blank, nor can any other of its keys")
        } else {
            Ok(Self(text))
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Fingerprint(String);

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            Ok(Self(text.to_ascii_lowercase()))
        } else {
            Err("give `fingerprint` the 32 hexadecimal digits that a report shows")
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
    /// Checks and names each entry of `source`, which lies in `folder`. The error is a place and its
    /// fault.
    pub(crate) fn prepare(
        &mut self,
        source: &SourceFile,
        folder: &Path,
    ) -> Result<(), (Range<usize>, String)> {
        for entry in &mut self.0 {
            let span = entry.span();
            let (line, _) = source.position(span.start);
            let entry = entry.get_mut();
            let subject = entry.subject().map_err(|cause| (span, cause.into()))?;
            entry.name = format!("{}:{line}: the ignore of {subject}", source.name());
            if let Some(file) = &entry.file {
                let glob = FileGlob::new(&file.get_ref().0, folder);
                entry.glob = Some(glob.map_err(|error| (file.span(), error.to_string()))?);
            }
        }
        Ok(())
    }

    pub(crate) fn for_pack(&self, pack: &Pack) -> Vec<Ignore> {
        self.0
            .iter()
            .map(|entry| entry.get_ref().for_pack(pack))
            .collect()
    }
}

impl Entry {
    /// What it is an ignore of. One that names nothing would hide every finding.
    fn subject(&self) -> Result<&str, &'static str> {
        if let Some(rule) = &self.rule {
            return Ok(&rule.0);
        }
        if self.matched.is_some() {
            return Err("an ignore with `matched` needs a `rule`");
        }
        // A redacted scan shows warnings too, and it hides these two names.
        let unnamed = [(&self.server, "a server"), (&self.user, "a user")];
        let named = [
            self.tool.as_ref().map(|tool| &*tool.0),
            self.file.as_ref().map(|file| &*file.get_ref().0),
            self.fingerprint.as_ref().map(|print| &*print.0),
        ];
        let unnamed = unnamed.map(|(value, words)| value.as_ref().map(|_| words));
        let first = named.into_iter().chain(unnamed).flatten().next();
        first.ok_or("an ignore needs a `rule`, `tool`, `server`, `user`, `file` or `fingerprint`")
    }

    /// `rule` picks from `pack` as `--exclude` does. Any other name may be a violation's id.
    fn for_pack(&self, pack: &Pack) -> Ignore {
        let ids = self.rule.as_ref().map(|NonBlank(rule)| {
            let mut ids = pack
                .select(&[rule], SelectBy::IdOrCategory)
                .unwrap_or_default();
            ids.insert(rule.clone());
            ids
        });
        let text = |value: &Option<NonBlank>| value.as_ref().map(|value| value.0.clone());
        Ignore {
            name: self.name.clone(),
            ids,
            tool: text(&self.tool),
            server: text(&self.server),
            user: text(&self.user),
            file: self.glob.clone(),
            fingerprint: self.fingerprint.as_ref().map(|print| print.0.clone()),
            matched: text(&self.matched),
            is_expired: self.expires.as_ref().is_some_and(Expiry::has_passed),
        }
    }
}
