//! Asking git about a repository and its commits.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use atrx_engine::Failure;

/// A repository, as git sees it from one folder of its work tree.
pub(crate) struct Repository {
    folder: PathBuf,
}

impl Repository {
    pub(super) fn at(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// The repository that holds `path`, which is canonical, and the path from its top as git
    /// writes it.
    pub(crate) fn around(path: &Path) -> Result<(Self, String), Failure> {
        let (folder, name) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => (folder, name.to_string_lossy()),
            _ => (path, "".into()),
        };
        let repository = Self::at(folder);
        let prefix = match repository.run(&["rev-parse", "--show-prefix"])? {
            Ok(prefix) => prefix,
            Err(stderr) => {
                let message = format!("cannot use --base-ref on {}: {stderr}", path.display());
                let advice = "give a PATH inside a git repository, or use --base";
                return Err(Failure::new(message).with_advice(advice));
            }
        };
        let inside = format!("{prefix}{name}").trim_end_matches('/').to_owned();
        Ok((repository, inside))
    }

    /// The id of the commit that `revision` names.
    pub(crate) fn commit(&self, revision: &str) -> Result<String, Failure> {
        const ADVICE: &str = "give --base-ref a branch, a tag or a commit, such as origin/main";
        if revision.is_empty() || revision.starts_with(['-', '^']) {
            return Err(Failure::new(format!("`{revision}` is not a revision")).with_advice(ADVICE));
        }
        // This takes two steps, since a revision such as `:/text` would take the suffix as more of
        // its text.
        let verify = |name: &str| self.run(&["rev-parse", "--verify", "--quiet", name]);
        if let Ok(object) = verify(revision)?
            && let Ok(commit) = verify(&format!("{object}^{{commit}}"))?
        {
            return Ok(commit);
        }
        let is_shallow = self.run(&["rev-parse", "--is-shallow-repository"])?;
        if is_shallow.as_deref() == Ok("true") {
            let message = format!("this is a shallow clone, and `{revision}` is not in it");
            let advice = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`";
            return Err(Failure::new(message).with_advice(advice));
        }
        Err(Failure::new(format!("git knows no commit `{revision}`")).with_advice(ADVICE))
    }

    /// Whether `path` exists in `commit`.
    pub(crate) fn has(&self, commit: &str, path: &str) -> Result<bool, Failure> {
        if path.is_empty() {
            return Ok(true);
        }
        match self.run(&["ls-tree", "--full-tree", commit, "--", path])? {
            Ok(listing) => Ok(!listing.is_empty()),
            Err(stderr) => Err(unreadable(stderr)),
        }
    }

    pub(super) fn command(&self) -> Command {
        let mut git = Command::new("git");
        // A partial clone would otherwise fetch what it lacks.
        git.env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "");
        // A hook is given these, and with them git would take `folder` for the top of the work
        // tree.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        git.current_dir(&self.folder)
            .arg("--literal-pathspecs")
            .stdin(Stdio::null());
        git
    }

    /// Fails if git can't be started. The inner result has git's standard output if it succeeded,
    /// and otherwise its standard error.
    fn run(&self, arguments: &[&str]) -> Result<Result<String, String>, Failure> {
        let output = self.command().args(arguments).output().map_err(|error| {
            Failure::new(format!("cannot run git: {error}"))
                .with_advice("install git, or use --base")
        })?;
        if output.status.success() {
            Ok(Ok(text_of(&output.stdout)))
        } else {
            Ok(Err(text_of(&output.stderr)))
        }
    }
}

fn text_of(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(output);
    text.trim_end_matches('\n').to_owned()
}

pub(super) fn unreadable(cause: impl Display) -> Failure {
    let advice =
        "use a full clone, or check the base out in another folder and give that to --base";
    Failure::new(format!("cannot read the base from git: {cause}")).with_advice(advice)
}
