//! The `dangerous_shell_patterns` policy, a tripwire for well-known dangerous shell text.
//!
//! It is neither a parser nor a boundary: a program outside its tables passes. For a boundary, use
//! `shell_allow_list`.

use atrx_source::Diagnostic;
use serde::Deserialize;

use crate::call::Call;
use crate::entries::SettingError;
use crate::policy::{Category, Policy, Refusal, Violation};
use crate::quote::quote;
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::walk::{self, Lists};

const METACHARACTERS: &[&str] = &[";", "&", "|", "`", "$(", "${", ">", "<", "\n", "\r"];

/// Programs that are refused for the same reason.
struct Programs {
    category: Category,
    description: &'static str,
    names: &'static [&'static str],
}

const PROGRAMS: &[Programs] = &[
    Programs {
        category: Category::Interpreter,
        description: "an interpreter",
        names: &[
            "sh",
            "bash",
            "dash",
            "zsh",
            "ksh",
            "csh",
            "tcsh",
            "fish",
            "python",
            "pypy",
            "perl",
            "ruby",
            "node",
            "nodejs",
            "deno",
            "php",
            "lua",
            "pwsh",
            "powershell",
            "osascript",
            "eval",
        ],
    },
    Programs {
        category: Category::DestructiveCommand,
        description: "a destructive command",
        names: &[
            "rm", "rmdir", "shred", "dd", "mkfs", "wipefs", "fdisk", "parted", "truncate", "chmod",
            "chown", "kill", "killall", "pkill", "shutdown", "reboot", "poweroff", "halt",
        ],
    },
    Programs {
        category: Category::NetworkUtility,
        description: "a network utility",
        names: &[
            "curl", "wget", "nc", "ncat", "netcat", "socat", "ssh", "scp", "sftp", "ftp", "tftp",
            "telnet", "rsync", "nmap", "dig", "nslookup",
        ],
    },
];

/// The settings of `dangerous_shell_patterns`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools and arguments to check.
    #[serde(flatten)]
    pub scope: ScopeSettings,
}

impl PolicyType for Settings {
    const TYPE: &str = "dangerous_shell_patterns";
    const KEYS: &[&str] = &["tools", "arguments"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let scope = fields.scope()?;
        Ok(Self { scope })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        let scope = self.scope.build()?;
        Ok(Box::new(DangerousShellPatterns { scope }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

struct DangerousShellPatterns {
    scope: Scope,
}

impl Policy for DangerousShellPatterns {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Settings::TYPE,
            &self.scope,
            call,
            Lists::AsWords,
            |piece, _| check_text(piece.joined().trim()),
        )
    }
}

fn check_text(text: &str) -> Result<(), Refusal> {
    for metacharacter in METACHARACTERS {
        if text.contains(metacharacter) {
            let quoted = quote(metacharacter);
            let reason = format!("the text holds the shell metacharacter {quoted}");
            return Err(Refusal::new(Category::Metacharacter, reason));
        }
    }
    for word in text.split(|c: char| c.is_whitespace() || "'\"()".contains(c)) {
        let name = program_name(word);
        let is_this_program = |listed: &&str| listed.eq_ignore_ascii_case(name);
        for programs in PROGRAMS {
            if programs.names.iter().any(is_this_program) {
                let reason = format!("`{name}` is {}", programs.description);
                return Err(Refusal::new(programs.category, reason));
            }
        }
    }
    Ok(())
}

/// The word without its folder, version or `.exe`.
fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = name.strip_suffix(".exe").unwrap_or(name);
    if name.starts_with("mkfs.") {
        return "mkfs";
    }
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}
