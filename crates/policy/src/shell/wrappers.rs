//! Finds the commands that a wrapper such as `sudo`, `xargs` or `find` would run.

use super::assignments;
use super::command::{Argv, Tail};
use super::options::{OptionSpec, Options, ParsedOption};
use super::reasons::{not_allowed, quote_word, runs_text};
use super::words::is_listed;
use crate::policy::Refusal;

/// Programs that run the command which follows their own options and operands.
struct Wrapper {
    names: &'static str,
    flags: &'static str,
    /// The options that take a value.
    valued: &'static str,
    /// How many operands come before the command.
    operands: usize,
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper {
        names: "env",
        flags: "-i --ignore-environment",
        valued: "-u --unset",
        operands: 0,
    },
    Wrapper {
        names: "sudo",
        flags: "-n -H -k --non-interactive --set-home",
        valued: "-u -g --user --group",
        operands: 0,
    },
    Wrapper {
        names: "doas",
        flags: "-n",
        valued: "-u",
        operands: 0,
    },
    Wrapper {
        names: "timeout gtimeout",
        flags: "-v --verbose --foreground --preserve-status",
        valued: "-k -s --kill-after --signal",
        operands: 1,
    },
    Wrapper {
        names: "nice",
        flags: "",
        valued: "-n --adjustment",
        operands: 0,
    },
    Wrapper {
        names: "ionice",
        flags: "-t",
        valued: "-c -n --class --classdata",
        operands: 0,
    },
    Wrapper {
        names: "stdbuf",
        flags: "",
        valued: "-i -o -e --input --output --error",
        operands: 0,
    },
    Wrapper {
        names: "setsid",
        flags: "-f -w --fork --wait",
        valued: "",
        operands: 0,
    },
    Wrapper {
        names: "time",
        flags: "-p -v",
        valued: "",
        operands: 0,
    },
    Wrapper {
        names: "command",
        flags: "-p -v -V",
        valued: "",
        operands: 0,
    },
    Wrapper {
        names: "flock",
        flags: "-n -s -x --nonblock --shared --exclusive",
        valued: "-w --timeout",
        operands: 1,
    },
    Wrapper {
        names: "taskset",
        flags: "-c --cpu-list",
        valued: "",
        operands: 1,
    },
    Wrapper {
        names: "strace ltrace",
        flags: "-c -f -t -T",
        valued: "",
        operands: 0,
    },
    Wrapper {
        names: "xargs gxargs",
        flags: "-0 -r -t -x --null --no-run-if-empty --verbose",
        valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
        operands: 0,
    },
    Wrapper {
        names: "exec builtin noglob nohup busybox toybox caffeinate chronic unbuffer fakeroot \
            valgrind eatmydata torsocks proxychains proxychains4 xvfb-run setpriv prlimit numactl \
            catchsegv",
        flags: "",
        valued: "",
        operands: 0,
    },
    Wrapper {
        names: "gosu su-exec",
        flags: "",
        valued: "",
        operands: 1,
    },
];

/// Wrappers that hand text to a shell, start one, or change what a program's name means.
const OPAQUE: &str = "su runuser sg newgrp watch script parallel at batch chroot nsenter unshare \
    chrt pkexec run0 systemd-run bwrap firejail proot setarch hyperfine entr tmux screen";

const FIND_ACTIONS: &str = "-exec -execdir -ok -okdir";

/// A command that a wrapper runs.
pub(super) struct Wrapped<'a> {
    /// The index of its first word in the wrapper's arguments.
    pub(super) start: usize,
    pub(super) argv: Argv<'a>,
}

/// The commands that a program runs. One that is no wrapper runs none.
pub(super) fn wrapped_commands<'a>(
    base_name: &str,
    arguments: Argv<'a>,
) -> Result<Vec<Wrapped<'a>>, Refusal> {
    if is_listed(OPAQUE, base_name) {
        return Err(runs_text(base_name, "runs commands that can't be checked"));
    }
    if is_listed("find gfind", base_name) {
        return find_actions(arguments);
    }
    for wrapper in WRAPPERS {
        if is_listed(wrapper.names, base_name) {
            let wrapped = wrapper.command(base_name, arguments)?;
            return Ok(wrapped.into_iter().collect());
        }
    }
    Ok(Vec::new())
}

