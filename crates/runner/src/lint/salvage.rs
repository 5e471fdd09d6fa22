//! The YAML tree of a file that did not load as a rule.
//!
//! The engine gives a tree only with a rule, so the text is loaded as an unknown key of a rule that is sound.

use std::ops::Range;

use atrx_engine::yaml::{Node, Value};
use atrx_engine::{Pack, Source};

const CARRIER: &str = "id: a\ntitle: a\ndetection: {method: behavioral}\ncarried:\n";

/// The tree, with spans in `text`, unless that is not YAML.
pub(super) fn document(text: &str) -> Option<Node> {
    let (mut carrier, mut indents) = (String::from(CARRIER), Vec::new());
    for line in text.split_inclusive('\n') {
        indents.push(carrier.len());
        // Directives and document markers can't be nested, so they become comments of the same length.
        let is_marker =
            line.starts_with('%') || matches!(line.split_whitespace().next(), Some("---" | "..."));
        match is_marker && !line.starts_with(char::is_whitespace) {
            true => carrier.extend([" #", &line[1..]]),
            false => carrier.extend([" ", line]),
        }
    }
    let (pack, _) = Pack::from_sources(vec![Source::new("", carrier)]);
    let mut root = pack.rules().first()?.document().get("carried")?.clone();
    let back = |at: usize| at.saturating_sub(CARRIER.len() + indents.partition_point(|&indent| indent < at));
    move_spans(&mut root, &|span| back(span.start)..back(span.end));
    Some(root)
}

fn move_spans(node: &mut Node, moved: &dyn Fn(&Range<usize>) -> Range<usize>) {
    node.span = moved(&node.span);
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| move_spans(item, moved)),
        Value::Map(entries) => {
            for (key, value) in entries {
                key.span = moved(&key.span);
                move_spans(value, moved);
            }
        }
        _ => {}
    }
}
