//! The mark that each format leaves in a file, by which a later run knows the file for a report.
//!
//! A report may quote whole messages. Without a marker it would pass for a log, which is scanned
//! and never replaced.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use atrx_logs::Messages;
use atrx_source::words;

/// A CSV file starts with this. Without the byte-order mark, Excel takes it for its system's code
/// page.
pub(crate) const CSV: &str = "\u{feff}severity,rule_id,title,time,";
/// A scan's page starts with this.
pub(crate) const SCAN_PAGE: &str = "<!-- atrx scan, format ";
/// A scan's text has a line that starts with this, and ends by counting the files.
pub(crate) const SCAN_TEXT: &str = "Scanned ";
/// A SARIF log names this schema first.
pub(crate) const SARIF: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// JSON has this key near the top level, and JSON Lines in the last row.
const JSON: &str = "\"format_version\":";

/// How much is read at each end of a file.
const END_BYTES: u64 = 1 << 20;

/// Whether the file is one of atrx's reports in JSON, or a scan's in any format.
pub fn is_report(path: &Path) -> bool {
    let tail_start = fs::metadata(path).map_or(0, |file| file.len().saturating_sub(END_BYTES));
    let (Ok(head), Ok(tail)) = (read_from(path, 0), read_from(path, tail_start)) else {
        return false;
    };
    if !head.starts_with(['{', '[']) {
        return head.starts_with(CSV)
            || head.starts_with(SCAN_PAGE)
            || tail.lines().any(is_scan_text_marker);
    }
    let is_marked = words::head(&head, 80).contains(SARIF)
        || is_summary_row(tail.lines().last().unwrap_or_default())
        || has_version_near_top(&head)
        || has_version_near_top(&tail);
    // A recorder's log may have a version too. It holds messages as JSON, whereas a report only
    // quotes them inside strings.
    is_marked && !has_unquoted_message(&head)
}

fn read_from(path: &Path, start: u64) -> io::Result<String> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(END_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn is_scan_text_marker(line: &str) -> bool {
    line.starts_with(SCAN_TEXT) && (line.ends_with(" file.") || line.ends_with(" files."))
}

/// The version is the first key of a summary row, or the last, with only a number and `}` after it.
fn is_summary_row(row: &str) -> bool {
    row.rsplit_once(JSON)
        .is_some_and(|(before, after)| before == "{" || after.len() < 4)
}

fn has_version_near_top(document: &str) -> bool {
    ["\n  ", "\n    "]
        .iter()
        .any(|indent| document.contains(&[indent, JSON].concat()))
}

fn has_unquoted_message(json: &str) -> bool {
    let without_inner_quotes = json
        .replace("\\\\", "")
        .replace("\\\"", "")
        .replace('\'', "");
    Messages::read("", &without_inner_quotes).counts.recognised > 0
}
