//! Loading a policy file.

use std::path::Path;

use atrx_policy::PolicySet;
use atrx_source::read_file;

use crate::error::Error;
use crate::packs;

const MAX_MEBIBYTES: u64 = 4;

/// A fault is printed to standard error, with its line of source.
pub(crate) fn load(path: &Path) -> Result<PolicySet, Error> {
    let source = read_file(path, MAX_MEBIBYTES)
        .map_err(|error| error.with_advice("give --policy a YAML file with a `policies:` list"))?;
    PolicySet::from_source(source).map_err(|fault| {
        packs::print_diagnostics([&fault]);
        Error::new(format!("cannot use the policies in {}", path.display()))
    })
}
