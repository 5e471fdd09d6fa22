use atrx_policy::Call;
use serde_json::json;

use crate::{expect, set};

fn passes(policy: &str, tool: &str) -> bool {
    set(policy).enforce(&Call::new(tool, &json!({"a": "id"}))).is_ok()
}

#[test]
fn a_tool_is_allowed_by_its_whole_name() {
    let passes = |tool| passes("tool_allow_list, allow: [Read, mcp__docs__*, 'a?[b]*']", tool);
    assert_eq!(["Read", "mcp__docs__a/b", "a?[b]c"].map(passes), [true; 3]);
    assert_eq!(["read", "Reader", "mcp__other__Read", "mcp__docs", "axbc"].map(passes), [false; 5]);
}

#[test]
fn a_scope_covers_a_tool_of_any_server() {
    let passes = |tool| passes("shell_allow_list, allow: [ls], tools: [run]", tool);
    assert_eq!(
        ["run", "mcp__a__run", "mcp__my__srv__run", "mcp__a___run", "MCP:run"].map(passes),
        [false; 5]
    );
    assert_eq!(["rerun", "mcp__a__dry_run", "a__run"].map(passes), [true; 3]);
}

#[test]
fn a_path_is_judged_in_its_normal_form() {
    let policy =
        r"path_allow_list, roots: [/srv/app/, 'C:\work'], refuse: ['**/.git/**', '*.pem', /srv/app/keys]";
    expect(
        policy,
        "",
        &["/srv/app", "//srv/./app/a/../b", "/srv/app/.github/a", "file:///srv/app/a%20b", r"c:\work\a"],
    );
    expect(
        policy,
        "not_allowlisted",
        &[
            "/srv/app/../app-old",
            "/srv/app-old/a",
            "/srv",
            "a",
            "",
            r"/srv/app/a\..\..\b",
            r"/srv\app/a",
            r"C:\work\..\a",
            "file:///srv/app/%2e%2e/a",
            "file:///srv/app/a?/../../../../b",
            "https://example.com/../../srv/app",
            "/srv/app/.git",
            "/srv/app/a/../.GIT/config",
            "/srv/app/a/b.pem/",
            "/srv/app/keys/a",
            "/srv/app/b.pem\0",
            "/srv/app/b.pem ",
        ],
    );
    expect(policy, "not_allowlisted", &[json!(["/srv/app/a", "/etc"])]);
}

#[test]
fn a_relative_root_is_in_the_working_folder() {
    let (policy, here) = ("path_allow_list, roots: [.], refuse: [.env]", env!("CARGO_MANIFEST_DIR"));
    expect(policy, "", &["a/b", ".", &format!("{here}/a")]);
    expect(policy, "not_allowlisted", &["../a", "~/a", "$HOME/a", " /etc", "/etc", "a/.env"]);
}
