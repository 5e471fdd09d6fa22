//! The contents of a sliding window, in the order of their times.

use std::collections::BTreeMap;
use std::time::Duration;

use atrx_traffic::time;

use crate::summary::SessionCounts;

/// Nanoseconds since 1970, and then the order of arrival.
pub(super) type TimeKey = (i128, u64);

/// Reads a message's time, and counts it.
pub(super) fn time_of(written: Option<&str>, counts: &mut SessionCounts) -> Option<i128> {
    let Some(time) = written.and_then(time::parse) else {
        counts.untimed += 1;
        return None;
    };
    counts.timed += 1;
    Some(time.as_nanosecond())
}

pub(super) struct TimeOrdered<T> {
    pub(super) items: BTreeMap<TimeKey, T>,
    arrivals: u64,
    /// The time of the latest to arrive.
    latest_time: i128,
}

impl<T> Default for TimeOrdered<T> {
    fn default() -> Self {
        Self {
            items: BTreeMap::new(),
            arrivals: 0,
            latest_time: i128::MIN,
        }
    }
}

impl<T> TimeOrdered<T> {
    pub(super) fn add(&mut self, time: i128, item: T, counts: &mut SessionCounts) -> TimeKey {
        if time < self.latest_time {
            counts.out_of_order += 1;
        }
        self.arrivals += 1;
        self.latest_time = time;
        self.items.insert((time, self.arrivals), item);
        (time, self.arrivals)
    }

    /// If the items span `length` or more, takes out the one farthest from the latest to arrive.
    ///
    /// So a log that runs backwards slides its window too, and no disorder brings distant messages
    /// together.
    pub(super) fn pop_outside(&mut self, length: Duration) -> Option<T> {
        let (&(first, _), _) = self.items.first_key_value()?;
        let (&(last, _), _) = self.items.last_key_value()?;
        if (last - first).unsigned_abs() < length.as_nanos() {
            return None;
        }
        let farthest = if self.latest_time - first >= last - self.latest_time {
            self.items.pop_first()
        } else {
            self.items.pop_last()
        };
        farthest.map(|(_, item)| item)
    }
}
