//! The rule files of a git tree, chosen as they are in a folder, and the logs of their cases.

use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::mem::take;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Stdio};

use atrx_engine::pack_files::{self, is_passed_over, is_rule_file};
use atrx_engine::{Diagnostic, Failure, PackFolder, SourceFile};

use super::{Repository, unreadable};

/// As for a rule on disk. It is also room for a folder of 50,000 files.
const MAX_OBJECT: u64 = 4 << 20;
const MAX_DEPTH: usize = 64;

type RuleFile = Result<SourceFile, Diagnostic>;

/// The rule files at `inside` in `commit`, named as if they were at `shown`.
pub(crate) fn rule_files(
    repository: &Repository,
    commit: &str,
    inside: &str,
    shown: &Path,
) -> Result<Vec<RuleFile>, Failure> {
    let place = format!("{commit}:{inside}");
    Walk::run(repository, |walk| {
        walk.visit(&place, &place, shown, true)
            .map(|()| take(&mut walk.files))
    })
    .map_err(unreadable)
}

/// Enough of the file at `path` from `folder`, as it is in `commit`, to tell whether a case's log is too large.
pub(crate) fn file(commit: &str, folder: &Path, path: &Path) -> io::Result<Box<dyn Read>> {
    let parts = Vec::from_iter(path.iter().map(|part| part.to_string_lossy()));
    Walk::run(
        &Repository {
            folder: folder.into(),
        },
        |walk| match walk.ask(
            &format!("{commit}:./{}", parts.join("/")),
            PackFolder::MAX_BYTES,
        )? {
            Some((header, bytes)) if header.split(' ').nth(1) == Some("blob") => {
                Ok(Box::new(Cursor::new(bytes)) as _)
            }
            _ => Err(io::Error::other("it is no file in the base")),
        },
    )
}

struct Walk {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    /// The ids of the trees that are being walked. A link can lead back to one.
    above: Vec<String>,
    files: Vec<RuleFile>,
}

impl Walk {
    fn run<T>(
        repository: &Repository,
        work: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut git = repository.command();
        git.args(["cat-file", "--batch", "--follow-symlinks"]);
        let mut child = git
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let done = pipes
            .ok_or_else(|| io::Error::other("it has no pipes"))
            .and_then(|(requests, answers)| {
                work(&mut Self {
                    requests,
                    answers: BufReader::new(answers),
                    above: Vec::new(),
                    files: Vec::new(),
                })
            });
        // Its pipes are closed, so it ends, and any fault has already shown in its answers.
        let _ = child.wait();
        done
    }

    /// Git's header for `object`, and up to one byte more than `limit` of it. Nothing if it is missing.
    fn ask(&mut self, object: &str, limit: u64) -> io::Result<Option<(String, Vec<u8>)>> {
        if object.contains(['\n', '\r']) {
            return Err(io::Error::other(format!(
                "{object:?} has a line break in its name"
            )));
        }
        self.requests.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let Some(size) = header
            .split_whitespace()
            .last()
            .and_then(|size| size.parse().ok())
        else {
            return Ok(None);
        };
        let (mut rest, mut bytes) = ((&mut self.answers).take(size), Vec::new());
        (&mut rest).take(limit + 1).read_to_end(&mut bytes)?;
        io::copy(&mut rest, &mut io::sink())?;
        self.answers.read_exact(&mut [0])?;
        Ok(Some((header, bytes)))
    }

    /// Reads `object`, which is at `place` (`COMMIT:PATH`). If it is a file, it counts only if `is_rule`.
    fn visit(&mut self, object: &str, place: &str, shown: &Path, is_rule: bool) -> io::Result<()> {
        let fault = |cause: &str| io::Error::other(format!("{} {cause}", shown.display()));
        let (header, body) = self
            .ask(object, MAX_OBJECT)?
            .ok_or_else(|| fault("is missing from this clone"))?;
        let words: Vec<_> = header.split_whitespace().collect();
        let (name, is_whole) = (shown.display().to_string(), body.len() as u64 <= MAX_OBJECT);
        match words[..] {
            [id, "tree", _] if self.above.iter().any(|above| above == id) => {
                self.files.push(Err(pack_files::unreadable(
                    &name,
                    &"it links to a folder above it",
                )));
            }
            [_, "tree", _] if self.above.len() == MAX_DEPTH => {
                return Err(fault(&format!("is over {MAX_DEPTH} folders deep")));
            }
            [id, "tree", _] if is_whole => {
                self.above.push(id.to_owned());
                self.visit_entries(&body, id.len() / 2, place, shown)?;
                self.above.pop();
            }
            [_, "blob", _] => self
                .files
                .extend(is_rule.then(|| pack_files::read_source(name, &body[..]))),
            ["dangling" | "loop" | "notdir", _] => {
                self.files
                    .push(Err(pack_files::unreadable(&name, &"a broken link")));
            }
            ["symlink", _] => return Err(fault("links out of the repository")),
            _ => {
                return Err(fault(
                    "is neither a file nor a folder of at most 4 MiB of names",
                ));
            }
        }
        Ok(())
    }

    /// Each entry of a tree is `MODE NAME`, a zero, and the bytes of an id.
    fn visit_entries(
        &mut self,
        mut tree: &[u8],
        id_size: usize,
        place: &str,
        shown: &Path,
    ) -> io::Result<()> {
        while !tree.is_empty() {
            let (mut label, mut id) = (Vec::new(), vec![0; id_size]);
            tree.read_until(0, &mut label)?;
            tree.read_exact(&mut id)?;
            let id = hex::encode(id);
            let label = String::from_utf8_lossy(&label);
            let (mode, name) = label
                .trim_end_matches('\0')
                .split_once(' ')
                .unwrap_or_default();
            let place = format!(
                "{place}{}{name}",
                if place.ends_with(':') && self.above.len() == 1 {
                    ""
                } else {
                    "/"
                }
            );
            let shown = shown.join(name);
            let is_rule = is_rule_file(&shown);
            match mode.trim_start_matches('0') {
                _ if is_passed_over(name.as_ref()) => {}
                "160000" => {
                    return Err(io::Error::other(format!(
                        "{} is a submodule",
                        shown.display()
                    )));
                }
                // Git follows a link only when asked by path.
                "120000" => self.visit(&place, &place, &shown, is_rule)?,
                mode if is_rule || mode == "40000" => self.visit(&id, &place, &shown, is_rule)?,
                _ => {}
            }
        }
        Ok(())
    }
}
