//! Finds the commands that a wrapper such as `sudo`, `xargs` or `find` would run.

use super::options::{Grammar, Item, Options};
use super::{Command, Refusal, Rest, assignments, listed, not_allowed, runs_text, shown};

/// Names, plain options, valued options, and how many operands come before the command.
const WRAPPERS: &[(&str, &str, &str, usize)] = &[
    ("env", "-i --ignore-environment", "-u --unset", 0),
    (
        "sudo",
        "-n -H -k --non-interactive --set-home",
        "-u -g --user --group",
        0,
    ),
    ("doas", "-n", "-u", 0),
    (
        "timeout gtimeout",
        "-v --verbose --foreground --preserve-status",
        "-k -s --kill-after --signal",
        1,
    ),
    ("nice", "", "-n --adjustment", 0),
    ("ionice", "-t", "-c -n --class --classdata", 0),
    ("stdbuf", "", "-i -o -e --input --output --error", 0),
    ("setsid", "-f -w --fork --wait", "", 0),
    ("time", "-p -v", "", 0),
    ("command", "-p -v -V", "", 0),
    (
        "flock",
        "-n -s -x --nonblock --shared --exclusive",
        "-w --timeout",
        1,
    ),
    ("taskset", "-c --cpu-list", "", 1),
    ("strace ltrace", "-c -f -t -T", "", 0),
    (
        "xargs gxargs",
        "-0 -r -t -x --null --no-run-if-empty --verbose",
        "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
        0,
    ),
    (
        "exec builtin noglob nohup busybox toybox caffeinate chronic unbuffer fakeroot valgrind \
         eatmydata torsocks proxychains proxychains4 xvfb-run setpriv prlimit numactl catchsegv",
        "",
        "",
        0,
    ),
    ("gosu su-exec", "", "", 1),
];

/// Wrappers that hand text to a shell, start one, or change what a program's name means.
const OPAQUE: &str = "su runuser sg newgrp watch script parallel at batch chroot nsenter unshare \
    chrt pkexec run0 systemd-run bwrap firejail proot setarch hyperfine entr tmux screen";

const FIND_ACTIONS: &str = "-exec -execdir -ok -okdir";

/// A command that a wrapper runs, and the index of its first word in the wrapper's arguments.
type Wrapped<'a> = (usize, Command<'a>);

pub(super) fn wrapped<'a>(kind: &str, arguments: Command<'a>) -> Result<Vec<Wrapped<'a>>, Refusal> {
    if listed(OPAQUE, kind) {
        return Err(runs_text(kind, "runs commands that can't be checked"));
    } else if listed("find gfind", kind) {
        return find_actions(arguments);
    }
    let Some(&(_, flags, valued, operands)) = WRAPPERS.iter().find(|row| listed(row.0, kind))
    else {
        return Ok(Vec::new());
    };
    let is_xargs = kind.ends_with("xargs");
    let mut options = Options::new(Grammar { flags, valued }, arguments.words);
    let mut placeholder = None;
    for option in options.by_ref() {
        match option {
            Item::Unknown(name) => {
                let name = shown(&name);
                return Err(not_allowed(format!(
                    "the option {name} may change what {kind} runs; leave it out"
                )));
            }
            Item::Flag(name) if kind == "command" && name != "-p" => return Ok(Vec::new()),
            Item::Valued(_, variable) if kind == "env" => assignments::check(variable)?,
            Item::Valued(name, value) if is_xargs && name == "-I" => placeholder = Some(value),
            Item::Flag(_) | Item::Valued(..) => {}
        }
    }
    let mut words = options.rest.get(operands..).unwrap_or_default();
    while let [first, rest @ ..] = words
        && first.contains('=')
        && listed("env sudo", kind)
    {
        assignments::check(first)?;
        words = rest;
    }
    let start = arguments.words.len() - words.len();
    let mut command = Command {
        words,
        rest: if is_xargs {
            Rest::Supplied
        } else {
            arguments.rest
        },
    };
    if let Some(placeholder) = placeholder {
        command = command.before(placeholder);
    }
    if words.is_empty() && !arguments.is_open() {
        match kind {
            "env" | "nice" => return Ok(Vec::new()),
            _ if is_xargs => command.words = &["echo"],
            _ => {}
        }
    }
    Ok(vec![(start, command)])
}

fn find_actions(arguments: Command<'_>) -> Result<Vec<Wrapped<'_>>, Refusal> {
    let refuse = |fault| {
        Err(not_allowed(format!(
            "what find runs can't be checked: {fault}"
        )))
    };
    if arguments.is_open() {
        return refuse("some of its words are known only when it runs");
    }
    let words = arguments.words;
    let mut commands = Vec::new();
    let mut start = None;
    for (index, word) in words.iter().enumerate() {
        let is_action = listed(FIND_ACTIONS, word);
        match start {
            None if is_action => start = Some(index + 1),
            // The first may be only the value of an option, as in `-fprintf -exec ls -exec ...`.
            Some(_) if is_action => return refuse("one action is inside another"),
            Some(first) if *word == ";" || *word == "+" && words[index - 1] == "{}" => {
                let command = Command {
                    words: &words[first..index],
                    rest: Rest::Nothing,
                }
                .before("{}");
                let is_relative = |word: &&str| word.contains('/') && !word.starts_with('/');
                if words[first - 1].ends_with("dir") && command.words.iter().any(is_relative) {
                    return refuse("a relative path means another file in each folder");
                }
                commands.push((first, command));
                start = None;
            }
            _ => {}
        }
    }
    match start {
        Some(_) => refuse("an action has no closing ';' or '+'"),
        None => Ok(commands),
    }
}
