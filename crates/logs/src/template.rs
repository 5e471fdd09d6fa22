//! A rule's `message_template`, filled in.

/// Fills each `{name}` and `{{name}}`, and picks a side of each `{{#if name}}…{{else}}…{{/if}}`.
///
/// A name with no `value` is written as `missing` if it is one that scans fill. Other braces are the
/// author's own text, such as a quoted attack. Values are never read as templates.
pub(crate) fn fill(
    template: &str,
    missing: &str,
    value: impl Fn(&str) -> Option<String>,
) -> String {
    let template = atrx_source::words::one_line(template);
    let (mut filled, mut rest) = (String::new(), template.as_str());
    // For each open `#if`: whether its surroundings are shown, and whether its test held.
    let (mut open, mut is_shown) = (Vec::new(), true);
    while let Some(first) = rest.chars().next() {
        let (name, length) = placeholder(rest).unwrap_or(("", first.len_utf8()));
        let written;
        (written, rest) = rest.split_at(length);
        if let Some(test) = name.strip_prefix("#if ") {
            let holds = value(test.trim()).is_some_and(|value| !value.is_empty());
            open.push((is_shown, holds));
            is_shown &= holds;
        } else if let ("else", Some(&(outer, held))) = (name, open.last()) {
            is_shown = outer && !held;
        } else if let Some((outer, _)) = open.pop_if(|_| name == "/if") {
            is_shown = outer;
        } else if is_shown {
            match value(name) {
                Some(value) => filled += &value,
                None => filled += if is_known(name) { missing } else { written },
            }
        }
    }
    filled
}

/// The name in the placeholder that `text` starts with, and the placeholder's length.
fn placeholder(text: &str) -> Option<(&str, usize)> {
    [("{{", "}}"), ("{", "}")]
        .into_iter()
        .find_map(|(opening, closing)| {
            let inside = text.strip_prefix(opening)?;
            let (name, after) = inside.split_at(inside.find(['{', '}'])?);
            after
                .starts_with(closing)
                .then(|| (name.trim(), name.len() + 2 * opening.len()))
        })
}

fn is_known(name: &str) -> bool {
    matches!(
        name,
        "matched_pattern" | "session_id" | "agent_id" | "tool_name"
    ) || name.starts_with("trace.")
        || name.starts_with("behavioral.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(template: &str) -> String {
        fill(template, "?", |name| {
            (name == "tool_name").then(|| "{session_id}".into())
        })
    }

    #[test]
    fn both_forms_are_filled_once() {
        assert_eq!(
            filled("{tool_name}\n  é {{ tool_name }} {{trace.x}}\n"),
            "{session_id} é {session_id} ?"
        );
    }

    #[test]
    fn the_authors_own_braces_stay() {
        let template = "{NAME} {{$input}} {{ }} {{else}} {{/if}} { {{";
        assert_eq!(filled(template), template);
    }

    #[test]
    fn branches_nest() {
        assert_eq!(
            filled("{{#if tool_name}}a{{#if x}}b{{else}}c{{/if}}{{else}}d{{/if}}."),
            "ac."
        );
        assert_eq!(
            filled("{{#if x}}{{#if y}}a{{else}}b{{/if}}{{else}}c{{/if}}"),
            "c"
        );
    }
}
