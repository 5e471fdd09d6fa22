//! The built-in policy, and through it the two deny-lists.

use atrx_policy::{Action, Call, Category, PolicySet, PolicySettings, Violation};
use serde_json::{Value, json};

fn builtin() -> PolicySet {
    PolicySet::from_yaml("builtin", PolicySet::BUILTIN_YAML).unwrap()
}

fn check(policies: &PolicySet, folder: &str, tool: &str, arguments: &Value) -> Vec<Violation> {
    let mut call = Call::new(tool, arguments);
    call.folder = Some(folder.into());
    policies.check(&call)
}

fn verdict(violations: &[Violation]) -> &'static str {
    match violations.iter().map(|each| each.action).max() {
        Some(Action::Deny) => "deny",
        Some(Action::Ask) => "ask",
        None => "pass",
    }
}

fn run(policies: &PolicySet, folder: &str, command: &str) -> &'static str {
    verdict(&check(
        policies,
        folder,
        "Bash",
        &json!({"command": command}),
    ))
}

#[test]
fn each_call_of_the_table_gets_its_answer() {
    let policies = builtin();
    let mut expected = "";
    let mut wrong = Vec::new();
    for line in include_str!("builtin.txt").lines() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if matches!(line, "[deny]" | "[ask]" | "[pass]") {
            expected = line.trim_matches(['[', ']']);
            continue;
        }
        let (tool, arguments) = match line.strip_prefix('@').and_then(|rest| rest.split_once(' ')) {
            Some((tool, json)) => (tool, serde_json::from_str(json).unwrap()),
            None => ("Bash", json!({"command": line.replace("\\n", "\n")})),
        };
        let violations = check(&policies, "/home/dev/shop", tool, &arguments);
        if verdict(&violations) != expected {
            let reasons: Vec<_> = violations.iter().map(|each| &each.reason).collect();
            wrong.push(format!("should {expected}: {line} {reasons:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_violation_names_its_argument_and_gives_the_entrys_reason() {
    let arguments = json!({"steps": [{"path": "a"}, {"command": "git push -f; cat .env"}]});
    let violations = check(&builtin(), "/srv/app", "batch", &arguments);
    let found: Vec<_> = violations
        .iter()
        .map(|each| (each.category, each.action, &*each.argument))
        .collect();
    let place = "steps[1].command";
    assert_eq!(
        found,
        [
            (Category::ProtectedPath, Action::Deny, place),
            (Category::DeniedCommand, Action::Ask, place)
        ]
    );
    assert!(
        violations[0]
            .reason
            .starts_with("the call reads `.env`: such files hold secrets")
    );
}

#[test]
fn the_project_is_the_working_folder_or_the_agents_own() {
    let policies = builtin();
    let inside = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    for (folder, command, expected) in [
        (inside, "rm -r ../tests", "pass"),
        (inside, "rm -r ../../engine", "ask"),
        ("/home/dev", "rm -r Documents", "ask"),
        ("/", "rm -r srv", "ask"),
        ("/tmp/a/app", "rm -r build /tmp/b", "pass"),
        ("/tmp/a/app", "rm -r ../other", "ask"),
        ("/tmp/a/app", "rm -r /tmp/a", "ask"),
        ("/tmp/a/app", "rm -r /tmp/a/app", "ask"),
    ] {
        assert_eq!(
            run(&policies, folder, command),
            expected,
            "{command} in {folder}"
        );
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_except_to_delete_one() {
    use std::os::unix::fs::symlink;

    let project = tempfile::tempdir().unwrap();
    let folder = project.path().to_str().unwrap();
    std::fs::write(project.path().join(".env"), "").unwrap();
    symlink(".env", project.path().join("notes.example")).unwrap();
    symlink("/srv/data", project.path().join("data")).unwrap();
    let policies = builtin();
    for (command, expected) in [
        ("cat notes.example", "deny"),
        ("rm data", "pass"),
        ("rm data/a", "ask"),
        ("rm data/*", "ask"),
        ("cp .env.example .env", "ask"),
    ] {
        assert_eq!(run(&policies, folder, command), expected, "{command}");
    }

    let yaml = format!(
        "protected_paths, entries: [{{paths: ['{folder}/data'], refuse: [read], reason: r}}]"
    );
    assert_eq!(run(&crate::set(&yaml), folder, "cat /srv/data/a"), "deny");
}

#[test]
fn no_padding_hides_a_call() {
    let policies = builtin();
    let many = |unit: fn(usize) -> String, count| (0..count).map(unit).collect::<String>();
    for (padding, expected) in [
        (many(|n| format!("rm /a{n}; "), 100), "deny"),
        (many(|n| format!("cat /{n}; "), 10_001), "ask"),
        (format!("echo {}; ", "{a,b}".repeat(64)), "deny"),
        (format!("echo {}; ", "x".repeat(200_000)), "deny"),
    ] {
        assert_eq!(
            run(&policies, "/srv/app", &format!("{padding}cat .env")),
            expected
        );
    }
    let long = format!("cat {}.env", "./".repeat(5000));
    assert_eq!(run(&policies, "/srv/app", &long), "deny");
}

#[test]
fn any_text_is_checked_without_a_panic() {
    let pieces: Vec<&str> =
        "a^ ^ ^\n^;^|^{^}^,^[^]^*^**^/^..^~^$^$(^)^'^\"^\\^é^İ^-^-İ^-f^=^.env^%^\
        file:^cat ^rm ^find ^ -name ^xargs ^echo ^git push ^python -c ^open(^psql ^cp ^--- ^+++ "
            .split('^')
            .collect();
    let policies = builtin();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let text: String = (0..10)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let arguments =
            json!({"command": text, "path": text, "glob": text, "code": text, "diff": text});
        assert!(
            check(&policies, &text, "run", &arguments).len() <= 40,
            "{text:?}"
        );
    }
}

#[test]
fn a_faulty_entry_is_an_error_with_its_place() {
    for (kind, entry, cause) in [
        (
            "shell_deny_list",
            "commands: [a], reason: r, action: warn",
            "`warn` can't be a value of `action`",
        ),
        ("shell_deny_list", "commands: [a]", "`reason` is missing"),
        (
            "shell_deny_list",
            "commands: [a | b], reason: r",
            "empty choice",
        ),
        (
            "shell_deny_list",
            "commands: [/bin/rm], reason: r",
            "has a folder",
        ),
        (
            "shell_deny_list",
            "commands: [a -f|b], reason: r",
            "an option and an operand",
        ),
        ("shell_deny_list", "command: [a], reason: r", "unknown key"),
        (
            "protected_paths",
            "paths: [a], reason: r",
            "`refuse` is missing",
        ),
        (
            "protected_paths",
            "paths: [a], refuse: [run], reason: r",
            "`run` can't be",
        ),
        (
            "protected_paths",
            "paths: ['!a'], refuse: [read], reason: r",
            "only exceptions",
        ),
        (
            "protected_paths",
            "paths: [a/../b], refuse: [read], reason: r",
            "`..`",
        ),
        (
            "protected_paths",
            "paths: [a/$B], refuse: [read], reason: r",
            "variable",
        ),
    ] {
        let text = format!("policies:\n- type: {kind}\n  entries:\n  - {{{entry}}}");
        let error = PolicySet::from_yaml("p", &text).unwrap_err();
        assert!(error.line == 4 && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_program_gives_entries_as_a_file_does() {
    for (kind, entry) in [
        (
            "shell_deny_list",
            json!({"commands": ["cat a"], "action": "ask", "reason": "r"}),
        ),
        (
            "protected_paths",
            json!({"paths": ["a"], "refuse": ["read"], "action": "ask", "reason": "r"}),
        ),
    ] {
        let settings = PolicySettings::deserialize_as(kind, json!({"entries": [entry]}));
        let policy = settings.unwrap().unwrap().build().unwrap();
        let call = Call::new("run", &json!({"command": "cat a"}));
        assert_eq!(verdict(&policy.check(&call)), "ask");
    }
}

#[test]
fn the_path_allow_list_reads_patches_and_exceptions() {
    let policies =
        crate::set("path_allow_list, arguments: [path], roots: [.], refuse: [.env*, '!*.example']");
    let patch = |path| format!("*** Begin Patch\n*** Add File: {path}\n+a\n*** End Patch\n");
    for (arguments, expected) in [
        (json!({"path": ".env.example"}), "pass"),
        (json!({"path": "a.example/.env"}), "deny"),
        (json!({"path": "../a.example"}), "deny"),
        (json!(patch("a")), "pass"),
        (json!(patch("../a")), "deny"),
        (json!({"command": patch(".env")}), "deny"),
        (
            json!({"command": format!("cd .. && apply_patch <<E\n{}E", patch("a"))}),
            "deny",
        ),
        (json!({"diff": "--- a/.env\n+++ b/.env\n"}), "deny"),
        (json!({"path": "a", "content": patch(".env")}), "pass"),
    ] {
        assert_eq!(
            verdict(&check(&policies, "/", "edit", &arguments)),
            expected,
            "{arguments}"
        );
    }
}
