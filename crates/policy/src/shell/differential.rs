//! Runs what the allow-list accepts in real shells, whose `PATH` holds only harmless stubs.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use fastrand::Rng;

use super::allow_list::AllowList;
use super::compound;
use super::tests::list;
use super::words::{self, Word};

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
    {·}·{}·[·]·*·?·~·#·!·$·`·;·&·|·<·>·(·)·\n·\r·$A·$(other)·{one,sub}·\u{a0}·\\\n·\\\n·$|·$/·\
    @{1}·},";
const JOINS: &str = "; · && · || · | ·\n·;·&&·|· |& · &&\n· \\\n· & ·|\\\n·&\\\n&·;;";
const WORDS: &str = " a· other· *· ~· o*· 2>&1· >&2· >/dev/null· &>/dev/null· </dev/null· >other\
    · 'a;b'· \"a b\"· sub· >&/dev/null· 2\\\n>&1· \"$\\\n(other)\"";
const HEREDOCS: &str = " <<'E'· <<-'E'· <<\"E\"· <<\\E· <<E· <<'E' | one· <<'E'; two sub; one·\
    <<'E' && one <<'E'· <<'E' \"$(one)\"· <<'E' \"$(one\n)\"· <<\\\n-'E'· 3<<'E'· <<'E'>/dev/null";
const HEREDOC_LINES: &str = "other· E·\tE·E)·E·)·it's·\"·$(other)·`other`·\\··Ex·)\"; other·\
    Ex (a)·E\\·E\r·E; other·# (";

// These make only commands that are valid, and within the syntax that the manual allows.
const VALID_JOINS: &str = "; · && · || · | ·\n·;·&&·|· &&\n· |\n\n  · \\\n  && ·;\n·\n\n";
const VALID_WORDS: &str = " a· -n5· é語· a#b· \"#\"· \"a$|b\"· \"^a$\\|b$\"· \"(a$)\"· a$/\
    · \"$\"· \"5$, $'\"·\ta· \\\n  a· a\\\nb· \"a\\\nb\"· \"a\r\nb\"· 'it'\\''s'· \"it's\"\
    · \"\\`a\\` \\$b\"· ''· [· ]· {}· =· ==· a=b· --a=\"b c\"· @{1}..@{2}· %h,%s· 1.5· 0x· ! a\
    · !=· \"done!\"· \\(· \\;· in· done· *.rs· ~/a· [ab]?· 2>&1· >&2· 2> /dev/null· </dev/null";
const VALID_OPENINGS: &str = " <<'EOF'·<<\"EOF\"· << 'EOF'· <<-'EOF'· <<\\EOF· <<E'O'F";
const VALID_TEXTS: &str = "Fix it··EOFError is raised· EOF·EOF ·it's·\"·`a`·`·$(other)·${·$a\
    ·1) a·(b·## Summary·é 語 🤖·a\r·a \\·\\n·\ta·| a | b |·<<EOF·case a in·!a·--output=a";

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

/// The lines of a here-document, and the one that closes it.
fn valid_text(random: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(..4) {
        text.extend([pick(random, VALID_TEXTS), "\n"]);
    }
    text + "EOF\n"
}

