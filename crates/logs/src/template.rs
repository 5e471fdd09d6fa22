//! A rule's `message_template`, filled in.

/// An `{{#if}}` that has not been closed yet.
struct OpenIf {
    /// The text around it is shown.
    is_outer_shown: bool,
    /// The name that it tests has a value.
    holds: bool,
}

/// Fills each `{name}` and `{{name}}`, and picks a side of each `{{#if name}}…{{else}}…{{/if}}`.
///
/// A name with no `value` is written as `missing` if it is one that scans fill. Other braces are
/// the author's own text, such as a quoted attack. Values are never read as templates.
pub(crate) fn fill(
    template: &str,
    missing: &str,
    value: impl Fn(&str) -> Option<String>,
) -> String {
    let template = atrx_source::words::one_line(template);
    let mut rest = template.as_str();
    let mut filled = String::new();
    let mut open_ifs = Vec::new();
    let mut is_shown = true;
    while let Some(first) = rest.chars().next() {
        let Some((name, length)) = placeholder(rest) else {
            let after = &rest[first.len_utf8()..];
            let plain = first.len_utf8() + after.find('{').unwrap_or(after.len());
            if is_shown {
                filled.push_str(&rest[..plain]);
            }
            rest = &rest[plain..];
            continue;
        };
        let written = &rest[..length];
        rest = &rest[length..];

        if let Some(test) = name.strip_prefix("#if ") {
            let holds = value(test.trim()).is_some_and(|value| !value.is_empty());
            open_ifs.push(OpenIf {
                is_outer_shown: is_shown,
                holds,
            });
            is_shown &= holds;
        } else if name == "else"
            && let Some(open) = open_ifs.last()
        {
            is_shown = open.is_outer_shown && !open.holds;
        } else if name == "/if"
            && let Some(closed) = open_ifs.pop()
        {
            is_shown = closed.is_outer_shown;
        } else if is_shown {
            match value(name) {
                Some(value) => filled += &value,
                None if is_known(name) => filled += missing,
                None => filled += written,
            }
        }
    }
    filled
}

/// The name in the placeholder that `text` starts with, and the placeholder's length.
fn placeholder(text: &str) -> Option<(&str, usize)> {
    for (opening, closing) in [("{{", "}}"), ("{", "}")] {
        if let Some(inside) = text.strip_prefix(opening)
            && let Some(end) = inside.find(['{', '}'])
            && inside[end..].starts_with(closing)
        {
            return Some((inside[..end].trim(), opening.len() + end + closing.len()));
        }
    }
    None
}

/// Whether scans fill this name when they can.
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
        fill(template, "?", |name| match name {
            "tool_name" => Some("{session_id}".into()),
            _ => None,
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
