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
    /// Part of a match, or of a violation's value, in lower case.
    pub matched: Option<String>,
    /// It no longer counts.
    pub is_expired: bool,
    /// An alert has fitted it.
    pub is_used: bool,
}

impl Ignore {
    /// Whether some of `ignores` hide the alert between them, since each may account for one of its matches.
    /// Those are marked as used.
    pub(crate) fn hide(ignores: &mut [Self], alert: &Alert) -> bool {
        let mut ignores = Vec::from_iter(ignores.iter_mut().filter(|ignore| ignore.is_for(alert)));
        let is_fitted = |text: &str| ignores.iter().any(|ignore| ignore.fits(text));
        let value;
        let (is_covered, texts) = match alert {
            Alert::Finding(finding) => match &finding.every_match {
                Some(matches) => (matches.are_covered(is_fitted), Vec::from_iter(matches.texts())),
                None => (false, Vec::new()),
            },
            Alert::Breach(breach) => {
                value = breach.value.as_deref().unwrap_or_default().to_lowercase();
                (is_fitted(&value), vec![&*value])
            }
        };
        let is_hidden = is_covered || ignores.iter().any(|ignore| ignore.matched.is_none());
        for ignore in ignores.iter_mut().filter(|_| is_hidden) {
            ignore.is_used |= ignore.matched.is_none() || texts.iter().any(|text| ignore.fits(text));
        }
        is_hidden
    }

    /// Whether the alert fits all but its `matched`.
    fn is_for(&self, alert: &Alert) -> bool {
        let origin = alert.origin();
        let is_named = |wanted: &Option<String>, own| wanted.is_none() || wanted.as_deref() == own;
        !self.is_expired
            && self.ids.contains(&*alert.id())
            && is_named(&self.tool, origin.tool)
            && is_named(&self.server, origin.server)
    }

    /// Rules read a call both as its strings and as JSON, where a quote or a backslash is escaped.
    fn fits(&self, text: &str) -> bool {
        self.matched.as_ref().is_some_and(|part| {
            let in_json = serde_json::Value::from(&**part).to_string();
            text.contains(part) || text.contains(&in_json[1..in_json.len() - 1])
        })
    }

    /// Why it did nothing in a scan that has ended.
    pub(crate) fn warning(&self) -> Option<String> {
        let why = if self.is_expired { "has expired" } else { "matched nothing" };
        (!self.is_used).then(|| format!("{} {why}", self.name))
    }
}
