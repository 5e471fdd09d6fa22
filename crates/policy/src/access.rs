//! What a call does to a file.

use serde::Deserialize;
use strum::{EnumString, VariantNames};

use crate::patch::PatchedFile;

/// One thing that is done to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Access {
    /// Its content is shown, copied or sent.
    Read,
    /// It is made, changed or moved.
    Write,
    /// It is deleted.
    Delete,
}

impl Access {
    pub(crate) fn of_patch(file: PatchedFile<'_>) -> Self {
        if file.is_deleted {
            Self::Delete
        } else {
            Self::Write
        }
    }
}

/// One use of a file, or of those that a glob matches.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct FileUse {
    /// It may be relative, or start with `~` or a variable.
    pub(crate) path: String,
    pub(crate) access: Access,
    /// If the path is a folder, all that is in it is used too.
    pub(crate) is_whole: bool,
    /// A wildcard at the start of a name matches a dot, which in a shell it doesn't.
    pub(crate) matches_hidden: bool,
    /// The file whose copy is written.
    pub(crate) copy_of: Option<String>,
}

impl FileUse {
    pub(crate) fn new(path: impl Into<String>, access: Access) -> Self {
        Self {
            path: path.into(),
            access,
            is_whole: access == Access::Delete,
            matches_hidden: false,
            copy_of: None,
        }
    }
}
