//! What is known of a command before it runs, and what its first word names.

use super::reasons::{metacharacter, quote_word};
use super::words::{Word, is_listed};
use crate::policy::Refusal;

const SYSTEM_FOLDERS: &str = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin";

const RESERVED_WORDS: &str = "! { } [[ ]] case coproc do done elif else end esac fi for foreach \
    function if in nocorrect repeat select then until while";

/// The words of a command, or of its arguments alone.
#[derive(Clone, Copy)]
pub(super) struct Argv<'a> {
    /// The leading words, which are known before the command runs.
    pub(super) known: &'a [&'a str],
    pub(super) tail: Tail<'a>,
}

/// What follows the known words of a command.
#[derive(Clone, Copy)]
pub(super) enum Tail<'a> {
    Nothing,
    /// The remaining words, of which the shell expands at least the first.
    Expanded(&'a [Word]),
    /// Whatever `xargs` or `find` adds.
    Supplied,
}

impl Argv<'_> {
    pub(super) fn has_unknown_words(self) -> bool {
        !matches!(self.tail, Tail::Nothing)
    }

    /// What is still known once a wrapper fills in `placeholder`.
    pub(super) fn before_placeholder(self, placeholder: &str) -> Self {
        // Testing the length first keeps a long placeholder from costing its length for each word.
        let is_filled = |word: &&str| word.len() >= placeholder.len() && word.contains(placeholder);
        match self.known.iter().position(is_filled) {
            Some(end) => Self {
                known: &self.known[..end],
                tail: Tail::Supplied,
            },
            None => self,
        }
    }
}

/// Whether the command made of `name` and `arguments` starts with `prefix`, which is not empty.
pub(super) fn starts_with(prefix: &[String], name: &str, arguments: &[&str]) -> bool {
    let Some(leading) = arguments.get(..prefix.len() - 1) else {
        return false;
    };
    prefix[0] == name && prefix[1..] == *leading
}

/// The name that entries are compared with. A path counts as its base name only in a system folder.
pub(super) fn entry_name(program: &str) -> &str {
    match program.rsplit_once('/') {
        Some((folder, name)) if is_listed(SYSTEM_FOLDERS, folder) && !name.is_empty() => name,
        _ => program,
    }
}

/// The name that restrictions are looked up by, so that an allowed `venv/bin/python` has them too.
pub(super) fn base_name(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    let name = name.to_ascii_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name).to_owned()
}

pub(super) fn refuse_reserved_word(program: &str) -> Result<(), Refusal> {
    if is_listed(RESERVED_WORDS, program) {
        let program = quote_word(program);
        let reason = format!("{program} is shell syntax; send one plain command");
        return Err(metacharacter(reason));
    }
    Ok(())
}
