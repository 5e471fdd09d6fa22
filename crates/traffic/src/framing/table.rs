//! CSV, each row of which becomes a JSON object with the header's names for keys.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::limits::Limits;
use crate::split::Record;

const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

/// More than any export has.
const COLUMNS: usize = 10_000;

pub(crate) struct Table {
    reader: Reader,
    limits: Limits,
    names: Vec<String>,
    /// The row in hand as it is written, with the line on which it starts.
    raw: Vec<u8>,
    line: u64,
    /// Its cells. The last takes in any past [`COLUMNS`].
    cells: Vec<Vec<u8>>,
    /// Its line, once it is too large to keep.
    oversized: Option<u64>,
}

impl Table {
    /// A table, if a log that starts with this line is one.
    pub(super) fn opened_by(line: &str, is_called_table: bool, limits: Limits) -> Option<Self> {
        let count = |delimiter: &u8| line.bytes().filter(|byte| byte == delimiter).count();
        let delimiter = DELIMITERS.into_iter().max_by_key(count)?;
        let is_name = |cell: &str| {
            is_name(cell.trim_matches('"')) && (cell.starts_with('"') || !cell.contains(' '))
        };
        let is_header = count(&delimiter) > 0 && line.split(char::from(delimiter)).all(is_name);
        let is_table = (is_called_table || is_header || line.contains("\"{\"\""))
            && !line.starts_with(['{', '[']);
        is_table.then(|| Self {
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
        let (mut input, mut records, mut output) = (text.as_bytes(), Vec::new(), [0; 4096]);
        while last || !input.is_empty() {
            let (result, read, written) = self.reader.read_field(input, &mut output);
            self.raw.extend(&input[..read]);
            self.cells
                .last_mut()
                .into_iter()
                .for_each(|cell| cell.extend(&output[..written]));
            input = &input[read..];
            if self.raw.len() > self.limits.bytes() {
                let line = self.take_row().0;
                self.oversized.get_or_insert(line);
            }
            match result {
                ReadFieldResult::Field { record_end: true } => records.extend(self.end_row()),
                ReadFieldResult::Field { .. } if self.cells.len() < COLUMNS => {
                    self.cells.push(Vec::new())
                }
                ReadFieldResult::End => break,
                _ => {}
            }
        }
        records
    }

    /// The row's line, its text and its cells.
    fn take_row(&mut self) -> (u64, String, Vec<String>) {
        let raw = String::from_utf8_lossy(&std::mem::take(&mut self.raw)).into_owned();
        let row = raw.trim_start_matches(['\r', '\n']);
        let line = self.line + raw[..raw.len() - row.len()].matches('\n').count() as u64;
        self.line = line + row.matches('\n').count() as u64;
        let cells = std::mem::replace(&mut self.cells, vec![Vec::new()]);
        (
            line,
            row.trim_end().into(),
            cells
                .iter()
                .map(|cell| String::from_utf8_lossy(cell).into())
                .collect(),
        )
    }

    fn end_row(&mut self) -> Option<Record> {
        let (line, raw, cells) = self.take_row();
        if let Some(line) = self.oversized.take() {
            return Some(Record::new(line, None));
        }
        if self.names.len() < 2 && cells.iter().all(|cell| is_name(cell)) {
            self.names = cells;
            return None;
        }
        // JSON that was written into the row with no quoting of CSV's is read as in any other line.
        let opens_key =
            |(at, _)| raw[at + 2..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        if raw.match_indices("{\"").any(opens_key) || raw.contains("{\\\"") && !raw.contains("\"\"")
        {
            return Some(Record::new(line, Some(raw)));
        }
        let name = |index: usize| {
            self.names
                .get(index)
                .cloned()
                .unwrap_or_else(|| format!("column{}", index + 1))
        };
        let filled = cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty());
        let members = filled.map(|(index, cell)| {
            format!(
                "{}:{}",
                serde_json::json!(name(index)),
                serde_json::json!(cell)
            )
        });
        let members = Vec::from_iter(members);
        (!members.is_empty()).then(|| Record::new(line, Some(format!("{{{}}}", members.join(",")))))
    }
}

fn is_name(cell: &str) -> bool {
    cell.len() <= 100
        && cell.starts_with(|c: char| c.is_alphabetic() || "_@".contains(c))
        && cell
            .chars()
            .all(|c| c.is_alphanumeric() || "_@.- ()[]".contains(c))
}
