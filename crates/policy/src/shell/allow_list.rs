//! Checks that a command starts with an entry of the list, and that it runs nothing else.

use super::command::{self, Argv, Tail};
use super::interpreters::{self, Script};
use super::reasons::{empty_command, not_allowed, quote_word, runs_text};
use super::refused_arguments::RefusedArgument;
use super::words::{self, Word};
use super::{assignments, builtins, compound, wrappers};
use crate::policy::{Category, Refusal};

/// Each wrapper rereads the words after it, so a bound on them keeps the cost linear.
const MAX_WRAPPERS: usize = 16;

/// The commands that may run.
pub(crate) struct AllowList {
    /// Each entry is the leading words of a command, as [`parse_entry`] gives them.
    pub(crate) entries: Vec<Vec<String>>,
    pub(crate) refused: Vec<RefusedArgument>,
    pub(crate) allows_compound: bool,
}

/// What a command inherits from the wrappers and the line around it.
#[derive(Clone, Copy, Default)]
struct Context {
    /// How many of its leading words a wrapper's entry has matched, as `sudo ls` does for `ls`.
    matched_words: usize,
    wrapper_depth: usize,
    has_heredoc: bool,
}

/// The words of an entry of `allow`, of which there is at least one. The error is the cause.
pub(crate) fn parse_entry(text: &str) -> Result<Vec<String>, String> {
    let words = words::split(text).map_err(|refusal| refusal.reason)?;
    let program = match words.first() {
        Some(first) if !first.is_assignment && !first.text.is_empty() => &first.text,
        _ => return Err("an entry must start with a program, as in `ls` or `git status`".into()),
    };
    command::refuse_reserved_word(program).map_err(|refusal| refusal.reason)?;
    let mut entry = vec![command::entry_name(program).to_owned()];
    entry.extend(words.into_iter().skip(1).map(|word| word.text));
    Ok(entry)
}

impl AllowList {
    /// Checks a line that a shell would read.
    pub(crate) fn check_line(&self, line: &str) -> Result<(), Refusal> {
        match words::split(line) {
            Ok(words) => self.check_simple(&words, &[], Context::default()),
            Err(refusal) if self.allows_compound && refusal.category == Category::Metacharacter => {
                self.check_compound(line)
            }
            Err(refusal) => Err(refusal),
        }
    }

    /// Checks one plain command, with further `arguments` for it that no shell reads.
    pub(crate) fn check_with_arguments(
        &self,
        line: &str,
        arguments: &[&str],
    ) -> Result<(), Refusal> {
        self.check_simple(&words::split(line)?, arguments, Context::default())
    }

    /// Checks a `command` that is split already, with a `line` of further arguments that is not.
    pub(crate) fn check_split_with_line(
        &self,
        command: &[&str],
        line: &str,
    ) -> Result<(), Refusal> {
        let further = words::split(line)?;
        let mut all = command.to_vec();
        all.extend(further.iter().map(|word| word.text.as_str()));
        self.check_simple(&[], &all, Context::default())
    }

    fn check_compound(&self, line: &str) -> Result<(), Refusal> {
        let commands = compound::simple_commands(line)?;
        if commands.is_empty() {
            return Err(empty_command());
        }
        for command in commands {
            let context = Context {
                has_heredoc: command.has_heredoc,
                ..Context::default()
            };
            self.check_simple(&command.words, &[], context)?;
        }
        Ok(())
    }

    /// Checks a simple command, which is any assignments and then a program with its arguments.
    fn check_simple(
        &self,
        words: &[Word],
        extra_arguments: &[&str],
        context: Context,
    ) -> Result<(), Refusal> {
        let variable_count = words.iter().take_while(|word| word.is_assignment).count();
        let (variables, words) = words.split_at(variable_count);
        for variable in variables {
            variable.refuse_unknown()?;
        }
        if let Some(program) = words.first() {
            program.refuse_unknown()?;
        }
        for variable in variables {
            assignments::check(&variable.text)?;
        }
        if words.is_empty() && !variables.is_empty() {
            let reason = "the command only sets variables; name a program after them";
            return Err(not_allowed(reason));
        }
        for argument in extra_arguments {
            words::refuse_controls(argument)?;
        }

        let known_count = words.iter().take_while(|word| word.is_known()).count();
        let (known, expanded) = words.split_at(known_count);
        let mut known: Vec<&str> = known.iter().map(|word| word.text.as_str()).collect();
        known.extend(extra_arguments);
        if known.is_empty() {
            return Err(empty_command());
        }
        let tail = if expanded.is_empty() {
            Tail::Nothing
        } else {
            Tail::Expanded(expanded)
        };
        self.check_argv(
            Argv {
                known: &known,
                tail,
            },
            context,
        )
    }

    /// Checks a program with its arguments, and then each command that it wraps.
    fn check_argv(&self, argv: Argv, context: Context) -> Result<(), Refusal> {
        if context.wrapper_depth > MAX_WRAPPERS {
            let reason = format!("the command is inside more than {MAX_WRAPPERS} wrappers");
            return Err(Refusal::new(Category::Unparseable, reason));
        }
        let Some((program, known)) = argv.known.split_first() else {
            let reason = "the wrapper names no program to run; write one after it";
            return Err(not_allowed(reason));
        };
        command::refuse_reserved_word(program)?;
        let arguments = Argv { known, ..argv };
        let name = command::entry_name(program);
        let base_name = command::base_name(program);

        // An inline script is refused as such, whether or not its interpreter is listed.
        let script = interpreters::script(&base_name, arguments);
        let reads_heredoc = context.has_heredoc && interpreters::is_interpreter(&base_name);
        if script == Script::Inline || reads_heredoc {
            return Err(runs_text(program, "is given an inline script"));
        }
        let matched_words = context.matched_words.max(self.longest_match(name, known));
        // `env` needs no entry as a wrapper, since it then does no more than an assignment.
        if matched_words == 0 && name != "env" {
            return Err(self.unlisted(name));
        }
        if script == Script::Unknown {
            let fault = "may take a script from its input or its options";
            return Err(runs_text(program, fault));
        }
        builtins::check(name, arguments)?;
        let wrapped = wrappers::wrapped_commands(&base_name, arguments)?;
        // With nothing to run, `env` is a program like any other: it prints every variable.
        if matched_words == 0 && wrapped.is_empty() {
            return Err(self.unlisted(name));
        }
        for refused in &self.refused {
            refused.check(name, arguments)?;
        }
        for inner in wrapped {
            let context = Context {
                matched_words: matched_words.saturating_sub(inner.start + 1),
                wrapper_depth: context.wrapper_depth + 1,
                has_heredoc: context.has_heredoc,
            };
            self.check_argv(inner.argv, context)?;
        }
        Ok(())
    }

    /// The number of words in the longest entry that the command starts with.
    fn longest_match(&self, name: &str, arguments: &[&str]) -> usize {
        self.entries
            .iter()
            .filter(|entry| command::starts_with(entry, name, arguments))
            .map(Vec::len)
            .max()
            .unwrap_or(0)
    }

    /// The command's arguments stay out of the reason, since they may hold secrets.
    fn unlisted(&self, name: &str) -> Refusal {
        let mut related = Vec::new();
        for entry in &self.entries {
            if entry[0] == name {
                related.push(format!("{:?}", entry.join(" ")));
            }
        }
        let name = quote_word(name);
        if related.is_empty() {
            return not_allowed(format!("{name} is not on the allow-list"));
        }
        not_allowed(format!("{name} is allowed only as {}", related.join(", ")))
    }
}
