//! The `dangerous_shell_patterns` policy.

use crate::quote::quote;
use crate::scope::{Scope, narrowable};
use crate::walk::{self, Lists, Verdict};
use crate::{Call, Category, Policy, Violation};

const METACHARACTERS: &[&str] = &[";", "&", "|", "`", "$(", "${", ">", "<", "\n", "\r"];

const PROGRAMS: &[(Category, &str, &[&str])] = &[
    (
        Category::Interpreter,
        "an interpreter",
        &[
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
    ),
    (
        Category::DestructiveCommand,
        "a destructive command",
        &[
            "rm", "rmdir", "shred", "dd", "mkfs", "wipefs", "fdisk", "parted", "truncate", "chmod",
            "chown", "kill", "killall", "pkill", "shutdown", "reboot", "poweroff", "halt",
        ],
    ),
    (
        Category::NetworkUtility,
        "a network utility",
        &[
            "curl", "wget", "nc", "ncat", "netcat", "socat", "ssh", "scp", "sftp", "ftp", "tftp",
            "telnet", "rsync", "nmap", "dig", "nslookup",
        ],
    ),
];

/// A tripwire on the raw text: metacharacters, interpreters, destructive commands and network utilities.
///
/// It is neither a parser nor a boundary: a program outside its table passes. For a boundary, use
/// [`ShellAllowList`](crate::ShellAllowList).
#[derive(Debug, Clone, Default)]
pub struct DangerousShellPatterns {
    scope: Scope,
}

narrowable!(DangerousShellPatterns);

impl DangerousShellPatterns {
    pub(crate) const TYPE: &str = "dangerous_shell_patterns";

    /// The policy, for every tool and argument.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Policy for DangerousShellPatterns {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(Self::TYPE, &self.scope, call, Lists::AsWords, |piece, _| {
            judge(piece.texts().join(" ").trim())
        })
    }
}

fn judge(text: &str) -> Verdict {
    if let Some(found) = METACHARACTERS.iter().find(|found| text.contains(**found)) {
        return Err((
            Category::Metacharacter,
            format!("the text holds the shell metacharacter {}", quote(found)),
        ));
    }
    for word in text.split(|c: char| c.is_whitespace() || "'\"()".contains(c)) {
        let name = program(word);
        let listed = |names: &[&str]| names.iter().any(|listed| listed.eq_ignore_ascii_case(name));
        if let Some((category, what, _)) = PROGRAMS.iter().find(|row| listed(row.2)) {
            return Err((*category, format!("`{name}` is {what}")));
        }
    }
    Ok(())
}

/// The word without its folder, version or `.exe`.
fn program(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = name.strip_suffix(".exe").unwrap_or(name);
    if name.starts_with("mkfs.") {
        "mkfs"
    } else {
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
    }
}
