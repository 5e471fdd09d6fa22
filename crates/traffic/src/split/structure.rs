//! The grammar of the value that the splitter is in: what may come next, and how to close and
//! reopen it.

use crate::json::{ResumedArray, unescape};

/// The longest key or scalar that is repeated in each piece.
const MAX_LABEL_BYTES: usize = 256;

/// The most text of one object that is repeated in each piece.
const MAX_REPEATED_BYTES: usize = 1024;

/// The keys of lists that may be divided only between their own items.
const WHOLE_ITEMS: [&str; 3] = ["\"spans\":", "\"logRecords\":", "\"log_records\":"];

#[derive(Default, Clone, Copy, PartialEq)]
enum Expect {
    #[default]
    Value,
    Key,
    Colon,
    Comma,
}

/// An object or an array that is open.
struct Level {
    is_array: bool,
    start: usize,
    /// It starts a line, so it may really be the next record after one that was cut off.
    starts_line: bool,
    /// It is inside a message's payload, which is never divided.
    in_payload: bool,
    /// It is a list of spans or log records, each of which stays whole.
    has_whole_items: bool,
    commas: usize,
    last_comma: Option<usize>,
    /// Where its bracket is in `spine`, and where its current member starts.
    spine_start: usize,
    spine_member: usize,
}

#[derive(Default)]
pub(super) struct Structure {
    open: Vec<Level>,
    /// How many levels are open past the nesting limit. They are only counted.
    excess: usize,
    expect: Expect,
    /// The brackets and keys that lead here, with the short scalars beside them, such as a server's
    /// name.
    spine: String,
    after_payload_key: bool,
    /// The start of the level that has just closed, if it started a line.
    closed_line: Option<usize>,
}

impl Structure {
    pub(super) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub(super) fn is_too_deep(&self) -> bool {
        self.excess > 0
    }

    /// Where the outermost level starts.
    pub(super) fn start(&self) -> usize {
        self.open.first().map_or(0, |outermost| outermost.start)
    }

    pub(super) fn takes_value(&self) -> bool {
        self.is_too_deep() || self.expect == Expect::Value
    }

    pub(super) fn takes_string(&self) -> bool {
        self.takes_value() || self.expect == Expect::Key
    }

    /// Takes an opening bracket. Like the methods for the other punctuation, it returns whether
    /// that is valid here.
    pub(super) fn open(
        &mut self,
        bracket: u8,
        start: usize,
        starts_line: bool,
        nesting: usize,
    ) -> bool {
        if !self.takes_value() {
            return false;
        }
        if self.open.len() >= nesting.max(1) {
            self.excess += 1;
            return !starts_line;
        }
        let is_array = bracket == b'[';
        let in_payload = self.open.last().is_some_and(|parent| {
            parent.in_payload
                || parent.has_whole_items
                || (!parent.is_array && self.after_payload_key)
        });
        let has_whole_items = is_array && WHOLE_ITEMS.iter().any(|key| self.spine.ends_with(key));
        let spine_start = self.spine.len();
        self.spine.push(char::from(bracket));
        self.open.push(Level {
            is_array,
            start,
            starts_line,
            in_payload,
            has_whole_items,
            commas: 0,
            last_comma: None,
            spine_start,
            spine_member: spine_start + 1,
        });
        self.expect = if is_array { Expect::Value } else { Expect::Key };
        true
    }

    pub(super) fn close(&mut self, bracket: u8) -> bool {
        if self.is_too_deep() {
            self.excess -= 1;
        } else {
            let is_array = bracket == b']';
            let first = if is_array { Expect::Value } else { Expect::Key };
            let may_close = self.expect == Expect::Comma || self.expect == first;
            let Some(closed) = self
                .open
                .pop_if(|open| may_close && open.is_array == is_array)
            else {
                return false;
            };
            self.closed_line = if closed.starts_line {
                Some(closed.start)
            } else {
                None
            };
        }
        self.spine
            .truncate(self.open.last().map_or(0, |parent| parent.spine_member));
        self.expect = if self.is_open() {
            Expect::Comma
        } else {
            Expect::Value
        };
        true
    }

    pub(super) fn colon(&mut self) -> bool {
        let is_valid = self.is_too_deep() || self.expect == Expect::Colon;
        if is_valid {
            self.expect = Expect::Value;
        }
        is_valid
    }

