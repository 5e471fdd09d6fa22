//! Loading a policy file.

use std::path::Path;

use atrx_policy::PolicySet;
use atrx_source::{SourceFile, read_file};

use crate::error::Error;
use crate::packs;

const MAX_MEBIBYTES: u64 = 4;

/// A file that has the built-in policy's name is written `./builtin`.
pub(crate) fn is_builtin(path: &Path) -> bool {
    path.as_os_str() == PolicySet::BUILTIN
}

/// A fault is printed to standard error, with its line of source.
pub(crate) fn load(path: &Path) -> Result<PolicySet, Error> {
    let source = if is_builtin(path) {
        SourceFile::embedded(PolicySet::BUILTIN, PolicySet::BUILTIN_YAML)
    } else {
        let advice = "give --policy `builtin`, or a YAML file with a `policies:` list";
        read_file(path, MAX_MEBIBYTES).map_err(|error| error.with_advice(advice))?
    };
    PolicySet::from_source(source).map_err(|fault| {
        packs::print_diagnostics([&fault]);
        Error::new(format!("cannot use the policies in {}", path.display()))
    })
}
