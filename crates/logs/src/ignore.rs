//! Alerts that a reviewer has found to be false, wherever they come again.

use std::collections::BTreeSet;

use crate::alert::{Alert, AlertKind};
use crate::file_glob::FileGlob;

/// One `[[scan.ignore]]`. An alert must fit all that it gives.
#[derive(Debug, Clone, Default)]
pub struct Ignore {
    /// What it is called in a warning.
    pub name: String,
    /// The [ids](Alert::id) of the alerts that it is for, unless it is for any.
    pub ids: Option<BTreeSet<String>>,
    /// The tool's exact name.
    pub tool: Option<String>,
    /// The server's exact name.
    pub server: Option<String>,
    /// The user's exact name.
    pub user: Option<String>,
    /// The files that it is for.
    pub file: Option<FileGlob>,
    /// The alert's [fingerprint](Alert::fingerprint).
    pub fingerprint: Option<String>,
    /// Part of a match, or of a violation's value, in any letter case. It needs `ids`.
    pub matched: Option<String>,
    /// It hides nothing, and the summary says so.
    pub is_expired: bool,
}

impl Ignore {
    /// Whether the alert fits all but its `matched`.
    fn is_for(&self, alert: &Alert) -> bool {
        let origin = &alert.origin;
        let is_named = |wanted: &Option<String>, name| wanted.is_none() || wanted == name;
        !self.is_expired
            && self.ids.iter().all(|ids| ids.contains(&*alert.id()))
            && is_named(&self.tool, &origin.tool)
            && is_named(&self.server, &origin.server)
            && is_named(&self.user, &origin.user)
            && self
                .fingerprint
                .iter()
                .all(|print| *print == alert.fingerprint)
            && self.file.iter().all(|glob| glob.is_match(&origin.file))
    }

    /// The warning for an ignore that has hidden nothing.
    pub(crate) fn warning(&self) -> String {
        if self.is_expired {
            format!("{} has expired", self.name)
        } else {
            format!("{} matched nothing", self.name)
        }
    }
}

/// The ignores of one scan, and which of them have hidden an alert.
pub(crate) struct Ignores<'i>(Vec<TrackedIgnore<'i>>);

struct TrackedIgnore<'i> {
    ignore: &'i Ignore,
    /// Its `matched` in lower case. Rules read a call both as its strings and as JSON, so the text
    /// is here as it is and with JSON's escapes.
    spellings: Vec<String>,
    is_used: bool,
}

impl<'i> TrackedIgnore<'i> {
    fn new(ignore: &'i Ignore) -> Self {
        let mut spellings = Vec::new();
        if let Some(matched) = &ignore.matched {
            let plain = matched.to_lowercase();
            let quoted = serde_json::Value::from(&*plain).to_string();
            spellings = vec![plain, quoted[1..quoted.len() - 1].to_owned()];
        }
        Self {
            ignore,
            spellings,
            is_used: false,
        }
    }

    fn fits(&self, text: &str) -> bool {
        self.spellings
            .iter()
            .any(|spelling| text.contains(spelling))
    }
}

impl<'i> Ignores<'i> {
    pub(crate) fn new(ignores: &'i [Ignore]) -> Self {
        Self(ignores.iter().map(TrackedIgnore::new).collect())
    }

    /// Whether some ignores hide the alert between them, since each may account for one of its
    /// matches.
    pub(crate) fn hide(&mut self, alert: &Alert) -> bool {
        let applicable: Vec<_> = self
            .0
            .iter_mut()
            .filter(|tracked| tracked.ignore.is_for(alert))
            .collect();
        if applicable.is_empty() {
            return false;
        }
        let is_ignored = |text: &str| applicable.iter().any(|tracked| tracked.fits(text));
        let mut is_covered = false;
        let mut texts = Vec::new();
        let value;
        match &alert.kind {
            AlertKind::Finding(finding) => {
                if let Some(matches) = &finding.every_match {
                    is_covered = matches.are_covered(is_ignored);
                    texts.extend(matches.texts());
                }
            }
            AlertKind::Blocked(blocked) => {
                value = blocked.value.as_deref().unwrap_or_default().to_lowercase();
                is_covered = is_ignored(&value);
                texts.push(&value);
            }
        }
        // An ignore with no `matched` hides the alert whatever its text.
        if !is_covered
            && applicable
                .iter()
                .all(|tracked| tracked.ignore.matched.is_some())
        {
            return false;
        }
        for tracked in applicable {
            if tracked.ignore.matched.is_none() || texts.iter().any(|text| tracked.fits(text)) {
                tracked.is_used = true;
            }
        }
        true
    }

    /// A warning for each that has hidden nothing.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .filter(|tracked| !tracked.is_used)
            .map(|tracked| tracked.ignore.warning())
    }
}
