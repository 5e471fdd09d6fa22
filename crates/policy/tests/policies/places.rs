use atrx_policy::Call;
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
    let policy = r"path_allow_list, roots: [/srv/app/, 'C:\work'], refuse: ['**/.git/**', '*.pem', /srv/app/keys]";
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
    let (policy, here) = (
        "path_allow_list, roots: [.], refuse: [.env]",
        env!("CARGO_MANIFEST_DIR"),
    );
    expect(policy, "", &["a/b", ".", &format!("{here}/a")]);
    expect(
        policy,
        "not_allowlisted",
        &["../a", "~/a", "$HOME/a", " /etc", "/etc", "a/.env"],
    );
}

#[test]
fn a_refused_name_is_known_as_macos_and_windows_spell_it() {
    let policy = r"path_allow_list, roots: [/srv, 'C:\App'], refuse: [.git, Straße, privé, ΟΔΟΣ, 'keys\*.pem', '\[id\]']";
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
    ["app/src/deep", "app/vault", "outside/inner"]
        .map(at)
        .iter()
        .for_each(|it| std::fs::create_dir_all(it).unwrap());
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

#[test]
fn an_entry_that_can_never_match_is_an_error_on_its_line() {
    let load = |policy: &str, key: &str, entry: &str| {
        let text = format!(
            "policies:\n- type: {policy}\n  {key}:\n  - {}",
            json!(entry)
        );
        atrx_policy::PolicySet::from_yaml("policy.yaml", &text)
            .map(drop)
            .map_err(|it| (it.line, it.cause))
    };
    let paths = "path_allow_list\n  roots: [/srv]";
    let commands = "shell_allow_list\n  allow: [git]";
    for (policy, key, entry, cause) in [
        (paths, "refuse", "“.env”", "curly quotes"),
        (paths, "refuse", "‘.env’", "curly quotes"),
        (paths, "refuse", "'.env'", "quotes"),
        (paths, "refuse", ".env ", "white space"),
        (paths, "refuse", ".env\u{200b}", "invisible"),
        (paths, "refuse", "$PWD/.env", "variable"),
        (paths, "refuse", "${HOME}/.ssh", "variable"),
        (paths, "refuse", r"%UserProfile%\.ssh", "variable"),
        (paths, "refuse", "!.env.example", "exceptions"),
        (paths, "refuse", "../secrets", "`..`"),
        (paths, "refuse", ".env, .git", "a list"),
        (paths, "refuse", "/.env", "first `/`"),
        (paths, "refuse", "[a", "not a glob"),
        (paths, "arguments", "file_path ", "white space"),
        (paths, "tools", "Read|Edit", "not one name"),
        (commands, "refuse", "git push –force", "long dash"),
        (commands, "refuse", "git push “--force”", "curly quotes"),
        (commands, "refuse", "git push '--force'", "quotes"),
        (
            "path_allow_list\n  refuse: [a]",
            "roots",
            "$PWD",
            "variable",
        ),
    ] {
        let (line, said) = load(policy, key, entry).expect_err(entry);
        assert!(line == 5 && said.contains(cause), "{entry}: {line}: {said}");
    }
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
        assert_eq!(load(paths, "refuse", entry), Ok(()), "{entry}");
    }
    assert_eq!(
        [
            load(paths, "arguments", "$filter"),
            load(commands, "refuse", "--force ")
        ],
        [Ok(()), Ok(())]
    );
}
