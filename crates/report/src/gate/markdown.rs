//! The summary for a pull request.

use atrx_runner::{GateFinding, GateWeight};

use super::run::GateRun;
use crate::packs::describe_pack;
use crate::{safe, words};

/// GitHub refuses a comment of over 65,536 characters. The rest is room for the headings.
const MAX_BYTES: usize = 60_000;
const MAX_OF_A_KIND: usize = 25;

/// The summary, cut to fit in a comment on GitHub.
pub fn render(run: &GateRun) -> String {
    let (head, base) = (
        code(&describe_pack(run.head), 200),
        code(&describe_pack(run.base), 200),
    );
    let mut page = format!("## {}\n\n", run.verdict().trim_end_matches('.'));
    page += &format!("Compared {head} with {base}. {}\n", run.changes());
    if let Some(caveat) = run.caveat() {
        page += &format!("\n{caveat}\n");
    }
    for group in run.report.findings.chunk_by(|a, b| a.kind == b.kind) {
        let kind = group[0].kind;
        let label = if kind.weight == GateWeight::Note {
            "Note"
        } else {
            "Error"
        };
        page += &format!(
            "\n### {label}: {} ({})\n\n",
            kind.title,
            words::number(group.len())
        );
        let mut left = group.len();
        for item in group.iter().take(MAX_OF_A_KIND).map(item) {
            if page.len() + item.len() <= MAX_BYTES {
                page += &item;
                left -= 1;
            }
        }
        if left > 0 {
            page += &format!(
                "- {} more; `--format text` lists them all.\n",
                words::number(left)
            );
        }
    }
    page
}

fn item(finding: &GateFinding) -> String {
    let found = &finding.diagnostic;
    let place = code(
        &format!("{}:{}", found.source.name(), found.position().0),
        300,
    );
    let help = found.help.iter().flat_map(|help| help.lines());
    let help: String = help
        .map(|line| format!("  - {}\n", code(line, 500)))
        .collect();
    format!("- {} at {place}\n{help}", code(&found.message, 500))
}

/// The start of hostile `text` as a code span on one line. It is not for a table's cell.
///
/// Escaping would not do: GitHub makes links of addresses, `@names` and `#numbers` everywhere but in code.
fn code(text: &str, limit: usize) -> String {
    let text = safe::shortened(text, limit);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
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
