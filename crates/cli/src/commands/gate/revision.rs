//! Loading the two sides. Either may be empty or hold broken rules, but each must be there to read.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Pack, Source, decode_text};

use super::git::Repository;
use super::tree;
use crate::packs::{self, Loaded};
use crate::status::Error;

pub(super) fn on_disk(path: &Path) -> Result<Loaded, Error> {
    let mut loaded = Loaded::read(&[path.into()]);
    // An archive with no rules is more likely the wrong file than an empty pack.
    loaded.diagnostics.retain(|found| found.code != "empty-pack" || !path.is_dir());
    let is_whole_pack = |found: &&Diagnostic| {
        matches!(found.code, "empty-pack" | "unreadable-file")
            && found.source.text().is_empty()
            && Path::new(found.source.name()) == path
    };
    match loaded.diagnostics.iter().find(is_whole_pack) {
        Some(found) => Err(Error::new(format!("{}: {}", loaded.name, found.message))
            .with_advice("give a rule file, a folder of them, or a pack's .tgz")),
        None => Ok(loaded),
    }
}

/// `path` as it was at `revision`. Its files have the names that they would have on disk.
pub(super) fn in_git(path: &Path, revision: &str) -> Result<Loaded, Error> {
    if packs::is_archive(path) {
        return Err(Error::new("--base-ref reads a folder or a rule file, not an archive")
            .with_advice("give the older archive to --base"));
    }
    let real = fs::canonicalize(path)
        .map_err(|error| Error::new(format!("{}: {error}", path.display())).with_advice(packs::NAME_RULES))?;
    let (repository, inside) = Repository::around(&real)?;
    let commit = repository.commit(revision)?;
    let name = format!("{} at {revision}", path.display());
    if !repository.has(&commit, &inside)? {
        return Ok(Loaded { name: format!("{name}, where it does not exist"), ..Loaded::default() });
    }

    let (mut sources, mut unreadable) = (Vec::new(), Vec::new());
    for (file, bytes) in tree::rule_files(&repository, &commit, &inside, path)? {
        let name = file.display().to_string();
        match bytes.and_then(|bytes| decode_text(bytes).map_err(|error| error.to_string())) {
            Ok(text) => sources.push(Source::new(name, text)),
            Err(cause) => {
                unreadable.push(Diagnostic::error(
                    "unreadable-file",
                    &Arc::new(Source::new(name, "")),
                    0..0,
                    cause,
                ));
            }
        }
    }
    let (pack, mut diagnostics) = Pack::from_sources(sources);
    diagnostics.extend(unreadable);
    Ok(Loaded { pack, name, diagnostics, archives: Vec::new() })
}
