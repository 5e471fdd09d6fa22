//! What the first word of a command names: a program, a path or a part of the shell.

use super::{Command, Refusal, assignments, listed, runs_text, shown};
use crate::Category;

const SYSTEM_FOLDERS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin";

const RESERVED: &str = "! { } [[ ]] case coproc do done elif else end esac fi for foreach \
    function if in nocorrect repeat select then until while";

/// Builtins that evaluate their arguments (if only as an array subscript) or redefine commands.
const EVALUATING: &str = "eval source . trap alias bind compgen complete declare emulate enable \
    fc getopts hash let local mapfile read readarray readonly set shopt typeset unset";

/// The name that entries are compared with: a path is its base name only in a system folder.
pub(super) fn identity(program: &str) -> &str {
    match program.rsplit_once('/') {
        Some((folder, name)) if listed(SYSTEM_FOLDERS, folder) && !name.is_empty() => name,
        _ => program,
    }
}

/// The name that restrictions are looked up by, so that an allowed `venv/bin/python` has them too.
pub(super) fn kind(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    let name = name.to_ascii_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}

pub(super) fn refuse_reserved(program: &str) -> Result<(), Refusal> {
    if listed(RESERVED, program) {
        let reason = format!("{} is shell syntax; send one plain command", shown(program));
        return Err((Category::Metacharacter, reason));
    }
    Ok(())
}

pub(super) fn check_builtin(program: &str, arguments: Command) -> Result<(), Refusal> {
    let mut words = arguments.words.iter();
    let evaluates = match program {
        "export" => return words.try_for_each(|word| assignments::check(word)),
        "printf" => words.next().is_some_and(|word| word.starts_with("-v")),
        "test" | "[" => words.any(|word| listed("-v -R", word)),
        "jobs" | "wait" => words.any(|word| word.starts_with('-') && word.contains(['x', 'p'])),
        _ => listed(EVALUATING, program),
    };
    if evaluates {
        return Err(runs_text(program, "can run text, or change what later commands run"));
    }
    Ok(())
}
