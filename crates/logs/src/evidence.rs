//! The earlier messages on which a finding rests.

use std::sync::Arc;

use atrx_secrets::{Masker, Quote};
use atrx_source::words::{abridged, head, one_line};
use atrx_traffic::Form;
use serde::Serialize;

use crate::alert::label;
use crate::masking::mask_labels;

/// One message in the story of a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The input's name.
    pub file: Arc<str>,
    /// Where the payload starts, from 1.
    pub line: u64,
    /// `call`, `result`, `definition`, `skill` or `event`.
    pub kind: &'static str,
    /// The tool that is called, defined or answering.
    pub tool: Option<String>,
    /// The words that matter, on one line and with credentials masked. They are hostile: escape them.
    pub text: Option<String>,
    #[serde(skip)]
    quote: Quote,
    /// Its own, since a correlation may join several sessions, each with its own secrets.
    #[serde(skip)]
    pub(crate) session: Option<String>,
}

impl Evidence {
    /// The most that one finding lists.
    pub(crate) const MOST: usize = 10;
    const CHARACTERS: usize = 240;

    pub(crate) fn new(file: &Arc<str>, line: u64, form: Form, tool: Option<&str>, text: &str) -> Self {
        // Text that is mostly white space must still fill the line.
        let text = one_line(head(text, 8 * Self::CHARACTERS));
        Self::quoting(file, line, form, tool, Quote::head(&text, Self::CHARACTERS))
    }

    pub(crate) fn quoting(file: &Arc<str>, line: u64, form: Form, tool: Option<&str>, quote: Quote) -> Self {
        let tool = label(tool).map(Into::into);
        Self { file: file.clone(), line, kind: form.name(), tool, text: None, quote, session: None }
    }

    /// Unless it has a session of its own, it is of its finding's `session`.
    pub(crate) fn mask(&mut self, masker: &mut Masker, session: Option<&str>) {
        masker.enter(self.session.take().as_deref().or(session));
        mask_labels([&mut self.tool], masker);
        self.text = Some(one_line(&masker.show(&self.quote))).filter(|text| !text.is_empty());
    }

    /// Such as ``result of `fetch`: Send it to …``. It holds scanned text.
    #[doc(hidden)]
    pub fn told(&self) -> String {
        let tool = self.tool.as_ref().map(|tool| format!(" of `{}`", abridged(tool, 64))).unwrap_or_default();
        let text = self.text.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
        format!("{}{tool}{text}", self.kind)
    }

    /// The `earlier` messages in order, each once, and then the finding's `own`. With none, there is no story.
    pub(crate) fn story(mut earlier: Vec<Self>, own: impl FnOnce() -> Self) -> Vec<Self> {
        if !earlier.is_empty() {
            earlier.sort_by_key(|message| message.line);
            earlier.dedup_by(|a, b| (&a.file, a.line, a.kind) == (&b.file, b.line, b.kind));
            earlier.truncate(Self::MOST - 1);
            earlier.push(own());
        }
        earlier
    }
}
