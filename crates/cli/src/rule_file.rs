//! Writing a rule's file back.

use std::path::Path;
use std::{fs, io};

use atrx_engine::SourceFile;
use atrx_report::files;

/// Puts `text` in the place of `source`, in the same encoding, all at once or not at all.
pub(crate) fn rewrite(source: &SourceFile, text: &str) -> io::Result<()> {
    let path = Path::new(source.name());
    // A rename would replace a file that may not be written.
    fs::File::options().append(true).open(path)?;
    match atrx_source::encode_in_place_of(&fs::read(path)?, source.text(), text) {
        Some(bytes) => files::replace(path, bytes.as_slice()),
        None => Err(io::Error::other("it has changed since it was read")),
    }
}
