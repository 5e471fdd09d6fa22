//! Lets an interpreter run a file, and nothing that arrives with the call.

use super::languages::{self, Language, Operand};
use super::options::{Item, Options};
use super::{Command, listed};

/// Python modules that run their arguments, their input or another module.
const RUNNING_MODULES: &str = "timeit pdb bdb code asyncio runpy cprofile profile profiling trace doctest \
    pickle _pyrepl idlelib idle ipython ipdb pudb debugpy fire";

/// Other values of `-o` can make a shell read its input.
const SHELL_MODES: &str = "errexit nounset pipefail xtrace verbose noglob noclobber noexec";

/// Where the script of a command comes from.
#[derive(PartialEq)]
pub(super) enum Script {
    /// From a file, or there is none.
    Stored,
    Inline,
    /// From standard input, or from wherever an unknown option or word says.
    Unknown,
}

pub(super) fn script(kind: &str, arguments: Command) -> Script {
    let Some(language) = languages::find(kind) else {
        return Script::Stored;
    };
    let mut options = Options::new(language.grammar, arguments.words);
    let mut complete = false;
    for option in options.by_ref() {
        match option {
            Item::Unknown(name) if listed(language.inline, &name) => return Script::Inline,
            Item::Unknown(_) => return Script::Unknown,
            Item::Valued(name, module) if name == "-m" => {
                return stored_if(!is_running_module(module));
            }
            Item::Valued(name, value) if !is_safe_value(&name, value) => return Script::Unknown,
            Item::Flag(name) | Item::Valued(name, _) => {
                complete |= listed(language.complete, &name)
            }
        }
    }
    let Some(first) = options.rest.first() else {
        return stored_if(complete && !arguments.is_open());
    };
    match language.operand {
        Operand::Script if !complete => Script::Inline,
        Operand::Script => Script::Stored,
        Operand::ShellFile if first.starts_with('+') => Script::Unknown,
        Operand::ShellFile if kind.starts_with("ksh") && !is_plain_path(first) => Script::Unknown,
        Operand::PythonFile => stored_if(is_file(first) && !is_running_file(first)),
        Operand::Subcommand if arguments.is_open() => Script::Unknown,
        Operand::Subcommand => subcommand(language, options.rest),
        // `node inspect` and `R CMD` are subcommands that run what follows them.
        Operand::File | Operand::ShellFile => {
            stored_if(is_file(first) && !listed("inspect CMD", first))
        }
    }
}

fn is_running_module(name: &str) -> bool {
    let package = name
        .split('.')
        .next()
        .unwrap_or(name)
        .trim_end_matches(|c: char| c.is_ascii_digit());
    listed(RUNNING_MODULES, &package.to_ascii_lowercase())
}

/// By its name alone, since the working folder may be the library's.
fn is_running_file(path: &str) -> bool {
    let mut parts = path
        .rsplit(['/', '\\'])
        .filter(|part| !listed(". __pycache__", part) && !part.is_empty());
    let is_package = |part: &&str| part.starts_with("__main__.");
    let name = parts.find(|part| !is_package(part));
    name.is_some_and(|name| name == ".." || is_running_module(name))
}

/// ksh93 runs the name of a script that it can't find as a command.
fn is_plain_path(path: &str) -> bool {
    path.chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
        && (path.contains('/') || path.ends_with(".sh") || path.ends_with(".ksh"))
}

fn subcommand(language: &Language, words: &[&str]) -> Script {
    for word in words {
        let (name, value) = word.split_once('=').unwrap_or((word, word));
        if listed(language.inline, name) || word.starts_with("-e") {
            return Script::Inline;
        } else if *word == "-" || is_stream(value) {
            return Script::Unknown;
        }
    }
    Script::Stored
}

fn is_safe_value(option: &str, value: &str) -> bool {
    match option {
        "-o" => listed(SHELL_MODES, value),
        "-f" | "--file" | "-File" | "-r" | "--require" | "--import" => is_file(value),
        _ => true,
    }
}

fn is_file(path: &str) -> bool {
    let is_descriptor = path
        .rsplit('/')
        .next()
        .is_some_and(|name| name.bytes().all(|b| b.is_ascii_digit()));
    !path.starts_with('-') && !is_stream(path) && (!is_descriptor || path.ends_with('/'))
}

/// Whether the name stands for the process's own input, arguments or variables, or holds its text.
fn is_stream(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let mut parts = path
        .split('/')
        .filter(|part| !listed(". ..", part) && !part.is_empty());
    let from_root = path.starts_with('/') || path.contains("../");
    let last = parts.clone().next_back().unwrap_or("");
    path.contains("://")
        || path.replace(char::is_whitespace, "").starts_with("data:")
        || listed("stdin stdout stderr tty environ cmdline", last)
        || from_root && parts.next().is_some_and(|first| listed("dev proc", first))
}

fn stored_if(condition: bool) -> Script {
    if condition {
        Script::Stored
    } else {
        Script::Unknown
    }
}
