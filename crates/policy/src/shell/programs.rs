//! What the first word of a command names: a program, a path or a part of the shell.

use super::{Refusal, listed, shown};
use crate::Category;

const SYSTEM_FOLDERS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin";

const RESERVED: &str = "! { } [[ ]] case coproc do done elif else end esac fi for foreach \
    function if in nocorrect repeat select then until while";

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
