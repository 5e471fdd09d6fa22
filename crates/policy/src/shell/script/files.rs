//! Says which files a command reads, writes and deletes, as far as its words tell.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Command, Redirection};
use crate::shell::interpreters::{self, Code};
use crate::shell::words::{by_name, is_listed};

/// What a program does with its operands.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    /// They are text, or files whose content it neither shows nor changes.
    Unread,
    Read,
    /// The first is a pattern or a script, unless an option gave that. It reads the others.
    Searched,
    /// It reads all but the last, and writes that.
    Copied,
    Written,
    /// The first is written, and the others are text.
    FirstWritten,
    Deleted,
    /// The first is an archive that it writes, and it reads the others.
    Archived,
    /// They are addresses and data. It reads only those that are marked as files, as by `@`.
    Addresses,
    /// It may read any that looks like a path.
    Unknown,
}

/// Programs that treat their words alike. Each list is separated by spaces.
struct Usage {
    names: &'static str,
    operands: Operands,
    /// The options whose value is a file that is written.
    outputs: &'static str,
    /// The options whose value is text, or a key that is used and not shown.
    unread: &'static str,
}

const fn usage(
    names: &'static str,
    operands: Operands,
    outputs: &'static str,
    unread: &'static str,
) -> Usage {
    Usage {
        names,
        operands,
        outputs,
        unread,
    }
}

const USAGES: &[Usage] = &[
    usage(
        "echo printf write-host write-output ls dir stat file du wc test [ [[ cd pushd mkdir touch \
        chmod chown chgrp which export unset realpath readlink dirname basename find gfind tree \
        ssh ssh-add ssh-keygen ssh-copy-id sshfs autossh mosh test-path get-childitem icacls \
        nc ncat netcat telnet read",
        Operands::Unread,
        "",
        "",
    ),
    usage(
        "cat tac less more bat nl od xxd hexdump strings base64 base32 sort uniq cut diff type \
        get-content gc source .",
        Operands::Read,
        "",
        "",
    ),
    usage("head tail", Operands::Read, "", "-n"),
    usage(
        "grep egrep fgrep rg ag ack sed gsed awk gawk jq yq select-string findstr",
        Operands::Searched,
        "",
        "-e --regexp --expression -A -B -C -m -g --glob -t --type",
    ),
    usage(
        "cp mv install ln copy move copy-item move-item",
        Operands::Copied,
        "-t",
        "-m",
    ),
    usage("scp rsync sftp", Operands::Copied, "", "-i -e -o -F -P"),
    usage("tee sponge truncate", Operands::Written, "", "-s"),
    usage(
        "set-content add-content out-file",
        Operands::FirstWritten,
        "",
        "-Value",
    ),
    usage(
        "rm rmdir unlink shred srm del erase rd remove-item ri",
        Operands::Deleted,
        "",
        "",
    ),
    usage("zip", Operands::Archived, "", "-x -P"),
    usage("http https xh", Operands::Addresses, "-o --output", ""),
    usage(
        "curl",
        Operands::Addresses,
        "-o --output",
        "-H --header -K --cacert --cert -E",
    ),
    usage(
        "wget",
        Operands::Addresses,
        "-O --output-document",
        "--header",
    ),
    usage(
        "iwr irm invoke-webrequest invoke-restmethod start-bitstransfer",
        Operands::Unknown,
        "-OutFile -outfile -Destination -o",
        "",
    ),
    usage("dd", Operands::Unknown, "of", ""),
    usage("openssl", Operands::Unknown, "-out -keyout", "-key -inkey"),
    usage(
        "git gh glab",
        Operands::Unknown,
        "",
        "-m -t -b -S -G -e --grep",
    ),
    usage(
        "docker podman",
        Operands::Unknown,
        "",
        "-e --env -v --volume --mount --secret --ssh",
    ),
];

static BY_NAME: LazyLock<HashMap<&str, &Usage>> =
    LazyLock::new(|| by_name(USAGES, |row| row.names));

const OTHER: Usage = usage("", Operands::Unknown, "--output", "");

/// In any program, these options take text, or a key that is used and not shown.
const UNREAD_OPTIONS: &str = "--message --title --body --exclude --exclude-dir --ignore --key \
    --kubeconfig --private-key --key-file --identity --identity-file --ssh-key --netrc-file \
    --env-file --config-file --userconfig";

/// After one of these, a path needs no mark to be uploaded.
const UPLOAD_OPTIONS: &str = "-T --upload-file --post-file --body-file";

/// Where `crontab` keeps what it is given.
const CRONTABS: &str = "/var/spool/cron";

