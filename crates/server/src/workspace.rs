//! The files that the editor has open, and keeping their results up to date.

use std::path::{Path, PathBuf};
use std::{env, mem};

use lsp_types::{CompletionItem, Hover, PublishDiagnosticsParams, TextDocumentPositionParams, Url};

use crate::buffer::Buffer;
use crate::check::{Checked, check};
use crate::project::Project;
use crate::settings::Settings;
use crate::{completion, diagnostics, hover};

/// Something that the editor has not yet been told.
pub(crate) enum Update {
    Diagnostics(PublishDiagnosticsParams),
    /// A problem that is in no open file.
    Problem(String),
}

struct Document {
    uri: Url,
    version: i32,
    /// Its path as a user would give it to a command in the root.
    file: PathBuf,
    buffer: Buffer,
    is_rule: bool,
    /// There is none while it waits to be checked.
    checked: Option<Checked>,
}

pub(crate) struct Workspace<'s> {
    /// The folder that the editor has open, as it spells that.
    root: PathBuf,
    project: Project<'s>,
    /// The one that was edited last comes last.
    documents: Vec<Document>,
    /// The project's problems as the editor last heard of them, so that each is told once.
    problems: Vec<String>,
    updates: Vec<Update>,
}

impl<'s> Workspace<'s> {
    pub(crate) fn new(settings: &'s dyn Settings) -> Self {
        Self {
            root: PathBuf::new(),
            project: Project::new(settings),
            documents: Vec::new(),
            problems: Vec::new(),
            updates: Vec::new(),
        }
    }

    /// Makes `root` the working folder, from which the default pack and the settings are found.
    pub(crate) fn enter(&mut self, root: PathBuf) {
        match env::set_current_dir(&root) {
            Ok(()) => self.root = root,
            Err(error) => {
                let problem = format!("cannot enter {}: {error}", root.display());
                self.updates.push(Update::Problem(problem));
            }
        }
    }

    /// Opens a document, or replaces its text.
    pub(crate) fn set_text(&mut self, uri: Url, version: i32, text: String) {
        // A buffer that was never saved has no path.
        let path = uri.to_file_path().unwrap_or_else(|()| "untitled".into());
        let file = path.strip_prefix(&self.root).unwrap_or(&path).to_owned();
        self.documents.retain(|document| document.uri != uri);
        self.documents.push(Document {
            uri,
            version,
            file,
            buffer: Buffer::new(text),
            is_rule: false,
            checked: None,
        });
    }

    pub(crate) fn close(&mut self, uri: Url) {
        self.documents.retain(|document| document.uri != uri);
        let cleared = PublishDiagnosticsParams::new(uri, Vec::new(), None);
        self.updates.push(Update::Diagnostics(cleared));
    }

    pub(crate) fn close_all(&mut self) {
        self.documents.clear();
    }

    pub(crate) fn has_unchecked(&self) -> bool {
        self.last_unchecked().is_some()
    }

    pub(crate) fn take_updates(&mut self) -> Vec<Update> {
        mem::take(&mut self.updates)
    }

    /// Checks one document, so that no request waits for them all. With none to check, it looks
    /// for changes on disk.
    pub(crate) fn catch_up(&mut self) {
        if let Some(index) = self.last_unchecked() {
            self.bring_up_to_date(index);
        } else if self.documents.iter().any(|document| document.is_rule) {
            self.read_changes();
        }
    }

    pub(crate) fn hover(&mut self, params: &TextDocumentPositionParams) -> Option<Hover> {
        let index = self.index_of(&params.text_document.uri)?;
        self.bring_up_to_date(index);
        let document = &self.documents[index];
        hover::at(
            &document.buffer,
            document.checked.as_ref()?,
            params.position,
        )
    }

    pub(crate) fn complete(
        &self,
        params: &TextDocumentPositionParams,
    ) -> Option<Vec<CompletionItem>> {
        let document = &self.documents[self.index_of(&params.text_document.uri)?];
        let items = completion::at(&document.buffer, params.position);
        if items.is_empty() || !self.project.is_rule(&document.file, document.buffer.text()) {
            return None;
        }
        Some(items)
    }

    fn index_of(&self, uri: &Url) -> Option<usize> {
        self.documents
            .iter()
            .position(|document| document.uri == *uri)
    }

    fn last_unchecked(&self) -> Option<usize> {
        self.documents
            .iter()
            .rposition(|document| document.checked.is_none())
    }

    fn bring_up_to_date(&mut self, index: usize) {
        let document = &mut self.documents[index];
        document.is_rule = self.project.is_rule(&document.file, document.buffer.text());
        // A project whose YAML files are no rules has no pack read.
        if document.is_rule {
            self.read_changes();
        }
        let document = &mut self.documents[index];
        if document.checked.is_some() {
            return;
        }
        let checked = if document.is_rule {
            check(&self.project, &document.file, document.buffer.text())
        } else {
            Checked::default()
        };
        let convert = |found| diagnostics::convert(&document.buffer, found);
        self.updates
            .push(Update::Diagnostics(PublishDiagnosticsParams {
                uri: document.uri.clone(),
                diagnostics: checked.diagnostics.iter().map(convert).collect(),
                version: Some(document.version),
            }));
        document.checked = Some(checked);
    }

    /// Reads what has changed on disk, and drops the results that rested on it.
    fn read_changes(&mut self) {
        let has_changed = self.project.refresh();
        for document in &mut self.documents {
            document
                .checked
                .take_if(|checked| has_changed || !checked.logs.are_current());
        }

        let open: Vec<&Path> = self
            .documents
            .iter()
            .map(|document| &*document.file)
            .collect();
        let problems = self.project.problems(&open);
        for problem in &problems {
            if !self.problems.contains(problem) {
                self.updates.push(Update::Problem(problem.clone()));
            }
        }
        self.problems = problems;
    }
}
