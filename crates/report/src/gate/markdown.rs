//! The gate's results as a reviewer's comment on a pull request.

use std::collections::HashSet;

use atrx_runner::{GateFinding, GateWeight, Remark, Session};

use super::run::{GateRun, from_to};
use crate::packs::describe_pack;
use crate::{safe, words};

/// GitHub refuses a comment of over 65,536 characters. The rest is room for the headings and their
/// advice.
const MAX_BYTES: usize = 50_000;
/// How many findings of one kind are shown.
const MAX_PER_KIND: usize = 25;
/// How many rules, sessions or waivers one list names.
const MAX_LISTED: usize = 10;

/// The comment, cut to fit on GitHub.
pub fn render(run: &GateRun) -> String {
    let mut page = Page::default();
    let head = code(&describe_pack(run.head), 200);
    let base = code(&describe_pack(run.base), 200);
    page.paragraph(&format!("## {}", run.verdict().trim_end_matches('.')));
    page.paragraph(&format!("Compared {head} with {base}. {}", run.changes()));
    add_edits(&mut page, run);
    if let Some(caveat) = run.caveat() {
        page.paragraph(caveat);
    }
    add_gains(&mut page, run);
    add_sessions(&mut page, "Newly found", &run.report.newly_found);
    add_sessions(&mut page, "Newly missed", &run.report.newly_missed);
    let findings = &run.report.findings;
    for of_kind in findings.chunk_by(|a, b| a.kind == b.kind && a.weight == b.weight) {
        add_findings(&mut page, of_kind);
    }
    add_waivers(&mut page, findings);
    page.0.trim_start().to_owned()
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn paragraph(&mut self, text: &str) {
        self.0 += &format!("\n{text}\n");
    }

    /// Adds the first `limit` items, or as many as fit, and says how many more there are.
    fn list(&mut self, items: impl ExactSizeIterator<Item = String>, limit: usize) {
        let mut left_out = items.len();
        if left_out > 0 {
            self.0.push('\n');
        }
        for item in items.take(limit) {
            if self.0.len() + item.len() > MAX_BYTES {
                break;
            }
            self.0 += &format!("{item}\n");
            left_out -= 1;
        }
        if left_out > 0 {
            let more = words::number(left_out);
            self.0 += &format!("- {more} more; `--format json` lists them all.\n");
        }
    }
}

fn add_edits(page: &mut Page, run: &GateRun) {
    for edits in run.report.edits.chunk_by(|a, b| a.kind == b.kind) {
        let items = edits.iter().map(|edit| {
            let [rule, title] = [&edit.rule, &edit.title].map(|text| code(text, 80));
            let mut item = format!("- {rule} is {}: {title}", edit.kind.as_str());
            if !edit.differences.is_empty() {
                item += &format!(" ({})", code(&edit.differences.join(", "), 100));
            }
            item
        });
        page.list(items, MAX_LISTED);
    }
}

fn add_gains(page: &mut Page, run: &GateRun) {
    if run.report.gains.is_empty() {
        return;
    }
    page.paragraph("### What got better");
    let items = run.report.gains.iter().map(|gain| {
        let mut item = format!("- **{} {}**", gain.name, from_to(gain.total));
        if !gain.by_rule.is_empty() {
            let shares = gain.by_rule.iter();
            let shares =
                shares.map(|(rule, share)| format!("{} {}", code(rule, 80), from_to(*share)));
            item += &format!(": {}", words::list(shares, 5));
        }
        item
    });
    page.list(items, usize::MAX);
}

fn add_sessions(page: &mut Page, label: &str, sessions: &[Session]) {
    if !sessions.is_empty() {
        page.paragraph(&format!(
            "### {label}: {}",
            words::count(sessions.len(), "session")
        ));
        let items = sessions
            .iter()
            .map(|session| format!("- {}", code(&session.describe(), 200)));
        page.list(items, MAX_LISTED);
    }
}

/// Adds a section for `findings`, which are all of one kind and weight. Its advice is given once.
fn add_findings(page: &mut Page, findings: &[GateFinding]) {
    let GateFinding { kind, weight, .. } = findings[0];
    let label = match weight {
        GateWeight::Regression => "Regression",
        GateWeight::Undecided => "Error",
        GateWeight::Note => "Note",
    };
    let total = words::number(findings.len());
    page.paragraph(&format!("### {label}: {} ({total})", kind.title));

    let mut advice_given = HashSet::new();
    let mut previous = None;
    let items = findings.iter().map(|finding| {
        let mut item = String::new();
        // Findings are in order of rule, so each rule and file is named once.
        let place = (finding.rule.as_deref(), finding.source.name());
        if previous.replace(place) != Some(place) {
            item = heading(finding);
        }
        let (line, _) = finding.source.position(finding.span.start);
        item += &format!("  - Line {line}: {}", remark(&finding.claim));
        if finding.has_own_advice() {
            item += &format!(" (`{}`)", finding.code);
        }
        for (index, detail) in finding.details.iter().enumerate() {
            let is_advice = finding.has_own_advice() && index + 1 == finding.details.len();
            if !is_advice || advice_given.insert(&detail.quoted) {
                item += &format!("\n    - {}", remark(detail));
            }
        }
        item
    });
    page.list(items, MAX_PER_KIND);
    if let Some(advice) = findings[0].advice() {
        page.paragraph(&advice);
    }
}

fn heading(finding: &GateFinding) -> String {
    let file = code(finding.source.name(), 300);
    match &finding.rule {
        Some(rule) => format!("- **{}** in {file}\n", code(rule, 80)),
        None => format!("- {file}\n"),
    }
}

fn remark(remark: &Remark) -> String {
    let mut shown = remark.clone();
    if !remark.quoted.is_empty() {
        shown.quoted = code(&remark.quoted, 500);
    }
    shown.to_string()
}

/// Adds the waivers that would accept the regressions, ready to paste.
fn add_waivers(page: &mut Page, findings: &[GateFinding]) {
    let regressions = findings
        .iter()
        .filter(|finding| finding.weight == GateWeight::Regression);
    let mut waivers: Vec<_> = regressions.map(GateFinding::waiver_keys).collect();
    waivers.dedup();
    if waivers.is_empty() {
        return;
    }
    let mut tables = Vec::new();
    for [kind, subject] in waivers.iter().take(MAX_LISTED) {
        // The subject is one line that starts with its key, so it can't close the fence.
        let subject = safe::shortened(subject, 300);
        tables.push(format!(
            "[[gate.waivers]]\n{kind}\n{subject}\nreason = \"\"\n"
        ));
    }
    page.paragraph("### If a regression is meant");
    page.paragraph("Add its waiver to `atrx.toml`, with the reason.");
    page.paragraph(&format!("```toml\n{}```", tables.join("\n")));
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
