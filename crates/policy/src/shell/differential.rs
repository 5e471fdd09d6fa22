//! Runs what the allow-list accepts in real shells, whose `PATH` holds only harmless stubs.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use fastrand::Rng;

use super::tests::list;
use super::words;

/// How many accepted lines each test runs.
const ACCEPTED: usize = 500;
/// A stub that prints its name, the number of its arguments, and each of them.
const PRINTING_STUB: &str = "#!/bin/sh\nprintf '%s\\0' \"${0##*/}\" \"$#\" \"$@\"\n";
const PREFIXES: &[&str] = &[
    "", "", "", " ", "A=", "A=b ", "A='b c' ", "'A'=b ", "env ", "env A=b ", "PATH=. ",
];
const PROGRAMS: &[&str] = &[
    "one",
    "'one'",
    "o\\ne",
    "\"o\"ne",
    "two sub",
    "two\t's'ub",
    "two",
    "other",
    "./one",
];

// In these lists `·` is the separator, and a fragment that is repeated is picked more often.
const FRAGMENTS: &str = " · · · ·\t·one·other·sub·A·é·-·=·A=·:·,·..·1·%·^·@·+·'·'·\"·\"·\\·\\·''·\
    {·}·{}·[·]·*·?·~·#·!·$·`·;·&·|·<·>·(·)·\n·\r·$A·$(other)·{one,sub}·\u{a0}";
const JOINS: &str = "; · && · || · | ·\n·;·&&·|· |& · &&\n· \\\n· & ";
const WORDS: &str = " a· other· *· ~· o*· 2>&1· >&2· >/dev/null· &>/dev/null· </dev/null· >other\
    · 'a;b'· \"a b\"· sub";
const HEREDOCS: &str = " <<'E'· <<-'E'· <<\"E\"· <<\\E· <<E· <<'E' | one";
const HEREDOC_LINES: &str = "other· E·\tE·E)·E·)·it's·\"·$(other)·`other`·\\··Ex·)\"; other";

