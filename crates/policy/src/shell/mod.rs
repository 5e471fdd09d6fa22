//! The shell allow-list: one plain command, whose program and leading words are on a list.

mod assignments;
#[cfg(all(test, unix))]
mod differential;
mod interpreters;
mod languages;
mod options;
mod programs;
#[cfg(test)]
mod tests;
mod words;
mod wrappers;

use crate::Category;
use interpreters::Script;

/// Each wrapper rereads the words after it, so a bound on them keeps the cost linear.
const MAX_WRAPPERS: usize = 16;

type Refusal = (Category, String);

/// The words of a command that are known before it runs.
#[derive(Clone, Copy)]
struct Command<'a> {
    words: &'a [&'a str],
    /// Whether unknown words follow, as they do under `xargs`.
    open: bool,
}

impl Command<'_> {
    /// What is still known once a wrapper fills in `placeholder`.
    fn before(self, placeholder: &str) -> Self {
        let is_filled = |word: &&str| word.len() >= placeholder.len() && word.contains(placeholder);
        match self.words.iter().position(is_filled) {
            Some(end) => Self { words: &self.words[..end], open: true },
            None => self,
        }
    }
}

/// The commands that may run, each as its leading words.
#[derive(Debug, Clone)]
pub(crate) struct AllowList {
    entries: Vec<Vec<String>>,
}

impl AllowList {
    /// Fails with the index of the first entry that is not a plain command, and the cause.
    pub(crate) fn new(entries: &[String]) -> Result<Self, (usize, String)> {
        let entries = entries.iter().enumerate();
        let entries = entries.map(|(index, text)| entry(text).map_err(|cause| (index, cause)));
        Ok(Self { entries: entries.collect::<Result<_, _>>()? })
    }

    /// Checks a line that a shell would read.
    pub(crate) fn check_line(&self, line: &str) -> Result<(), Refusal> {
        let words = words::split(line)?;
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        let (variables, command) = texts.split_at(words.iter().take_while(|word| word.assigns).count());
        variables.iter().try_for_each(|variable| assignments::check(variable))?;
        if command.is_empty() && !variables.is_empty() {
            return Err(not_allowed("the command only sets variables; name a program after them".into()));
        }
        self.check_words(command)
    }

    /// Checks a command that is already split, and that no shell reads.
    pub(crate) fn check_words(&self, words: &[&str]) -> Result<(), Refusal> {
        if words.is_empty() {
            return Err((Category::Unparseable, "the command is empty".into()));
        }
        words.iter().try_for_each(|word| words::refuse_controls(word))?;
        self.check(Command { words, open: false }, 0, 0)
    }

    /// `spelled` counts the leading words that an entry for a wrapper, like `sudo ls`, has named.
    fn check(&self, command: Command, spelled: usize, depth: usize) -> Result<(), Refusal> {
        if depth > MAX_WRAPPERS {
            let reason = format!("the command is inside more than {MAX_WRAPPERS} wrappers");
            return Err((Category::Unparseable, reason));
        }
        let Some((program, words)) = command.words.split_first() else {
            return Err(not_allowed("the wrapper names no program to run; write one after it".into()));
        };
        programs::refuse_reserved(program)?;
        let arguments = Command { words, ..command };
        let (name, kind) = (programs::identity(program), programs::kind(program));
        let script = interpreters::script(&kind, arguments);
        if script == Script::Inline {
            return Err(runs_text(program, "is given an inline script"));
        }
        let spelled = spelled.max(self.longest_match(name, words));
        if spelled == 0 && name != "env" {
            return Err(self.unlisted(name));
        } else if script == Script::Unknown {
            return Err(runs_text(program, "may take a script from its input or its options"));
        }
        programs::check_builtin(name, arguments)?;
        let wrapped = wrappers::wrapped(&kind, arguments)?;
        // With nothing to run, `env` is a program like any other: it prints every variable.
        if spelled == 0 && wrapped.is_empty() {
            return Err(self.unlisted(name));
        }
        wrapped
            .into_iter()
            .try_for_each(|(start, inner)| self.check(inner, spelled.saturating_sub(start + 1), depth + 1))
    }

    /// The number of words in the longest entry that the command starts with.
    fn longest_match(&self, name: &str, arguments: &[&str]) -> usize {
        let matches = |entry: &&Vec<String>| {
            entry[0] == name && arguments.get(..entry.len() - 1).is_some_and(|words| entry[1..] == *words)
        };
        self.entries.iter().filter(matches).map(Vec::len).max().unwrap_or(0)
    }

    /// Arguments stay out of the reason, since they may hold secrets.
    fn unlisted(&self, name: &str) -> Refusal {
        let related = self.entries.iter().filter(|entry| entry[0] == name);
        let related: Vec<_> = related.map(|entry| format!("{:?}", entry.join(" "))).collect();
        not_allowed(if related.is_empty() {
            format!("{} is not on the allow-list", shown(name))
        } else {
            format!("{} is allowed only as {}", shown(name), related.join(", "))
        })
    }
}

fn entry(text: &str) -> Result<Vec<String>, String> {
    let words = words::split(text).map_err(|(_, cause)| cause)?;
    let Some(first) = words.first().filter(|first| !first.assigns && !first.text.is_empty()) else {
        return Err("an entry must start with a program, as in `ls` or `git status`".into());
    };
    programs::refuse_reserved(&first.text).map_err(|(_, cause)| cause)?;
    let name = programs::identity(&first.text).to_owned();
    Ok([name].into_iter().chain(words.into_iter().skip(1).map(|word| word.text)).collect())
}

/// Whether `word` is in a list that is separated by spaces.
fn listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == word)
}

/// A word for a reason: quoted, escaped and short, and without a value that may be a secret.
fn shown(word: &str) -> String {
    let start: String = word.chars().take_while(|c| *c != '=').take(60).collect();
    let cut = if start.len() < word.len() { "..." } else { "" };
    format!("{start:?}{cut}")
}

fn not_allowed(reason: String) -> Refusal {
    (Category::NotAllowlisted, reason)
}

fn runs_text(program: &str, fault: &str) -> Refusal {
    let advice = "run an allowed program or a script file directly";
    (Category::Interpreter, format!("{} {fault}; {advice}", shown(program)))
}
