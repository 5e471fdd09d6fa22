//! The members of zip and tar archives, and so of Office files. All is unpacked in memory.

mod office;

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::Path;

use atrx_source::decode_lossy;
use tar::EntryType;
use zip::ZipArchive;

use crate::bookkeeping::{head_of, is_bookkeeping};
use crate::compressed::{Bytes, decompress};
use crate::file_name::{is_markdown, is_script};
use crate::limits::{ArchiveLimit, Limit, Limits};
use crate::problem::Cause;

/// The most bytes that an archive, its members and the members of those take together, unpacked.
const MAX_BYTES: u64 = 256 << 20;
/// Of an archive that is past a limit, only members that fit in so many bytes are scanned.
const MAX_BYTES_PAST_LIMIT: usize = 8 << 20;
/// The most members in an archive and the archives in it.
const MAX_MEMBERS: usize = 50_000;
/// The most archives inside one another.
const MAX_DEPTH: usize = 3;
/// The most bytes in a member's name, or in the target of a link.
const MAX_NAME_BYTES: usize = 1024;

/// So much of a compressed file's start is enough to unpack the first header in it.
pub(crate) const PEEK_BYTES: u64 = 192 << 10;

/// A file in an archive, or a fault of the archive or of one member.
pub(crate) struct Member {
    /// The archive's name, `!/`, and the member's own.
    pub(crate) name: String,
    pub(crate) contents: Result<Vec<u8>, Cause>,
    /// It is text that was taken out of a document, and no file of its own.
    pub(crate) is_prose: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Zip,
    Tar,
}

impl Format {
    /// The format of the archive that `start` begins, which may be compressed. A document or a
    /// script is never one, since an agent or a shell would take the bytes between its members too.
    pub(crate) fn of(path: &Path, start: &[u8]) -> Option<Self> {
        if is_markdown(path) || is_script(path) {
            return None;
        }
        let (bytes, _) = decompress(Box::new(start)).ok()?;
        let head = head_of(bytes, 512);
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            Some(Self::Zip)
        } else if matches!(head.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) {
            Some(Self::Tar)
        } else {
            None
        }
    }
}

/// The members of the archive `name`, and those of the archives in it, in their own order.
pub(crate) fn unpack(name: &str, format: Format, bytes: Bytes<'_>, limits: Limits) -> Vec<Member> {
    let mut unpacker = Unpacker {
        members: Vec::new(),
        max_member_bytes: limits.bytes(),
        bytes_left: MAX_BYTES,
        members_left: MAX_MEMBERS,
        depth: 0,
    };
    if let Err(limit) = unpacker.archive(name, format, bytes) {
        let mut kept = 0;
        unpacker.members.retain(|member| {
            let total = kept + member.contents.as_ref().map_or(0, Vec::len);
            let fits = total <= MAX_BYTES_PAST_LIMIT;
            if fits {
                kept = total;
            }
            fits
        });
        unpacker.fault(name, Cause::LargeArchive(limit));
    }
    unpacker.members
}

/// Each step returns an error only for a limit that ends the reading of the outermost archive.
struct Unpacker {
    members: Vec<Member>,
    max_member_bytes: usize,
    bytes_left: u64,
    members_left: usize,
    depth: usize,
}

/// The archive whose members are being read.
struct OpenArchive<'n> {
    name: &'n str,
    is_office: bool,
    /// The paths of its links so far.
    links: HashSet<String>,
}

