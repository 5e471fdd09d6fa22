//! Alerts that a reviewer has found to be false, wherever they come again.

use std::collections::HashSet;

use crate::Alert;

/// One `[[scan.ignore]]`. An alert must fit all that it gives.
#[derive(Debug, Default)]
pub struct Ignore {
    /// What it is called in a warning.
    pub name: String,
    /// The ids of its rules, or of a policy's violations.
    pub ids: HashSet<String>,
    /// The tool's exact name.
    pub tool: Option<String>,
    /// The server's.
    pub server: Option<String>,
    /// Part of the match, or of a violation's value, in lower case.
    pub matched: Option<String>,
    /// It no longer counts.
    pub is_expired: bool,
    /// An alert has fitted it.
    pub is_used: bool,
}

impl Ignore {
    /// Notes whether it covers the alert.
    pub(crate) fn covers(&mut self, alert: &Alert) -> bool {
        let (origin, text) = match alert {
            Alert::Finding(it) => (alert.origin(), it.excerpt.as_ref().map(|excerpt| &excerpt.matched)),
            Alert::Breach(it) => (alert.origin(), it.value.as_ref()),
        };
        let is_named = |wanted: &Option<String>, own| wanted.is_none() || wanted.as_deref() == own;
        let covers = !self.is_expired
            && self.ids.contains(&*alert.id())
            && is_named(&self.tool, origin.tool)
            && is_named(&self.server, origin.server)
            && self
                .matched
                .as_ref()
                .is_none_or(|part| text.is_some_and(|it| it.to_lowercase().contains(part)));
        self.is_used |= covers;
        covers
    }

    /// Why it did nothing in a scan that has ended.
    pub(crate) fn warning(&self) -> Option<String> {
        let why = if self.is_expired { "has expired" } else { "matched nothing" };
        (!self.is_used).then(|| format!("{} {why}", self.name))
    }
}
