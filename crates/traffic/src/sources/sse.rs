//! Server-sent events held in a string, such as a response's body. The splitter joins those in a
//! file.

use crate::framing::EVENT_FIELDS;

const DATA: &str = "data:";

/// Whether `text` is an event stream, as opposed to JSON or prose.
pub(super) fn is_stream(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    !text.starts_with(['{', '[']) && text.split(['\n', '\r']).any(|line| line.starts_with(DATA))
}

/// Whether a record is a stream with bare carriage returns for line ends, which the splitter leaves
/// whole.
pub(super) fn is_one_line_stream(text: &str) -> bool {
    !text.starts_with(['{', '[']) && text.contains("\rdata:")
}

/// Hands over each event's data, with its lines joined. Any other line that may hold JSON is handed
/// over by itself, and doesn't end the event.
pub(super) fn events(stream: &str, mut take: impl FnMut(&str)) {
    let lines = stream
        .trim_start_matches('\u{feff}')
        .lines()
        .flat_map(|line| line.split('\r'));
    let mut data = String::new();
    for line in lines.chain([""]) {
        let is_field = EVENT_FIELDS.iter().any(|field| line.starts_with(field));
        if line.is_empty() {
            take(&data);
            data.clear();
        } else if !is_field {
            data.extend([line.strip_prefix(DATA).unwrap_or(line), "\n"]);
        } else if line.contains('{') {
            take(line);
        }
    }
}
