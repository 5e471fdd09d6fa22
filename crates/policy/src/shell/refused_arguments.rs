//! The arguments that a listed program may not be given.

use globset::{GlobBuilder, GlobMatcher};

use super::command::{self, Argv, Tail};
use super::reasons::{not_allowed, quote_word};
use super::words::Word;
use crate::policy::Refusal;

/// An entry of `refuse`, such as `--output*`, or `git log --output*` for one command alone.
pub(crate) struct RefusedArgument {
    /// The leading words of the commands that it applies to. With none, it applies to all.
    prefix: Vec<String>,
    glob: GlobMatcher,
}

impl RefusedArgument {
    /// `allowed` are the entries of `allow`. The error is the cause.
    pub(crate) fn parse(text: &str, allowed: &[Vec<String>]) -> Result<Self, String> {
        let mut prefix: Vec<String> = text.split_whitespace().map(String::from).collect();
        let pattern = prefix.pop().unwrap_or_default();
        if let Some(program) = prefix.first_mut() {
            *program = command::entry_name(program).into();
        }
        // A misspelling, or a space that was meant as text, would turn the entry off unseen.
        let agrees = |entry: &Vec<String>| entry.iter().zip(&prefix).all(|(a, b)| a == b);
        if !allowed.iter().any(agrees) {
            let command = quote_word(&prefix.join(" "));
            return Err(format!("no entry of `allow` lets {command} run"));
        }
        let glob = GlobBuilder::new(&pattern)
            .backslash_escape(true)
            .build()
            .map_err(|error| error.kind().to_string())?;
        Ok(Self {
            prefix,
            glob: glob.compile_matcher(),
        })
    }

    pub(super) fn check(&self, name: &str, arguments: Argv) -> Result<(), Refusal> {
        if !self.applies_to(name, arguments) {
            return Ok(());
        }
        let program = quote_word(name);
        let pattern = self.glob.glob().glob();
        if self.matches_as_written(arguments) {
            let reason = format!("{program} may not be given {pattern:?}; leave that argument out");
            return Err(not_allowed(reason));
        }
        if self.could_match(arguments.tail) {
            return Err(not_allowed(format!(
                "an argument of {program} is not known yet, and could be {pattern:?}; \
                 write it out, or start a glob with ./"
            )));
        }
        Ok(())
    }

    fn applies_to(&self, name: &str, arguments: Argv) -> bool {
        let mut prefix = self.prefix.as_slice();
        // Words that are not known yet may turn out to be the rest of the prefix.
        if arguments.has_unknown_words() {
            prefix = &prefix[..prefix.len().min(1 + arguments.known.len())];
        }
        prefix.is_empty() || command::starts_with(prefix, name, arguments.known)
    }

    fn matches_as_written(&self, arguments: Argv) -> bool {
        if arguments.known.iter().any(|word| self.glob.is_match(word)) {
            return true;
        }
        match arguments.tail {
            Tail::Expanded(words) => words.iter().any(|word| self.glob.is_match(&word.text)),
            Tail::Nothing | Tail::Supplied => false,
        }
    }

    /// Whether a word that is filled in later could match. Only the literal starts of the word and
    /// of the pattern are compared, which errs towards refusing.
    fn could_match(&self, tail: Tail) -> bool {
        let words = match tail {
            Tail::Nothing => return false,
            Tail::Supplied => return true,
            Tail::Expanded(words) => words,
        };
        let pattern = self.glob.glob().glob();
        let literal = pattern
            .split(['*', '?', '[', '{', '\\'])
            .next()
            .unwrap_or_default();
        words
            .iter()
            .filter_map(Word::start_before_expansion)
            .any(|start| start.starts_with(literal) || literal.starts_with(start))
    }
}
