//! Objects with a `text`: one to a line, indented over several, or in an array.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) const NOT_TEXT: &str = "it is neither UTF-8 nor UTF-16";

/// One object of a corpus file, or a line that should have been one.
pub(super) struct CorpusRow {
    pub(super) line: u64,
    /// The sample, or what is wrong with the row.
    pub(super) text: Result<String, Cow<'static, str>>,
}

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
}

/// Reads the text of a file. With `has_bad_bytes`, a U+FFFD is taken to stand for some of them.
pub(super) fn read(file: &str, has_bad_bytes: bool) -> Vec<CorpusRow> {
    let pieces = json_values(file).unwrap_or_else(|| nonblank_lines(file));
    let mut rows = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for piece in pieces {
        // Each piece is a slice of `file`, so its address gives its offset.
        let start = piece.as_ptr().addr() - file.as_ptr().addr();
        line += file[counted_to..start].matches('\n').count() as u64;
        counted_to = start;
        let text = if has_bad_bytes && piece.contains('\u{fffd}') {
            Err(NOT_TEXT.into())
        } else {
            text_of(piece)
        };
        rows.push(CorpusRow { line, text });
    }
    rows
}

/// The file's values, or those of its only array, if all of it is JSON.
fn json_values(file: &str) -> Option<Vec<&str>> {
    if let Ok(array) = serde_json::from_str::<Vec<&RawValue>>(file) {
        return Some(array.into_iter().map(RawValue::get).collect());
    }
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(file).into_iter::<&RawValue>() {
        values.push(value.ok()?.get());
    }
    Some(values)
}

fn nonblank_lines(file: &str) -> Vec<&str> {
    // Files that were joined keep their byte-order marks.
    file.split(['\n', '\r'])
        .map(|line| line.trim_start_matches('\u{feff}').trim())
        .filter(|line| !line.is_empty())
        .collect()
}

fn text_of(row: &str) -> Result<String, Cow<'static, str>> {
    if !row.starts_with('{') {
        return Err("it is not a JSON object".into());
    }
    let fields: Fields<'_> = serde_json::from_str(row).map_err(invalid_json)?;
    let Some(text) = fields.text else {
        return Err("it has no `text`".into());
    };
    if !text.get().starts_with('"') {
        return Err("its `text` is not a string".into());
    }
    serde_json::from_str(text.get()).map_err(invalid_json)
}

/// Leaves out the error's position, which counts from the start of the row and not of the file.
fn invalid_json(error: serde_json::Error) -> Cow<'static, str> {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    format!("it is not valid JSON: {cause}").into()
}
