//! Reading a benign corpus: JSON Lines with `text`, documents, and logs.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use atrx_source::{Failure, Level, words};
use atrx_traffic::{Cause, Contents, Input, Messages, Skip, unpacked_name};

use super::Corpus;
use super::rows::{self, CorpusRow};

/// The most text in a corpus, all of which is held in memory.
const MAX_MEBIBYTES: usize = 512;
const FORMS: &str =
    r#"a corpus is JSON Lines such as {"text": "..."}, a folder of documents, or MCP logs"#;

impl Corpus {
    /// Reads `inputs` as one corpus. `report` gets an error for what could not be read, and a
    /// warning for what is no sample. Fails if the corpus is too large.
    pub fn read(
        inputs: Vec<Input<'_>>,
        mut report: impl FnMut(Level, Failure),
    ) -> Result<Self, Failure> {
        let mut loader = Loader {
            corpus: Self::default(),
            bytes: 0,
            report: &mut report,
        };
        let mut seen = HashSet::new();
        for input in inputs {
            // A file that is named twice counts once.
            if let Some(path) = input.path()
                && let Ok(real_path) = path.canonicalize()
                && !seen.insert(real_path)
            {
                continue;
            }
            loader.read(input)?;
        }
        Ok(loader.corpus)
    }
}

/// What a file of a corpus holds.
enum FileKind {
    Rows(Vec<CorpusRow>),
    Log(Box<Messages>),
    LogWithoutTraffic,
    Document,
}

/// Tells the kind of a file by what it holds, and by its name where that leaves doubt. With
/// `is_named`, the user named the file itself and not its folder.
fn classify(file: &str, contents: &Contents, is_named: bool) -> FileKind {
    let name = unpacked_name(Path::new(file));
    let extension = name.extension().unwrap_or_default();
    let extension = extension.to_string_lossy().to_lowercase();
    let extension = extension.as_str();
    if matches!(extension, "md" | "markdown" | "mdx" | "rst") {
        return FileKind::Document;
    }

    let text = contents.text.as_str();
    let rows = rows::read(text, contents.bad_bytes > 0);
    let valid_rows = rows.iter().filter(|row| row.text.is_ok()).count();
    if valid_rows * 2 > rows.len() {
        return FileKind::Rows(rows);
    }

    let log = Messages::read(file, text);
    if log.texts.len() > valid_rows {
        return FileKind::Log(Box::new(log));
    }
    let looks_like_log = log.counts.recognised > 0 || matches!(extension, "log" | "har");
    if looks_like_log && valid_rows == 0 {
        return FileKind::LogWithoutTraffic;
    }

    let is_json_lines = matches!(extension, "jsonl" | "ndjson");
    let looks_like_json =
        extension == "json" || text.trim_start().starts_with('{') || valid_rows > 0;
    if is_json_lines || (is_named && looks_like_json) {
        FileKind::Rows(rows)
    } else {
        FileKind::Document
    }
}

struct Loader<'r> {
    corpus: Corpus,
    /// How much text has been read so far.
    bytes: usize,
    report: &'r mut dyn FnMut(Level, Failure),
}

impl Loader<'_> {
    fn read(&mut self, input: Input<'_>) -> Result<(), Failure> {
        let file = input.name().clone();
        let is_named = input.is_named;
        let bytes_left = (MAX_MEBIBYTES << 20).saturating_sub(self.bytes);
        match input.contents(bytes_left) {
            Ok(contents) => {
                self.bytes += contents.text.len();
                self.add_file(&file, &contents, is_named);
            }
            Err(Cause::Refused(_)) => {
                let message = format!("{file}: the corpus is larger than {MAX_MEBIBYTES} MiB");
                return Err(Failure::new(message).with_advice("measure on a part of it"));
            }
            Err(Cause::Skipped(Skip::NoFiles)) => {
                self.error(&file, "the folder holds no file", FORMS);
            }
            Err(Cause::Skipped(why)) => self.skip(&file, why, is_named),
            Err(cause) => {
                let advice = "check that the file exists, is whole, and may be read";
                self.error(&file, cause, advice);
            }
        }
        Ok(())
    }

    fn add_file(&mut self, file: &Arc<str>, contents: &Contents, is_named: bool) {
        let text = contents.text.as_str();
        if text.trim().is_empty() {
            self.skip(file, "it is empty", is_named);
            return;
        }
        match classify(file, contents, is_named) {
            FileKind::Rows(rows) => self.add_rows(file, rows),
            FileKind::Log(log) => self.add_log(file, text, *log),
            FileKind::LogWithoutTraffic => {
                let why = "it is a log with no tool traffic that atrx can read";
                self.skip(file, why, is_named);
            }
            FileKind::Document if text.contains('\0') => {
                self.skip(file, "it is not text", is_named)
            }
            FileKind::Document => self.add_document(file, contents),
        }
    }

    fn add_document(&mut self, file: &Arc<str>, contents: &Contents) {
        let text = &contents.text;
        if contents.bad_bytes > 0 {
            let index = text.lines().position(|line| line.contains('\u{fffd}'));
            let place = format!("{file}:{}", index.unwrap_or(0) + 1);
            self.error(&place, rows::NOT_TEXT, "save the file as UTF-8");
            return;
        }
        self.corpus
            .push_document(text.replace("\r\n", "\n"), file.clone());
    }

    fn add_rows(&mut self, file: &Arc<str>, rows: Vec<CorpusRow>) {
        const ADVICE: &str =
            r#"write each sample on one line, as {"text": "..."}; this one is not counted"#;
        for CorpusRow { line, text } in rows {
            match text {
                Ok(text) => {
                    let was_added = self.corpus.push(text, file.clone(), line);
                    if !was_added {
                        self.warn(format!(
                            "{file}:{line}: `text` is blank, so it is not counted"
                        ));
                    }
                }
                Err(cause) => self.error(&format!("{file}:{line}"), cause, ADVICE),
            }
        }
    }

    fn add_log(&mut self, file: &Arc<str>, text: &str, log: Messages) {
        for problem in log.problems {
            let place = match problem.line {
                Some(line) => format!("{file}:{line}"),
                None => file.to_string(),
            };
            let advice = "correct the record, or take it out of the corpus";
            self.error(&place, problem.cause, advice);
        }
        self.corpus.push_log(text, file, log.texts);

        let mut warn_of = |count, noun, what: &str| {
            if count > 0 {
                self.warn(format!("{file}: {} {what}", words::count(count, noun)));
            }
        };
        let counts = log.counts;
        warn_of(
            counts.truncated,
            "message",
            "cut short, measured as far as possible",
        );
        warn_of(
            counts.without_payload,
            "message",
            "with no payload, not counted",
        );
        warn_of(counts.noise_lines, "line", "with no JSON, not counted");
        warn_of(
            counts.unrecognised,
            "JSON object",
            "of no known kind, not counted",
        );
    }

    /// A folder may hold files that are no samples, but to name such a file is an error.
    fn skip(&mut self, file: &str, why: impl Display, is_named: bool) {
        if is_named {
            self.error(file, why, FORMS);
        } else {
            self.warn(format!("skipped {file}: {why}"));
        }
    }

    fn error(&mut self, place: &str, cause: impl Display, advice: &str) {
        let failure = Failure::new(format!("{place}: {cause}")).with_advice(advice);
        (self.report)(Level::Error, failure);
    }

    fn warn(&mut self, message: String) {
        (self.report)(Level::Warning, Failure::new(message));
    }
}
