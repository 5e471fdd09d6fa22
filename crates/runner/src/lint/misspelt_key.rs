//! An unknown key that is nearly a known one, or a known one in the wrong section.

use atrx_engine::{Diagnostic, Level};
use atrx_source::words::did_you_mean;
use atrx_source::yaml::Node;

use super::Lint;
use super::schema::SchemaNode;

pub(super) const LINT: Lint = Lint {
    code: "misspelt-key",
    level: Level::Warning,
    summary: "a key is ignored, and looks like a slip for one that is read",
    explanation: "\
Unknown keys change nothing, so `supress_in_code_blocks: true` suppresses nothing, and cases under `true_negative`
never run. This lint finds a key that is a slip or two from a known one that its mapping lacks, and a few known keys
that are in the wrong section. Keys of your own, which are like no known key, are left alone.

Correct the key, or move it.",
};

/// Keys that change a verdict or a test run, each with the only section in which it is read.
const HOMES: [(&str, &str); 4] = [
    ("suppress_in_code_blocks", "tags"),
    ("scan_target", "tags"),
    ("true_positives", "test_cases"),
    ("true_negatives", "test_cases"),
];

/// The keys of trace primitives and their shapes, which the schema leaves open.
const TRACE_KEYS: [&str; 10] = [
    "shape",
    "preceded_by",
    "target_shape",
    "must_be_preceded_by",
    "one_of_shapes",
    "span.kind",
    "attributes",
    "attribute",
    "across",
    "description",
];

pub(super) fn check(here: &SchemaNode) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if let Some(properties) = here.schema["properties"].as_object() {
        check_keys(
            here,
            here.node,
            &Vec::from_iter(properties.keys().map(String::as_str)),
            &mut found,
        );
    } else if here.path.starts_with("detection.trace.") {
        check_primitive(here, here.node, &mut found);
    }
    found
}

fn check_primitive(here: &SchemaNode, node: &Node, found: &mut Vec<Diagnostic>) {
    check_keys(here, node, &TRACE_KEYS, found);
    let values = node
        .as_map()
        .unwrap_or_default()
        .iter()
        .filter(|(key, _)| key.name != "attributes");
    for inner in values
        .map(|(_, value)| value)
        .chain(node.as_list().unwrap_or_default())
    {
        check_primitive(here, inner, found);
    }
}

fn check_keys(here: &SchemaNode, mapping: &Node, known: &[&str], found: &mut Vec<Diagnostic>) {
    let absent = Vec::from_iter(
        known
            .iter()
            .copied()
            .filter(|key| mapping.entry(key).is_none()),
    );
    let keys = mapping
        .as_map()
        .unwrap_or_default()
        .iter()
        .map(|(key, _)| key);
    for key in keys.filter(|key| !known.contains(&key.name.as_str())) {
        let help = if let Some((_, home)) = HOMES.iter().find(|(name, _)| *name == key.name) {
            format!("move it under `{home}`")
        } else if let Some(suggestion) = did_you_mean(&key.name, absent.iter().copied()) {
            suggestion
        } else {
            continue;
        };
        let message = format!("the key `{}` is unknown here, and is ignored", key.name);
        found.push(
            LINT.at(here.source, key.span.clone(), message)
                .with_help(help),
        );
    }
}