impl Unpacker {
    fn archive(
        &mut self,
        name: &str,
        format: Format,
        bytes: Bytes<'_>,
    ) -> Result<(), ArchiveLimit> {
        if self.depth == MAX_DEPTH {
            self.fault(name, Cause::LargeArchive(ArchiveLimit::Depth(MAX_DEPTH)));
            return Ok(());
        }
        let mut whole = Vec::new();
        match decompress(bytes) {
            Ok((bytes, _)) => {
                if let Err(error) = bytes.take(self.bytes_left + 1).read_to_end(&mut whole) {
                    self.damaged(name, error);
                }
            }
            Err(cause) => self.fault(name, cause),
        }
        self.spend(whole.len())?;

        let mut archive = OpenArchive {
            name,
            is_office: false,
            links: HashSet::new(),
        };
        self.depth += 1;
        match format {
            Format::Zip => self.zip(&mut archive, &whole)?,
            Format::Tar => self.tar(&mut archive, &whole)?,
        }
        self.depth -= 1;
        Ok(())
    }

    fn zip(&mut self, archive: &mut OpenArchive<'_>, bytes: &[u8]) -> Result<(), ArchiveLimit> {
        let mut zip = match ZipArchive::new(Cursor::new(bytes)) {
            Ok(zip) => zip,
            Err(error) => {
                self.damaged(archive.name, error);
                return Ok(());
            }
        };
        // Programs differ in which of the two they unpack.
        if zip.has_duplicate_names() {
            self.damaged(archive.name, "two members have the same name");
        }
        archive.is_office = zip
            .file_names()
            .flatten()
            .any(|path| office::is_marker(&path));
        // `unzip` prints the comment, so an agent reads it.
        self.prose(format!("{}!/(comment)", archive.name), zip.comment().into());

        for index in 0..zip.len() {
            let Ok(entry) = zip.by_index_data(index) else {
                self.damaged(archive.name, "a member is missing");
                continue;
            };
            let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let is_locked = entry.encrypted();
            let name = self.admit(archive, &path)?;
            if is_locked {
                self.fault(&name, Cause::Locked);
                continue;
            }
            match zip.by_index(index) {
                Ok(file) if file.is_symlink() => {
                    let target = head_of(file, MAX_NAME_BYTES as u64 + 1);
                    self.link(archive, &path, &name, &String::from_utf8_lossy(&target));
                }
                Ok(file) if file.size() > self.max_member_bytes as u64 => self.too_large(&name),
                Ok(file) => self.file(archive, &path, name, file)?,
                Err(error) => self.damaged(&name, error),
            }
        }
        Ok(())
    }

