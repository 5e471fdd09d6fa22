//! `--allow` and `--deny`, and the `[lints]` table that holds the same.

use std::str::FromStr;

use atrx_report::safe;
use atrx_runner::LintLevels;
use serde::Deserialize;

use crate::error::Error;

#[derive(Clone, Default, clap::Args, Deserialize)]
#[group(id = "lint-levels")]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LintSettings {
    /// Don't report these lints
    #[arg(long, short = 'A', value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Code<true>>,

    /// Make these lints errors; `warnings` stands for all that are not allowed
    #[arg(long, short = 'D', value_name = "CODE", value_delimiter = ',')]
    deny: Vec<Code<false>>,
}

/// A code that can be allowed, or else denied. It is checked as it is read, so that an error has
/// its place.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Code<const ALLOW: bool>(String);

impl<const ALLOW: bool> Code<ALLOW> {
    fn set(&self, levels: &mut LintLevels) -> Result<(), String> {
        if ALLOW {
            levels.allow(&self.0)
        } else {
            levels.deny(&self.0)
        }
    }
}

impl<const ALLOW: bool> TryFrom<String> for Code<ALLOW> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let code = Self(text);
        code.set(&mut LintLevels::default())
            .map_err(|cause| safe::printable(&cause).into_owned())?;
        Ok(code)
    }
}

impl<const ALLOW: bool> FromStr for Code<ALLOW> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.to_owned().try_into()
    }
}

impl LintSettings {
    /// `levels`, with these choices put over them.
    pub(crate) fn over(&self, mut levels: LintLevels) -> LintLevels {
        let allowed = self.allow.iter().try_for_each(|code| code.set(&mut levels));
        let denied = self.deny.iter().try_for_each(|code| code.set(&mut levels));
        debug_assert!(
            allowed.and(denied).is_ok(),
            "each code was checked when it was read"
        );
        levels
    }

    /// Refuses a code that is both allowed and denied. `origin` says where that was asked.
    pub(crate) fn check(&self, origin: &str) -> Result<(), Error> {
        for Code(code) in &self.allow {
            if self.deny.iter().any(|Code(denied)| denied == code) {
                let message = format!("`{code}` is both allowed and denied in {origin}");
                return Err(Error::new(message).with_advice("remove one of the two"));
            }
        }
        Ok(())
    }
}
