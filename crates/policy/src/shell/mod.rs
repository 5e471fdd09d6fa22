//! The shell allow-list: simple commands, whose programs and leading words are on a list.

mod assignments;
mod builtins;
mod compound;
#[cfg(all(test, unix))]
mod differential;
mod grammar;
mod interpreters;
mod languages;
mod options;
mod programs;
mod refusals;
#[cfg(test)]
mod tests;
mod words;
mod wrappers;

use crate::Category;
use interpreters::Script;
pub(crate) use refusals::Pattern;
use words::Word;

/// Each wrapper rereads the words after it, so a bound on them keeps the cost linear.
const MAX_WRAPPERS: usize = 16;

type Refusal = (Category, String);

/// The leading words of a command that are known before it runs, and what follows them.
#[derive(Clone, Copy)]
struct Command<'a> {
    words: &'a [&'a str],
    rest: Rest<'a>,
}

#[derive(Clone, Copy)]
enum Rest<'a> {
    Nothing,
    /// Words from the first on that the shell fills in.
    Expanded(&'a [Word]),
    /// Whatever `xargs` or `find` adds.
    Supplied,
}

impl Command<'_> {
    fn is_open(self) -> bool {
        !matches!(self.rest, Rest::Nothing)
    }

    /// What is still known once a wrapper fills in `placeholder`.
    fn before(self, placeholder: &str) -> Self {
        let is_filled = |word: &&str| word.len() >= placeholder.len() && word.contains(placeholder);
        match self.words.iter().position(is_filled) {
            Some(end) => Self {
                words: &self.words[..end],
                rest: Rest::Supplied,
            },
            None => self,
        }
    }
}

/// What a command has from the wrappers and the line round it.
#[derive(Clone, Copy, Default)]
struct Outer {
    /// How many of its leading words an entry for a wrapper, like `sudo ls`, has named.
    spelled: usize,
    wrappers: usize,
    has_document: bool,
}

/// The commands that may run, each as its leading words.
#[derive(Debug, Clone)]
pub(crate) struct AllowList {
    pub(crate) entries: Vec<Vec<String>>,
    pub(crate) refused: Vec<Pattern>,
    pub(crate) allows_compound: bool,
}

impl AllowList {
    /// Checks a line that a shell would read.
    pub(crate) fn check_line(&self, line: &str) -> Result<(), Refusal> {
        match words::split(line) {
            Err((Category::Metacharacter, _)) if self.allows_compound => {
                let commands = compound::commands(line)?;
                commands.first().ok_or_else(empty)?;
                commands
                    .iter()
                    .try_for_each(|it| self.check_simple(&it.words, &[], it.has_document))
            }
            words => self.check_simple(&words?, &[], false),
        }
    }

    /// Checks one plain command, and further `arguments` for it that no shell reads.
    pub(crate) fn check_apart(&self, line: &str, arguments: &[&str]) -> Result<(), Refusal> {
        self.check_simple(&words::split(line)?, arguments, false)
    }

    fn check_simple(
        &self,
        words: &[Word],
        more: &[&str],
        has_document: bool,
    ) -> Result<(), Refusal> {
        let (variables, words) =
            words.split_at(words.iter().take_while(|word| word.assigns).count());
        variables
            .iter()
            .chain(words.first())
            .try_for_each(Word::refuse_unknown)?;
        variables
            .iter()
            .try_for_each(|variable| assignments::check(&variable.text))?;
        if words.is_empty() && !variables.is_empty() {
            return Err(not_allowed(
                "the command only sets variables; name a program after them".into(),
            ));
        }
        more.iter()
            .try_for_each(|word| words::refuse_controls(word))?;
        let (known, later) = words.split_at(
            words
                .iter()
                .take_while(|it| it.known_start().is_none())
                .count(),
        );
        let words = &Vec::from_iter(
            known
                .iter()
                .map(|word| &*word.text)
                .chain(more.iter().copied()),
        );
        words.first().ok_or_else(empty)?;
        let rest = if later.is_empty() {
            Rest::Nothing
        } else {
            Rest::Expanded(later)
        };
        self.check(
            Command { words, rest },
            Outer {
                has_document,
                ..Outer::default()
            },
        )
    }

