//! The layer that is a JSON document in a string.

use std::borrow::Cow;

use crate::json::{Document, Strings, StringsView, stringify, unescape};
use crate::limits::Limits;

/// What a string that is JSON says.
pub(super) struct Embedded {
    pub(super) strings: StringsView<'static>,
    /// Its JSON view, which only a call has.
    pub(super) json: Option<String>,
}

impl Embedded {
    /// `string` may be one value or several, of which the last may be cut short.
    pub(super) fn of(string: &str, is_call: bool, limits: Limits) -> Option<Self> {
        let string = string.trim_start_matches('\u{feff}').trim();
        // A document is an object or an array, so a lone string is put in brackets.
        let is_quoted = string.starts_with('"') && string.contains('\\');
        let json: Cow<'_, str> = if is_quoted {
            format!("[{string}]").into()
        } else {
            string.into()
        };
        let Ok(documents) = Document::sequence(&json, limits)? else {
            // Its structure is past a limit, but a model still reads through its escapes.
            let text = unescape(string);
            return (text != string).then(|| Self {
                strings: text.into_owned().into(),
                json: None,
            });
        };
        let mut strings = Strings::default();
        for document in &documents {
            strings.add_free_form(document.root());
        }
        let views = documents
            .iter()
            .map(|document| stringify(document.root(), None));
        Some(Self {
            strings: strings.join().into_owned(),
            json: (is_call && !is_quoted).then(|| views.collect::<Vec<_>>().join("\n")),
        })
    }

    /// The strings of several documents as one text, and their JSON views as another.
    pub(super) fn join(all: Vec<Self>) -> Self {
        let (strings, json): (Vec<_>, Vec<_>) =
            all.into_iter().map(|one| (one.strings, one.json)).unzip();
        let json: Vec<String> = json.into_iter().flatten().collect();
        Self {
            strings: StringsView::concat(strings),
            json: (!json.is_empty()).then(|| json.join("\n")),
        }
    }
}
