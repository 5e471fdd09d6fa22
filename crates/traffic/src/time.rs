//! A time as a log writes it.

pub use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// Reads ISO 8601, which is UTC if it has no zone, or a count since 1970 in seconds or a
/// thousandfold finer unit.
pub fn parse(written: &str) -> Option<Timestamp> {
    let Ok(mut count) = written.parse::<f64>() else {
        let local = || {
            Offset::UTC
                .to_timestamp(written.parse::<DateTime>().ok()?)
                .ok()
        };
        return written.parse().ok().or_else(local);
    };
    // As seconds, a count of 1e11 would be after the year 5000, so it must be in a finer unit.
    for _ in 0..3 {
        if count >= 1e11 {
            count /= 1e3;
        }
    }
    if count.is_nan() || count < 0.0 {
        return None;
    }
    Timestamp::from_microsecond((count * 1e6).round() as i64).ok()
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn one_instant_has_many_spellings() {
        let spellings = [
            "2026-03-01T10:00:00.250Z",
            "2026-03-01 11:00:00,25+01:00",
            "2026-03-01T05:00:00.25-0500",
            "2026-03-01 10:00:00.250",
            "1772359200.25",
            "1772359200250",
            "1772359200250000",
            "1772359200250000000",
        ];
        for written in spellings {
            assert_eq!(
                parse(written).map(|time| time.as_millisecond()),
                Some(1_772_359_200_250),
                "{written}"
            );
        }
    }

    #[test]
    fn what_is_no_time_is_refused() {
        assert!(
            [
                "",
                "soon",
                "NaN",
                "inf",
                "-5",
                "1e99",
                "2026-13-01T00:00:00Z"
            ]
            .iter()
            .all(|written| parse(written).is_none())
        );
    }
}