impl Wrapper {
    /// Returns `None` if, with these arguments, the wrapper runs no command.
    fn command<'a>(
        &self,
        base_name: &str,
        arguments: Argv<'a>,
    ) -> Result<Option<Wrapped<'a>>, Refusal> {
        let is_xargs = base_name.ends_with("xargs");
        let spec = OptionSpec {
            flags: self.flags,
            valued: self.valued,
        };
        let mut options = Options::new(spec, arguments.known);
        let mut placeholder = None;
        for option in options.by_ref() {
            match option {
                ParsedOption::Unknown(name) => {
                    let name = quote_word(&name);
                    return Err(not_allowed(format!(
                        "the option {name} may change what {base_name} runs; leave it out"
                    )));
                }
                // `command -v` and `command -V` only look a name up.
                ParsedOption::Flag(name) if base_name == "command" && name != "-p" => {
                    return Ok(None);
                }
                ParsedOption::Valued(_, unset) if base_name == "env" => assignments::check(unset)?,
                ParsedOption::Valued(name, value) if is_xargs && name == "-I" => {
                    placeholder = Some(value)
                }
                ParsedOption::Flag(_) | ParsedOption::Valued(..) => {}
            }
        }
        let mut words = options.operands().get(self.operands..).unwrap_or_default();
        if is_listed("env sudo", base_name) {
            while let [first, rest @ ..] = words
                && first.contains('=')
            {
                assignments::check(first)?;
                words = rest;
            }
        }

        let mut argv = Argv {
            known: words,
            tail: arguments.tail,
        };
        if is_xargs {
            argv.tail = Tail::Supplied;
        }
        if let Some(placeholder) = placeholder {
            argv = argv.before_placeholder(placeholder);
        }
        // With no command, `env` and `nice` only print, and `xargs` runs `echo`.
        if words.is_empty() && !arguments.has_unknown_words() {
            if is_listed("env nice", base_name) {
                return Ok(None);
            }
            if is_xargs {
                argv.known = &["echo"];
            }
        }
        let start = arguments.known.len() - words.len();
        Ok(Some(Wrapped { start, argv }))
    }
}

/// The command of each action of `find`, such as `-exec ls {} ;`.
fn find_actions(arguments: Argv<'_>) -> Result<Vec<Wrapped<'_>>, Refusal> {
    let refuse = |fault| {
        Err(not_allowed(format!(
            "what find runs can't be checked: {fault}"
        )))
    };
    if arguments.has_unknown_words() {
        return refuse("some of its words are known only when it runs");
    }
    let words = arguments.known;
    let mut commands = Vec::new();
    // This is where the command starts, while an action is open.
    let mut command_start = None;
    for (index, &word) in words.iter().enumerate() {
        if is_listed(FIND_ACTIONS, word) {
            // The first may be only the value of an option, as in `-fprintf -exec ls -exec ...`.
            if command_start.is_some() {
                return refuse("one action is inside another");
            }
            command_start = Some(index + 1);
        } else if let Some(start) = command_start
            && (word == ";" || (word == "+" && words[index - 1] == "{}"))
        {
            let argv = Argv {
                known: &words[start..index],
                tail: Tail::Nothing,
            };
            let argv = argv.before_placeholder("{}");
            let changes_folder = words[start - 1].ends_with("dir");
            let is_relative = |word: &&str| word.contains('/') && !word.starts_with('/');
            if changes_folder && argv.known.iter().any(is_relative) {
                return refuse("a relative path means another file in each folder");
            }
            commands.push(Wrapped { start, argv });
            command_start = None;
        }
    }
    if command_start.is_some() {
        return refuse("an action has no closing ';' or '+'");
    }
    Ok(commands)
}