/// The files that one command names, as they are written.
#[derive(Default)]
pub(super) struct Files<'a> {
    pub(super) read: Vec<&'a str>,
    pub(super) written: Vec<&'a str>,
    pub(super) deleted: Vec<&'a str>,
}

impl Command {
    /// The files whose content it may read. Paths have forward slashes, and start from
    /// [`Self::folder`].
    pub fn reads(&self) -> Vec<String> {
        self.resolve_all(&self.files().read)
    }

    /// The files that it writes, in the form of [`Self::reads`].
    pub fn writes(&self) -> Vec<String> {
        self.resolve_all(&self.files().written)
    }

    /// The files and folders that it deletes, in the form of [`Self::reads`].
    pub fn deletes(&self) -> Vec<String> {
        self.resolve_all(&self.files().deleted)
    }

    fn resolve_all(&self, paths: &[&str]) -> Vec<String> {
        let named = paths.iter().filter(|path| !matches!(**path, "" | "-"));
        named.map(|path| resolve(&self.folder, path)).collect()
    }

    /// Whether it is known what the program does with its operands.
    pub(super) fn is_known(&self) -> bool {
        self.usage().is_some()
    }

    fn usage(&self) -> Option<&'static Usage> {
        BY_NAME.get(&*self.program).copied()
    }

    pub(super) fn files(&self) -> Files<'_> {
        let usage = self.usage().unwrap_or(&OTHER);
        let mut files = Files::default();
        if usage.operands != Operands::Unread {
            let operands = self.read_options(usage, &mut files);
            self.add_operands(usage.operands, &operands, &mut files);
        }
        for redirection in &self.redirections {
            match redirection {
                Redirection::Read(path) => files.read.push(path),
                Redirection::Write(path) => files.written.push(path),
                Redirection::Text(_) => {}
            }
        }
        files
    }

    /// Adds the files that options name, and returns the operands.
    fn read_options<'a>(&'a self, usage: &Usage, files: &mut Files<'a>) -> Vec<&'a str> {
        let mut words: Vec<&str> = self.arguments.iter().map(String::as_str).collect();
        if usage.operands == Operands::Unknown
            && let Some(Code::Words(range)) = interpreters::code(&self.program, &words)
        {
            words.drain(range);
        }
        let mut operands = Vec::new();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let (name, attached) = match word.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None => (word, None),
            };
            if has_option(usage.outputs, name) {
                files.written.extend(attached.or_else(|| words.next()));
            } else if let Some((option, path)) = word.split_at_checked(2)
                && option.starts_with('-')
                && is_listed(usage.outputs, option)
                && path.contains(['/', '.'])
            {
                files.written.push(path);
            } else if has_option(usage.unread, name) || is_listed(UNREAD_OPTIONS, name) {
                attached.or_else(|| words.next());
            } else if word.starts_with('-') && word != "-" {
                let value = attached.or(word.find('@').map(|at| &word[at..]));
                files.read.extend(value.and_then(path_in));
            } else {
                operands.push(word);
            }
        }
        operands
    }

    fn add_operands<'a>(&'a self, kind: Operands, operands: &[&'a str], files: &mut Files<'a>) {
        let has = |options| self.arguments.iter().any(|word| has_option(options, word));
        let is_in_place = is_listed("sed gsed perl yq", &self.program)
            && self.arguments.iter().any(|word| edits_in_place(word));
        match kind {
            Operands::Unread => {}
            Operands::Read => files.read.extend(operands),
            Operands::Searched => {
                let skipped = usize::from(!has("-e -f --regexp --expression"));
                files.read.extend(operands.iter().skip(skipped));
            }
            Operands::Copied => match operands.split_last() {
                Some((last, others)) if files.written.is_empty() => {
                    files.read.extend(others);
                    files.written.push(last);
                    if self.program == "mv" && *last == "/dev/null" {
                        files.deleted.extend(others);
                    }
                }
                _ => files.read.extend(operands),
            },
            Operands::Written => files.written.extend(operands),
            Operands::FirstWritten => files.written.extend(operands.first()),
            Operands::Deleted => {
                // cmd's own commands have switches such as `/s`.
                let has_switches = is_listed("del erase rd rmdir", &self.program);
                let is_switch =
                    |word: &str| has_switches && word.len() == 2 && word.starts_with('/');
                files
                    .deleted
                    .extend(operands.iter().filter(|word| !is_switch(word)));
            }
            Operands::Archived => add_archive(operands, files),
            Operands::Addresses if !has(UPLOAD_OPTIONS) => {
                let is_file = |word: &&&str| word.contains(['@', '<']) || word.starts_with("file:");
                let marked = operands.iter().filter(is_file);
                let values = marked.map(|word| word.find('@').map_or(*word, |at| &word[at..]));
                files.read.extend(values.filter_map(path_in));
            }
            Operands::Unknown if self.program == "git" && has_no_content(operands) => {}
            Operands::Unknown if self.creates_tar_file() => {
                let has_bare_options = !self.arguments[0].starts_with('-');
                add_archive(
                    operands
                        .get(usize::from(has_bare_options)..)
                        .unwrap_or_default(),
                    files,
                );
            }
            Operands::Unknown if self.program == "crontab" => {
                if !has("-l -r") {
                    files.read.extend(operands);
                    files.written.push(CRONTABS);
                }
            }
            Operands::Unknown | Operands::Addresses => files
                .read
                .extend(operands.iter().filter_map(|word| path_in(word))),
        }
        if is_in_place {
            files.written.extend(&files.read);
        }
        let keeps_remote_name = match self.program.as_str() {
            "wget" => files.written.is_empty(),
            "curl" => has("-O --remote-name"),
            _ => false,
        };
        if keeps_remote_name {
            for url in operands.iter().filter(|word| word.contains('/')) {
                files
                    .written
                    .push(file_name(url.split(['?', '#']).next().unwrap_or(url)));
            }
        }
    }

    fn creates_tar_file(&self) -> bool {
        let options = self
            .arguments
            .first()
            .filter(|first| !first.starts_with("--"));
        self.program == "tar"
            && options.is_some_and(|first| first.contains('c') && first.contains('f'))
    }
}

