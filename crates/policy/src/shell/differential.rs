//! Runs what the allow-list accepts in real shells, whose `PATH` holds only harmless stubs.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use fastrand::Rng;

use super::{tests::list, words};

const ACCEPTED: usize = 500;
const PRINTING: &str = "#!/bin/sh\nprintf '%s\\0' \"${0##*/}\" \"$#\" \"$@\"\n";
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
/// Separated by `·`.
const PIECES: &str = " · · · ·\t·one·other·sub·A·é·-·=·A=·:·,·..·1·%·^·@·+·'·'·\"·\"·\\·\\·''·{·}·{}·[·]·*·?·~·#·!·$·`·;·&·|·<·>·(·)·\
    \n·\r·$A·$(other)·{one,sub}·\u{a0}";
const JOINS: &str = "; · && · || · | ·\n·;·&&·|· |& · &&\n· \\\n· & ";
const WORDS: &str = " a· other· *· ~· o*· 2>&1· >&2· >/dev/null· &>/dev/null· </dev/null· >other· 'a;b'· \"a b\"· sub";
const DOCUMENTS: &str = " <<'E'· <<-'E'· <<\"E\"· <<\\E· <<E· <<'E' | one";
const LINES: &str = "other· E·\tE·E)·E·)·it's·\"·$(other)·`other`·\\··Ex·)\"; other";

fn piece(random: &mut Rng, pieces: &'static str) -> &'static str {
    random.choice(Vec::from_iter(pieces.split('·'))).unwrap()
}

fn line(random: &mut Rng) -> String {
    let pairs = random.usize(2..6);
    let mut line = [
        *random.choice(PREFIXES).unwrap(),
        random.choice(PROGRAMS).unwrap(),
        " ",
    ]
    .concat();
    for _ in 0..pairs {
        let quote = piece(random, "···'·\"");
        line.extend([quote, piece(random, PIECES), piece(random, PIECES), quote]);
    }
    line
}

/// Mostly well formed, so that the odd piece lands in a line that would pass without it.
fn chain(random: &mut Rng, depth: usize) -> String {
    let mut line = String::new();
    for link in 0..random.usize(1..4 - depth) {
        line += if link == 0 { "" } else { piece(random, JOINS) };
        line += piece(random, "one·one·two sub·env one·A=b one·two");
        for _ in 0..random.usize(..3) {
            match random.usize(..8) {
                0 => line += piece(random, PIECES),
                1 if depth < 2 => line += &format!(" \"$({})\"", chain(random, depth + 1)),
                _ => line += piece(random, WORDS),
            }
        }
        if random.usize(..4) == 0 {
            let [operator, first, second] =
                [DOCUMENTS, LINES, LINES].map(|pieces| piece(random, pieces));
            line += &format!(
                "{operator}\n{first}\n{second}\nE\n{}",
                piece(random, "·one")
            );
        }
    }
    line
}

/// What the one stub should print: its name, the number of its arguments, and each of them.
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

/// Runs each line in each shell, beside the programs `one`, `two` and `other`, which are all `stub`.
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
    let (list, mut random) = (list("one,two sub"), Rng::with_seed(7));
    let lines = (0..ACCEPTED * 40).map(|_| line(&mut random));
    let accepted = Vec::from_iter(
        lines
            .filter(|line| list.check_line(line).is_ok())
            .take(ACCEPTED),
    );
    run_all(PRINTING, &accepted, |line, output| {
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
    let (mut list, mut random) = (list("one,two sub"), Rng::with_seed(7));
    list.allows_compound = true;
    let lines = (0..ACCEPTED * 40).map(|_| chain(&mut random, 0));
    let is_accepted = |line: &String| words::split(line).is_err() && list.check_line(line).is_ok();
    let accepted = Vec::from_iter(lines.filter(is_accepted).take(ACCEPTED));
    for syntax in ["&&", "|", "\n", "<<'E'", "\"$(", "\nE\n)\"", "2>&1", "*"] {
        assert!(
            accepted.iter().any(|line| line.contains(syntax)),
            "no line has {syntax:?}"
        );
    }
    let logs = tempfile::tempdir().unwrap();
    let log = logs.path().join("log");
    // Half of them fail, so that both `&&` and `||` go on.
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
                .all(|it| it.starts_with("one ") || it == "two sub"),
            "{line:?}: {ran:?}"
        );
        assert!(
            !ran.is_empty() || line.contains("&>") || line.contains("|&"),
            "{line:?}: {output:?}"
        );
        fs::write(&log, "").unwrap();
    });
}
