//! The output folder, in which only a report's own files are replaced or removed.
//!
//! Each file opens with a stamp that holds its name. So a run that was cut short leaves no file
//! that the next can't recognise, and a page that someone copied under another name is left alone.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use atrx_source::Failure;

use crate::files;

pub(super) const PAGES: &str = "pages";
const STAMP: &str = "<!-- atrx report, format ";
const FORMAT_VERSION: u32 = 1;
const MAX_STAMP_BYTES: u64 = 256;

#[derive(Clone, Copy)]
pub(super) enum ReportFile<'a> {
    Index,
    Page(&'a str),
}

impl<'a> ReportFile<'a> {
    fn name(self) -> &'a str {
        match self {
            Self::Index => "index.html",
            Self::Page(name) => name,
        }
    }
}

pub(super) struct Folder {
    root: PathBuf,
    pages: BTreeSet<String>,
}

impl Folder {
    /// Makes the folder, unless something that is not a report's stands where a file would go.
    pub(super) fn claim(root: &Path, pages: BTreeSet<String>) -> Result<Self, Failure> {
        if root == Path::new("-") {
            return Err(refusal(
                root,
                "a report is a folder of files, and can't go to standard output",
            ));
        }
        let folder = Self {
            root: root.into(),
            pages,
        };
        let inner = root.join(PAGES);
        if fs::symlink_metadata(&inner).is_ok_and(|found| !found.is_dir()) {
            return Err(refusal(&inner, "it is a file or a link, not a folder"));
        }
        for name in &folder.pages {
            folder.check_replaceable(ReportFile::Page(name))?;
        }
        folder.check_replaceable(ReportFile::Index)?;
        fs::create_dir_all(&inner).map_err(|error| refusal(root, error))?;
        Ok(folder)
    }

    fn check_replaceable(&self, file: ReportFile) -> Result<(), Failure> {
        let path = self.path(file);
        if fs::symlink_metadata(&path).is_ok() && !self.owns(file) {
            return Err(refusal(
                &path,
                "it exists, and is not part of an atrx report",
            ));
        }
        Ok(())
    }

    pub(super) fn path(&self, file: ReportFile) -> PathBuf {
        match file {
            ReportFile::Index => self.root.join(file.name()),
            ReportFile::Page(name) => self.root.join(PAGES).join(name),
        }
    }

    pub(super) fn write(&self, file: ReportFile, html: io::Result<String>) -> Result<(), Failure> {
        let path = self.path(file);
        let html = html.map_err(|error| refusal(&path, error))?;
        let stamped = format!("{STAMP}{FORMAT_VERSION}: {} -->\n{html}\n", file.name());
        files::replace(&path, stamped.as_bytes()).map_err(|error| refusal(&path, error))
    }

    /// Removes the pages that an earlier report wrote for rules that have gone.
    pub(super) fn remove_stale_pages(&self) -> Result<(), Failure> {
        let inner = self.root.join(PAGES);
        for entry in fs::read_dir(&inner).map_err(|error| refusal(&inner, error))? {
            let entry = entry.map_err(|error| refusal(&inner, error))?;
            if let Some(name) = entry.file_name().to_str()
                && !self.pages.contains(name)
                && self.owns(ReportFile::Page(name))
            {
                fs::remove_file(entry.path()).map_err(|error| refusal(&entry.path(), error))?;
            }
        }
        Ok(())
    }

    /// Whether `file` is a regular file with the stamp of its own name.
    fn owns(&self, file: ReportFile) -> bool {
        let path = self.path(file);
        let is_stamp = |line: String| {
            line.starts_with(STAMP) && line.ends_with(&format!(": {} -->", file.name()))
        };
        fs::symlink_metadata(&path).is_ok_and(|found| found.is_file())
            && first_line(&path).is_ok_and(is_stamp)
    }
}

fn first_line(path: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    fs::File::open(path)?
        .take(MAX_STAMP_BYTES)
        .read_to_end(&mut start)?;
    let start = String::from_utf8_lossy(&start);
    let mut lines = start.trim_start_matches('\u{feff}').lines();
    Ok(lines.next().unwrap_or_default().into())
}

fn refusal(path: &Path, cause: impl Display) -> Failure {
    Failure::new(format!("cannot write {}: {cause}", path.display()))
        .with_advice("give --output a new or empty folder, or the folder of an earlier report")
}
