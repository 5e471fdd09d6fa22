//! Asking git about a revision. Nothing here writes to the repository or its work tree.

pub(super) mod tree;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use atrx_engine::Failure;

pub(crate) struct Repository {
    folder: PathBuf,
}

impl Repository {
    /// The repository that holds `path`, which is canonical, and the path from its top as git writes it.
    pub(super) fn around(path: &Path) -> Result<(Self, String), Failure> {
        let (folder, name) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_dir() => (folder, name.to_string_lossy()),
            _ => (path, "".into()),
        };
        let repository = Self {
            folder: folder.into(),
        };
        let prefix = repository
            .ask(&["rev-parse", "--show-prefix"])?
            .map_err(|said| {
                Failure::new(format!(
                    "cannot use --base-ref on {}: {said}",
                    path.display()
                ))
                .with_advice("give a PATH inside a git repository, or use --base")
            })?;
        Ok((
            repository,
            format!("{prefix}{name}").trim_end_matches('/').to_owned(),
        ))
    }

    /// The id of the commit that `revision` names.
    pub(super) fn commit(&self, revision: &str) -> Result<String, Failure> {
        const ADVICE: &str = "give --base-ref a branch, a tag or a commit, such as origin/main";
        if revision.is_empty() || revision.starts_with(['-', '^']) {
            return Err(Failure::new(format!("`{revision}` is not a revision")).with_advice(ADVICE));
        }
        // In two steps, since a revision such as `:/text` would take the suffix as more of its text.
        let verify = |name: &str| self.ask(&["rev-parse", "--verify", "--quiet", name]);
        if let Ok(object) = verify(revision)?
            && let Ok(commit) = verify(&format!("{object}^{{commit}}"))?
        {
            return Ok(commit);
        }
        Err(
            match self
                .ask(&["rev-parse", "--is-shallow-repository"])?
                .as_deref()
            {
                Ok("true") => Failure::new(format!(
                    "this is a shallow clone, and `{revision}` is not in it"
                ))
                .with_advice(
                    "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`",
                ),
                _ => Failure::new(format!("git knows no commit `{revision}`")).with_advice(ADVICE),
            },
        )
    }

    /// Whether `path` exists in `commit`.
    pub(super) fn has(&self, commit: &str, path: &str) -> Result<bool, Failure> {
        if path.is_empty() {
            return Ok(true);
        }
        Ok(!self
            .ask(&["ls-tree", "--full-tree", commit, "--", path])?
            .map_err(unreadable)?
            .is_empty())
    }

    fn command(&self) -> Command {
        let mut git = Command::new("git");
        // A partial clone would otherwise fetch what it lacks.
        git.env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "");
        // A hook is given these, and with them git would take `folder` for the top of the work tree.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        git.current_dir(&self.folder)
            .arg("--literal-pathspecs")
            .stdin(Stdio::null());
        git
    }

    /// Git's answer, or else its complaint.
    fn ask(&self, arguments: &[&str]) -> Result<Result<String, String>, Failure> {
        let output = self.command().args(arguments).output().map_err(|error| {
            Failure::new(format!("cannot run git: {error}"))
                .with_advice("install git, or use --base")
        })?;
        let text = |bytes| {
            String::from_utf8_lossy(bytes)
                .trim_end_matches('\n')
                .to_owned()
        };
        Ok(if output.status.success() {
            Ok(text(&output.stdout))
        } else {
            Err(text(&output.stderr))
        })
    }
}

fn unreadable(cause: impl Display) -> Failure {
    Failure::new(format!("cannot read the base from git: {cause}")).with_advice(
        "use a full clone, or check the base out in another folder and give that to --base",
    )
}