    pub(super) fn comma(&mut self, at: usize) -> bool {
        if self.is_too_deep() {
            return true;
        }
        let Some(level) = self.open.last_mut() else {
            return true;
        };
        if self.expect != Expect::Comma {
            return false;
        }
        level.commas += 1;
        level.last_comma = Some(at);
        self.expect = if level.is_array {
            Expect::Value
        } else {
            Expect::Key
        };
        self.closed_line = None;
        true
    }

    /// Takes a finished key, string or word, with its text if that was kept.
    pub(super) fn scalar(&mut self, text: Option<&str>) {
        if self.is_too_deep() {
            return;
        }
        let Some(level) = self.open.last_mut() else {
            return;
        };
        let is_key = self.expect == Expect::Key;
        self.expect = if is_key { Expect::Colon } else { Expect::Comma };
        if level.in_payload || level.is_array {
            return;
        }
        let text = text.filter(|text| text.len() <= MAX_LABEL_BYTES);
        if is_key {
            let key = text.unwrap_or("\"\"");
            self.after_payload_key =
                text.is_none() || is_payload_key(&unescape(&key[1..key.len() - 1]));
            self.spine.extend([key, ":"]);
            return;
        }
        // Whatever might be scanned must not be repeated, or it would be reported once for each
        // piece.
        let has_room = self.spine.len() - level.spine_start < MAX_REPEATED_BYTES;
        if let Some(label) = text
            && has_room
            && !self.after_payload_key
            && !label.contains(['{', '\\'])
        {
            self.spine.extend([label, ","]);
            level.spine_member = self.spine.len();
        } else {
            self.spine.truncate(level.spine_member);
        }
    }

    /// The start and depth of the innermost level, if it is an array that may be divided.
    pub(super) fn divisible_array(&self) -> Option<(usize, usize)> {
        let level = self.open.last()?;
        if !level.is_array || level.in_payload || self.is_too_deep() {
            return None;
        }
        Some((level.start, self.open.len()))
    }

    /// The position and depth of the latest comma in an open array that may be divided.
    pub(super) fn last_comma(&self) -> Option<(usize, usize)> {
        let arrays = self
            .open
            .iter()
            .zip(1..)
            .filter(|(open, _)| open.is_array && !open.in_payload);
        arrays
            .filter_map(|(array, depth)| Some((array.last_comma?, depth)))
            .last()
    }

    /// What closes the outer `depth` levels.
    pub(super) fn closing(&self, depth: usize) -> String {
        self.open[..depth]
            .iter()
            .rev()
            .map(|open| if open.is_array { ']' } else { '}' })
            .collect()
    }

    /// What opens the outer `depth` levels again.
    pub(super) fn opening(&self, depth: usize) -> String {
        self.spine[..=self.open[depth - 1].spine_start].to_owned()
    }

    /// The arrays in that opening.
    pub(super) fn resumed_arrays(&self, depth: usize) -> Vec<ResumedArray> {
        let arrays = self.open[..depth].iter().filter(|open| open.is_array);
        arrays
            .map(|array| ResumedArray {
                bracket: array.spine_start,
                first_index: array.commas,
            })
            .collect()
    }

    /// Forgets the value. Returns the starts of the lines that it took in with nothing to show that
    /// they were its own.
    pub(super) fn abandon(&mut self) -> Vec<usize> {
        let open = self
            .open
            .drain(..)
            .filter(|open| open.starts_line)
            .map(|open| open.start);
        let starts = open.chain(self.closed_line.take()).collect();
        self.spine.clear();
        self.excess = 0;
        self.expect = Expect::Value;
        starts
    }
}

/// Whether the value of this key may be part of one message. The splitter divides no array under
/// such a key, and repeats none of its text.
fn is_payload_key(key: &str) -> bool {
    matches!(
        key,
        "params"
            | "result"
            | "error"
            | "arguments"
            | "content"
            | "structuredContent"
            | "fields"
            | "metadata"
            | "trace"
            | "attributes"
            | "tags"
            | "text"
            | "description"
            | "inputSchema"
            | "input_schema"
            | "outputSchema"
            | "parameters"
            | "input"
            | "output"
            | "tool_input"
            | "tool_response"
            | "toolUseResult"
            | "tool_use_result"
            | "attachment"
            | "invocation"
            | "content_items"
            | "command"
            | "args"
            | "outputs"
            | "details"
            | "state"
            | "toolCall"
            | "toolResult"
            | "functionResponse"
            | "function_response"
    )
}
