//! The earlier messages on which a finding rests.

use std::sync::Arc;

use atrx_secrets::{Masker, Quote};
use atrx_source::words::{abridged, head, one_line};
use atrx_traffic::PayloadForm;
use serde::{Deserialize, Serialize};

use crate::masking::mask_label;
use crate::origin::label;

/// One of the messages on which a finding rests.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// The input's name.
    pub file: Arc<str>,
    /// Where the payload starts, from 1.
    pub line: u64,
    /// What the payload is.
    pub form: PayloadForm,
    /// The tool that is called, defined or answering.
    pub tool: Option<String>,
    /// The words that matter, on one line and with credentials masked. They are hostile: escape
    /// them.
    pub text: Option<String>,
    quote: Quote,
    /// It is set in a correlation, which may join several sessions, each with its own secrets.
    pub(crate) session: Option<String>,
}

impl Evidence {
    /// The most that one finding lists.
    pub(crate) const MAX_PER_FINDING: usize = 10;
    const MAX_CHARACTERS: usize = 240;

    pub(crate) fn new(
        file: &Arc<str>,
        line: u64,
        form: PayloadForm,
        tool: Option<&str>,
        text: &str,
    ) -> Self {
        // Text that is mostly white space must still fill the line.
        let text = one_line(head(text, 8 * Self::MAX_CHARACTERS));
        Self::quoting(
            file,
            line,
            form,
            tool,
            Quote::head(&text, Self::MAX_CHARACTERS),
        )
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

    /// Fills in its text. It takes its finding's `session` unless it has its own.
    pub(crate) fn mask(&mut self, masker: &mut Masker, session: Option<&str>) {
        masker.enter(self.session.take().as_deref().or(session));
        mask_label(&mut self.tool, masker);
        let text = one_line(&masker.show(&self.quote));
        self.text = if text.is_empty() { None } else { Some(text) };
    }

    /// A line such as ``result of `fetch`: Send it to …``. It holds scanned text.
    pub fn describe(&self) -> String {
        let mut description = self.form.name().to_string();
        if let Some(tool) = &self.tool {
            description += &format!(" of `{}`", abridged(tool, 64));
        }
        if let Some(text) = &self.text {
            description += &format!(": {text}");
        }
        description
    }

    /// The `earlier` messages, which are in order, each once; and then the finding's `own`. With no
    /// earlier one it is empty.
    pub(crate) fn sequence(mut earlier: Vec<Self>, own: impl FnOnce() -> Self) -> Vec<Self> {
        if earlier.is_empty() {
            return earlier;
        }
        earlier.dedup_by(|a, b| {
            a.file == b.file && a.line == b.line && a.form.name() == b.form.name()
        });
        earlier.truncate(Self::MAX_PER_FINDING - 1);
        earlier.push(own());
        earlier
    }
}
