//! Things in the order of their times, all within one window of each other.

use std::collections::BTreeMap;
use std::time::Duration;

use atrx_traffic::time;

use crate::summary::SessionCounts;

/// Nanoseconds since 1970, and then the order of arrival.
pub(super) type Instant = (i128, u64);

/// Reads a message's time, and counts it.
pub(super) fn time_of(written: Option<&str>, counts: &mut SessionCounts) -> Option<i128> {
    let time = written
        .and_then(time::parse)
        .map(|time| time.as_nanosecond());
    match time {
        Some(_) => counts.timed += 1,
        None => counts.untimed += 1,
    }
    time
}

pub(super) struct TimeOrdered<T> {
    pub(super) items: BTreeMap<Instant, T>,
    arrivals: u64,
    /// The time of the latest to arrive.
    last: i128,
}

impl<T> Default for TimeOrdered<T> {
    fn default() -> Self {
        Self {
            items: BTreeMap::new(),
            arrivals: 0,
            last: i128::MIN,
        }
    }
}

impl<T> TimeOrdered<T> {
    pub(super) fn add(&mut self, time: i128, item: T, counts: &mut SessionCounts) -> Instant {
        counts.out_of_order += u64::from(time < self.last);
        self.arrivals += 1;
        self.last = time;
        self.items.insert((time, self.arrivals), item);
        (time, self.arrivals)
    }

    /// Takes out an item if they span `length` or more: the one farthest from the latest to arrive.
    ///
    /// So a log that runs backwards slides its window too, and no disorder brings distant messages together.
    pub(super) fn pop_outside(&mut self, length: Duration) -> Option<T> {
        let (first, last) = (
            self.items.first_key_value()?.0.0,
            self.items.last_key_value()?.0.0,
        );
        if (last - first).unsigned_abs() < length.as_nanos() {
            return None;
        }
        let farthest = if self.last - first >= last - self.last {
            self.items.pop_first()
        } else {
            self.items.pop_last()
        };
        farthest.map(|(_, item)| item)
    }
}