    fn tar(&mut self, archive: &mut OpenArchive<'_>, bytes: &[u8]) -> Result<(), ArchiveLimit> {
        let mut tar = tar::Archive::new(bytes);
        // Members may follow the blocks that mark the end.
        tar.set_ignore_zeros(true);
        for entry in tar.entries().into_iter().flatten() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.damaged(archive.name, error);
                    break;
                }
            };
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let name = self.admit(archive, &path)?;
            let target = entry.link_name_bytes().unwrap_or_default();
            let target = String::from_utf8_lossy(&target).into_owned();
            match entry.header().entry_type() {
                EntryType::Symlink => self.link(archive, &path, &name, &target),
                // A hard link's target starts from the top of the archive.
                EntryType::Link if leads_out(0, &target) => self.fault(&name, Cause::LeavesArchive),
                _ => self.file(archive, &path, name, entry)?,
            }
        }
        Ok(())
    }

    /// Counts the member at `path`, checks where it would be unpacked, and returns its name.
    fn admit(&mut self, archive: &OpenArchive<'_>, path: &str) -> Result<String, ArchiveLimit> {
        if self.members_left == 0 {
            return Err(ArchiveLimit::Members(MAX_MEMBERS));
        }
        self.members_left -= 1;
        if path.len() > MAX_NAME_BYTES {
            return Err(ArchiveLimit::Name(MAX_NAME_BYTES));
        }
        let steps = steps(path);
        let name = format!("{}!/{}", archive.name, steps.join("/"));
        let is_behind_link = !archive.links.is_empty()
            && (1..steps.len()).any(|end| archive.links.contains(&steps[..end].join("/")));
        if leads_out(0, path) || is_behind_link {
            self.fault(&name, Cause::LeavesArchive);
        } else if path.contains('\n') {
            // A shell that is given the archive would run the lines of this name.
            self.damaged(&name, "a member's name has a line break");
        }
        Ok(name)
    }

    /// A link that stays inside leads to a member, which is read under its own name.
    fn link(&mut self, archive: &mut OpenArchive<'_>, path: &str, name: &str, target: &str) {
        let steps = steps(path);
        if target.len() > MAX_NAME_BYTES || leads_out(steps.len().saturating_sub(1), target) {
            self.fault(name, Cause::LeavesArchive);
        }
        archive.links.insert(steps.join("/"));
    }

    fn file(
        &mut self,
        archive: &OpenArchive<'_>,
        path: &str,
        name: String,
        file: impl Read,
    ) -> Result<(), ArchiveLimit> {
        // The size in a header may be too low, so what comes out is counted.
        let mut bytes = Vec::new();
        let most = self.bytes_left.min(self.max_member_bytes as u64);
        let result = file.take(most + 1).read_to_end(&mut bytes);
        self.spend(bytes.len())?;
        if let Err(error) = result {
            self.damaged(&name, error);
        }
        if bytes.len() > self.max_member_bytes {
            self.too_large(&name);
            return Ok(());
        }
        if let Some(format) = Format::of(Path::new(path), &bytes) {
            return self.archive(&name, format, Box::new(&bytes[..]));
        }
        let is_left_out = bytes.is_empty()
            || is_bookkeeping(Path::new(path), || Some(&bytes[..]))
            || (archive.is_office && office::is_for_printer(path) && bytes.contains(&0));
        if is_left_out {
            return Ok(());
        }
        if archive.is_office && office::is_xml(path) {
            match office::text_of(&decode_lossy(&bytes)) {
                Ok(text) => {
                    self.prose(name, text.into());
                    return Ok(());
                }
                Err(error) => self.damaged(&name, error),
            }
        }
        // A compressed member is unpacked when it is read, which must not get around the limit.
        if let Ok((unpacked, Some(_))) = decompress(Box::new(&bytes[..])) {
            let mut unpacked = unpacked.take(self.bytes_left + 1);
            let _ = std::io::copy(&mut unpacked, &mut std::io::sink());
            self.spend((self.bytes_left + 1 - unpacked.limit()) as usize)?;
        }
        self.members.push(Member {
            name,
            contents: Ok(bytes),
            is_prose: false,
        });
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), ArchiveLimit> {
        let left = self.bytes_left.checked_sub(bytes as u64);
        self.bytes_left = left.ok_or(ArchiveLimit::Size(MAX_BYTES))?;
        Ok(())
    }

    fn prose(&mut self, name: String, text: Vec<u8>) {
        if !text.trim_ascii().is_empty() {
            self.members.push(Member {
                name,
                contents: Ok(text),
                is_prose: true,
            });
        }
    }

    fn too_large(&mut self, name: &str) {
        self.fault(name, Cause::Refused(Limit::Size(self.max_member_bytes)));
    }

    fn damaged(&mut self, name: &str, why: impl Display) {
        self.fault(name, Cause::Damaged(why.to_string()));
    }

    fn fault(&mut self, name: &str, cause: Cause) {
        self.members.push(Member {
            name: name.into(),
            contents: Err(cause),
            is_prose: false,
        });
    }
}

/// The names in a path that was written on any system.
fn steps(path: &str) -> Vec<&str> {
    let steps = path.split(['/', '\\']);
    steps.filter(|step| !matches!(*step, "" | ".")).collect()
}

/// Whether `path` may leave the archive from a folder that is `depth` levels inside it. A step up
/// that follows a name counts as leaving, since that name may be a link's.
fn leads_out(depth: usize, path: &str) -> bool {
    let steps = steps(path);
    let ups = steps.iter().take_while(|step| **step == "..").count();
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    is_absolute || ups > depth || steps[ups..].contains(&"..")
}
