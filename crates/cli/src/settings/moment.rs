//! A date, a time or an age, as people give them.

use std::str::FromStr;

use atrx_logs::time;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

/// One instant, or all of a day in UTC.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Moment {
    pub(super) first: Timestamp,
    pub(super) last: Timestamp,
}

impl Moment {
    pub(super) fn of_date_or_time(text: &str) -> Option<Self> {
        // A bare number could be hours, a year or seconds since 1970, and atrx has no table of
        // named zones.
        if text.parse::<f64>().is_ok() || text.contains('[') {
            return None;
        }
        if text.len() > "2026-03-01".len() {
            return time::parse(text).map(Self::at);
        }
        let date = text.parse::<Date>().ok()?;
        let at = |time| TimeZone::UTC.to_timestamp(date.to_datetime(time)).ok();
        Some(Self {
            first: at(Time::MIN)?,
            last: at(Time::MAX)?,
        })
    }

    fn of_age(text: &str, now: Timestamp) -> Option<Self> {
        // `10:30:00` is meant as a time of day.
        if text.contains(':') {
            return None;
        }
        let age = text.parse::<Span>().ok()?;
        let then = now
            .to_zoned_datetime(TimeZone::UTC)
            .checked_sub(age.abs())
            .ok()?;
        Some(Self::at(then.timestamp()))
    }

    fn at(instant: Timestamp) -> Self {
        Self {
            first: instant,
            last: instant,
        }
    }
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let moment = Self::of_date_or_time(text).or_else(|| Self::of_age(text, Timestamp::now()));
        moment.ok_or(
            "give a date such as 2026-03-01, a time such as 2026-03-01T09:30+01:00, or an age \
             such as 90m, 24h or 7d",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(moment: Option<Moment>) -> Option<[String; 2]> {
        let Moment { first, last } = moment?;
        Some([first, last].map(|instant| instant.strftime("%F %T").to_string()))
    }

    #[test]
    fn a_date_is_a_whole_day_and_a_time_is_utc_unless_it_says() {
        assert_eq!(
            ends("2026-03-01".parse().ok()).unwrap(),
            ["2026-03-01 00:00:00", "2026-03-01 23:59:59"]
        );
        for time in [
            "2026-03-01T09:30",
            "2026-03-01 09:30:00Z",
            " 2026-03-01T11:30+02:00",
        ] {
            assert_eq!(
                ends(time.parse().ok()).unwrap(),
                ["2026-03-01 09:30:00"; 2],
                "{time}"
            );
        }
    }

    #[test]
    fn an_age_counts_back_from_now() {
        let now = "2026-03-08T12:00:00Z".parse().unwrap();
        for age in ["7d", "1w", "168h", "6 days 1440m", "P7D", "7d ago"] {
            assert_eq!(
                ends(Moment::of_age(age, now)).unwrap(),
                ["2026-03-01 12:00:00"; 2],
                "{age}"
            );
        }
    }

    #[test]
    fn what_could_be_read_two_ways_is_refused() {
        for text in [
            "",
            "24",
            "20260301",
            "10:30:00",
            "03/01/2026",
            "2026-02-30",
            "2026-03-01T09:30[Asia/Tokyo]",
            "99999y",
        ] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }
}
