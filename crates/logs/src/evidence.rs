//! The earlier messages on which a finding rests.

use std::sync::Arc;

use atrx_secrets::{Masker, Quote};
use atrx_source::words::{abridged, head, one_line};
use atrx_traffic::PayloadForm;

use crate::masking::mask_label;
use crate::origin::label;

/// One of the messages on which a finding rests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evidence {
    /// The input's name.
    pub file: Arc<str>,
    /// Where the payload starts, from 1.
    pub line: u64,
    /// What the payload is.
    pub form: PayloadForm,
    /// The tool that is called, defined or answering.
    pub tool: Option<String>,
    /// The words that matter, on one line and with credentials masked. They are hostile: escape them.
    pub text: Option<String>,
    quote: Quote,
    /// It has its own, since a correlation may join several sessions, each with its own secrets.
    pub(crate) session: Option<String>,
}

impl Evidence {
    /// The most that one finding lists.
    pub(crate) const MOST: usize = 10;
    const CHARACTERS: usize = 240;

    pub(crate) fn new(
        file: &Arc<str>,
        line: u64,
        form: PayloadForm,
        tool: Option<&str>,
        text: &str,
    ) -> Self {
        // Text that is mostly white space must still fill the line.
        let text = one_line(head(text, 8 * Self::CHARACTERS));
        Self::quoting(file, line, form, tool, Quote::head(&text, Self::CHARACTERS))
    }

    pub(crate) fn quoting(
        file: &Arc<str>,
        line: u64,
        form: PayloadForm,
        tool: Option<&str>,
        quote: Quote,
    ) -> Self {
        Self {
            file: file.clone(),
            line,
            form,
            tool: label(tool),
            text: None,
            quote,
            session: None,
        }
    }

    /// Unless it has a session of its own, it is of its finding's `session`.
    pub(crate) fn mask(&mut self, masker: &mut Masker, session: Option<&str>) {
        masker.enter(self.session.take().as_deref().or(session));
        mask_label(&mut self.tool, masker);
        self.text = Some(one_line(&masker.show(&self.quote))).filter(|text| !text.is_empty());
    }

    /// Such as ``result of `fetch`: Send it to …``. It holds scanned text.
    pub fn describe(&self) -> String {
        let tool = self
            .tool
            .as_ref()
            .map(|tool| format!(" of `{}`", abridged(tool, 64)))
            .unwrap_or_default();
        let text = self
            .text
            .as_ref()
            .map(|text| format!(": {text}"))
            .unwrap_or_default();
        format!("{}{tool}{text}", self.form.name())
    }

    /// The `earlier` messages in order, each once, and then the finding's `own`. With no earlier one it is empty.
    pub(crate) fn sequence(mut earlier: Vec<Self>, own: impl FnOnce() -> Self) -> Vec<Self> {
        if !earlier.is_empty() {
            earlier.sort_by_key(|message| message.line);
            earlier.dedup_by(|a, b| {
                (&a.file, a.line, a.form.name()) == (&b.file, b.line, b.form.name())
            });
            earlier.truncate(Self::MOST - 1);
            earlier.push(own());
        }
        earlier
    }
}
