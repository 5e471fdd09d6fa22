//! The comparison that a `metric` condition or a window makes.

#[derive(Debug)]
pub(crate) struct Threshold {
    compare: fn(f64, f64) -> bool,
    pub(crate) limit: f64,
}

impl Threshold {
    pub(crate) const OPERATORS: [&str; 6] =
        ["gt", "gte", "lt", "lte", "eq", "deviation_from_baseline"];

    /// `operator` is one of [`Self::OPERATORS`].
    pub(crate) fn new(operator: &str, limit: f64) -> Self {
        let compare: fn(f64, f64) -> bool = match operator {
            "gt" => |value, limit| value > limit,
            "gte" => |value, limit| value >= limit,
            "lt" => |value, limit| value < limit,
            "lte" => |value, limit| value <= limit,
            "eq" => |value, limit| value == limit,
            // The value is itself the deviation from the baseline.
            _ => |value, limit| value.abs() > limit,
        };
        Self { compare, limit }
    }

    pub(crate) fn is_met_by(&self, value: f64) -> bool {
        (self.compare)(value, self.limit)
    }
}
