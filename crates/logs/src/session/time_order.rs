//! The contents of a sliding window, in the order of their times.
//!
//! A scan of files adds them in that order. A stream adds them as they come.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::current::CurrentMessage;
use super::results::GapReason;

/// Nanoseconds since 1970, and then the order of arrival.
pub(super) type TimeKey = (i128, u64);

pub(super) struct TimeOrdered<T> {
    pub(super) items: BTreeMap<TimeKey, T>,
    arrivals: u64,
    /// The time of the latest to arrive.
    latest_time: i128,
    /// The times whose windows would have held an item that has left.
    lost_times: Option<RangeInclusive<i128>>,
    has_reported_loss: bool,
}

impl<T> Default for TimeOrdered<T> {
    fn default() -> Self {
        Self {
            items: BTreeMap::new(),
            arrivals: 0,
            latest_time: i128::MIN,
            lost_times: None,
            has_reported_loss: false,
        }
    }
}

impl<T> TimeOrdered<T> {
    /// Adds the item of a `message`, and says if that comes too late to meet its neighbours.
    pub(super) fn add(&mut self, time: i128, item: T, message: &mut CurrentMessage<'_>) -> TimeKey {
        if time < self.latest_time {
            message.results.counts.out_of_order = 1;
        }
        if !self.has_reported_loss
            && self
                .lost_times
                .as_ref()
                .is_some_and(|lost| lost.contains(&time))
        {
            self.has_reported_loss = true;
            message.add_gap(GapReason::OutOfOrder);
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
    pub(super) fn pop_outside(&mut self, length: Duration) -> Option<(TimeKey, T)> {
        let (&(first, _), _) = self.items.first_key_value()?;
        let (&(last, _), _) = self.items.last_key_value()?;
        if (last - first).unsigned_abs() < length.as_nanos() {
            return None;
        }
        let (key, item) = if self.latest_time - first >= last - self.latest_time {
            self.items.pop_first()?
        } else {
            self.items.pop_last()?
        };
        let reach = length.as_nanos() as i128 - 1;
        let (mut start, mut end) = (key.0 - reach, key.0 + reach);
        if let Some(lost) = &self.lost_times {
            start = start.min(*lost.start());
            end = end.max(*lost.end());
        }
        self.lost_times = Some(start..=end);
        Some((key, item))
    }
}
