//! One policy file, and the names that several agents give a tool.

use atrx_policy::{Call, SeenNames};
use serde_json::json;

use crate::set;

/// The tool `shell.exec-v2` of the server `my-notes`.
const SPELLINGS: [&str; 7] = [
    "mcp__my-notes__shell.exec-v2",
    "mcp__my-notes__shell_exec-v2",
    "mcp__my_notes__shell_exec_v2",
    "my-notes-shell.exec-v2",
    "my-notes-shell-exec-v2",
    "mcp_my-notes_shell.exec-v2",
    "MCP:shell.exec-v2",
];

fn call(tool: &str) -> Call {
    Call::new(tool, &json!({"command": "id"}))
}

/// Also asserts that a name is reported as unused only if it covers nothing.
fn covers(listed: &str, called: &str) -> bool {
    let policies = set(&format!(
        "shell_allow_list, allow: [ls], tools: ['{listed}']"
    ));
    let is_covered = !policies.check(&call(called)).is_empty();
    let mut seen = SeenNames::default();
    seen.add(&policies, &call(called));
    let is_unused = seen
        .unused(&policies)
        .iter()
        .any(|name| !name.covers_nearest);
    assert_eq!(is_covered, !is_unused, "{listed} and {called}");
    is_covered
}

fn allows(listed: &str, called: &str) -> bool {
    let policies = set(&format!("tool_allow_list, allow: ['{listed}']"));
    policies.check(&call(called)).is_empty()
}

#[test]
fn a_scope_covers_each_spelling_of_an_mcp_tool() {
    for called in SPELLINGS {
        for listed in [
            "shell.exec-v2",
            SPELLINGS[0],
            SPELLINGS[2],
            SPELLINGS[5],
            SPELLINGS[6],
        ] {
            assert!(covers(listed, called), "{listed} and {called}");
        }
    }
    assert!(covers(SPELLINGS[3], SPELLINGS[2]));
}

#[test]
fn a_scope_leaves_out_what_is_surely_another_tool() {
    for (listed, called) in [
        ("run", "mcp__ci__dry_run"),
        ("run", "mcp__ci__dry-run"),
        ("run", "mcp__ci__run_all"),
        ("run", "MCP:dry-run"),
        ("run", "ci-dry_run"),
        ("run", "mcp_ci_rerun"),
        ("run", "Run"),
        ("dry-run", "run"),
        ("mcp__ci__run", "mcp__cd__run"),
        ("mcp__ci__run", "cd-run"),
        ("mcp__ci__run", "mcp_cd_run"),
        ("Bash", "Read"),
        ("Bash", "mcp__ci__shell"),
        ("Write", "Edit"),
    ] {
        assert!(!covers(listed, called), "{listed} and {called}");
    }
}

#[test]
fn a_scope_covers_a_name_that_an_agent_shortened() {
    let tool = "run_one_command_in_the_workspace_and_wait_until_it_has_ended";
    let by_gemini = |name: String| format!("{}...{}", &name[..30], &name[name.len() - 30..]);
    let by_codex = |name: String| format!("{}_0123456789ab", &name[..51]);
    for called in [
        by_gemini(format!("mcp_notes_{tool}")),
        by_codex(format!("mcp__notes__{tool}")),
        format!("notes-{tool}")[..64].to_owned(),
    ] {
        assert!(covers(tool, &called), "{called}");
        assert!(covers(&format!("mcp__notes__{tool}"), &called), "{called}");
        assert!(!covers("run", &called), "{called}");
    }
    assert!(covers(
        "mcp__notes__run",
        "mcp__notes_0123456789ab__run_0123456789ab"
    ));
    assert!(covers("run", &by_gemini(format!("mcp_{tool}_run"))));
}

#[test]
fn a_scope_covers_the_same_tool_of_each_agent() {
    let shells = "Bash bash Shell shell run_shell_command exec_command powershell PowerShell";
    for listed in shells.split(' ') {
        for called in shells.split(' ') {
            assert!(covers(listed, called), "{listed} and {called}");
        }
    }
    for (listed, called) in [
        ("Read", "view"),
        ("Write", "apply_patch"),
        ("Edit", "replace"),
    ] {
        assert!(covers(listed, called), "{listed} and {called}");
    }
}

#[test]
fn an_allow_list_takes_only_sanitized_spellings_of_a_name() {
    let allowed = SPELLINGS.map(|called| allows(SPELLINGS[0], called));
    assert_eq!(allowed, [true, true, true, false, false, false, false]);
    assert!(allows("mcp__my-notes__*", "mcp__my_notes__read"));
    for (listed, called) in [
        ("mcp__notes__a_b", "mcp__notes__a-b"),
        ("mcp__notes__a.b", "mcp__other__a_b"),
        ("a.b", "mcp__notes__a_b"),
        ("a-b", "a_b"),
        ("Bash", "powershell"),
        ("mcp__notes-*__read", "mcp__notes__a__read"),
        ("mcp__notes--a__read", "mcp__notes__a__read"),
    ] {
        assert!(!allows(listed, called), "{listed} and {called}");
    }
}
