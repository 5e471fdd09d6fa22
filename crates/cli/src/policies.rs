//! Loading a policy file.

use std::path::Path;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Source};
use atrx_policy::PolicySet;

use crate::status::Error;
use crate::{files, packs};

const MAX_MEBIBYTES: u64 = 4;

/// Reads the file in any encoding. A fault is printed to standard error, with its line of source.
pub(crate) fn load(path: &Path) -> Result<PolicySet, Error> {
    let text = files::read_text(path, MAX_MEBIBYTES)
        .map_err(|error| error.with_advice("give --policy a YAML file with a `policies:` list"))?;
    let source = Arc::new(Source::new(path.to_string_lossy(), text));
    PolicySet::from_yaml(source.name(), source.text()).map_err(|fault| {
        let diagnostic = Diagnostic::error("policy", &source, fault.span, fault.cause);
        packs::print_diagnostics([&diagnostic.with_help(fault.advice)]);
        Error::new(format!("cannot use the policies in {}", source.name()))
    })
}
