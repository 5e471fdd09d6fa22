//! Finds and reads the rule files of a folder or an npm archive.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use atrx_source::{Diagnostic, ReadError, SourceFile, read_text, yaml};
use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

pub use super::compiled::is_compiled;
pub use super::folder::PackFolder;

/// The official rules average 9 KB.
pub(super) const MAX_RULE_MEBIBYTES: u64 = 4;
/// The official rules take 7 MB in all.
const MAX_ARCHIVE_BYTES: u64 = 256 << 20;
/// The folder of an npm archive that holds its rules.
pub(super) const ARCHIVE_RULES: &str = "package/rules";

/// A rule file. One on disk is read later, on the thread that parses it.
pub(crate) enum RuleFile {
    OnDisk(PathBuf),
    InMemory(Result<SourceFile, Diagnostic>),
}

impl RuleFile {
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

pub(super) fn whole_file_error(
    code: &'static str,
    name: &str,
    message: String,
    help: &str,
) -> Diagnostic {
    let source = Arc::new(SourceFile::new(name, ""));
    Diagnostic::error(code, &source, 0..0, message).with_help(help)
}

/// The error for a file that can't be read at all.
pub fn unreadable(name: &str, cause: &dyn std::fmt::Display) -> Diagnostic {
    let help = "a pack is a folder of rules, one rule's YAML file, the .tgz that `npm pack` writes, or \
                the file that `atrx compile` writes";
    let message = format!("can't read this: {cause}");
    whole_file_error("unreadable-file", name, message, help)
}

/// Reads one rule's file, wherever it is kept.
pub fn read_source(name: String, reader: impl Read) -> Result<SourceFile, Diagnostic> {
    match read_text(reader, MAX_RULE_MEBIBYTES) {
        Ok(text) => Ok(SourceFile::new(name, text)),
        Err(ReadError::Io(error)) => Err(unreadable(&name, &error)),
        Err(ReadError::TooLarge(limit)) => {
            let message = format!("the file is over the limit of {limit} MiB for a rule");
            let help = "a file holds one rule; split it";
            Err(whole_file_error("unreadable-file", &name, message, help))
        }
        Err(ReadError::NotText(error)) => {
            let message = error.to_string();
            // The error points at a replacement character, which follows the text that was valid.
            let span = error.valid.len()..error.valid.len() + 1;
            let source = Arc::new(SourceFile::new(name, error.valid + "\u{FFFD}"));
            Err(Diagnostic::error("unreadable-file", &source, span, message))
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let Some(found) = path.extension() else {
        return false;
    };
    extensions
        .iter()
        .any(|wanted| found.eq_ignore_ascii_case(wanted))
}

/// Whether a file in a folder or an archive is read as a rule.
pub fn is_rule_file(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
}

/// Whether an entry of a folder is left out. Workflows and editors' files are YAML too, and are no
/// rules.
pub fn is_ignored(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "node_modules"
}

/// Whether the file at `path` holds a whole pack, and not one rule.
pub fn is_packed(path: &Path) -> bool {
    is_archive(path) || is_compiled(path)
}

/// Whether the file at `path` is read as an npm archive.
pub(super) fn is_archive(path: &Path) -> bool {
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
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.file_name()));
    let mut files = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_rule_file(entry.path()) => {
                files.push((entry.into_path(), None));
            }
            Ok(_) => {}
            Err(error) => files.push((error.path().unwrap_or(path).into(), Some(error))),
        }
    }
    files
}

/// Each pack in the current folder, of which the first is the default: `rules` if it holds an ATR
/// rule, and then the official pack that npm installed.
pub fn default_packs() -> impl Iterator<Item = PathBuf> {
    ["rules", "node_modules/agent-threat-rules/rules"]
        .into_iter()
        .map(PathBuf::from)
        .filter(|path| path.is_dir() && may_hold_rules(path))
}

/// Whether a folder has a file that is meant as an ATR rule, even a broken one, or that can't be
/// read to tell. Sigma's, Semgrep's and others' rules are YAML in a folder called `rules` too.
fn may_hold_rules(folder: &Path) -> bool {
    for (file, error) in listed(folder) {
        if error.is_some() {
            return true;
        }
        let Ok(source) = RuleFile::OnDisk(file).read() else {
            return true;
        };
        if may_be_atr_rule(source.text()) {
            return true;
        }
    }
    false
}

/// Whether `text` could be meant as an ATR rule, even a broken one, and not as another tool's.
pub fn may_be_atr_rule(text: &str) -> bool {
    if text.contains("ATR-") || text.contains("agent_source") {
        return true;
    }
    // Broken YAML could be anyone's, unless it has Sigma's `logsource`.
    if !text.contains("logsource") && yaml::parse(text).is_err() {
        return true;
    }
    text.contains("detection") && (text.contains("conditions:") || text.contains("\"conditions\""))
}

/// The rule files at `path`. The list is never empty, though it may hold only an error.
pub(crate) fn rule_files(path: &Path) -> Vec<RuleFile> {
    let mut files = if is_archive(path) {
        files_in_archive(path)
    } else {
        files_on_disk(path)
    };
    if files.is_empty() {
        let name = path.display().to_string();
        let help = "rules are .yaml or .yml files; in an archive, under package/rules/";
        let error = whole_file_error("empty-pack", &name, "there are no rules here".into(), help);
        files.push(RuleFile::InMemory(Err(error)));
    }
    files
}

fn files_on_disk(path: &Path) -> Vec<RuleFile> {
    let mut files = Vec::new();
    for (file, error) in listed(path) {
        files.push(match error {
            None => RuleFile::OnDisk(file),
            Some(error) => RuleFile::InMemory(Err(unreadable(&file.display().to_string(), &error))),
        });
    }
    files
}

fn files_in_archive(path: &Path) -> Vec<RuleFile> {
    let mut files = Vec::new();
    let result = for_each_member(path, |inside, member| {
        if is_rule_file(inside) {
            let name = path.join(ARCHIVE_RULES).join(inside).display().to_string();
            files.push(RuleFile::InMemory(read_source(name, member)));
        }
        Ok(())
    });
    if let Err(error) = result {
        let error = unreadable(&path.display().to_string(), &error);
        files.push(RuleFile::InMemory(Err(error)));
    }
    files
}

/// Calls `visit` with each file under an archive's folder of rules, and its path from there.
pub(super) fn for_each_member(
    path: &Path,
    visit: impl FnMut(&Path, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let mut tar = MultiGzDecoder::new(File::open(path)?).take(MAX_ARCHIVE_BYTES);
    let result = read_tar(&mut tar, visit);
    // At the limit the stream just ends, so any other error would name the wrong cause.
    if tar.limit() == 0 {
        return Err(io::Error::other("it unpacks to more than 256 MiB"));
    }
    result
}

fn read_tar(
    stream: &mut impl Read,
    mut visit: impl FnMut(&Path, &mut dyn Read) -> io::Result<()>,
) -> io::Result<()> {
    let mut archive = tar::Archive::new(stream);
    for member in archive.entries()? {
        let mut member = member?;
        let path: PathBuf = member
            .path()?
            .components()
            .filter(|component| *component != Component::CurDir)
            .collect();
        if let Ok(inside) = path.strip_prefix(ARCHIVE_RULES)
            && !member.header().entry_type().is_dir()
        {
            visit(inside, &mut member)?;
        }
    }
    // Reading on to the end checks the archive's checksum.
    io::copy(archive.into_inner(), &mut io::sink())?;
    Ok(())
}
