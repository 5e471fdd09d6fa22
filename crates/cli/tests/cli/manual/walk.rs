//! Follows a page of the manual as a reader would, in an empty folder and with a clone at `~/atrx`.
//!
//! | on the page | what is done |
//! |---|---|
//! | a `console` block | Each `$` line is run. The lines below it must be in its output, in order, with `…` for any text. It must succeed, unless it ends in a comment such as `# exits 1`. |
//! | a block after "save this as `FILE`" | It is written to that file. |
//! | a block after "In `FILE`, replace" | It replaces those top-level keys of that YAML file. |
//! | a `diff` block | It changes lines of that same file. |
//! | `<!-- test: COMMAND -->` | The command is run. It stands in for what a reader has already, such as an MCP client. |
//! | a `text` block | Nothing, since it is a diagram or a quotation. |
//!
//! Any other block is returned, for the caller to account for.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::repository;

/// The variables that start so would change what git or atrx does.
const UNSET: [&str; 4] = ["GIT_", "ATR", "XDG_", "CLICOLOR"];

pub(super) struct Reader {
    home: TempDir,
    /// The file whose keys were last replaced.
    edited: PathBuf,
}

/// A fenced block, with the text between it and the one before.
pub(super) struct Block<'a> {
    before: &'a str,
    pub(super) language: &'a str,
    pub(super) text: &'a str,
}

impl<'a> Block<'a> {
    /// The file that the paragraph above the block names after `words`.
    fn file_after(&self, words: &str) -> Option<String> {
        let paragraph = self
            .before
            .trim_end()
            .rsplit("\n\n")
            .next()?
            .replace('\n', " ");
        let (_, rest) = paragraph.split_once(words)?;
        Some(rest.split_once('`')?.0.into())
    }
}

impl Reader {
    pub(super) fn new() -> Self {
        let home = TempDir::new().unwrap();
        fs::create_dir(home.path().join("work")).unwrap();
        symlink(repository(""), home.path().join("atrx")).unwrap();
        Self {
            home,
            edited: PathBuf::new(),
        }
    }

    /// Does all that `page` says, and returns the blocks that it could do nothing with.
    pub(super) fn follow<'a>(&mut self, page: &'a str) -> Vec<Block<'a>> {
        let mut left = Vec::new();
        let mut parts = page.split("\n```");
        while let Some(before) = parts.next() {
            for line in before
                .lines()
                .filter_map(|line| line.strip_prefix("<!-- test: "))
            {
                self.run(line.strip_suffix(" -->").unwrap(), "");
            }
            if let Some(fenced) = parts.next() {
                let (language, text) = fenced.split_once('\n').unwrap();
                left.extend(self.take(Block {
                    before,
                    language,
                    text,
                }));
            }
        }
        left
    }

    fn take<'a>(&mut self, block: Block<'a>) -> Option<Block<'a>> {
        if block.language == "console" {
            for step in block.text.strip_prefix("$ ").unwrap().split("\n$ ") {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                self.run(command, shown);
            }
        } else if block.language == "diff" {
            self.edit(replace_lines, block.text);
        } else if let Some(name) = block.file_after("ave this as `") {
            let file = self.path(&name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{}\n", block.text)).unwrap();
        } else if let Some(name) = block.file_after("In `") {
            self.edited = self.path(&name);
            self.edit(replace_keys, block.text);
        } else if block.language != "text" {
            return Some(block);
        }
        None
    }

    fn path(&self, name: &str) -> PathBuf {
        match name.strip_prefix("~/") {
            Some(in_home) => self.home.path().join(in_home),
            None => self.home.path().join("work").join(name),
        }
    }

    fn edit(&self, change: fn(&str, &str) -> String, block: &str) {
        let text = fs::read_to_string(&self.edited).unwrap();
        fs::write(&self.edited, change(&text, block)).unwrap();
    }

    /// Runs `command`, whose output must hold what is `shown`.
    pub(super) fn run(&self, command: &str, shown: &str) {
        let ran = self
            .shell()
            .args(["-c", &format!("exec 2>&1; {command}")])
            .output()
            .unwrap();
        let output = String::from_utf8(ran.stdout).unwrap();
        let status = command
            .split_once("# exits ")
            .map_or(0, |(_, status)| status.parse().unwrap());
        assert_eq!(ran.status.code(), Some(status), "$ {command}\n{output}");
        let mut rest = output.as_str();
        for piece in shown.split(['\n', '…']).map(str::trim) {
            let found = rest.split_once(piece);
            rest = found
                .unwrap_or_else(|| panic!("no {piece:?} in its place in:\n$ {command}\n{output}"))
                .1;
        }
    }

    fn shell(&self) -> Command {
        let built = Path::new(env!("CARGO_BIN_EXE_atrx")).parent().unwrap();
        let inherited = env::var_os("PATH").unwrap();
        let folders = [built.into(), self.path("~/bin")]
            .into_iter()
            .chain(env::split_paths(&inherited));
        let is_kept = |name: &str| !UNSET.iter().any(|start| name.starts_with(start));
        let mut shell = Command::new("sh");
        shell
            .current_dir(self.path(""))
            .env_clear()
            .envs(env::vars_os().filter(|(name, _)| is_kept(&name.to_string_lossy())))
            .env("HOME", self.home.path())
            .env("PATH", env::join_paths(folders).unwrap());
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        shell
    }
}

fn replace_keys(rule: &str, keys: &str) -> String {
    fn top_key(line: &str) -> Option<&str> {
        line.split_once(':')
            .map(|(key, _)| key)
            .filter(|key| !key.starts_with([' ', '#']))
    }
    let replaced: Vec<_> = keys.lines().filter_map(top_key).collect();
    let mut current = "";
    let kept = rule.split_inclusive('\n').filter(|line| {
        current = top_key(line).unwrap_or(current);
        !replaced.contains(&current)
    });
    kept.chain([keys, "\n"]).collect()
}

fn replace_lines(rule: &str, diff: &str) -> String {
    let side = |sign| {
        diff.lines()
            .filter_map(|line| line.strip_prefix(sign))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert!(
        rule.contains(&side('-')),
        "the rule has no such lines:\n{diff}"
    );
    rule.replacen(&side('-'), &side('+'), 1)
}
