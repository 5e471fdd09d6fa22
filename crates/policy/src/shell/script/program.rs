//! Says which program a command runs, where a variable or a substitution stands for it.

use std::borrow::Cow;

use super::expansion::OUTPUT;
use super::{Command, Route, Script};
use crate::shell::command::base_name;
use crate::shell::words::{is_listed, is_variable_name};

/// These print where the program that they are given is.
const LOCATORS: &str = "which command type whence xcrun realpath readlink";

/// Programs that are named by a variable, and often run with no arguments.
const BARE_VARIABLES: &str = "shell make editor visual pager browser";

impl Script {
    /// The program's name, or `None` if that is known only when the command runs.
    ///
    /// A variable from outside is taken at its word: `$GIT push` is `git push`. With no arguments
    /// it may be a whole command line, as in `eval "$LINE"`.
    pub(crate) fn program_of<'a>(&self, command: &'a Command) -> Option<Cow<'a, str>> {
        let name = self.find_program(command);
        name.or_else(|| command.may_be_values.then(|| "".into()))
    }

    fn find_program<'a>(&self, command: &'a Command) -> Option<Cow<'a, str>> {
        let program = command.program.as_str();
        if program == OUTPUT {
            let mut inputs = command.inputs.iter();
            let input = inputs.find(|input| input.route == Route::Substitution)?;
            let source = self.source_of(input)?;
            let is_locator =
                is_listed(LOCATORS, &source.program) || source.arguments.first()? == "which";
            let name = source
                .arguments
                .last()
                .filter(|name| is_locator && name.len() <= 256)?;
            return Some(base_name(name).into());
        }
        if let Some(variable) = program.strip_prefix('$') {
            let name = variable.trim_matches(['{', '}']);
            // A function runs its own arguments.
            let is_parameter = name.ends_with("[@]") || is_listed("@ * 0 1 2", name);
            let is_program = !command.arguments.is_empty() || is_listed(BARE_VARIABLES, name);
            return (is_parameter || (is_variable_name(name) && is_program)).then(|| name.into());
        }
        let is_glob =
            command.path.contains('/') && program.len() > 1 && program.contains(['*', '?', '[']);
        // A part that is filled in is most often a version or a platform, after a known stem.
        let stem = program.split_once('$').map(|(stem, _)| stem);
        let is_pieced = stem.is_some_and(|stem| stem.len() < 3);
        (!is_glob && !is_pieced).then(|| program.into())
    }
}
