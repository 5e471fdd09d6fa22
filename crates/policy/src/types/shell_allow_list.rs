//! The `shell_allow_list` policy, which refuses every command but a run of a listed program.
//!
//! This file decides which values are commands. The `shell` module reads and checks each one.

use atrx_source::Diagnostic;
use serde::Deserialize;

use crate::call::Call;
use crate::entries::{Entries, SettingError, check_literal};
use crate::policy::{Category, Policy, Refusal, Violation};
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::shell::{self, AllowList, RefusedArgument};
use crate::walk::{self, Lists, Piece, Place};

/// The settings of `shell_allow_list`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools and arguments to check.
    #[serde(flatten)]
    pub scope: ScopeSettings,
    /// The words that a command may start with, such as `ls` or `git status`.
    pub allow: Entries,
    /// Whether lists and pipelines of those commands pass too, and globs in their arguments.
    pub compound: bool,
    /// Globs for arguments to refuse: `--output*`, or `git log --output*` for one command alone.
    pub refuse: Option<Entries>,
}

impl PolicyType for Settings {
    const TYPE: &str = "shell_allow_list";
    const KEYS: &[&str] = &["tools", "arguments", "allow", "compound", "refuse"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let scope = fields.scope()?;
        let allow = fields.list("allow")?;
        let compound = fields.switch("compound")?;
        let refuse = fields.list("refuse")?;
        Ok(Self {
            scope,
            allow: allow.ok_or_else(|| fields.missing_list("allow"))?,
            compound,
            refuse,
        })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        let entries = parse_allow(&self.allow)?;
        let refused = match &self.refuse {
            Some(refuse) => parse_refuse(refuse, &entries)?,
            None => Vec::new(),
        };
        let list = AllowList {
            entries,
            refused,
            allows_compound: self.compound,
        };
        let scope = self.scope.build()?;
        Ok(Box::new(ShellAllowList { list, scope }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

fn parse_allow(allow: &Entries) -> Result<Vec<Vec<String>>, SettingError> {
    let advice = "list commands such as `ls` or `git status`";
    // The checks that every setting gets come first. The shell's reader words its own errors.
    allow.parse("allow", advice, |_| Ok(()))?;
    allow.try_map("allow", advice, shell::parse_entry)
}

fn parse_refuse(
    refuse: &Entries,
    allowed: &[Vec<String>],
) -> Result<Vec<RefusedArgument>, SettingError> {
    let advice = "list patterns such as `--output*` or `git log --output*`, \
        with `?` for a space in an argument";
    refuse.parse("refuse", advice, |entry| {
        for word in entry.split_whitespace() {
            check_literal(word)?;
        }
        Ok(())
    })?;
    refuse.try_map("refuse", advice, |entry| {
        RefusedArgument::parse(entry, allowed)
    })
}

struct ShellAllowList {
    list: AllowList,
    scope: Scope,
}

impl Policy for ShellAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Settings::TYPE,
            &self.scope,
            call,
            Lists::AsWords,
            |piece, place| self.check_piece(piece, place),
        )
    }
}

impl ShellAllowList {
    fn check_piece(&self, piece: &Piece<'_>, place: Place<'_>) -> Result<(), Refusal> {
        match piece {
            Piece::Text(line) => self.list.check_line(line),
            Piece::Words {
                words,
                ends_unsplit: true,
                ..
            } if let [command @ .., line] = &words[..] => {
                self.list.check_split_with_line(command, line)
            }
            Piece::Words { words, unsplit, .. } => {
                let (line, arguments) = words.split_at(*unsplit);
                self.list.check_with_arguments(&line.join(" "), arguments)
            }
            Piece::Ambiguous => {
                let reason = "the command's arguments can't be told; \
                    give one command, and one flat list of them";
                Err(Refusal::new(Category::Unparseable, reason))
            }
            // A number is a command only where the scope names it. Elsewhere it may be a timeout.
            Piece::Scalar(line) if place.is_named => self.list.check_line(line),
            Piece::Scalar(_) | Piece::Key(_) => Ok(()),
        }
    }
}
