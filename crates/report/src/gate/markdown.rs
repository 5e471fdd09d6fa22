//! The summary for a pull request.

use atrx_runner::{GateFinding, GateWeight};

use super::run::GateRun;
use crate::diagnostics::help_lines;
use crate::packs::describe_pack;
use crate::{safe, words};

/// GitHub refuses a comment of over 65,536 characters. The rest is room for the headings.
const MAX_BYTES: usize = 60_000;
const MAX_PER_KIND: usize = 25;

/// The summary, cut to fit in a comment on GitHub.
pub fn render(run: &GateRun) -> String {
    let head = code(&describe_pack(run.head), 200);
    let base = code(&describe_pack(run.base), 200);
    let mut page = format!("## {}\n\n", run.verdict().trim_end_matches('.'));
    page += &format!("Compared {head} with {base}. {}\n", run.changes());
    if let Some(caveat) = run.caveat() {
        page += &format!("\n{caveat}\n");
    }
    for findings in run.report.findings.chunk_by(|a, b| a.kind == b.kind) {
        add_section(&mut page, findings);
    }
    page
}

/// Adds a heading for `findings`, which are all of one kind, and as many of them as fit.
fn add_section(page: &mut String, findings: &[GateFinding]) {
    let kind = findings[0].kind;
    let label = if kind.weight == GateWeight::Note {
        "Note"
    } else {
        "Error"
    };
    let total = words::number(findings.len());
    *page += &format!("\n### {label}: {} ({total})\n\n", kind.title);
    let mut left_out = findings.len();
    for finding in findings.iter().take(MAX_PER_KIND) {
        let item = list_item(finding);
        if page.len() + item.len() <= MAX_BYTES {
            *page += &item;
            left_out -= 1;
        }
    }
    if left_out > 0 {
        let more = words::number(left_out);
        *page += &format!("- {more} more; `--format text` lists them all.\n");
    }
}

fn list_item(finding: &GateFinding) -> String {
    let diagnostic = &finding.diagnostic;
    let (line, _) = diagnostic.position();
    let place = code(&format!("{}:{line}", diagnostic.source.name()), 300);
    let mut item = format!("- {} at {place}\n", code(&diagnostic.message, 500));
    for note in help_lines(diagnostic) {
        item += &format!("  - {}\n", code(note, 500));
    }
    item
}

/// The start of hostile `text` as a code span on one line. It is not for a table's cell.
///
/// Escaping would not do: GitHub makes links of addresses, `@names` and `#numbers` everywhere but
/// in code.
fn code(text: &str, limit: usize) -> String {
    let text = safe::shortened(text, limit);
    let most_backticks = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(most_backticks + 1);
    let padding = if most_backticks > 0 || text.is_empty() {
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
