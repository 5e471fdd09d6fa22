//! Reading many objects through one `git cat-file --batch`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};

use super::repository::Repository;

/// Git's answer to the request for one object.
pub(super) struct Object {
    /// This is `ID TYPE SIZE`, or `REASON SIZE` for a link that git can't follow.
    pub(super) header: String,
    pub(super) bytes: Vec<u8>,
}

/// The pipes of a running `git cat-file`.
pub(super) struct CatFile {
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl CatFile {
    /// Starts the process, hands it to `work`, and waits for it to end.
    pub(super) fn run<T>(
        repository: &Repository,
        work: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut child = repository
            .command()
            .args(["cat-file", "--batch", "--follow-symlinks"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let result = match (child.stdin.take(), child.stdout.take()) {
            (Some(requests), Some(answers)) => {
                let answers = BufReader::new(answers);
                let mut cat_file = Self { requests, answers };
                work(&mut cat_file)
            }
            _ => Err(io::Error::other("it has no pipes")),
        };
        // Its pipes are closed, so it ends, and any fault has already shown in its answers.
        let _ = child.wait();
        result
    }

    /// Reads up to one byte more than `limit` of an object. Returns `None` if it is missing.
    pub(super) fn read(&mut self, name: &str, limit: u64) -> io::Result<Option<Object>> {
        if name.contains(['\n', '\r']) {
            let message = format!("{name:?} has a line break in its name");
            return Err(io::Error::other(message));
        }
        self.requests.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let last_word = header.split_whitespace().last().unwrap_or_default();
        let Ok(size) = last_word.parse() else {
            return Ok(None);
        };
        let mut body = (&mut self.answers).take(size);
        let mut bytes = Vec::new();
        (&mut body).take(limit + 1).read_to_end(&mut bytes)?;
        // The next answer starts after the rest of the body and a line break.
        io::copy(&mut body, &mut io::sink())?;
        self.answers.read_exact(&mut [0])?;
        Ok(Some(Object { header, bytes }))
    }
}
