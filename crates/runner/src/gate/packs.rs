//! Loading the packs before and after a change. Either may be empty or hold broken rules, but each
//! must be there to read.

use std::fs;
use std::path::Path;

use atrx_engine::pack_files::is_packed;
use atrx_engine::{Failure, LoadedPack, Pack, PackFolder};

use super::git::{Repository, tree};

const NAME_RULES: &str = "give a rule file, a folder of them, or a pack's .tgz";

/// Loads the base or the head from disk. An empty folder is a pack of no rules.
pub fn pack_on_disk(path: &Path) -> Result<LoadedPack, Failure> {
    let mut loaded = Pack::builder().paths(&[path]).build();
    // An archive with no rules is more likely the wrong file than an empty pack.
    if path.is_dir() {
        loaded
            .diagnostics
            .retain(|found| found.code != "empty-pack");
    }
    for found in &loaded.diagnostics {
        let is_about_whole_pack = matches!(found.code, "empty-pack" | "unreadable-file")
            && found.source.text().is_empty()
            && Path::new(found.source.name()) == path;
        if is_about_whole_pack {
            let message = format!("{}: {}", loaded.name, found.message);
            return Err(Failure::new(message).with_advice(NAME_RULES));
        }
    }
    Ok(loaded)
}

/// Loads `path` as it was at `revision`. Its files have the names that they would have on disk.
pub fn pack_in_git(path: &Path, revision: &str) -> Result<LoadedPack, Failure> {
    if is_packed(path) {
        let message = "--base-ref reads a folder or a rule file, not an archive or a compiled pack";
        return Err(Failure::new(message).with_advice("give the older one to --base"));
    }
    let real = fs::canonicalize(path).map_err(|error| {
        Failure::new(format!("{}: {error}", path.display())).with_advice(NAME_RULES)
    })?;
    let (repository, inside) = Repository::around(&real)?;
    let commit = repository.commit(revision)?;
    let name = format!("{} at {revision}", path.display());
    if !repository.has(&commit, &inside)? {
        let name = format!("{name}, where it does not exist");
        return Ok(Pack::builder().files(name, [], None).build());
    }
    let files = tree::rule_files(&repository, &commit, &inside, path)?;
    let folder = PackFolder::new(path, move |root, inside| {
        tree::file(&commit, &root.canonicalize()?, inside)
    });
    Ok(Pack::builder().files(name, files, Some(folder)).build())
}

/// Where several files of the head have one id, keeps the one that is most like its file in the
/// base. The error is then on the file that the change added.
pub fn keep_older_duplicates(head: &mut LoadedPack, base: &Pack) {
    head.resolve_duplicates_by_key(|rule| {
        let old = &base.get(&rule.id)?.source;
        let new = &rule.source;
        let shared_parts = shared_last_parts(Path::new(old.name()), Path::new(new.name()));
        Some((shared_parts, old.text() == new.text()))
    });
}

/// How many parts two paths have in common at their ends.
fn shared_last_parts(one: &Path, other: &Path) -> usize {
    let parts = one.iter().rev().zip(other.iter().rev());
    parts.take_while(|(one, other)| one == other).count()
}
