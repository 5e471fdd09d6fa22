//! The files into which one log is rotated, known by their names.

use std::path::Path;

use crate::file_name::unpacked_name;

/// A file's place among the rotations of its log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rotation {
    /// The file's path without its number or date. All rotations of a log share it.
    pub log: String,
    /// It is smaller for an older file. It matters only where the messages have no times.
    pub rank: i128,
}

impl Rotation {
    /// Reads `mcp.log.2.gz`, `mcp.log-20260301`, `mcp.2.log`, `mcp-9.log`, `mcp-2026-03-01.log` and
    /// the like as rotations of `mcp.log`.
    pub fn of(file: &str) -> Self {
        let path = Path::new(file);
        let name = unpacked_name(path).to_string_lossy();
        let (name, rank) = without_number(&name).unwrap_or((name.to_string(), i128::MAX));
        Self {
            log: path.with_file_name(name).to_string_lossy().into(),
            rank,
        }
    }
}

/// A name without the number or date that ends it, or that stands before its extension; and the
/// rank that this gives.
fn without_number(name: &str) -> Option<(String, i128)> {
    if let Some((base, rank)) = split_number(name) {
        return Some((base.into(), rank));
    }
    let (stem, extension) = name.rsplit_once('.')?;
    let (base, rank) = split_number(stem)?;
    Some((format!("{base}.{extension}"), rank))
}

fn split_number(name: &str) -> Option<(&str, i128)> {
    const SEPARATORS: [char; 3] = ['.', '-', '_'];
    let base = name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-_:TZ".contains(c));
    let is_start =
        |&(at, _): &(usize, &str)| name[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let mut separators = name.match_indices(SEPARATORS).filter(is_start);
    let (start, separator) = separators.find(|(at, _)| *at >= base.len().max(1))?;
    // Hadoop and Spark number the shards of a data set so, and those follow no order.
    if &name[..start] == "part" {
        return None;
    }
    let digits: String = name[start..].chars().filter(char::is_ascii_digit).collect();
    let number: i128 = digits.parse().ok()?;
    // A rotation moves `.1` to `.2`, so those count backwards. Dates and other numbers count
    // forwards.
    let counts_backwards = separator == "." && digits.len() <= 4;
    let rank = if counts_backwards { -number } else { number };
    Some((&name[..start], rank))
}

#[cfg(test)]
mod tests {
    use super::Rotation;

    #[test]
    fn the_rotations_of_a_log_share_its_name_and_are_ranked_oldest_first() {
        for files in [
            ["d/mcp.log.10.gz", "d/mcp.log.9", "d/mcp.log"],
            ["d/mcp.10.log", "d/mcp.9.log.zst", "d/mcp.log"],
            ["d/mcp-9.log", "d/mcp-10.log", "d/mcp.log"],
            ["d/mcp.log-20260228", "d/mcp.log-20260301.gz", "d/mcp.log"],
            ["d/mcp.log.2026-02-28", "d/mcp.log.2026-03-01", "d/mcp.log"],
            [
                "d/mcp-2026-03-01T09-00-00.000.log",
                "d/mcp-2026-03-01T10-00-00.000.log",
                "d/mcp.log",
            ],
        ] {
            let rotations = files.map(Rotation::of);
            assert!(
                rotations.iter().all(|one| one.log == "d/mcp.log"),
                "{files:?}"
            );
            assert!(rotations.is_sorted_by(|a, b| a.rank < b.rank), "{files:?}");
        }
        assert_eq!(Rotation::of("mcp-9").log, "mcp");
    }

    #[test]
    fn other_names_stand_for_themselves() {
        for file in [
            "s3.log",
            "7.jsonl",
            "part-00001.jsonl",
            "d-1/mcp.log",
            "run-a1.log",
            ".1",
            "<stdin>",
            "",
        ] {
            assert_eq!(Rotation::of(file).log, file);
        }
    }
}
