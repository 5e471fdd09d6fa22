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
Unknown keys change nothing, so `supress_in_code_blocks: true` suppresses nothing, and \
cases under `true_negative`
never run. This lint finds a key that is a slip or two from a known one that its mapping \
lacks, and a few known keys
that are in the wrong section. Keys of your own, which are like no known key, are left alone.

Correct the key, or move it.",
};

/// Keys that change a verdict or a test run, each with the only section in which it is read.
const SECTIONS: [(&str, &str); 4] = [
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
        let known: Vec<_> = properties.keys().map(String::as_str).collect();
        check_keys(here, here.node, &known, &mut found);
    } else if here.path.starts_with("detection.trace.") {
        check_primitive(here, here.node, &mut found);
    }
    found
}

fn check_primitive(here: &SchemaNode, node: &Node, found: &mut Vec<Diagnostic>) {
    check_keys(here, node, &TRACE_KEYS, found);
    for (key, value) in node.as_map().unwrap_or_default() {
        // The keys under `attributes` are the author's own.
        if key.name != "attributes" {
            check_primitive(here, value, found);
        }
    }
    for item in node.as_list().unwrap_or_default() {
        check_primitive(here, item, found);
    }
}

fn check_keys(here: &SchemaNode, mapping: &Node, known: &[&str], found: &mut Vec<Diagnostic>) {
    let mut absent = known.to_vec();
    absent.retain(|key| mapping.entry(key).is_none());
    for (key, _) in mapping.as_map().unwrap_or_default() {
        if known.contains(&key.name.as_str()) {
            continue;
        }
        let help = if let Some((_, section)) = SECTIONS.iter().find(|(name, _)| *name == key.name) {
            format!("move it under `{section}`")
        } else if let Some(suggestion) = did_you_mean(&key.name, absent.iter().copied()) {
            suggestion
        } else {
            continue;
        };
        let message = format!("the key `{}` is unknown here, and is ignored", key.name);
        let span = key.span.clone();
        found.push(LINT.at(here.source, span, message).with_help(help));
    }
}
