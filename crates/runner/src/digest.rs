//! A name for a case's payload that stays the same wherever the case is written.

use std::collections::BTreeSet;

use atrx_engine::{Case, CaseLog};
use atrx_logs::{Input, Limits};
use sha2::{Digest, Sha256};

use crate::sample::Sample;

/// A digest of the texts in a case's payload. Its place, label and notes don't change it.
pub(crate) fn digest(case: &Case) -> String {
    if let Some(log) = &case.log {
        return digest_of_log(log);
    }
    let event = case.event();
    let mut texts = BTreeSet::from([case.text()]);
    for name in Sample::FIELDS {
        texts.extend(event.field(name));
    }
    texts.extend(event.field("tool_name"));
    texts.remove("");
    digest_of(texts)
}

/// Indentation, blank lines and line endings don't change the digest of a log that can be read.
fn digest_of_log(log: &CaseLog) -> String {
    let input = Input::reader("", &*log.bytes);
    let Ok(contents) = input.contents(Limits::default().record_bytes) else {
        return digest_of([&*log.bytes]);
    };
    let lines = contents.text.lines().map(str::trim);
    digest_of(lines.filter(|line| !line.is_empty()))
}

fn digest_of(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update((text.as_ref().len() as u64).to_le_bytes());
        hasher.update(text);
    }
    hex::encode(&hasher.finalize()[..8])
}
