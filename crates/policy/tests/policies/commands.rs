//! Compound commands, refused arguments, and commands that come in several values.

use serde_json::json;

use crate::{check, expect};

const CHAINS: &str = "shell_allow_list, compound: true, \
    allow: [cd, ls, cat, echo, find, git status, git log, git commit, python3, timeout, xargs, \
    printf, test, '[', export]";

#[test]
fn chains_of_listed_commands_pass() {
    expect(
        CHAINS,
        "",
        &[
            "cd a && ls -l | cat; git status 2>&1 || echo 'a; id' >&2",
            "ls | cat | cat\nls &&\n  ls \\\n  -l;\n\n",
            "ls 2>/dev/null -l </dev/null |& cat &>/dev/null",
            "ls *.rs ~/a b? [c] && timeout 5 ls * && python3 a.py *.txt",
            "cat <<'E' | cat\n$(id) `id`\nE\nls",
            "cat <<-\"E\"\n\tid\n\tE",
            "git commit -m \"$(cat <<'EOF'\nIt's done: 1) \"a\", (b\nEOF\n)\" && git status",
            "echo \"in $(ls \"$(echo a)\" | cat)\" && printf '%s\\n' *",
        ],
    );
}

#[test]
fn a_here_document_may_hold_any_text_and_stand_anywhere() {
    let table = "| a | b |\n".repeat(1000);
    expect(
        CHAINS,
        "",
        &[
            "cat <<'END' | cat\nENDING\n END\nEND \nEND",
            "cat <<'A' <<-'B' && cat <<'--'; ls\nB\nA\n\tA\n\tB\n--\nls",
            "cat <<'E' &&\nid\nE\nls",
            "cat <<'E'>/dev/null \"$(ls)\"\nid\nE\n",
            "git commit -m \"$(cat <<'E'\nExit early\r\n`a` \\\nE\n)\" -m \"$(cat <<'E'\nE\n)\"",
            &format!("git commit -F - <<'E'\n{table}E"),
        ],
    );
}

#[test]
fn a_test_may_have_an_unknown_operand_that_can_be_no_operator() {
    expect(
        CHAINS,
        "",
        &[
            "[ -f a ] && cat a",
            "[ ! -d ~/a ] || ls",
            "test -z \"$(git status -s)\"",
            "[ \"$(cat a)\" = b ]",
        ],
    );
    expect(
        CHAINS,
        "interpreter",
        &[
            "[ -n * ]",
            "[ -v \"$(cat a)\" ]",
            "[ \"$(cat a)\" 'b[0]' ]",
            "[ a \"$(cat a)\" b ]",
            "test \"$(cat a)\" -eq 1",
            "test -n a -a \"$(cat a)\" b",
        ],
    );
}

#[test]
fn any_character_may_follow_a_brace() {
    for character in ['é', '語', '\u{e0041}', '\u{10fffd}'] {
        for start in ["{", "{1", "{1..", "{1..2"] {
            let bare = format!("ls {start}{character}}}; id");
            assert_ne!(check(CHAINS, json!({"command": bare})), [], "{bare}");
            expect(CHAINS, "", &[format!("ls '{start}{character}}}'; ls")]);
        }
    }
}

#[test]
fn every_link_must_pass_alone() {
    expect(
        CHAINS,
        "not_allowlisted",
        &[
            "ls && id",
            "ls | cat | cat\nid && ls",
            "ls\n\\id",
            "cat <<'E'\nE\nid",
            "echo \"$(ls; id)\"",
            "PATH=. ; ls",
            "a=b && ls",
            "git st*",
            "git \"$(echo status)\"",
            "find *",
            "timeout * ls",
        ],
    );
    expect(
        CHAINS,
        "interpreter",
        &[
            "cat a | python3",
            "python3 *.py",
            "timeout 5 python3 a.py <<'E'\na\nE",
            "printf *",
            "printf %d \"$(cat a)\"",
            "test *",
            "export \"$(cat a)\"",
        ],
    );
}

#[test]
fn other_syntax_is_refused() {
    expect(
        CHAINS,
        "metacharacter",
        &[
            "ls & ls",
            "ls >a",
            "ls 2>>/dev/null/../a",
            "ls >&a",
            "cat <a",
            "cat <<<a",
            "ls &>/dev/null id",
            "git 10>/dev/null status",
            "ls {PATH}>/dev/null",
            "cat <<E\na\nE",
            "cat <(ls)",
            "echo $(ls)",
            "echo \"$(ls $ 'a')\"",
            "ls 2\\\n>&1",
            "echo \"`ls`\"",
            "echo \"$((1))\"",
            "echo $a; ls",
            "ls {a,b}",
            "l*",
            "\"$(echo ls)\"",
            "A=\"$(ls)\" ls",
            "(ls)",
            "! ls",
            "ls # a",
            "ls() { cat a; }; ls",
            "for a in b; do ls; done",
        ],
    );
}

