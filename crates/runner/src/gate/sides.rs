//! Loading the two sides. Either may be empty or hold broken rules, but each must be there to read.

use std::fs;
use std::path::Path;

use atrx_engine::pack_files::is_archive;
use atrx_engine::{Diagnostic, Failure, Loaded, Pack, PackFolder};

use super::git::{Repository, tree};

const NAME_RULES: &str = "give a rule file, a folder of them, or a pack's .tgz";

/// One side of a change, from disk. An empty folder is a pack of no rules.
pub fn pack_on_disk(path: &Path) -> Result<Loaded, Failure> {
    let mut loaded = Pack::builder().paths(&[path]).build();
    // An archive with no rules is more likely the wrong file than an empty pack.
    loaded
        .diagnostics
        .retain(|found| found.code != "empty-pack" || !path.is_dir());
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
        return Err(
            Failure::new("--base-ref reads a folder or a rule file, not an archive")
                .with_advice("give the older archive to --base"),
        );
    }
    let real = fs::canonicalize(path).map_err(|error| {
        Failure::new(format!("{}: {error}", path.display())).with_advice(NAME_RULES)
    })?;
    let (repository, inside) = Repository::around(&real)?;
    let commit = repository.commit(revision)?;
    let name = format!("{} at {revision}", path.display());
    if !repository.has(&commit, &inside)? {
        return Ok(Pack::builder()
            .files(format!("{name}, where it does not exist"), [], None)
            .build());
    }
    let files = tree::rule_files(&repository, &commit, &inside, path)?;
    let folder = PackFolder::new(path, move |root, inside| {
        tree::file(&commit, &root.canonicalize()?, inside)
    });
    Ok(Pack::builder().files(name, files, Some(folder)).build())
}

/// Where several files of the head have one id, keeps the one that is most like its file in the
/// base. The error is then on the file that the change added.
pub fn keep_older_duplicates(head: &mut Loaded, base: &Pack) {
    head.resolve_duplicates_by_key(|rule| {
        let old = &base.get(&rule.id)?.source;
        let new = &rule.source;
        let parts = Path::new(old.name())
            .iter()
            .rev()
            .zip(Path::new(new.name()).iter().rev());
        let shared_parts = parts.take_while(|(old, new)| old == new).count();
        Some((shared_parts, old.text() == new.text()))
    });
}
