//! How every report names a pack.

use atrx_engine::LoadedPack;
use atrx_source::words;

use crate::safe;

/// A pack's size and name as printable text, such as `785 rules from rules`.
pub fn describe_pack(loaded: &LoadedPack) -> String {
    format!(
        "{} from {}",
        words::count(loaded.pack.rules().len(), "rule"),
        safe::printable(&loaded.name)
    )
}
