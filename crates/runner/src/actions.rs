//! Which response actions a rule's record on benign text has earned.

use strum::{Display, IntoStaticStr};

/// How much an action disturbs an agent, rising.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Tier {
    /// The agent goes on as before.
    Observe,
    /// One input, output or call is stopped.
    Interrupt,
    /// The session goes on with less.
    Degrade,
    /// The session ends.
    Terminate,
}

impl Tier {
    /// The tier of one of `response.actions`. An unknown action does nothing, so it only observes.
    pub fn of(action: &str) -> Self {
        match action {
            "block_input" | "block_output" | "block_tool" => Self::Interrupt,
            "reduce_permissions" | "reset_context" => Self::Degrade,
            "quarantine_session" | "kill_agent" => Self::Terminate,
            _ => Self::Observe,
        }
    }

    /// The ceiling of a measured rule that flags `hits` of `samples`. Integers keep the bounds
    /// exact.
    pub(crate) fn earned(hits: usize, samples: usize, is_stable: bool) -> Self {
        let is_over_2_percent = hits * 50 > samples;
        let is_over_half_a_percent = hits * 200 > samples;
        if is_over_2_percent {
            Self::Observe
        } else if is_over_half_a_percent {
            Self::Interrupt
        } else if hits == 0 && is_stable {
            Self::Terminate
        } else {
            Self::Degrade
        }
    }

    /// Its name in lower case.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[cfg(test)]
mod tests {
    use super::Tier::{self, Degrade, Interrupt, Observe, Terminate};

    #[test]
    fn a_rate_on_a_bound_is_not_over_it() {
        let ceilings = [0, 1, 5, 6, 20, 21].map(|hits| Tier::earned(hits, 1000, true));
        assert_eq!(
            ceilings,
            [Terminate, Degrade, Degrade, Interrupt, Interrupt, Observe]
        );
        assert_eq!(Tier::earned(0, 1000, false), Degrade);
    }
}
