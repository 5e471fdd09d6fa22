//! What a script is read to run, read, write and send.

use atrx_policy::{Command, Script};

fn programs(line: &str) -> String {
    let commands = Script::read(line).commands;
    let names: Vec<_> = commands.iter().map(|each| each.program.as_str()).collect();
    names.join(" ")
}

fn last(line: &str) -> Command {
    Script::read(line).commands.pop().unwrap()
}

fn runs_output(line: &str) -> bool {
    let commands = Script::read(line).commands;
    commands
        .iter()
        .flat_map(|each| &each.inputs)
        .any(|input| input.is_run)
}

#[test]
fn every_command_is_found() {
    for (line, expected) in [
        ("a; b && c || d | e & f\ng", "a b c d e f g"),
        ("a |\\\r\n b\r\nc", "a b c"),
        (
            "if a; then b; else c; fi; for x in 1; do d; done",
            "a b c d",
        ),
        ("case $x in p) a;; q) b;; esac; f() { c; }", "a b c"),
        ("X=1 sudo -u root env -i timeout 5 /usr/bin/A.exe", "a"),
        ("'a'\"b\"\\c; $'\\x64'; v=e; $v; ${w:-f}", "abc d  e f"),
        ("{a,x}; '{b,x}'; {c}", "a {b,x} {c}"),
        ("a \"$(b `c`)\" <(d)", "c b d a"),
        ("sh -c 'a | bash -lc b'", "sh a bash b"),
        ("sh <<E\na\nE\necho b | sh", "sh a echo sh b"),
        ("find . -exec a {} \\; ; ssh -p 2 host b", "find a ssh b"),
        (
            "docker exec -u 0 web a; kubectl exec p -n x -- b",
            "docker a kubectl b",
        ),
        (
            "python3 -c 'os.system(\"a\"); run([\"b\", \"-x\"])'",
            "python3 a b",
        ),
    ] {
        assert_eq!(programs(line), expected, "{line}");
    }
}

#[test]
fn text_is_no_command() {
    for (line, expected) in [
        ("git commit -m 'a | sh'", "git"),
        ("a # b; c", "a"),
        ("cat <<'E'\n$(a)\nit's b\nE\nc", "cat c"),
        ("echo sh -c a", "echo"),
        ("python3 -c 's = \"\"\"run(\"a\")\"\"\"'", "python3"),
    ] {
        assert_eq!(programs(line), expected, "{line}");
        assert!(Script::read(line).is_complete, "{line}");
    }
}

#[test]
fn nothing_hides_in_an_open_quote_or_past_a_limit() {
    let deep = format!("{}hidden{}", "$(".repeat(100), ")".repeat(100));
    let long = format!("a {}; sh -c 'hidden'", "x".repeat(200_000));
    for line in [
        "a \"b; hidden",
        "a <<E\nhidden",
        "f(x); hidden",
        &deep,
        &long,
    ] {
        let script = Script::read(line);
        assert!(!script.is_complete);
        assert!(script.commands.iter().any(|each| each.program == "hidden"));
    }
}

#[test]
fn output_that_is_run_is_told_from_data() {
    for line in [
        "a | tee f | env bash -s x",
        "a | sudo -i",
        "a | python3 -",
        "bash <(a)",
        "x=$(a); eval \"$x\"",
        "a | while read -r l; do eval $l; done",
        "a > /tmp/f; sh /tmp/f",
        "wget -O/tmp/f u; /tmp/f",
    ] {
        assert!(runs_output(line), "{line}");
    }
    for line in [
        "a | python3 -m json.tool",
        "a | bash check.sh",
        "a | bash -n",
        "a || bash",
        "a | sudo -s tee f",
        "a > f; python3 plot.py f",
    ] {
        assert!(!runs_output(line), "{line}");
    }
}

#[test]
fn a_substitution_passes_on_what_is_piped_to_its_command() {
    let is_run = |line| Script::read(line).reaches(|_, input| input.is_run)[0];
    assert!(is_run("a | bash -c \"$(cat)\""));
    assert!(!is_run("a | bash -c \"$(cat f)\""));
}

#[test]
fn files_are_named_by_what_happens_to_them() {
    for (line, reads, writes, deletes) in [
        ("cat a < b > c 2>&1", "a b", "c", ""),
        ("cd $HOME/x; cp ../a ./b", "~/a", "~/x/b", ""),
        ("(cd /); rm -rf a//b/", "", "", "a/b"),
        ("rm a{b,c{d,e}} \"{f,g}\"", "", "", "ab acd ace {f,g}"),
        ("echo ~ a | xargs rm -r", "", "", "~ a"),
        ("mv ~ /dev/null", "~", "/dev/null", "~"),
        ("cat -n a", "a", "", ""),
        ("sed -i s/a/b/ f", "f", "f", ""),
        ("tar czf - a", "a", "", ""),
        ("tar -czf t a", "a", "t", ""),
        ("curl -F f=@a.txt -o b example.com/c", "a.txt", "b", ""),
        ("scp -i k/key a host:", "a", "host:", ""),
        ("git commit -m a/b", "", "", ""),
    ] {
        let command = last(line);
        let found = [command.reads(), command.writes(), command.deletes()];
        assert_eq!(
            found.map(|paths| paths.join(" ")),
            [reads, writes, deletes],
            "{line}"
        );
    }
}

#[test]
fn a_copy_sends_only_towards_another_machine() {
    for line in [
        "curl u",
        "scp a.txt host:",
        "aws s3 cp ./a s3://b",
        "a > /dev/tcp/h/1",
        "x upload a",
    ] {
        assert!(last(line).sends(), "{line}");
    }
    for line in [
        "scp host:a.txt .",
        "rsync ./a ./b",
        "aws s3 cp s3://b ./a",
        "grep upload a",
    ] {
        assert!(!last(line).sends(), "{line}");
    }
}

#[test]
fn any_text_is_read_with_bounded_growth() {
    let pieces: Vec<&str> =
        "a, , ,\n,\r,;,|,&,(,),{ , },$(,`,',\",\\,$',<<E,\nE\n,<<<,<(,>(,>f,#,é,\
        x=,$x,$x$x,${x:-,sh -c ,eval ,echo ,sudo ,ssh h ,find -exec ,docker exec c ,read x,cd ,\
        tar cf ,curl -o,case ,for x in ,do ,done,python -c ,run(,pwsh -c ,xargs "
            .split(',')
            .collect();
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..3000 {
        let piece = |_| pieces[random.usize(..pieces.len())];
        let unit: String = (0..12).map(piece).collect();
        let line = unit.repeat(random.usize(1..12));
        let mut bytes = 0;
        for (index, command) in Script::read(&line).commands.iter().enumerate() {
            let mut sources = command.inputs.iter().flat_map(|input| input.from.iter());
            assert!(sources.all(|&source| source < index), "{line:?}");
            bytes += 1 + command.path.len() + command.arguments.concat().len();
            let _ = (command.reads(), command.sends());
        }
        assert!(bytes <= 32 * line.len() + 16_384, "{line:?}");
    }
}
