//! Any text can be read and walked, and valid JSON reads as serde_json reads it.

#![no_main]

use atrx_traffic::json::{Document, Value};
use libfuzzer_sys::fuzz_target;
use serde_json::Value as Strict;

fuzz_target!(|items: &str| {
    let text = format!("[{items}]");
    let document = Document::decoded(&text);
    let mut pending = vec![document.root()];
    while let Some(value) = pending.pop() {
        assert!(
            value
                .as_str()
                .is_none_or(|string| string.len() <= value.raw().len())
        );
        pending.extend(
            value
                .items()
                .chain(value.members().map(|(_, member)| member)),
        );
    }
    if let Ok(strict) = serde_json::from_str::<Strict>(&text) {
        assert!(!document.root().is_cut());
        assert_eq!(to_strict(document.root()), strict);
    }
});

/// Recurses only as deep as serde_json has.
fn to_strict(value: Value<'_>) -> Strict {
    match value.as_str() {
        Some(string) => string.into(),
        None if value.is_array() => value.items().map(to_strict).collect(),
        None if value.is_object() => value
            .members()
            .map(|(key, member)| (key, to_strict(member)))
            .collect(),
        None => serde_json::from_str(value.raw()).expect("a number or a word"),
    }
}
