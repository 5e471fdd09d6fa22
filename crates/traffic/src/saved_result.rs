//! A result that was too large for a transcript, which Claude Code saves as
//! `SESSION/tool-results/NAME.txt` beside `SESSION.jsonl`.

use std::path::{Path, PathBuf};

use crate::compressed::{Bytes, Contents, TextStream};
use crate::counts::Counts;
use crate::file_name::{RESULTS_FOLDER, has_extension, is_media, unpacked_name};
use crate::garbled::is_binary;
use crate::json::Document;
use crate::limits::Limits;
use crate::message::{Context, Message, RecordKind, Role};
use crate::problem::{Cause, Skip};
use crate::sink::{Locator, MessageSink};
use crate::sources::outputs;

/// The client gives these extensions to text. The text is a tool's, so it may start as an archive
/// does, or hold any number of control characters.
const TEXT: [&str; 2] = ["txt", "json"];

/// What the path of a saved result says of it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SavedResult {
    session: String,
    /// The file's stem, which is the call's id for most tools.
    name: String,
}

impl SavedResult {
    /// The result that a file at `path` is, if it lies where Claude Code saves them.
    pub fn at(path: &Path) -> Option<Self> {
        let folder = path
            .parent()
            .filter(|folder| folder.ends_with(RESULTS_FOLDER))?;
        Some(Self {
            session: folder.parent()?.file_name()?.to_string_lossy().into(),
            name: unpacked_name(path).file_stem()?.to_string_lossy().into(),
        })
    }

    /// The folder in which the results of `transcript` would be.
    pub(crate) fn folder_of(transcript: &Path) -> Option<PathBuf> {
        let session = unpacked_name(transcript).file_stem()?;
        has_extension(transcript, &["jsonl"])
            .then(|| transcript.with_file_name(session).join(RESULTS_FOLDER))
    }

    /// Reads the file at `path` into `contents`, which keeps what came before any damage.
    pub(crate) fn load(
        path: &Path,
        bytes: Bytes<'_>,
        limits: Limits,
        contents: &mut Contents,
    ) -> Result<(), Cause> {
        if is_media(path) || has_extension(path, &["pdf"]) {
            return Err(Cause::Skipped(Skip::Binary));
        }
        let is_called_text = has_extension(path, &TEXT);
        let stream = if is_called_text && path.ends_with(unpacked_name(path)) {
            TextStream::plain(bytes)
        } else {
            TextStream::open(bytes)?
        };
        stream.read_to_end(limits.bytes(), contents)?;
        if !is_called_text && is_binary(&contents.text) {
            *contents = Contents::default();
            return Err(Cause::Skipped(Skip::Binary));
        }
        Ok(())
    }

    /// Gives `text` to `sink` as one result, whatever it holds.
    pub(crate) fn read(self, text: String, counts: &mut Counts, sink: &mut impl MessageSink) {
        if text.trim().is_empty() {
            return;
        }
        // A message points into a document, so the text is made the one item of a list.
        let list = serde_json::Value::from(vec![text]).to_string();
        let document = Document::decoded(&list);
        let value = document.only_item();
        let message = Message {
            value,
            role: Role::Response,
            context: Context {
                session: Some(self.session.into()),
                call_id: Some(self.name.into()),
                record_kind: Some(RecordKind::of(RESULTS_FOLDER)),
                ..Context::default()
            },
            parts: outputs([value]),
        };
        sink.message(&message, &mut Locator::new(&list, 1));
        counts.records += 1;
        counts.recognised += 1;
        counts.messages += 1;
    }
}