fn valid_chain(random: &mut Rng, depth: usize) -> String {
    let mut line = String::new();
    let mut texts = String::new();
    for link in 0..random.usize(1..4 - depth) {
        if link > 0 {
            let join = pick(random, VALID_JOINS);
            if join.contains('\n') && !join.contains('\\') {
                line += &join.replacen('\n', &format!("\n{texts}"), 1);
                texts.clear();
            } else {
                line += join;
            }
        }
        line += pick(random, "one·two sub·A=b one·env one");
        for _ in 0..random.usize(..4) {
            let (before, after) = (pick(random, " · --a=· a"), pick(random, "···b"));
            let may_span_lines = depth == 0 && texts.is_empty();
            match random.usize(..10) {
                0 | 1 if may_span_lines => {
                    let (opening, text) = (pick(random, VALID_OPENINGS), valid_text(random));
                    line += &format!("{before}\"$(cat{opening}\n{text}){after}\"");
                }
                2 if may_span_lines => {
                    line += &format!("{before}\"$({}){after}\"", valid_chain(random, 1));
                }
                3 => line += " \"$(one a | two sub)\"",
                4 if depth == 0 => {
                    line.extend([" ", pick(random, VALID_OPENINGS)]);
                    texts += &valid_text(random);
                }
                _ => line += pick(random, VALID_WORDS),
            }
        }
    }
    line += pick(random, "··;·\n· ");
    if !texts.is_empty() {
        line = format!("{}\n{texts}", line.trim_end_matches('\n'));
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
    symlink("/bin/cat", stubs.join("cat")).unwrap();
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
        5,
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

fn compound_list() -> AllowList {
    let mut list = list("one,two sub,cat");
    list.allows_compound = true;
    list
}

/// Whether a shell that expands `words` could start the program and arguments `argv`.
fn could_run(words: &[Word], argv: &[&str]) -> bool {
    let mut argv = argv.iter();
    let is_prefix = |word: &&Word| word.is_assignment || word.text == "env";
    for word in words.iter().skip_while(is_prefix) {
        let Some(argument) = argv.next() else {
            return false;
        };
        match word.start_before_expansion() {
            None if *argument == word.text => {}
            // What follows a `~` may be no user's name.
            Some("/") if argument.starts_with('~') => {}
            Some(start) if argument.starts_with(start) => {}
            _ => return false,
        }
        if word.is_glob {
            return true;
        }
    }
    argv.next().is_none()
}

/// Asserts that each program which a line starts has the arguments that were read for it.
fn run_chains(lines: &[String], check: impl Fn(&str, &Output)) {
    let logs = tempfile::tempdir().unwrap();
    let log = logs.path().join("log");
    // Half of the commands fail, so that both `&&` and `||` go on. One `printf` is one write.
    let stub = format!(
        "#!/bin/sh\nprintf '%s\\0' \"${{0##*/}}\" \"$@\" END >>{}\nexit $(($# % 2))\n",
        log.display()
    );
    run_all(&stub, lines, |line, output| {
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!errors.contains("not found"), "{line:?}: {output:?}");
        let commands = compound::simple_commands(line).unwrap();
        let ran = fs::read_to_string(&log).unwrap_or_default();
        for run in ran.split_terminator("\0END\0") {
            let argv: Vec<&str> = run.split('\0').collect();
            assert!(
                argv[0] == "one" || argv.starts_with(&["two", "sub"]),
                "{line:?}: {argv:?}"
            );
            let was_read = commands
                .iter()
                .any(|command| could_run(&command.words, &argv));
            assert!(was_read, "{line:?}: {argv:?}");
        }
        // Dash lacks these operators.
        let is_for_bash = ["&>", "|&", ">&/"].iter().any(|text| line.contains(text));
        assert!(!ran.is_empty() || is_for_bash, "{line:?}: {output:?}");
        check(line, output);
        fs::write(&log, "").unwrap();
    });
}

#[test]
fn an_accepted_chain_runs_only_allowed_programs() {
    let list = compound_list();
    let mut random = Rng::with_seed(7);
    let lines = (0..ACCEPTED * 40).map(|_| random_chain(&mut random, 0));
    let is_accepted = |line: &String| words::split(line).is_err() && list.check_line(line).is_ok();
    let accepted: Vec<String> = lines.filter(is_accepted).take(ACCEPTED).collect();
    for syntax in [
        "&&", "|", "\n", "<<'E'", "\"$(", "\nE\n)\"", "2>&1", "*", "\\\n", "\nEx",
    ] {
        assert!(
            accepted.iter().any(|line| line.contains(syntax)),
            "no line has {syntax:?}"
        );
    }
    run_chains(&accepted, |_, _| {});
}

#[test]
fn a_valid_chain_is_accepted_and_runs_as_it_was_read() {
    let list = compound_list();
    let mut random = Rng::with_seed(7);
    let lines: Vec<String> = (0..ACCEPTED).map(|_| valid_chain(&mut random, 0)).collect();
    for line in &lines {
        let refusal = list.check_line(line).err();
        assert!(refusal.is_none(), "{line:?}: {refusal:?}");
    }
    run_chains(&lines, |line, output| {
        assert!(output.stderr.is_empty(), "{line:?}: {output:?}");
    });
}
