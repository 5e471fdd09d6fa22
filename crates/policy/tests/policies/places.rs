//! Allow-lists of tools and of paths, and the entries that they refuse to load.

use atrx_policy::{Call, Error, PolicySet};
use serde_json::json;

use crate::{expect, set};

fn passes(policy: &str, tool: &str) -> bool {
    set(policy)
        .check(&Call::new(tool, &json!({"a": "id"})))
        .is_empty()
}

#[test]
fn a_tool_is_allowed_by_its_whole_name() {
    let passes = |tool| {
        passes(
            "tool_allow_list, allow: [Read, mcp__docs__*, 'a?[b]*']",
            tool,
        )
    };
    assert_eq!(["Read", "mcp__docs__a/b", "a?[b]c"].map(passes), [true; 3]);
    assert_eq!(
        ["read", "Reader", "mcp__other__Read", "mcp__docs", "axbc"].map(passes),
        [false; 5]
    );
}

#[test]
fn a_scope_covers_a_tool_of_any_server() {
    let passes = |tool| passes("shell_allow_list, allow: [ls], tools: [run]", tool);
    assert_eq!(
        [
            "run",
            "mcp__a__run",
            "mcp__my__srv__run",
            "mcp__a___run",
            "MCP:run"
        ]
        .map(passes),
        [false; 5]
    );
    assert_eq!(
        ["rerun", "mcp__a__dry_run", "a__run"].map(passes),
        [true; 3]
    );
}

#[test]
fn a_path_is_judged_in_its_normal_form() {
    let policy = concat!(
        r"path_allow_list, roots: [/srv/app/, 'C:\work'], ",
        "refuse: ['**/.git/**', '*.pem', /srv/app/keys]"
    );
    expect(
        policy,
        "",
        &[
            "/srv/app",
            "//srv/./app/a/../b",
            "/srv/app/.github/a",
            "file:///srv/app/a%20b",
            r"c:\work\a",
        ],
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
    let policy = "path_allow_list, roots: [.], refuse: [.env]";
    let here = env!("CARGO_MANIFEST_DIR");
    expect(policy, "", &["a/b", ".", &format!("{here}/a")]);
    expect(
        policy,
        "not_allowlisted",
        &["../a", "~/a", "$HOME/a", " /etc", "/etc", "a/.env"],
    );
}

#[test]
fn a_refused_name_is_known_as_macos_and_windows_spell_it() {
    let policy = concat!(
        r"path_allow_list, roots: [/srv, 'C:\App'], ",
        r"refuse: [.git, Straße, privé, ΟΔΟΣ, 'keys\*.pem', '\[id\]']"
    );
    expect(
        policy,
        "",
        &[
            "/srv/.github",
            "/srv/prive",
            "/srv/keys/a.txt",
            "/srv/i",
            r"c:\APP\a.",
        ],
    );
    expect(
        policy,
        "not_allowlisted",
        &[
            "/srv/STRASSE/a",
            "/srv/STRAẞE",
            "/srv/PRIVE\u{301}/a",
            "/srv/οδος",
            "/srv/.g\u{200c}it/config",
            "/srv/.git. ./config",
            r"C:\App\.git::$INDEX_ALLOCATION\config",
            r"C:\App\.. \a",
            "/srv/keys/a.pem:stream",
            r"C:\App\keys\a.pem",
            "/srv/[id]/a",
            "/SRV/a",
        ],
    );
}

#[cfg(unix)]
#[test]
fn a_path_is_judged_where_its_links_lead() {
    let home = tempfile::tempdir().unwrap();
    let at = |path: &str| format!("{}/{path}", home.path().display());
    for folder in ["app/src/deep", "app/vault", "outside/inner"] {
        std::fs::create_dir_all(at(folder)).unwrap();
    }
    for (link, target) in [
        ("root", "app"),
        ("keys", "app/vault"),
        ("outside/back", "../app/src"),
        ("app/code", "src"),
        ("app/down", "src/deep"),
        ("app/out", "../outside/inner"),
        ("app/absolute", &at("outside")),
        ("app/dangling", "../outside/new"),
        ("app/plain", ".env"),
        ("app/src/.env", "settings"),
        ("app/chain", "plain"),
        ("app/loop", "loop"),
    ] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    let policy = format!(
        "path_allow_list, roots: ['{}'], refuse: [.env, '{}']",
        at("root"),
        at("keys")
    );
    expect(
        &policy,
        "",
        &[
            "root",
            "root/a",
            "app/a",
            "app/code/new/file",
            "app/code/../a",
        ]
        .map(at),
    );
    let refused = [
        "app/out/new/file",
        "app/out/../a",
        "app/down/../../outside",
        "app/missing/../out/a",
        "app/absolute",
        "app/dangling",
        "app/chain",
        "app/src/.env",
        "app/loop",
        "app/vault/a",
        "outside/back",
    ];
    expect(&policy, "not_allowlisted", &refused.map(at));
    if cfg!(target_os = "linux") {
        expect(
            "path_allow_list, roots: [.]",
            "not_allowlisted",
            &["/proc/self/cwd/a"],
        );
    }
}

const PATHS: &str = "path_allow_list\n  roots: [/srv]";
const COMMANDS: &str = "shell_allow_list\n  allow: [git]";

/// Loads `policy`, which takes two lines, with `entry` under `key` on line 5.
fn load(policy: &str, key: &str, entry: &str) -> Result<PolicySet, Error> {
    let text = format!(
        "policies:\n- type: {policy}\n  {key}:\n  - {}",
        json!(entry)
    );
    PolicySet::from_yaml("policy.yaml", &text)
}

#[track_caller]
fn expect_error(policy: &str, key: &str, entry: &str, cause: &str) {
    let error = load(policy, key, entry).expect_err(entry);
    assert_eq!(error.line, 5, "{error}");
    assert!(error.cause.contains(cause), "{error}");
}

#[test]
fn an_entry_that_can_never_match_is_an_error_on_its_line() {
    for (entry, cause) in [
        ("“.env”", "curly quotes"),
        ("‘.env’", "curly quotes"),
        ("'.env'", "quotes"),
        (".env ", "white space"),
        (".env\u{200b}", "invisible"),
        ("$PWD/.env", "variable"),
        ("${HOME}/.ssh", "variable"),
        (r"%UserProfile%\.ssh", "variable"),
        ("!.env.example", "exceptions"),
        ("../secrets", "`..`"),
        (".env, .git", "a list"),
        ("/.env", "first `/`"),
        ("[a", "not a glob"),
    ] {
        expect_error(PATHS, "refuse", entry, cause);
    }
    expect_error(PATHS, "arguments", "file_path ", "white space");
    expect_error(PATHS, "tools", "Read|Edit", "not one name");
    expect_error(COMMANDS, "refuse", "git push –force", "long dash");
    expect_error(COMMANDS, "refuse", "git push “--force”", "curly quotes");
    expect_error(COMMANDS, "refuse", "git push '--force'", "quotes");
    expect_error(
        "path_allow_list\n  refuse: [a]",
        "roots",
        "$PWD",
        "variable",
    );
}

#[test]
fn an_odd_entry_that_can_match_loads() {
    for entry in [
        "Kim’s files",
        "$RECYCLE.BIN",
        "/etc/shadow",
        "/srv/keys",
        "~/.ssh",
        "./a//b/",
        "a – b",
        "**",
    ] {
        load(PATHS, "refuse", entry).expect(entry);
    }
    load(PATHS, "arguments", "$filter").unwrap();
    load(COMMANDS, "refuse", "--force ").unwrap();
}