    fn check(&self, command: Command, outer: Outer) -> Result<(), Refusal> {
        if outer.wrappers > MAX_WRAPPERS {
            let reason = format!("the command is inside more than {MAX_WRAPPERS} wrappers");
            return Err((Category::Unparseable, reason));
        }
        let Some((program, words)) = command.words.split_first() else {
            return Err(not_allowed(
                "the wrapper names no program to run; write one after it".into(),
            ));
        };
        programs::refuse_reserved(program)?;
        let arguments = Command { words, ..command };
        let (name, kind) = (programs::identity(program), programs::kind(program));
        let script = interpreters::script(&kind, arguments);
        if script == Script::Inline || outer.has_document && languages::find(&kind).is_some() {
            return Err(runs_text(program, "is given an inline script"));
        }
        let spelled = outer.spelled.max(self.longest_match(name, words));
        if spelled == 0 && name != "env" {
            return Err(self.unlisted(name));
        } else if script == Script::Unknown {
            return Err(runs_text(
                program,
                "may take a script from its input or its options",
            ));
        }
        builtins::check(name, arguments)?;
        let wrapped = wrappers::wrapped(&kind, arguments)?;
        // With nothing to run, `env` is a program like any other: it prints every variable.
        if spelled == 0 && wrapped.is_empty() {
            return Err(self.unlisted(name));
        }
        self.refused
            .iter()
            .try_for_each(|pattern| pattern.check(name, arguments))?;
        wrapped.into_iter().try_for_each(|(start, inner)| {
            let spelled = spelled.saturating_sub(start + 1);
            self.check(
                inner,
                Outer {
                    spelled,
                    wrappers: outer.wrappers + 1,
                    ..outer
                },
            )
        })
    }

    /// The number of words in the longest entry that the command starts with.
    fn longest_match(&self, name: &str, arguments: &[&str]) -> usize {
        self.entries
            .iter()
            .filter(|entry| starts_with(entry, name, arguments))
            .map(Vec::len)
            .max()
            .unwrap_or(0)
    }

    /// Arguments stay out of the reason, since they may hold secrets.
    fn unlisted(&self, name: &str) -> Refusal {
        let related = self.entries.iter().filter(|entry| entry[0] == name);
        let related: Vec<_> = related
            .map(|entry| format!("{:?}", entry.join(" ")))
            .collect();
        not_allowed(if related.is_empty() {
            format!("{} is not on the allow-list", shown(name))
        } else {
            format!("{} is allowed only as {}", shown(name), related.join(", "))
        })
    }
}

fn starts_with(entry: &[String], name: &str, arguments: &[&str]) -> bool {
    entry[0] == name
        && arguments
            .get(..entry.len() - 1)
            .is_some_and(|words| entry[1..] == *words)
}

pub(crate) fn parse_entry(text: &str) -> Result<Vec<String>, String> {
    let words = words::split(text).map_err(|(_, cause)| cause)?;
    let Some(first) = words
        .first()
        .filter(|first| !first.assigns && !first.text.is_empty())
    else {
        return Err("an entry must start with a program, as in `ls` or `git status`".into());
    };
    programs::refuse_reserved(&first.text).map_err(|(_, cause)| cause)?;
    let name = programs::identity(&first.text).to_owned();
    Ok([name]
        .into_iter()
        .chain(words.into_iter().skip(1).map(|word| word.text))
        .collect())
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

fn empty() -> Refusal {
    (Category::Unparseable, "the command is empty".into())
}

fn not_allowed(reason: String) -> Refusal {
    (Category::NotAllowlisted, reason)
}

fn runs_text(program: &str, fault: &str) -> Refusal {
    let advice = "run an allowed program or a script file directly";
    (
        Category::Interpreter,
        format!("{} {fault}; {advice}", shown(program)),
    )
}
