//! Objects with a `text`: one to a line, indented over several, or in an array.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

pub(super) const NOT_TEXT: &str = "it is neither UTF-8 nor UTF-16";

pub(super) struct Row {
    pub(super) line: u64,
    /// The sample, or what is wrong with the row.
    pub(super) text: Result<String, Cow<'static, str>>,
}

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
}

/// With `has_bad_bytes`, a U+FFFD is taken to stand for some of them.
pub(super) fn read(file: &str, has_bad_bytes: bool) -> Vec<Row> {
    // Files that were joined keep their byte-order marks.
    let lines = || {
        file.split(['\n', '\r'])
            .map(|line| line.trim_start_matches('\u{feff}').trim())
    };
    let pieces = values(file).unwrap_or_else(|| lines().filter(|line| !line.is_empty()).collect());
    let (mut line, mut counted) = (1, 0);
    let rows = pieces.into_iter().map(|piece| {
        let start = piece.as_ptr().addr() - file.as_ptr().addr();
        line += file[counted..start].matches('\n').count() as u64;
        counted = start;
        let is_damaged = has_bad_bytes && piece.contains('\u{fffd}');
        Row {
            line,
            text: if is_damaged {
                Err(NOT_TEXT.into())
            } else {
                text_of(piece)
            },
        }
    });
    rows.collect()
}

/// The file's values, or those of its only array, if all of it is JSON.
fn values(file: &str) -> Option<Vec<&str>> {
    let stream = || {
        serde_json::Deserializer::from_str(file)
            .into_iter()
            .collect()
    };
    let values: Vec<&RawValue> = serde_json::from_str(file).or_else(|_| stream()).ok()?;
    Some(values.into_iter().map(RawValue::get).collect())
}

fn text_of(row: &str) -> Result<String, Cow<'static, str>> {
    if !row.starts_with('{') {
        return Err("it is not a JSON object".into());
    }
    // The error's own position counts from the start of the row.
    let invalid = |error: serde_json::Error| {
        let message = error.to_string();
        Cow::from(format!(
            "it is not valid JSON: {}",
            message.split(" at line ").next().unwrap_or_default()
        ))
    };
    match serde_json::from_str::<Fields<'_>>(row)
        .map_err(invalid)?
        .text
        .map(RawValue::get)
    {
        None => Err("it has no `text`".into()),
        Some(text) if text.starts_with('"') => serde_json::from_str(text).map_err(invalid),
        Some(_) => Err("its `text` is not a string".into()),
    }
}
