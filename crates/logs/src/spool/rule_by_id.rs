//! A rule in a spooled record, which is written as its id and read back from the scan's pack.

use std::sync::Arc;

use atrx_engine::{Pack, Rule};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

// A derived `Deserialize` takes no context, so the pack is lent to the thread that decodes.
scoped_tls::scoped_thread_local!(pub(super) static PACK: Pack);

pub(crate) fn serialize<S: Serializer>(rule: &Arc<Rule>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&rule.id)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Arc<Rule>, D::Error> {
    let id = String::deserialize(deserializer)?;
    let rule = PACK
        .is_set()
        .then(|| PACK.with(|pack| pack.get(&id).cloned()));
    rule.flatten()
        .ok_or_else(|| D::Error::custom(format!("no scan under way has the rule {id}")))
}
