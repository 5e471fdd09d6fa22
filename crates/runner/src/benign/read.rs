//! Reading a benign corpus: JSON Lines with `text`, documents, and logs.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use atrx_source::{Failure, Level, words};
use atrx_traffic::{Cause, Contents, Input, Messages, Skip, unpacked_name};

use super::Corpus;
use super::rows::{self, Row};

/// The most text in a corpus, all of which is held in memory.
const MAX_MEBIBYTES: usize = 512;
const FORMS: &str =
    r#"a corpus is JSON Lines such as {"text": "..."}, a folder of documents, or MCP logs"#;

impl Corpus {
    /// Reads `inputs` as one corpus. `tell` gets an error for what could not be read, and a warning for
    /// what is no sample. Fails if the corpus is too large.
    pub fn read(
        inputs: Vec<Input<'_>>,
        mut tell: impl FnMut(Level, Failure),
    ) -> Result<Self, Failure> {
        let (mut loader, mut seen) = (
            Loader {
                corpus: Self::default(),
                bytes: 0,
                tell: &mut tell,
            },
            HashSet::new(),
        );
        for input in inputs {
            if input
                .path()
                .and_then(|file| file.canonicalize().ok())
                .is_none_or(|file| seen.insert(file))
            {
                loader.read(input)?;
            }
        }
        Ok(loader.corpus)
    }
}

struct Loader<'t> {
    corpus: Corpus,
    bytes: usize,
    tell: &'t mut dyn FnMut(Level, Failure),
}

impl Loader<'_> {
    fn read(&mut self, input: Input<'_>) -> Result<(), Failure> {
        let (file, is_named) = (input.name().clone(), input.is_named);
        let skipped = match input.contents((MAX_MEBIBYTES << 20).saturating_sub(self.bytes)) {
            Ok(contents) => {
                self.bytes += contents.text.len();
                self.take(&file, &contents, is_named)
                    .err()
                    .map(str::to_owned)
            }
            Err(Cause::Refused(_)) => {
                let message = format!("{file}: the corpus is larger than {MAX_MEBIBYTES} MiB");
                return Err(Failure::new(message).with_advice("measure on a part of it"));
            }
            Err(Cause::Skipped(Skip::NoFiles)) => {
                self.fault(&file, "the folder holds no file", FORMS);
                None
            }
            Err(Cause::Skipped(skip)) => Some(skip.to_string()),
            Err(cause) => {
                self.fault(
                    &file,
                    &cause,
                    "check that the file exists, is whole, and may be read",
                );
                None
            }
        };
        match skipped {
            Some(why) if is_named => self.fault(&file, why, FORMS),
            Some(why) => self.warn(format_args!("skipped {file}: {why}")),
            None => {}
        }
        Ok(())
    }

    /// Tells the kind of a file by what it holds, and by its name where that leaves doubt.
    fn take(
        &mut self,
        file: &Arc<str>,
        contents: &Contents,
        is_named: bool,
    ) -> Result<(), &'static str> {
        let ending = unpacked_name(Path::new(&**file))
            .extension()
            .unwrap_or_default();
        let (text, ending) = (
            contents.text.as_str(),
            ending.to_string_lossy().to_lowercase(),
        );
        if text.trim().is_empty() {
            return Err("it is empty");
        }
        if !matches!(ending.as_str(), "md" | "markdown" | "mdx" | "rst") {
            let rows = rows::read(text, contents.bad_bytes > 0);
            let sound = rows.iter().filter(|row| row.text.is_ok()).count();
            let log = if sound * 2 > rows.len() {
                Messages::default()
            } else {
                Messages::read(file, text)
            };
            let is_meant_as_rows = matches!(ending.as_str(), "jsonl" | "ndjson")
                || is_named && (ending == "json" || text.trim_start().starts_with('{'));
            if log.texts.len() > sound {
                self.take_log(file, text, log);
                return Ok(());
            } else if sound == 0
                && (log.counts.recognised > 0 || matches!(ending.as_str(), "log" | "har"))
            {
                return Err("it is a log with no tool traffic that atrx can read");
            } else if is_meant_as_rows || sound > 0 && (is_named || sound * 2 > rows.len()) {
                self.take_rows(file, rows);
                return Ok(());
            }
        }
        if text.contains('\0') {
            return Err("it is not text");
        }
        if contents.bad_bytes == 0 {
            self.corpus
                .push_document(text.replace("\r\n", "\n"), file.clone());
        } else {
            let line = text
                .lines()
                .position(|line| line.contains('\u{fffd}'))
                .unwrap_or(0)
                + 1;
            self.fault(
                format_args!("{file}:{line}"),
                rows::NOT_TEXT,
                "save the file as UTF-8",
            );
        }
        Ok(())
    }

    fn take_rows(&mut self, file: &Arc<str>, rows: Vec<Row>) {
        for Row { line, text } in rows {
            match text.map(|text| self.corpus.push(text, file.clone(), line)) {
                Ok(true) => {}
                Ok(false) => self.warn(format_args!(
                    "{file}:{line}: `text` is blank, so it is not counted"
                )),
                Err(cause) => self.fault(
                    format_args!("{file}:{line}"),
                    cause,
                    r#"write each sample on one line, as {"text": "..."}; this one is not counted"#,
                ),
            }
        }
    }

    fn take_log(&mut self, file: &Arc<str>, text: &str, log: Messages) {
        for problem in log.problems {
            let place = problem
                .line
                .map_or_else(|| file.to_string(), |line| format!("{file}:{line}"));
            self.fault(
                place,
                problem.cause,
                "correct the record, or take it out of the corpus",
            );
        }
        self.corpus.push_log(text, file, log.texts);
        for (count, noun, what) in [
            (
                log.counts.truncated,
                "message",
                "cut short, measured as far as possible",
            ),
            (
                log.counts.without_payload,
                "message",
                "with no payload, not counted",
            ),
            (log.counts.noise_lines, "line", "with no JSON, not counted"),
            (
                log.counts.unrecognised,
                "JSON object",
                "of no known kind, not counted",
            ),
        ] {
            if count > 0 {
                self.warn(format_args!("{file}: {} {what}", words::count(count, noun)));
            }
        }
    }

    fn fault(&mut self, place: impl Display, cause: impl Display, advice: &str) {
        (self.tell)(
            Level::Error,
            Failure::new(format!("{place}: {cause}")).with_advice(advice),
        );
    }

    fn warn(&mut self, message: impl Display) {
        (self.tell)(Level::Warning, Failure::new(message.to_string()));
    }
}
