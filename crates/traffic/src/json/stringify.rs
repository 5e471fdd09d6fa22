//! The JSON view of a value, which is the value written again in one canonical way.

use super::document::Kind;
use super::escape::{unescape, write_quoted};
use super::value::Value;

/// Writes `value` as `JSON.stringify` would, without its own key `omit`. Repeated keys are all
/// written.
pub(crate) fn stringify(value: Value<'_>, omit: Option<&str>) -> String {
    let mut out = String::with_capacity(value.raw().len() + 2);
    // Each open container has the index at which it ends, and its closing bracket.
    let mut closers: Vec<(usize, char)> = Vec::new();
    let mut index = value.index;
    let mut needs_comma = false;
    while index < value.node().next as usize {
        let current = Value::new(value.document, index);
        let node = current.node();
        index += 1;
        if node.kind == Kind::Key
            && closers.len() == 1
            && omit.is_some_and(|key| unescape(current.raw()) == key)
        {
            index = value.document.nodes[index].next as usize;
        } else {
            if needs_comma {
                out.push(',');
            }
            needs_comma = matches!(node.kind, Kind::String | Kind::Bare);
            match node.kind {
                Kind::Object => {
                    out.push('{');
                    closers.push((node.next as usize, '}'));
                }
                Kind::Array => {
                    out.push('[');
                    closers.push((node.next as usize, ']'));
                }
                Kind::Key => {
                    write_quoted(current.raw(), &mut out);
                    out.push(':');
                }
                Kind::String => write_quoted(current.raw(), &mut out),
                Kind::Bare => write_bare(current, &mut out),
            }
        }
        while let Some((_, closer)) = closers.pop_if(|(end, _)| *end == index) {
            out.push(closer);
            needs_comma = true;
        }
    }
    out
}

fn write_bare(value: Value<'_>, out: &mut String) {
    match value.as_f64() {
        Some(number) if number.is_finite() => {
            out.push_str(ryu_js::Buffer::new().format_finite(number))
        }
        None if !value.is_null() => out.push_str(value.raw()),
        _ => out.push_str("null"),
    }
}
