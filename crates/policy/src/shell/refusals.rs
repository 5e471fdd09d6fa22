//! The arguments that a listed program may not be given.

use globset::{GlobBuilder, GlobMatcher};

use super::{Command, Refusal, Rest, not_allowed, programs, shown, starts_with};

/// Such as `--output*`, or `git log --output*` for one command alone.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    /// The leading words of the commands that it holds for.
    command: Vec<String>,
    glob: GlobMatcher,
}

impl Pattern {
    pub(crate) fn new(text: &str, entries: &[Vec<String>]) -> Result<Self, String> {
        let mut command = Vec::from_iter(text.split_whitespace().map(String::from));
        let glob = GlobBuilder::new(&command.pop().unwrap_or_default())
            .backslash_escape(true)
            .build();
        if let Some(program) = command.first_mut() {
            *program = programs::identity(program).into();
        }
        // A slip, or a space that was meant as text, would turn the pattern off unseen.
        if !entries.iter().any(|entry| {
            entry
                .iter()
                .zip(&command)
                .all(|(ours, theirs)| ours == theirs)
        }) {
            return Err(format!(
                "no entry of `allow` lets {} run",
                shown(&command.join(" "))
            ));
        }
        Ok(Self {
            command,
            glob: glob
                .map_err(|error| error.kind().to_string())?
                .compile_matcher(),
        })
    }

    pub(super) fn check(&self, name: &str, arguments: Command) -> Result<(), Refusal> {
        let Command { words, rest } = arguments;
        // Words that are not known yet may be the ones that name the command.
        let named = &self.command[..self.command.len().min(if arguments.is_open() {
            1 + words.len()
        } else {
            usize::MAX
        })];
        if !named.is_empty() && !starts_with(named, name, words) {
            return Ok(());
        }
        let (pattern, program) = (self.glob.glob().glob(), shown(name));
        let later = if let Rest::Expanded(later) = rest {
            later
        } else {
            &[]
        };
        if words
            .iter()
            .copied()
            .chain(later.iter().map(|word| &*word.text))
            .any(|word| self.glob.is_match(word))
        {
            return Err(not_allowed(format!(
                "{program} may not be given {pattern:?}; leave that argument out"
            )));
        }
        let fixed = pattern
            .split(['*', '?', '[', '{', '\\'])
            .next()
            .unwrap_or_default();
        let could_match = |start: &str| start.starts_with(fixed) || fixed.starts_with(start);
        if matches!(rest, Rest::Supplied)
            || later
                .iter()
                .filter_map(|word| word.known_start())
                .any(could_match)
        {
            return Err(not_allowed(format!(
                "an argument of {program} is not known yet, and could be {pattern:?}; write it out, or start a glob with ./"
            )));
        }
        Ok(())
    }
}
