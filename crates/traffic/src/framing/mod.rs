//! Text to records, through whatever divides a log: its lines, a container's pieces of lines, or
//! the rows of a table.
//!
//! Any chunking of the text gives the same records.

mod container;
mod lines;
mod table;

use self::container::Containers;
pub(crate) use self::lines::EVENT_FIELDS;
use self::lines::Lines;
use self::table::Table;
use crate::limits::Limits;
use crate::split::Record;

/// How much of the first line tells whether a log is a table.
const HEAD_BYTES: usize = 4096;

pub(crate) enum Framing {
    /// The first line is not whole yet.
    Undecided {
        head: String,
        is_called_table: bool,
        limits: Limits,
    },
    Lines {
        lines: Box<Lines>,
        containers: Box<Containers>,
    },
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
            Self::Lines { lines, containers } => {
                containers.unwrap_lines(lines.push(text, last), last)
            }
            Self::Table(table) => table.push(text, last),
            Self::Undecided {
                head,
                is_called_table,
                limits,
            } => {
                head.push_str(text);
                let start = head[..head.floor_char_boundary(HEAD_BYTES)].trim_start();
                let can_decide = last
                    || head.len() > HEAD_BYTES
                    || start.contains('\n')
                    || start.starts_with(['{', '[']);
                if !can_decide {
                    return Vec::new();
                }
                let first_line = start.lines().next().unwrap_or_default();
                let decided = match Table::opened_by(first_line, *is_called_table, *limits) {
                    Some(table) => Self::Table(Box::new(table)),
                    None => Self::Lines {
                        lines: Box::new(Lines::new(*limits)),
                        containers: Box::new(Containers::new(*limits)),
                    },
                };
                let head = std::mem::take(head);
                *self = decided;
                self.push(&head, last)
            }
        }
    }
}
