//! The `shell_allow_list` policy: which values are commands. `shell` judges each one.

use crate::scope::{Scope, narrowable};
use crate::setting::{check_literal, read_setting};
use crate::shell::AllowList;
use crate::walk::{self, Lists, Piece};
use crate::{Call, Category, Error, Policy, Violation};

/// Refuses every command but one plain run of a listed program.
#[derive(Debug)]
pub struct ShellAllowList {
    list: AllowList,
    scope: Scope,
}

narrowable!(ShellAllowList);

impl ShellAllowList {
    pub(crate) const TYPE: &str = "shell_allow_list";

    /// Allows the commands that start with one of the entries, such as `ls` or `git status`.
    pub fn new(entries: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let advice = "list commands such as `ls` or `git status`";
        let entries = read_setting("allow", entries, advice, |entry| Ok(entry.to_owned()))?;
        let list = AllowList::new(&entries)
            .map_err(|(entry, cause)| Error::in_setting("allow", Some(entry), cause, advice))?;
        Ok(Self {
            list,
            scope: Scope::default(),
        })
    }

    /// Also allows lists and pipelines of those commands, and globs in their arguments.
    #[must_use]
    pub fn with_compound(mut self, is_compound: bool) -> Self {
        self.list.is_compound = is_compound;
        self
    }

    /// Refuses the arguments that match a pattern: `--output*`, or `git log --output*` for one command alone.
    pub fn with_refuse(
        self,
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let advice = "list patterns such as `--output*` or `git log --output*`, with `?` for a space in an argument";
        let patterns = read_setting("refuse", patterns, advice, |pattern| {
            pattern.split_whitespace().try_for_each(check_literal)?;
            Ok(pattern.to_owned())
        })?;
        let list = self.list.refusing(&patterns);
        Ok(Self {
            list: list.map_err(|(entry, cause)| {
                Error::in_setting("refuse", Some(entry), cause, advice)
            })?,
            ..self
        })
    }
}

impl Policy for ShellAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Self::TYPE,
            &self.scope,
            call,
            Lists::AsWords,
            |piece, place| match piece {
                Piece::Text(line) => self.list.check_line(line),
                Piece::Words { words, lines } => self
                    .list
                    .check_apart(&words[..*lines].join(" "), &words[*lines..]),
                Piece::Ambiguous => {
                    let reason = "the command's arguments can't be told; give one command, and one flat list of them";
                    Err((Category::Unparseable, reason.into()))
                }
                // A timeout beside the command is no command.
                Piece::Scalar(line) if place.is_named => self.list.check_line(line),
                Piece::Scalar(_) | Piece::Key(_) => Ok(()),
            },
        )
    }
}
