//! A scratch folder to run `atrx` in.

use std::fs;
use std::path::Path;
use std::process::Output;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Adds a file, and the folders above it.
    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// `atrx`, set to run in the folder.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_atrx"));
        command
            .current_dir(self.path())
            .env("XDG_STATE_HOME", self.path().join(".state"))
            .env_remove("CLICOLOR_FORCE")
            .env_remove("ATR_LANE")
            .env_remove("ATRX_REDACT_KEY");
        command
    }

    /// Runs `atrx` with the words of `line` as its arguments.
    pub(crate) fn run(&self, line: &str) -> Ran {
        self.command()
            .args(line.split_whitespace())
            .output()
            .unwrap()
            .into()
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `text` is on one of the two streams.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(said, "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The JSON Lines rows that have `key`.
    pub(crate) fn rows(&self, key: &str) -> Vec<Value> {
        let rows = self
            .stdout
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        rows.filter(|row| row.get(key).is_some()).collect()
    }
}

/// A sound rule with two cases of each kind.
pub(crate) const WALRUS: &str = include_str!("fixtures/walrus.yaml");
/// A sound rule that also matches one of each of those.
pub(crate) const SEAL: &str = include_str!("fixtures/seal.yaml");

/// A project whose `rules` folder holds `walrus` and [`SEAL`].
pub(crate) fn pack_with(walrus: impl AsRef<[u8]>) -> Project {
    Project::new()
        .with("rules/walrus.yaml", walrus)
        .with("rules/seal.yaml", SEAL)
}

/// Three days of a team's sessions.
pub(crate) const TEAM: &str = include_str!("../../../../corpus/example-team.jsonl");

/// A line of a log: a call with one argument, `text`, in a session and at a time.
pub(crate) fn call(at: (&str, &str), id: u32, tool: &str, text: &str) -> String {
    let params = json!({"name": tool, "arguments": {"text": text}});
    logged(
        at,
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}),
    )
}

pub(crate) fn result(at: (&str, &str), id: u32, text: &str) -> String {
    logged(
        at,
        json!({"jsonrpc": "2.0", "id": id, "result": {"content": [{"type": "text", "text": text}]}}),
    )
}

fn logged((session, time): (&str, &str), message: Value) -> String {
    format!(
        "{}\n",
        json!({"session": session, "timestamp": time, "server": "desk", "message": message})
    )
}

/// A path in this repository.
pub(crate) fn repository(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

/// Asserts that a generated file of this repository holds `text`. With `ATRX_BLESS` set, writes it.
pub(crate) fn assert_current(file: &str, text: &str) {
    let path = repository(file);
    if std::env::var_os("ATRX_BLESS").is_some() {
        fs::write(&path, text).unwrap();
    }
    let is_current =
        fs::read_to_string(&path).is_ok_and(|saved| saved.replace("\r\n", "\n") == text);
    assert!(
        is_current,
        "{file} is out of date; run this test with ATRX_BLESS=1"
    );
}
