//! The key from which `--redact` makes its pseudonyms.

use std::io::{self, Write};
use std::{env, fs};

use atrx_logs::Pseudonyms;
use atrx_report::output;

/// Machines that are given one key agree on their pseudonyms.
const KEY_VARIABLE: &str = "ATRX_REDACT_KEY";

/// The key is the variable's, or else the one that is kept for this user.
pub(super) fn pseudonyms() -> Pseudonyms {
    if let Some(key) = env::var_os(KEY_VARIABLE).filter(|key| !key.is_empty()) {
        return Pseudonyms::new(key.to_string_lossy());
    }
    let fresh = random_key();
    Pseudonyms::new(stored_key(&fresh).unwrap_or_else(|error| {
        output::note(format_args!(
            "warning: these pseudonyms hold for this run alone, since no key could be kept \
             ({error}); set {KEY_VARIABLE} to a secret"
        ));
        fresh
    }))
}

/// The key in atrx's state, which becomes `fresh` if there is none.
fn stored_key(fresh: &str) -> io::Result<String> {
    let folder = atrx_guard::state::folder("redact")?;
    let path = folder.join("key.v1");
    if !path.exists() {
        // It appears whole or not at all, and of two scans that start together one key wins.
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(fresh.as_bytes())?;
        if let Err(lost) = file.persist_noclobber(&path)
            && lost.error.kind() != io::ErrorKind::AlreadyExists
        {
            return Err(lost.error);
        }
    }
    let key = fs::read_to_string(&path)?;
    match key.trim() {
        "" => Err(io::Error::other(format!("{} is empty", path.display()))),
        key => Ok(key.into()),
    }
}

fn random_key() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system gives random bytes");
    hex::encode(bytes)
}
