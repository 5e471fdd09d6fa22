//! CSV, each row of which becomes a JSON object with the header's names for keys.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::garbled::Garble;
use crate::limits::Limits;
use crate::split::Record;

const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

/// This is more than any export has.
const MAX_COLUMNS: usize = 10_000;

pub(crate) struct Table {
    reader: Reader,
    limits: Limits,
    names: Vec<String>,
    /// The row in hand as it is written, with the line on which it starts.
    raw: Vec<u8>,
    line: u64,
    /// Its cells. The last takes in any past [`MAX_COLUMNS`].
    cells: Vec<Vec<u8>>,
    /// Its line, once it is too large to keep.
    oversized: Option<u64>,
}

struct Row {
    line: u64,
    raw: String,
    cells: Vec<String>,
}

impl Table {
    /// A table, if a log that starts with this line is one.
    pub(super) fn opened_by(line: &str, is_called_table: bool, limits: Limits) -> Option<Self> {
        let count = |delimiter: &u8| line.bytes().filter(|byte| byte == delimiter).count();
        let delimiter = DELIMITERS.into_iter().max_by_key(count)?;
        let is_heading = |cell: &str| {
            is_name(cell.trim_matches('"')) && (cell.starts_with('"') || !cell.contains(' '))
        };
        let is_header = count(&delimiter) > 0 && line.split(char::from(delimiter)).all(is_heading);
        let is_table = (is_called_table || is_header || line.contains("\"{\"\""))
            && !line.starts_with(['{', '[']);
        if !is_table {
            return None;
        }
        Some(Self {
            reader: ReaderBuilder::new().delimiter(delimiter).build(),
            limits,
            names: Vec::new(),
            raw: Vec::new(),
            line: 1,
            cells: vec![Vec::new()],
            oversized: None,
        })
    }

    pub(super) fn push(&mut self, text: &str, last: bool) -> Vec<Record> {
        let mut input = text.as_bytes();
        let mut output = [0; 4096];
        let mut records = Vec::new();
        while last || !input.is_empty() {
            let (result, read, written) = self.reader.read_field(input, &mut output);
            self.raw.extend(&input[..read]);
            if let Some(cell) = self.cells.last_mut() {
                cell.extend(&output[..written]);
            }
            input = &input[read..];
            if self.raw.len() > self.limits.bytes() {
                let line = self.take_row().line;
                self.oversized.get_or_insert(line);
            }
            match result {
                ReadFieldResult::Field { record_end: true } => records.extend(self.end_row()),
                ReadFieldResult::Field { .. } if self.cells.len() < MAX_COLUMNS => {
                    self.cells.push(Vec::new())
                }
                ReadFieldResult::End => break,
                _ => {}
            }
        }
        records
    }

    fn take_row(&mut self) -> Row {
        let raw = String::from_utf8_lossy(&std::mem::take(&mut self.raw)).into_owned();
        let row = raw.trim_start_matches(['\r', '\n']);
        let line = self.line + raw[..raw.len() - row.len()].matches('\n').count() as u64;
        self.line = line + row.matches('\n').count() as u64;
        let cells = std::mem::replace(&mut self.cells, vec![Vec::new()]);
        let cells = cells
            .iter()
            .map(|cell| String::from_utf8_lossy(cell).into())
            .collect();
        Row {
            line,
            raw: row.trim_end().into(),
            cells,
        }
    }

    fn end_row(&mut self) -> Option<Record> {
        let Row { line, raw, cells } = self.take_row();
        if let Some(line) = self.oversized.take() {
            return Some(Record::new(line, None));
        }
        if self.names.len() < 2 && cells.iter().all(|cell| is_name(cell)) {
            self.names = cells;
            return None;
        }
        let garble = Garble::of(&raw);
        let text = if has_unquoted_json(&raw) {
            raw
        } else {
            self.object_of(&cells)?
        };
        Some(Record {
            garble,
            ..Record::new(line, Some(text))
        })
    }

    /// The JSON of a row, unless all its cells are empty.
    fn object_of(&self, cells: &[String]) -> Option<String> {
        let mut members = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            if cell.is_empty() {
                continue;
            }
            let name = self
                .names
                .get(index)
                .cloned()
                .unwrap_or_else(|| format!("column{}", index + 1));
            members.push(format!(
                "{}:{}",
                serde_json::json!(name),
                serde_json::json!(cell)
            ));
        }
        if members.is_empty() {
            return None;
        }
        Some(format!("{{{}}}", members.join(",")))
    }
}

/// Whether JSON was written into a row without CSV's quoting. Such a row is read as any other line
/// is.
fn has_unquoted_json(row: &str) -> bool {
    let opens_key = |(at, _)| row[at + 2..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
    row.match_indices("{\"").any(opens_key) || (row.contains("{\\\"") && !row.contains("\"\""))
}

fn is_name(cell: &str) -> bool {
    cell.len() <= 100
        && cell.starts_with(|c: char| c.is_alphabetic() || "_@".contains(c))
        && cell
            .chars()
            .all(|c| c.is_alphanumeric() || "_@.- ()[]".contains(c))
}
