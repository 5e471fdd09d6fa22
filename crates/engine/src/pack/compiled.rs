//! The file that `atrx compile` writes.
//!
//! | part | what it holds |
//! |---|---|
//! | header | [`MAGIC`], and then as 32-bit little-endian numbers the format's version, the lengths of the three parts below, and their CRC-32 |
//! | contents | a [`Contents`], in postcard's encoding |
//! | texts | the rules' files, one after another and each deflated |
//! | analysis | what [`analysis`] wrote, which only the same compiler reads |
//!
//! Every later release must be able to read the first three.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use atrx_source::{SourceFile, read_text};
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use flate2::{Compression, Crc};
use serde::{Deserialize, Serialize};

use super::files::MAX_RULE_MEBIBYTES;
use super::folder::PackFolder;
use super::{Pack, analysis};
use crate::case::CaseKind;
use crate::rule::Rule;

/// The NUL keeps any program from taking the file for text.
const MAGIC: [u8; 10] = *b"atrx pack\0";
const VERSION: u32 = 1;
/// The official pack takes about 10 MB.
const MAX_MEBIBYTES: u64 = 1024;

/// A digest of the code that reads and analyses rules. The build script works it out.
const COMPILER: &str = env!("ATRX_COMPILER");

#[derive(Serialize, Deserialize)]
struct Contents {
    compiler: String,
    /// They are in the pack's order.
    files: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Its path inside its pack, with `/` between the names.
    name: String,
    /// How much of the texts is its own.
    text_bytes: usize,
    /// The logs of its cases, by the paths that those give.
    logs: BTreeMap<String, Vec<u8>>,
}

/// A compiled pack that has been read, and found to be whole.
pub(super) struct CompiledPack {
    /// Each rule's file, with the logs of its cases.
    pub(super) files: Vec<(SourceFile, Arc<PackFolder>)>,
    /// There is none if another compiler wrote it.
    pub(super) analysis: Option<Vec<u8>>,
}

/// Whether the file at `path` starts as a compiled pack does, whatever it is called.
pub fn is_compiled(path: &Path) -> bool {
    // A pipe can be read only once.
    let start = || read_array(&mut File::open(path)?);
    path.is_file() && start().is_ok_and(|start| start == MAGIC)
}

impl Pack {
    /// The bytes of a file that loads as this pack does, and faster. It names each rule's file from
    /// the first of `roots` that holds it, and so says nothing of where it was made.
    pub fn compile(&self, roots: &[PathBuf]) -> io::Result<Vec<u8>> {
        let mut files = Vec::new();
        let mut texts = Vec::new();
        for rule in &self.rules {
            let mut deflated =
                DeflateEncoder::new(rule.source.text().as_bytes(), Compression::default());
            files.push(Entry::of(rule, roots, deflated.read_to_end(&mut texts)?));
        }
        let compiler = COMPILER.into();
        let parts = [
            postcard::to_stdvec(&Contents { compiler, files }).map_err(io::Error::other)?,
            texts,
            analysis::write(self),
        ];
        let lengths = parts.each_ref().map(|part| part.len() as u64);
        check_size(lengths)?;
        let numbers = [VERSION]
            .into_iter()
            .chain(lengths.map(|length| length as u32));
        let numbers = numbers.chain([checksum(&parts)]);
        let header = MAGIC.into_iter().chain(numbers.flat_map(u32::to_le_bytes));
        Ok([header.collect(), parts.concat()].concat())
    }
}

impl Entry {
    fn of(rule: &Rule, roots: &[PathBuf], text_bytes: usize) -> Self {
        let file = Path::new(rule.source.name());
        let inside = roots.iter().find_map(|root| file.strip_prefix(root).ok());
        let inside = match inside {
            Some(inside) if inside.as_os_str().is_empty() => {
                file.file_name().map_or(file, Path::new)
            }
            other => other.unwrap_or(file),
        };
        let mut logs = BTreeMap::new();
        let (cases, _) = rule.cases(&CaseKind::ALL);
        for log in cases.into_iter().filter_map(|case| case.log) {
            logs.extend(log.path.map(|path| (path, log.bytes.to_vec())));
        }
        Self {
            name: plain_names(inside).join("/"),
            text_bytes,
            logs,
        }
    }
}

/// The names in `path`, less any root or `..`.
fn plain_names(path: &Path) -> Vec<String> {
    let names = path.components().filter_map(|component| match component {
        Component::Normal(name) => Some(name.to_string_lossy().into()),
        _ => None,
    });
    names.collect()
}

impl CompiledPack {
    /// Its files are named as if `path` were their folder, so nothing can write to one.
    pub(super) fn read(path: &Path, mut reader: impl Read) -> io::Result<Self> {
        if read_array(&mut reader)? != MAGIC {
            return Err(io::Error::other("it is not a compiled pack"));
        }
        let mut number = || read_array(&mut reader).map(u32::from_le_bytes);
        let version = number()?;
        if version != VERSION {
            let cause =
                format!("this atrx reads compiled packs of version {VERSION}, not {version}");
            return Err(io::Error::other(cause));
        }
        let lengths = [number()?, number()?, number()?].map(u64::from);
        let expected = number()?;
        check_size(lengths)?;

        let mut parts = [Vec::new(), Vec::new(), Vec::new()];
        for (part, length) in parts.iter_mut().zip(lengths) {
            part.reserve_exact(length as usize);
            if (reader.by_ref().take(length).read_to_end(part)? as u64) < length {
                return Err(cut_short());
            }
        }
        if checksum(&parts) != expected || reader.read(&mut [0])? > 0 {
            return Err(altered());
        }

        let [contents, texts, analysis] = parts;
        let contents: Contents = postcard::from_bytes(&contents).map_err(|_| altered())?;
        let texts = Arc::new(texts);
        let mut files = Vec::new();
        let mut start = 0_usize;
        for Entry {
            name,
            text_bytes,
            logs,
        } in contents.files
        {
            let name = path
                .join(plain_names(Path::new(&name)).join("/"))
                .display()
                .to_string();
            let end = start.saturating_add(text_bytes);
            if end > texts.len() {
                return Err(altered());
            }
            // A scan never reads a rule's text. One that doesn't inflate is empty, and so no rule.
            let texts = texts.clone();
            let inflate =
                move || read_text(DeflateDecoder::new(&texts[start..end]), MAX_RULE_MEBIBYTES);
            let source = SourceFile::lazy(name, move || inflate().unwrap_or_default().into());
            files.push((source, Arc::new(PackFolder::of_logs(path, logs))));
            start = end;
        }
        if files.is_empty() {
            return Err(io::Error::other("there are no rules in it"));
        }
        Ok(Self {
            files,
            analysis: (contents.compiler == COMPILER).then_some(analysis),
        })
    }
}

fn read_array<const LENGTH: usize>(reader: &mut impl Read) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    match reader.read_exact(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(cut_short()),
        read => read.map(|()| bytes),
    }
}

fn checksum(parts: &[Vec<u8>; 3]) -> u32 {
    let mut crc = Crc::new();
    for part in parts {
        crc.update(part);
    }
    crc.sum()
}

fn check_size(lengths: [u64; 3]) -> io::Result<()> {
    if lengths.iter().sum::<u64>() > MAX_MEBIBYTES << 20 {
        let cause = format!("it is over the limit of {MAX_MEBIBYTES} MiB for a compiled pack");
        return Err(io::Error::other(cause));
    }
    Ok(())
}

fn cut_short() -> io::Error {
    io::Error::other("this compiled pack is cut short")
}

fn altered() -> io::Error {
    io::Error::other("this compiled pack has been altered since it was written")
}
