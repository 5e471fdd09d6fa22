//! Loading the two sides. Either may be empty or hold broken rules, but each must be there to read.

use std::fs;
use std::path::Path;

use atrx_engine::pack_files::{Home, is_archive};
use atrx_engine::{Diagnostic, Failure, Loaded};

use super::git::{Repository, tree};

const NAME_RULES: &str = "give a rule file, a folder of them, or a pack's .tgz";

/// One side of a change, from disk. An empty folder is a pack of no rules.
pub fn pack_on_disk(path: &Path) -> Result<Loaded, Failure> {
    let mut loaded = Loaded::read(&[path.into()]);
    // An archive with no rules is more likely the wrong file than an empty pack.
    loaded.diagnostics.retain(|found| found.code != "empty-pack" || !path.is_dir());
    let is_whole_pack = |found: &&Diagnostic| {
        matches!(found.code, "empty-pack" | "unreadable-file")
            && found.source.text().is_empty()
            && Path::new(found.source.name()) == path
    };
    match loaded.diagnostics.iter().find(is_whole_pack) {
        Some(found) => {
            Err(Failure::new(format!("{}: {}", loaded.name, found.message)).with_advice(NAME_RULES))
        }
        None => Ok(loaded),
    }
}

/// `path` as it was at `revision`. Its files have the names that they would have on disk.
pub fn pack_in_git(path: &Path, revision: &str) -> Result<Loaded, Failure> {
    if is_archive(path) {
        return Err(Failure::new("--base-ref reads a folder or a rule file, not an archive")
            .with_advice("give the older archive to --base"));
    }
    let real = fs::canonicalize(path)
        .map_err(|error| Failure::new(format!("{}: {error}", path.display())).with_advice(NAME_RULES))?;
    let (repository, inside) = Repository::around(&real)?;
    let commit = repository.commit(revision)?;
    let name = format!("{} at {revision}", path.display());
    if !repository.has(&commit, &inside)? {
        return Ok(Loaded::from_files(format!("{name}, where it does not exist"), [], None));
    }
    let files = tree::rule_files(&repository, &commit, &inside, path)?;
    let home = Home::new(path, move |root, inside| tree::file(&commit, &root.canonicalize()?, inside));
    Ok(Loaded::from_files(name, files, Some(home)))
}
