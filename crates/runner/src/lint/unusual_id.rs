//! An id that other tools may refuse.

use std::sync::Arc;

use atrx_engine::{Diagnostic, Level, SourceFile, head_of};
use atrx_source::yaml::Node;

use super::Lint;

pub(super) const LINT: Lint = Lint {
    code: "unusual-id",
    level: Level::Warning,
    summary: "the id has none of the three standard forms",
    explanation: "\
An id is `ATR-YYYY-NNNNN`, `ATR-XX-YYYY-NNNNN` with two capital letters, or \
`ATR-YYYY-DRAFT-<hex>`. A correlation
rule's starts `ATR-COR-`. atrx loads any other, but other tools may not.

Only the ATR project assigns numbered ids, so give a new rule the draft form, such as \
`ATR-2026-DRAFT-0a1b2c3d`.",
};

pub(super) fn check(source: &Arc<SourceFile>, root: &Node) -> Option<Diagnostic> {
    let node = head_of(root).get("id")?;
    let id = node.as_str()?;
    if is_standard(id) {
        return None;
    }
    let message = format!("the id `{id}` has no standard form");
    let help = "write `ATR-YYYY-DRAFT-<hex>`, until the ATR project assigns a number";
    Some(LINT.at(source, node.span.clone(), message).with_help(help))
}

fn is_standard(id: &str) -> bool {
    let digits =
        |part: &str, length| part.len() == length && part.bytes().all(|byte| byte.is_ascii_digit());
    let id = id.replacen("ATR-COR-", "ATR-", 1);
    let parts: Vec<_> = id.split('-').collect();
    match parts[..] {
        ["ATR", year, number] => digits(year, 4) && digits(number, 5),
        ["ATR", year, "DRAFT", hex] => {
            digits(year, 4) && !hex.is_empty() && hex.bytes().all(|byte| byte.is_ascii_hexdigit())
        }
        ["ATR", owner, year, number] => {
            matches!(owner.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z'])
                && digits(year, 4)
                && digits(number, 5)
        }
        _ => false,
    }
}
