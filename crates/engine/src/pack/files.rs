//! Finds and reads the rule files of a folder or an npm archive.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use atrx_source::{ReadError, read_text};
use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

pub use super::folder::PackFolder;
use crate::{Diagnostic, SourceFile};

/// The official rules average 9 KB.
const MAX_MEBIBYTES: u64 = 4;
/// The official rules take 7 MB in all.
const MAX_ARCHIVE: u64 = 256 << 20;
/// The folder of an npm archive that holds its rules.
pub(super) const ARCHIVE_RULES: &str = "package/rules";

/// A rule file. One on disk is read later, on the thread that parses it.
pub(crate) enum Entry {
    OnDisk(PathBuf),
    InMemory(Result<SourceFile, Diagnostic>),
}

impl Entry {
    pub(crate) fn read(self) -> Result<SourceFile, Diagnostic> {
        match self {
            Self::InMemory(source) => source,
            Self::OnDisk(path) => {
                let name = path.display().to_string();
                let file = File::open(&path).map_err(|error| unreadable(&name, &error))?;
                read_source(name, file)
            }
        }
    }
}

fn whole_file_error(code: &'static str, name: &str, message: String, help: &str) -> Diagnostic {
    Diagnostic::error(code, &Arc::new(SourceFile::new(name, "")), 0..0, message).with_help(help)
}

/// An error about a file as a whole.
pub fn unreadable(name: &str, cause: &dyn std::fmt::Display) -> Diagnostic {
    let help =
        "a pack is a folder of rules, one rule's YAML file, or the .tgz that `npm pack` writes";
    whole_file_error(
        "unreadable-file",
        name,
        format!("can't read this: {cause}"),
        help,
    )
}

/// Reads one rule's file, wherever it is kept.
pub fn read_source(name: String, reader: impl Read) -> Result<SourceFile, Diagnostic> {
    match read_text(reader, MAX_MEBIBYTES) {
        Ok(text) => Ok(SourceFile::new(name, text)),
        Err(ReadError::Io(error)) => Err(unreadable(&name, &error)),
        Err(ReadError::TooLarge(limit)) => {
            let message = format!("the file is over the limit of {limit} MiB for a rule");
            Err(whole_file_error(
                "unreadable-file",
                &name,
                message,
                "a file holds one rule; split it",
            ))
        }
        Err(ReadError::NotText(error)) => {
            let (message, at) = (error.to_string(), error.valid.len());
            let source = Arc::new(SourceFile::new(name, error.valid + "\u{FFFD}"));
            Err(Diagnostic::error(
                "unreadable-file",
                &source,
                at..at + 1,
                message,
            ))
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|wanted| found.eq_ignore_ascii_case(wanted))
    })
}

/// Whether a file in a folder or an archive is read as a rule.
pub fn is_rule_file(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
}

/// Whether an entry of a folder is left out. Workflows and editors' files are YAML too, and are no rules.
pub fn is_passed_over(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "node_modules"
}

/// Whether the file at `path` is unpacked.
pub fn is_archive(path: &Path) -> bool {
    !path.is_dir() && has_extension(path, &["tgz", "gz"])
}

/// The files that reading `path` opens, in order, each with any error in listing it.
pub fn listed(path: &Path) -> Vec<(PathBuf, Option<walkdir::Error>)> {
    if !path.is_dir() {
        return vec![(path.into(), None)];
    }
    let walk = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let entries =
        walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry.file_name()));
    let files = entries.filter_map(|entry| match entry {
        Ok(entry) => (entry.file_type().is_file() && is_rule_file(entry.path()))
            .then(|| (entry.into_path(), None)),
        Err(error) => Some((error.path().unwrap_or(path).into(), Some(error))),
    });
    files.collect()
}

/// Each pack in the current folder, of which the first is the default: `rules` if it holds an ATR
/// rule, and then the official pack that npm installed.
pub fn default_packs() -> impl Iterator<Item = PathBuf> {
    ["rules", "node_modules/agent-threat-rules/rules"]
        .into_iter()
        .map(PathBuf::from)
        .filter(|path| path.is_dir() && may_hold_rules(path))
}

/// Whether a folder has a file that is meant as an ATR rule, even a broken one, or that can't be read to tell.
/// Sigma's, Semgrep's and others' rules are YAML in a folder called `rules` too.
fn may_hold_rules(folder: &Path) -> bool {
    listed(folder).into_iter().any(|(file, error)| {
        let Some(source) = error
            .is_none()
            .then(|| Entry::OnDisk(file).read().ok())
            .flatten()
        else {
            return true;
        };
        let has = |word| source.text().contains(word);
        has("ATR-")
            || has("agent_source")
            || (!has("logsource") && atrx_source::yaml::parse(source.text()).is_err())
            || has("detection") && (has("conditions:") || has("\"conditions\""))
    })
}

/// The rule files at `path`. There is always an entry, if only an error.
pub(crate) fn entries(path: &Path) -> Vec<Entry> {
    let name = path.display().to_string();
    let mut entries = Vec::new();
    let add_member = |inside: &Path, member: &mut dyn Read| {
        let name = || path.join(ARCHIVE_RULES).join(inside).display().to_string();
        entries.extend(is_rule_file(inside).then(|| Entry::InMemory(read_source(name(), member))));
        Ok(())
    };
    if !is_archive(path) {
        entries.extend(listed(path).into_iter().map(|(file, error)| match error {
            None => Entry::OnDisk(file),
            Some(error) => Entry::InMemory(Err(unreadable(&file.display().to_string(), &error))),
        }));
    } else if let Err(error) = each_member(path, add_member) {
        entries.push(Entry::InMemory(Err(unreadable(&name, &error))));
    }
    if entries.is_empty() {
        let help = "rules are .yaml or .yml files; in an archive, under package/rules/";
        let error = whole_file_error("empty-pack", &name, "there are no rules here".into(), help);
        entries.push(Entry::InMemory(Err(error)));
    }
    entries
}

/// Gives `take` each file under an archive's folder of rules, with its path from there.
pub(super) fn each_member(
    path: &Path,
    mut take: impl FnMut(&Path, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let mut unpacked = MultiGzDecoder::new(File::open(path)?).take(MAX_ARCHIVE);
    let read = tar::Archive::new(&mut unpacked)
        .entries()
        .and_then(|members| {
            for member in members {
                let mut member = member?;
                let inner: PathBuf = member
                    .path()?
                    .components()
                    .filter(|part| *part != Component::CurDir)
                    .collect();
                if let Ok(inside) = inner.strip_prefix(ARCHIVE_RULES)
                    && !member.header().entry_type().is_dir()
                {
                    take(inside, &mut member)?;
                }
            }
            Ok(())
        });
    // Reading on to the end checks the archive's checksum.
    let rest = read.and_then(|()| io::copy(&mut unpacked, &mut io::sink()));
    if unpacked.limit() == 0 {
        Err(io::Error::other("it unpacks to more than 256 MiB"))
    } else {
        rest.map(drop)
    }
}
