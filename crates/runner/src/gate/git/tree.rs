//! The rule files of a git tree, chosen as they are in a folder.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Stdio};

use atrx_engine::pack_files::{self, is_passed_over, is_rule_file};
use atrx_engine::{Diagnostic, Failure, Source};

use super::{Repository, unreadable};

/// As for a rule on disk. It is also room for a folder of 50,000 files.
const MAX_OBJECT: u64 = 4 << 20;
const MAX_DEPTH: usize = 64;

type RuleFile = Result<Source, Diagnostic>;

/// The rule files at `inside` in `commit`, named as if they were at `shown`.
pub(crate) fn rule_files(
    repository: &Repository,
    commit: &str,
    inside: &str,
    shown: &Path,
) -> Result<Vec<RuleFile>, Failure> {
    let mut git = repository.command();
    git.args(["cat-file", "--batch", "--follow-symlinks"]);
    let mut child =
        git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(unreadable)?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let files = pipes.ok_or_else(|| io::Error::other("it has no pipes")).and_then(|(requests, answers)| {
        let mut walk =
            Walk { requests, answers: BufReader::new(answers), above: Vec::new(), files: Vec::new() };
        let place = format!("{commit}:{inside}");
        walk.visit(&place, &place, shown, true).map(|()| walk.files)
    });
    // Its pipes are closed, so it ends, and any fault has already shown in its answers.
    let _ = child.wait();
    files.map_err(unreadable)
}

struct Walk {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    /// The ids of the trees that are being walked. A link can lead back to one.
    above: Vec<String>,
    files: Vec<RuleFile>,
}

impl Walk {
    /// Reads `object`, which is at `place` (`COMMIT:PATH`). If it is a file, it counts only if `is_rule`.
    fn visit(&mut self, object: &str, place: &str, shown: &Path, is_rule: bool) -> io::Result<()> {
        let fault = |cause: &str| io::Error::other(format!("{} {cause}", shown.display()));
        if object.contains(['\n', '\r']) {
            return Err(fault("has a line break in its name"));
        }
        self.requests.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let words: Vec<_> = header.split_whitespace().collect();
        let size = words.last().and_then(|size| size.parse().ok());
        let body = self.body(size.ok_or_else(|| fault("is missing from this clone"))?)?;
        let (name, is_whole) = (shown.display().to_string(), body.len() as u64 <= MAX_OBJECT);
        match words[..] {
            [id, "tree", _] if self.above.iter().any(|above| above == id) => {
                self.files.push(Err(pack_files::unreadable(&name, &"it links to a folder above it")));
            }
            [_, "tree", _] if self.above.len() == MAX_DEPTH => {
                return Err(fault(&format!("is over {MAX_DEPTH} folders deep")));
            }
            [id, "tree", _] if is_whole => {
                self.above.push(id.to_owned());
                self.visit_entries(&body, id.len() / 2, place, shown)?;
                self.above.pop();
            }
            [_, "blob", _] => self.files.extend(is_rule.then(|| pack_files::read_source(name, &body[..]))),
            ["dangling" | "loop" | "notdir", _] => {
                self.files.push(Err(pack_files::unreadable(&name, &"a broken link")));
            }
            ["symlink", _] => return Err(fault("links out of the repository")),
            _ => return Err(fault("is neither a file nor a folder of at most 4 MiB of names")),
        }
        Ok(())
    }

    /// Enough of an object to tell whether it is too large.
    fn body(&mut self, size: u64) -> io::Result<Vec<u8>> {
        let (mut rest, mut bytes) = ((&mut self.answers).take(size), Vec::new());
        (&mut rest).take(MAX_OBJECT + 1).read_to_end(&mut bytes)?;
        io::copy(&mut rest, &mut io::sink())?;
        self.answers.read_exact(&mut [0])?;
        Ok(bytes)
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
            let (mode, name) = label.trim_end_matches('\0').split_once(' ').unwrap_or_default();
            let place = format!(
                "{place}{}{name}",
                if place.ends_with(':') && self.above.len() == 1 { "" } else { "/" }
            );
            let shown = shown.join(name);
            let is_rule = is_rule_file(&shown);
            match mode.trim_start_matches('0') {
                _ if is_passed_over(name.as_ref()) => {}
                "160000" => return Err(io::Error::other(format!("{} is a submodule", shown.display()))),
                // Git follows a link only when asked by path.
                "120000" => self.visit(&place, &place, &shown, is_rule)?,
                mode if is_rule || mode == "40000" => self.visit(&id, &place, &shown, is_rule)?,
                _ => {}
            }
        }
        Ok(())
    }
}
