//! The comparison that a `metric` condition or a window makes.

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Threshold {
    pub(crate) operator: Comparison,
    pub(crate) limit: f64,
}

#[derive(Clone, Copy, Debug, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Comparison {
    Gt,
    Gte,
    Lt,
    Lte,
    Eq,
    /// The value is itself the deviation.
    DeviationFromBaseline,
}

impl Threshold {
    pub(crate) fn is_met_by(&self, value: f64) -> bool {
        match self.operator {
            Comparison::Gt => value > self.limit,
            Comparison::Gte => value >= self.limit,
            Comparison::Lt => value < self.limit,
            Comparison::Lte => value <= self.limit,
            Comparison::Eq => value == self.limit,
            Comparison::DeviationFromBaseline => value.abs() > self.limit,
        }
    }
}