fn pick(random: &mut Rng, list: &'static str) -> &'static str {
    let fragments: Vec<&str> = list.split('·').collect();
    random.choice(fragments).unwrap()
}

fn random_line(random: &mut Rng) -> String {
    let pairs = random.usize(2..6);
    let mut line = [
        *random.choice(PREFIXES).unwrap(),
        random.choice(PROGRAMS).unwrap(),
        " ",
    ]
    .concat();
    for _ in 0..pairs {
        let quote = pick(random, "···'·\"");
        line.extend([
            quote,
            pick(random, FRAGMENTS),
            pick(random, FRAGMENTS),
            quote,
        ]);
    }
    line
}

/// A chain is mostly well formed, so that an odd fragment lands in a line that would pass
/// without it.
fn random_chain(random: &mut Rng, depth: usize) -> String {
    let mut line = String::new();
    for link in 0..random.usize(1..4 - depth) {
        if link > 0 {
            line += pick(random, JOINS);
        }
        line += pick(random, "one·one·two sub·env one·A=b one·two");
        for _ in 0..random.usize(..3) {
            match random.usize(..8) {
                0 => line += pick(random, FRAGMENTS),
                1 if depth < 2 => line += &format!(" \"$({})\"", random_chain(random, depth + 1)),
                _ => line += pick(random, WORDS),
            }
        }
        if random.usize(..4) == 0 {
            let operator = pick(random, HEREDOCS);
            let first = pick(random, HEREDOC_LINES);
            let second = pick(random, HEREDOC_LINES);
            let after = pick(random, "·one");
            line += &format!("{operator}\n{first}\n{second}\nE\n{after}");
        }
    }
    line
}

/// What [`PRINTING_STUB`] should print when a shell runs `line`.
fn expected_output(line: &str) -> String {
    let words = words::split(line)
        .unwrap()
        .into_iter()
        .map(|word| word.text);
    let mut words: Vec<_> = words
        .skip_while(|word| word == "env" || word.contains('='))
        .collect();
    assert!(
        words[0] == "one" || words[..2] == ["two", "sub"],
        "{line:?}"
    );
    words.insert(1, (words.len() - 1).to_string());
    words.join("\0") + "\0"
}

/// Runs each line in each shell. The programs `one`, `two` and `other` are all the script `stub`.
fn run_all(stub: &str, lines: &[String], check: impl Fn(&str, &Output)) {
    assert_eq!(lines.len(), ACCEPTED);
    let folder = tempfile::tempdir().unwrap();
    let stubs = folder.path();
    for name in ["one", "two", "other"] {
        fs::write(stubs.join(name), stub).unwrap();
        fs::set_permissions(stubs.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    symlink("/usr/bin/env", stubs.join("env")).unwrap();
    for (shell, options) in [("/bin/bash", &["--norc", "-c"][..]), ("/bin/dash", &["-c"])] {
        assert!(
            Path::new(shell).exists(),
            "install {shell} to run this test"
        );
        for line in lines {
            // The stubs are in the working folder too, so a glob has names to match.
            let mut command = Command::new(shell);
            command
                .args(options)
                .arg(line)
                .env_clear()
                .env("PATH", stubs)
                .env("HOME", stubs);
            check(
                line,
                &command
                    .current_dir(stubs)
                    .stdin(Stdio::null())
                    .output()
                    .unwrap(),
            );
        }
    }
    assert_eq!(
        fs::read_dir(stubs).unwrap().count(),
        4,
        "a command wrote a file"
    );
    assert_eq!(
        fs::read_to_string(stubs.join("other")).unwrap(),
        stub,
        "a command changed a file"
    );
}

#[test]
fn an_accepted_line_runs_one_allowed_program_with_the_parsed_arguments() {
    let list = list("one,two sub");
    let mut random = Rng::with_seed(7);
    let lines = (0..ACCEPTED * 40).map(|_| random_line(&mut random));
    let is_accepted = |line: &String| list.check_line(line).is_ok();
    let accepted: Vec<String> = lines.filter(is_accepted).take(ACCEPTED).collect();
    run_all(PRINTING_STUB, &accepted, |line, output| {
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{line:?}: {output:?}"
        );
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            expected_output(line),
            "{line:?}: {output:?}"
        );
    });
}

#[test]
fn an_accepted_chain_runs_only_allowed_programs() {
    let mut list = list("one,two sub");
    list.allows_compound = true;
    let mut random = Rng::with_seed(7);
    let lines = (0..ACCEPTED * 40).map(|_| random_chain(&mut random, 0));
    let is_accepted = |line: &String| words::split(line).is_err() && list.check_line(line).is_ok();
    let accepted: Vec<String> = lines.filter(is_accepted).take(ACCEPTED).collect();
    for syntax in ["&&", "|", "\n", "<<'E'", "\"$(", "\nE\n)\"", "2>&1", "*"] {
        assert!(
            accepted.iter().any(|line| line.contains(syntax)),
            "no line has {syntax:?}"
        );
    }
    let logs = tempfile::tempdir().unwrap();
    let log = logs.path().join("log");
    // Half of the commands fail, so that both `&&` and `||` go on.
    let stub = format!(
        "#!/bin/sh\nprintf '%s\\0' \"${{0##*/}} $1\" >>{}\nexit $(($# % 2))\n",
        log.display()
    );
    run_all(&stub, &accepted, |line, output| {
        assert!(
            !String::from_utf8_lossy(&output.stderr).contains("not found"),
            "{line:?}: {output:?}"
        );
        let ran = fs::read_to_string(&log).unwrap_or_default();
        assert!(
            ran.split_terminator('\0')
                .all(|command| command.starts_with("one ") || command == "two sub"),
            "{line:?}: {ran:?}"
        );
        assert!(
            !ran.is_empty() || line.contains("&>") || line.contains("|&"),
            "{line:?}: {output:?}"
        );
        fs::write(&log, "").unwrap();
    });
}