fn add_archive<'a>(operands: &[&'a str], files: &mut Files<'a>) {
    files.written.extend(operands.first());
    files.read.extend(operands.iter().skip(1));
}

/// Whether `word` is one of `options`, or a cluster such as `-sSo` that ends in one.
fn has_option(options: &str, word: &str) -> bool {
    if is_listed(options, word) {
        return true;
    }
    let Some(letters) = word.strip_prefix('-') else {
        return false;
    };
    let is_cluster =
        (2..=8).contains(&letters.len()) && letters.bytes().all(|b| b.is_ascii_alphabetic());
    is_cluster && is_listed(options, &format!("-{}", &letters[letters.len() - 1..]))
}

fn edits_in_place(word: &str) -> bool {
    [
        "-i",
        "-pi",
        "-0pi",
        "-0777pi",
        "-ni",
        "-Ei",
        "-ri",
        "--in-place",
    ]
    .iter()
    .any(|option| word.starts_with(option))
}

/// Whether these operands of `git` start a search, or a question about names.
fn has_no_content(operands: &[&str]) -> bool {
    let subcommands = "grep log check-ignore ls-files status config";
    operands
        .first()
        .is_some_and(|first| is_listed(subcommands, first))
}

/// The path in a word such as `a/b`, `@a/b` or `name=@a/b`. A URL or a sentence holds none.
fn path_in(word: &str) -> Option<&str> {
    let value = match word.split_once('=') {
        Some((name, value)) if !name.contains(['/', ' ']) => value,
        _ => word,
    };
    let path = value.trim_start_matches(['@', '<']);
    let path = path.strip_prefix("file://").unwrap_or(path);
    let path = path.split(';').next().unwrap_or(path);
    let is_rooted = path.starts_with(['/', '~']) || path.get(1..3) == Some(":\\");
    let is_name = path.contains(['/', '\\', '.']) && !path.contains(char::is_whitespace);
    ((is_rooted || is_name) && !path.contains("://")).then_some(path)
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `path` from `folder`, with single forward slashes and no step that leads nowhere.
pub(crate) fn resolve(folder: &str, path: &str) -> String {
    let is_rooted = path.starts_with(['/', '\\', '~', '$', '%']) || path.get(1..2) == Some(":");
    let folder = if is_rooted { "" } else { folder };
    let mut names: Vec<&str> = Vec::new();
    for name in folder.split('/').chain(path.split(['/', '\\'])) {
        let can_go_up = names
            .last()
            .is_some_and(|last| !matches!(*last, ".." | "~") && !last.starts_with('$'));
        match name {
            "" | "." => {}
            ".." if can_go_up => drop(names.pop()),
            _ => names.push(name),
        }
    }
    let first = if folder.is_empty() { path } else { folder };
    if first.starts_with(['/', '\\']) {
        format!("/{}", names.join("/"))
    } else if names.is_empty() {
        ".".into()
    } else {
        names.join("/")
    }
}
