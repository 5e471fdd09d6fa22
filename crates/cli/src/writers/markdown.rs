//! Markdown for a pull request.

use crate::safe;

/// The start of hostile `text` as a code span on one line. It is not for a table's cell.
///
/// Escaping would not do: GitHub makes links of addresses, `@names` and `#numbers` everywhere but in code.
pub(crate) fn code(text: &str, limit: usize) -> String {
    let text = safe::shortened(text, limit);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_span() {
        assert_eq!(code("<b>\n# @a", 20), r"`<b>\n# @a`");
        assert_eq!(code("`a``", 20), "``` `a`` ```");
        assert_eq!(code("", 20), "`  `");
    }
}
