//! How every report names a pack.

use atrx_engine::LoadedPack;
use atrx_source::words;

use crate::safe;

/// A pack's size and name as printable text, such as `785 rules from rules`.
pub fn describe_pack(loaded: &LoadedPack) -> String {
    let rules = words::count(loaded.pack.rules().len(), "rule");
    let mut text = format!("{rules} from {}", loaded.name);
    if !loaded.recompiled.is_empty() {
        let files = loaded.recompiled.iter().map(|path| path.to_string_lossy());
        text += &format!(
            " (compiled again, since another version of atrx wrote {}; `atrx compile` saves that time)",
            words::list(files, 3)
        );
    }
    safe::printable(&text).into()
}
