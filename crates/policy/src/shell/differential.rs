//! Runs what the allow-list accepts in real shells, whose `PATH` holds only harmless stubs.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use fastrand::Rng;

use super::{tests::list, words};

const ACCEPTED: usize = 500;
const STUB: &str = "#!/bin/sh\nprintf '%s\\0' \"${0##*/}\" \"$#\" \"$@\"\n";
const PREFIXES: &[&str] =
    &["", "", "", " ", "A=", "A=b ", "A='b c' ", "'A'=b ", "env ", "env A=b ", "PATH=. "];
const PROGRAMS: &[&str] =
    &["one", "'one'", "o\\ne", "\"o\"ne", "two sub", "two\t's'ub", "two", "other", "./one"];
const PIECES: &[&str] = &[
    " ",
    " ",
    " ",
    " ",
    "\t",
    "one",
    "other",
    "sub",
    "A",
    "é",
    "-",
    "=",
    "A=",
    ":",
    ",",
    "..",
    "1",
    "%",
    "^",
    "@",
    "+",
    "'",
    "'",
    "\"",
    "\"",
    "\\",
    "\\",
    "''",
    "{",
    "}",
    "{}",
    "[",
    "]",
    "*",
    "?",
    "~",
    "#",
    "!",
    "$",
    "`",
    ";",
    "&",
    "|",
    "<",
    ">",
    "(",
    ")",
    "\n",
    "\r",
    "$A",
    "$(other)",
    "{one,sub}",
    "\u{a0}",
];

fn line(random: &mut Rng) -> String {
    let pairs = random.usize(2..6);
    let mut pick = |items: &[&'static str]| items[random.usize(..items.len())];
    let mut line = [pick(PREFIXES), pick(PROGRAMS), " "].concat();
    for _ in 0..pairs {
        let quote = pick(&["", "", "", "'", "\""]);
        line.extend([quote, pick(PIECES), pick(PIECES), quote]);
    }
    line
}

/// What the one stub should print: its name, the number of its arguments, and each of them.
fn expected_output(line: &str) -> String {
    let words = words::split(line).unwrap().into_iter().map(|word| word.text);
    let mut words: Vec<_> = words.skip_while(|word| word == "env" || word.contains('=')).collect();
    assert!(words[0] == "one" || words[..2] == ["two", "sub"], "{line:?}");
    words.insert(1, (words.len() - 1).to_string());
    words.join("\0") + "\0"
}

#[test]
fn an_accepted_line_runs_one_allowed_program_with_the_parsed_arguments() {
    let folder = tempfile::tempdir().unwrap();
    let stubs = folder.path();
    for name in ["one", "two", "other"] {
        fs::write(stubs.join(name), STUB).unwrap();
        fs::set_permissions(stubs.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    symlink("/usr/bin/env", stubs.join("env")).unwrap();

    let (list, mut random) = (list("one,two sub"), Rng::with_seed(7));
    let lines = (0..ACCEPTED * 40).map(|_| line(&mut random));
    let accepted: Vec<_> = lines.filter(|line| list.check_line(line).is_ok()).take(ACCEPTED).collect();
    assert_eq!(accepted.len(), ACCEPTED);

    for shell in ["/bin/bash", "/bin/dash"] {
        assert!(Path::new(shell).exists(), "install {shell} to run this test");
        for line in &accepted {
            let mut command = Command::new(shell);
            if shell.ends_with("bash") {
                command.arg("--norc");
            }
            // The stubs are in the working folder too, so a glob would have names to match.
            command.args(["-c", line]).env_clear().env("PATH", stubs).env("HOME", stubs);
            let output = command.current_dir(stubs).stdin(Stdio::null()).output().unwrap();
            let context = format!("{shell}: {line:?}: {output:?}");
            assert!(output.status.success() && output.stderr.is_empty(), "{context}");
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected_output(line), "{context}");
        }
    }
    assert_eq!(fs::read_dir(stubs).unwrap().count(), 4, "a command wrote a file");
}
