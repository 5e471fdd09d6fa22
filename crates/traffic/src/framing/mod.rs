//! Text to records, through whatever divides a log: its lines, a container's pieces of lines, or
//! the rows of a table.
//!
//! Any chunking of the text gives the same records.

mod container;
mod event_fields;
mod table;

use self::container::Containers;
use self::event_fields::EventFields;
pub(crate) use self::event_fields::FIELDS;
use self::table::Table;
use crate::colours::{unfinished_start, without_colours};
use crate::limits::Limits;
use crate::split::{Record, Splitter};

/// How much of the first line tells whether a log is a table.
const HEAD_BYTES: usize = 4096;

pub(crate) enum Framing {
    Undecided {
        head: String,
        is_called_table: bool,
        limits: Limits,
    },
    Lines(Box<(Lines, Containers)>),
    Table(Box<Table>),
}

impl Framing {
    pub(crate) fn new(is_called_table: bool, limits: Limits) -> Self {
        Self::Undecided {
            head: String::new(),
            is_called_table,
            limits,
        }
    }

    /// The records that `text` completes. `last` says that no more will come.
    pub(crate) fn push(&mut self, text: &str, last: bool) -> Vec<Record> {
        match self {
            Self::Lines(both) => both.1.unwrap(both.0.push(text, last), last),
            Self::Table(table) => table.push(text, last),
            Self::Undecided {
                head,
                is_called_table,
                limits,
            } => {
                head.push_str(text);
                let start = head[..head.floor_char_boundary(HEAD_BYTES)].trim_start();
                if !last
                    && head.len() <= HEAD_BYTES
                    && !start.contains('\n')
                    && !start.starts_with(['{', '['])
                {
                    return Vec::new();
                }
                let table = Table::opened_by(
                    start.lines().next().unwrap_or_default(),
                    *is_called_table,
                    *limits,
                );
                let (head, limits) = (std::mem::take(head), *limits);
                *self = match table {
                    Some(table) => Self::Table(Box::new(table)),
                    None => Self::Lines(Box::new((Lines::new(limits), Containers::new(limits)))),
                };
                self.push(&head, last)
            }
        }
    }
}

/// The splitter, behind what would come between the lines or the tokens of a value.
pub(crate) struct Lines {
    /// The start of what may be a colour.
    held: String,
    event_fields: EventFields,
    splitter: Splitter,
}

impl Lines {
    fn new(limits: Limits) -> Self {
        Self {
            held: String::new(),
            event_fields: EventFields::default(),
            splitter: Splitter::new(limits),
        }
    }

    fn push(&mut self, text: &str, last: bool) -> Vec<Record> {
        let joined = (!self.held.is_empty()).then(|| std::mem::take(&mut self.held) + text);
        let text = joined.as_deref().unwrap_or(text);
        let (ready, held) = text.split_at(if last {
            text.len()
        } else {
            unfinished_start(text)
        });
        self.held.push_str(held);
        let buffer = self.splitter.buffer();
        let appended = buffer.len();
        buffer.push_str(&without_colours(ready));
        self.event_fields.blank(buffer, appended, last);
        self.splitter.split(last)
    }
}
