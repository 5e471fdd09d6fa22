//! Reading a benign corpus: JSON Lines with `text`, documents, and logs.

mod rows;

use std::collections::HashSet;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atrx_logs::{Cause, Contents, Input, Messages, Skip, Wanted};
use atrx_runner::Corpus;

use self::rows::Row;
use crate::status::{Error, Status};
use crate::{output, safe, words};

/// The most text in a corpus, all of which is held in memory.
const MAX_MEBIBYTES: usize = 512;
/// How many faults, and how many warnings, are told one by one.
const TOLD: usize = 20;
const FORMS: &str = r#"give --benign JSON Lines such as {"text": "..."}, a folder of documents, or MCP logs"#;

/// Reads `paths` as one corpus, and says on standard error what it holds and what was left out.
/// The status is `Incomplete` if something could not be read. A corpus of no samples is an error.
pub(crate) fn load(paths: &[PathBuf]) -> Result<(Corpus, Status), Error> {
    let (mut loader, mut seen) = (Loader::default(), HashSet::new());
    for path in paths {
        let inputs = match path.to_str() {
            Some("-") => vec![Input::reader("<stdin>", io::stdin())],
            _ => Input::find(path, Wanted::EveryFile),
        };
        for input in inputs {
            if input.path().and_then(|file| file.canonicalize().ok()).is_none_or(|file| seen.insert(file)) {
                loader.read(input, !path.is_dir())?;
            }
        }
    }
    let Loader { corpus, faults, warnings, .. } = loader;
    for (count, noun) in [(faults, "more error"), (warnings, "more warning")] {
        if count > TOLD {
            output::note(format_args!("... and {} about the corpus", words::count(count - TOLD, noun)));
        }
    }
    let name = words::list(paths.iter().map(|path| path.to_string_lossy()), 3);
    if corpus.samples().is_empty() {
        return Err(Error::new(format!("no benign sample could be read from {name}")).with_advice(FORMS));
    }
    let size = words::count(corpus.samples().len(), "benign sample");
    output::note(format_args!("Using {size} from {}", safe::printable(&name)));
    Ok((corpus, if faults == 0 { Status::Clean } else { Status::Incomplete }))
}

/// The files of the corpus at `paths`, which `--output` must not overwrite.
pub(crate) fn files(paths: &[PathBuf]) -> Vec<PathBuf> {
    let inputs = paths.iter().flat_map(|path| Input::find(path, Wanted::EveryFile));
    inputs.filter_map(|input| input.path().map(PathBuf::from)).collect()
}

#[derive(Default)]
struct Loader {
    corpus: Corpus,
    bytes: usize,
    faults: usize,
    warnings: usize,
}

impl Loader {
    fn read(&mut self, input: Input<'_>, is_named: bool) -> Result<(), Error> {
        let file = input.name().clone();
        let skipped = match input.contents((MAX_MEBIBYTES << 20).saturating_sub(self.bytes)) {
            Ok(contents) => {
                self.bytes += contents.text.len();
                self.take(&file, &contents, is_named).err().map(str::to_owned)
            }
            Err(Cause::Refused(_)) => {
                let message = format!("{file}: the corpus is larger than {MAX_MEBIBYTES} MiB");
                return Err(Error::new(message).with_advice("measure on a part of it"));
            }
            Err(Cause::Skipped(Skip::NoFiles)) => {
                self.fault(&file, "the folder holds no file", FORMS);
                None
            }
            Err(Cause::Skipped(skip)) => Some(skip.to_string()),
            Err(cause) => {
                self.fault(&file, &cause, "check that the file exists, is whole, and may be read");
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
    fn take(&mut self, file: &Arc<str>, contents: &Contents, is_named: bool) -> Result<(), &'static str> {
        let (text, ending) = (contents.text.as_str(), extension(file));
        if text.trim().is_empty() {
            return Err("it is empty");
        }
        if !matches!(ending.as_str(), "md" | "markdown" | "mdx" | "rst") {
            let rows = rows::read(text, contents.bad_bytes > 0);
            let sound = rows.iter().filter(|row| row.text.is_ok()).count();
            let log = if sound * 2 > rows.len() { Messages::default() } else { Messages::read(file, text) };
            let is_meant_as_rows = matches!(ending.as_str(), "jsonl" | "ndjson")
                || is_named && (ending == "json" || text.trim_start().starts_with('{'));
            if log.texts.len() > sound {
                self.take_log(file, log);
                return Ok(());
            } else if sound == 0 && (log.counts.recognised > 0 || matches!(ending.as_str(), "log" | "har")) {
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
            self.corpus.push_document(text.replace("\r\n", "\n"), file.clone());
        } else {
            let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
            self.fault(format_args!("{file}:{line}"), rows::NOT_TEXT, "save the file as UTF-8");
        }
        Ok(())
    }

    fn take_rows(&mut self, file: &Arc<str>, rows: Vec<Row>) {
        for Row { line, text } in rows {
            match text.map(|text| self.corpus.push(text, file.clone(), line)) {
                Ok(true) => {}
                Ok(false) => self.warn(format_args!("{file}:{line}: `text` is blank, so it is not counted")),
                Err(cause) => self.fault(
                    format_args!("{file}:{line}"),
                    cause,
                    r#"write each sample on one line, as {"text": "..."}; this one is not counted"#,
                ),
            }
        }
    }

    fn take_log(&mut self, file: &Arc<str>, log: Messages) {
        for problem in log.problems {
            let place = problem.line.map_or_else(|| file.to_string(), |line| format!("{file}:{line}"));
            self.fault(place, problem.cause, "correct the record, or take it out of the corpus");
        }
        let mut blank = log.counts.without_payload;
        for (line, text) in log.texts {
            blank += u64::from(!self.corpus.push(text, file.clone(), line));
        }
        for (count, noun, what) in [
            (log.counts.truncated, "message", "cut short, measured as far as possible"),
            (blank, "message", "with no text, not counted"),
            (log.counts.noise_lines, "line", "with no JSON, not counted"),
            (log.counts.unrecognised, "JSON object", "of no known kind, not counted"),
        ] {
            if count > 0 {
                self.warn(format_args!("{file}: {} {what}", words::total(count, noun)));
            }
        }
    }

    fn fault(&mut self, place: impl Display, cause: impl Display, advice: &str) {
        self.faults += 1;
        if self.faults <= TOLD {
            Error::new(format!("{place}: {cause}")).with_advice(advice).report();
        }
    }

    fn warn(&mut self, message: impl Display) {
        self.warnings += 1;
        if self.warnings <= TOLD {
            output::note(format_args!("warning: {}", safe::printable(&message.to_string())));
        }
    }
}

/// In lower case, and from before any suffix that compressing added.
fn extension(file: &str) -> String {
    let name = file.to_lowercase();
    let plain = [".gz", ".zst", ".zstd"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    Path::new(plain).extension().unwrap_or_default().to_string_lossy().into_owned()
}
