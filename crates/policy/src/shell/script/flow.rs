//! Says what becomes of each command's output.

use std::collections::HashSet;

use super::{Command, Input, Redirection, Script};

impl Script {
    /// For each command, whether its output reaches an input that `is_end`, at once or by way of
    /// other commands. `is_end` is given the index of the command that has the input.
    pub fn reaches(&self, is_end: impl Fn(usize, &Input) -> bool) -> Vec<bool> {
        let mut reaches = vec![false; self.commands.len()];
        let mut groups = HashSet::new();
        for (index, command) in self.commands.iter().enumerate().rev() {
            for input in &command.inputs {
                // Many commands may share a group's output, which is gone through once.
                if (reaches[index] || is_end(index, input)) && groups.insert(input.from.as_ptr()) {
                    for &source in input.from.iter() {
                        reaches[source] = true;
                    }
                }
            }
        }
        reaches
    }

    /// The last command whose output is in `input`, which most often is the only one.
    pub(crate) fn source_of(&self, input: &Input) -> Option<&Command> {
        self.commands.get(*input.from.last()?)
    }
}

impl Command {
    /// Whether it has a redirection to a file, and not just to a device.
    pub(crate) fn is_redirected(&self) -> bool {
        let is_to_file =
            |each: &Redirection| matches!(each, Redirection::Write(to) if !to.starts_with("/dev/"));
        self.redirections.iter().any(is_to_file)
    }

    /// Whether it only prints what is piped to it.
    pub(super) fn passes_input_on(&self) -> bool {
        let is_input = |word: &String| matches!(word.as_str(), "-" | "/dev/stdin");
        self.program == "cat" && self.inputs.is_empty() && self.arguments.iter().all(is_input)
    }
}