#[test]
fn what_is_broken_or_past_a_limit_is_refused() {
    let nested = |depth| format!("{}ls{}", "echo \"$(".repeat(depth), ")\"".repeat(depth));
    expect(
        CHAINS,
        "",
        &[
            nested(8),
            "ls | ls;".repeat(10_000),
            format!("ls {}", "a".repeat(1 << 20)),
        ],
    );
    expect(
        CHAINS,
        "unparseable",
        &[
            "ls &&".into(),
            "ls |\n".into(),
            "; ls".into(),
            "echo \"$(cat <<'A' <<'B'\nA\nB\n)\"".into(),
            "echo \"$(cat <<'E'\n\\\nE\nE\n)\"".into(),
            "echo \"$(cat <<'E'; git log; echo --output=a\nE\n)\"".into(),
            "ls;; ls".into(),
            "ls && || ls".into(),
            "echo \"$(ls &&)\"".into(),
            "echo \"$(ls".into(),
            "cat <<'E'\nE\r\nid\nE".into(),
            "cat <<\\\n-'E'\nE\nid\n-E".into(),
            "cat <<'E' \"$(ls\nE\n)\"\nE".into(),
            "echo \"$(cat <<'E'\nElse (a)\nE\n)\"".into(),
            "\n".into(),
            "cat <<'E'\na".into(),
            "echo \"$(cat <<'E'\na\nE)\"".into(),
            "echo \"$(cat <<'E'\nE\nls; ls)\"".into(),
            nested(9),
            nested(10_000),
            "ls;".repeat(50_000),
            "ls |".repeat(30_000),
        ],
    );
}

#[test]
fn a_refused_argument_is_refused_however_it_arrives() {
    let policy = format!("{CHAINS}, refuse: [git log --output*, -delete]");
    expect(
        &policy,
        "",
        &[
            "git log --oneline src/* ~/a",
            "ls --output=a ./*",
            "git commit -m 'a --output'",
        ],
    );
    expect(
        &policy,
        "not_allowlisted",
        &[
            json!("git log '--out'put=a/b"),
            json!("timeout 5 git log ./* --output a"),
            json!("git log --out*"),
            json!("git log \"$(echo --output=a)\""),
            json!("echo --output=a | xargs git log"),
            json!("find . -delete"),
            json!(["git", "log", "--output=a\nb"]),
        ],
    );
}

#[test]
fn the_text_of_a_here_document_is_held_against_refused_arguments() {
    let policy = format!("{CHAINS}, refuse: [git --output*, '*.pem']");
    let commit = |command: &str, text: &str, after: &str| {
        format!("git commit -m \"$({command}\n{text}\nE\n){after}\"")
    };
    expect(
        &policy,
        "",
        &[
            commit("cat <<'E'", "Drop --output", ""),
            commit("/bin/cat <<-'E'", "\ta.pem\n\tis gone", ""),
            commit("cat <<'E'", "--out", " put"),
        ],
    );
    expect(
        &policy,
        "not_allowlisted",
        &[
            commit("cat <<'E'", "--output=a", ""),
            commit("cat <<-'E'", "\t--output=a", ""),
            commit("cat <<'E'", "a.pem\n\n", ""),
            commit("cat <<'E'", "--out", "put=a"),
            commit("cat <<'E'", "", "$(echo --output)"),
            // The output of each of these is not the text alone.
            commit("cat a - <<'E'", "a", ""),
            commit("cat 3<<'E'", "a", ""),
            commit("cat <<'E' >/dev/null", "a", "--output"),
            commit("cat <<'E' | cat a", "a", ""),
            commit("echo --output; cat <<'E'", "a", ""),
            commit("ls <<'E'", "a", ""),
        ],
    );
}

#[test]
fn arguments_in_one_string_are_split_after_any_command() {
    let policy = format!("{CHAINS}, refuse: [--output*]");
    for command in [json!("git log"), json!(["git", "log"])] {
        let category = |arguments: &str| {
            let violations = check(&policy, json!({"command": command, "args": arguments}));
            violations
                .first()
                .map(|violation| violation.category.as_str())
        };
        assert_eq!(category("-p --grep 'a --output'"), None);
        assert_eq!(category("-p --output=a"), Some("not_allowlisted"));
        assert_eq!(category("'--output'=a"), Some("not_allowlisted"));
        assert_eq!(category("-p; id"), Some("metacharacter"));
    }
    let hidden_action = json!({"command": ["find", "."], "args": "-exec id ';'"});
    assert_ne!(check(&policy, hidden_action), []);
}

#[test]
fn a_command_is_checked_with_the_arguments_beside_it() {
    for scope in ["", ", arguments: [command]"] {
        let category = |arguments| {
            check(&format!("{CHAINS}{scope}"), arguments)
                .first()
                .map(|violation| violation.category.as_str())
        };
        assert_eq!(
            category(json!({"command": "git", "args": ["log", "-n", 1, "a;b"]})),
            None
        );
        assert_eq!(category(json!({"command": "ls | cat", "args": []})), None);
        for (arguments, expected) in [
            (
                json!({"command": "find", "args": ["ls", "-exec", "id", ";"]}),
                "not_allowlisted",
            ),
            (
                json!({"Argv": "-exec id ';'", "command": "find ."}),
                "not_allowlisted",
            ),
            (
                json!({"command": ["python3", "-B"], "args": ["-c", "1"]}),
                "interpreter",
            ),
            (json!({"command": "ls", "args": [["a"]]}), "unparseable"),
            (
                json!({"command": "ls", "args": ["a"], "argv": ["b"]}),
                "unparseable",
            ),
        ] {
            assert_eq!(category(arguments.clone()), Some(expected), "{arguments}");
        }
    }
}
