//! What the server asks of the command line.

use std::path::PathBuf;

use atrx_engine::{Failure, Options};
use atrx_runner::LintLevels;

/// What the commands would use in the working folder. The server asks again as files change.
pub trait Settings {
    /// The packs that a rule is tested beside, each laid over those before it.
    fn packs(&self) -> Vec<PathBuf>;

    /// The file that [`Self::lint_levels`] reads, if there is one.
    fn file(&self) -> Option<PathBuf>;

    /// The levels of the lints.
    fn lint_levels(&self) -> Result<LintLevels, Failure>;

    /// The engine's options.
    fn options(&self) -> Options;
}
