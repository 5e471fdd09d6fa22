//! `atrx setup`.

use serde_json::Value;

use super::{FORMS, project, text_at};
use crate::support::Ran;

/// Each agent's name, its inputs among the forms, and where its settings have a hook's command.
const AGENTS: [(&str, usize, &str); 5] = [
    ("claude-code", 0, "/hooks/PreToolUse/0/hooks/0/command"),
    ("codex", 1, "/hooks/PreToolUse/0/hooks/0/command"),
    ("copilot", 2, "/hooks/preToolUse/0/bash"),
    ("gemini", 4, "/hooks/BeforeTool/0/hooks/0/command"),
    ("cursor", 5, "/hooks/preToolUse/0/command"),
];

#[cfg(unix)]
#[test]
fn the_printed_hook_works_from_any_folder() {
    let project = project().with("it's.yaml", super::POLICY);
    for (agent, form, pointer) in AGENTS {
        let ran = project.run(&format!(
            "setup {agent} -- --policy=it's.yaml --rules walrus.yaml"
        ));
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &text_at(&ran.exits(0), pointer)]);
        shell.current_dir("/").env("CLAUDE_PROJECT_DIR", "/");
        let input = (FORMS[form].before)("pwd").to_string();
        let ran = Ran::from(shell.write_stdin(input).output().unwrap());
        assert_eq!(text_at(&ran, FORMS[form].decision), "deny");
    }
}

#[test]
fn by_default_it_blocks_attacks_with_what_is_built_in_and_fails_closed() {
    let settings = |agent| project().run(&format!("setup {agent}")).exits(0);
    for (agent, _, pointer) in AGENTS {
        let command = text_at(&settings(agent), pointer);
        assert!(
            command.ends_with(" guard --policy builtin --rules builtin --blocking --severity high")
        );
    }
    for agent in ["claude-code", "codex"] {
        assert_eq!(
            text_at(&settings(agent), "/hooks/PreToolUse/0/hooks/0/onFailure"),
            "block"
        );
    }
    assert_eq!(
        settings("cursor").json()["hooks"]["preToolUse"][0]["failClosed"],
        Value::Bool(true)
    );
}

#[test]
fn options_with_which_the_hook_would_fail_are_refused() {
    let on_calls = crate::support::WALRUS.replace("mcp_exchange", "tool_call");
    for (options, cause) in [
        ("--polcy policy.yaml", "--polcy"),
        ("--ask", "--policy"),
        ("--policy missing.yaml", "missing.yaml"),
        (
            "--rules builtin --blocking --lane enforce",
            "no rule can fire",
        ),
        (
            "--rules calls.yaml --blocking",
            "no rule can fire on a result",
        ),
    ] {
        let project = project().with("calls.yaml", &on_calls);
        let ran = project.run(&format!("setup codex -- {options}"));
        assert_eq!(ran.exits(2).says(cause).stdout, "");
    }
}
