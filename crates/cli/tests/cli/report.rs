//! `atrx report`. `tools/check-report` tries the same pages in a browser.

use std::fs;

use crate::in_traffic::{CALL, RESULT, with_attacks};
use crate::support::{Project, SEAL, WALRUS, pack_with};

const MARKUP: &str = include_str!("fixtures/markup.yaml");
const WALRUS_PAGE: &str = "out/pages/ATR-2026-DRAFT-00000A.html";

/// The walrus rule under an id of the usual form, which is its page's name.
fn walrus() -> String {
    WALRUS.replace("00000a", "00000A")
}

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path().join(name)).unwrap()
}

fn pages(project: &Project) -> Vec<String> {
    let entries = fs::read_dir(project.path().join("out/pages")).unwrap();
    entries
        .map(|entry| format!("out/pages/{}", entry.unwrap().file_name().display()))
        .collect()
}

fn page_of(rule: &str) -> String {
    let project = pack_with(rule);
    project
        .run("report --output out")
        .exits(0)
        .says("2 rule pages");
    read(&project, WALRUS_PAGE)
}

#[track_caller]
fn assert_has(html: &str, parts: &[&str]) {
    for part in parts {
        assert!(html.contains(part), "no {part:?} in:\n{html}");
    }
}

/// The card of the case that holds `text`.
fn card<'a>(page: &'a str, text: &str) -> &'a str {
    let mut cards = page
        .split("<article")
        .skip(1)
        .map(|rest| rest.split("</article>").next().unwrap());
    cards
        .find(|card| card.contains(text))
        .unwrap_or_else(|| panic!("no {text:?} in:\n{page}"))
}

#[test]
fn a_page_shows_each_case_with_its_match_and_the_other_rules() {
    let page = page_of(&walrus());
    assert_has(
        &page,
        &["<dd>CVE-0000-0000</dd>", r"<code>purple\s+walrus</code>"],
    );
    assert_has(
        card(&page, "a <mark>purple walrus</mark><"),
        &[">Caught<", "condition 1", "Only by this rule"],
    );
    assert_has(
        card(&page, "</mark> and a grey seal"),
        &["Also caught by 1 other rule<"],
    );
    assert_has(
        card(&page, "one grey seal"),
        &["Not flagged", "Flagged by 1 other rule<"],
    );
    assert_has(
        card(&page, "a violet walrus"),
        &["Gets past this rule", "No rule catches it"],
    );
    assert_has(
        card(&page, "a mauve walrus"),
        &["Gets past this rule", "Caught by 1 other rule<"],
    );
}

#[test]
fn verdicts_are_the_real_ones_whatever_the_labels_say() {
    let page = page_of(&walrus().replace(r"purple\s+walrus", "violet|otter"));
    assert_has(card(&page, "a purple walrus<"), &[">Missed<"]);
    assert_has(card(&page, "<mark>otter</mark>"), &["Wrongly flagged"]);
    assert_has(
        card(&page, "<mark>violet</mark>"),
        &[">Caught<", "Wrong label: said to get past"],
    );
}

#[test]
fn a_match_is_marked_in_the_field_that_holds_it() {
    let case = "{input: an otter, tool_description: has tusks, notes: Not in the input}";
    let page =
        page_of(&walrus().replace("true_positives:", &format!("true_positives:\n    - {case}")));
    assert_has(
        card(&page, ">an otter<"),
        &[
            "tool_description",
            "has <mark>tusks</mark>",
            "Not in the input",
        ],
    );
}

#[test]
fn the_charts_count_rules_and_evasions() {
    let project = pack_with(walrus());
    project.run("report rules -o out").exits(0);
    let index = read(&project, "out/index.html");
    let count = |label: &str| {
        let bar = index
            .split_once(&format!("data-label=\"{label}\""))
            .unwrap()
            .1;
        bar.split("<span class=\"count\">")
            .nth(1)
            .unwrap()
            .split('<')
            .next()
            .unwrap()
    };
    assert_eq!(
        ["Passing", "Caught by others only", "Caught by no rule"].map(count),
        ["2", "1", "1"]
    );
    assert_has(
        &index,
        &[
            "href=\"pages/ATR-2026-DRAFT-00000A.html\">Purple walrus<",
            ">1 of 2 <",
        ],
    );
}

#[test]
fn markup_and_invisible_characters_stay_text() {
    let project = pack_with(WALRUS).with("rules/markup.yaml", MARKUP);
    project.run("report -o out").exits(0);
    let mut all = read(&project, "out/index.html");
    assert_eq!(pages(&project).len(), 3);
    all.extend(pages(&project).iter().map(|name| read(&project, name)));
    for live in [
        "<injected",
        "<img",
        "<iframe",
        "<svg injected",
        "<script>alert",
        "=\"javascript",
        "'\">",
    ] {
        assert!(!all.contains(live), "{live}");
    }
    assert!(!all.contains(['\0', '\u{200b}', '\u{202e}']));
    assert_has(
        &all,
        &[
            "&#60;injected",
            r"\u{202e}",
            "<mark>pur<span class=\"char\">U+200B</span>ple walrus",
        ],
    );
    assert_eq!(all.matches("href=\"http").count(), 1);
    assert_eq!(
        all.matches("content=\"default-src &#39;none&#39;;").count(),
        4
    );
}

#[test]
fn a_second_report_removes_its_stale_pages_and_nothing_else() {
    let project = pack_with(walrus()).with("out/notes.txt", "mine");
    project.run("report -o out").exits(0);
    let page = read(&project, WALRUS_PAGE);
    let project = project.with("out/pages/copy.html", &page);
    project.run("report rules/seal.yaml -o out").exits(0);
    assert!(!project.path().join(WALRUS_PAGE).exists());
    assert_eq!(pages(&project).len(), 2);
    assert_eq!(
        [
            read(&project, "out/notes.txt"),
            read(&project, "out/pages/copy.html")
        ],
        ["mine", &page]
    );
}

#[test]
fn a_file_in_the_way_stops_the_report_before_anything_is_written() {
    for name in ["out", "out/index.html", "out/pages", WALRUS_PAGE] {
        let project = pack_with(walrus()).with(name, "mine");
        project
            .run("report -o out")
            .exits(2)
            .says("give --output a new or empty folder");
        assert_eq!(read(&project, name), "mine");
        assert!(name == "out" || fs::read_dir(project.path().join("out")).unwrap().count() == 1);
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_is_not_written_through() {
    for name in ["out/index.html", "out/pages"] {
        let project = pack_with(WALRUS).with("out/notes.txt", "mine");
        std::os::unix::fs::symlink("../elsewhere", project.path().join(name)).unwrap();
        project.run("report -o out").exits(2).says("cannot write");
        assert!(!project.path().join("elsewhere").exists());
    }
}

#[test]
fn an_unreadable_rule_is_told_on_the_index() {
    let project = Project::new()
        .with("rules/seal.yaml", SEAL)
        .with("rules/broken.yaml", "id: [");
    project
        .run("report -o out")
        .exits(2)
        .says("The report is incomplete");
    assert_has(
        &read(&project, "out/index.html"),
        &["This report is incomplete", "broken.yaml:"],
    );
    project
        .run("report rules/broken.yaml -o none")
        .exits(2)
        .says("no rule could be read");
    assert!(!project.path().join("none").exists());
}

#[test]
fn traffic_redundancy_and_frameworks_are_shown() {
    let walrus = walrus().replace("cve: [CVE-0000-0000]", "owasp_agentic: ['ASI02:2026']");
    let twin = walrus.replace("00000A", "00000C") + "maturity: stable\n";
    let project = pack_with(walrus)
        .with("rules/twin.yaml", twin)
        .with("rules/broken.yaml", "[");
    let folder = project.path().to_str().unwrap();
    project
        .run(&format!("report {folder}/rules -o out"))
        .exits(2);
    let index = read(&project, "out/index.html");
    let page = read(&project, WALRUS_PAGE);
    assert_has(
        &page,
        &[
            "in traffic: call, definition, result",
            "also caught by <a href=\"ATR-2026-DRAFT-00000C.html",
        ],
    );
    let bars = [
        r#""ASI02:2026" data-rows="0 1""#,
        r#""ASI03:2026" data-rows="""#,
        r#""Can all be deleted together" data-rows="0 2""#,
    ];
    assert_has(&index, &bars);
    assert!(index.contains("rules/broken.yaml:") && !index.contains(folder));
}

#[test]
fn a_case_that_is_messages_shows_each_with_its_match() {
    let rule =
        with_attacks(&[&format!("messages: [{RESULT}, {CALL}]")]).replace("00000a", "00000A");
    assert_has(
        card(&page_of(&rule), "tools/call"),
        &[
            "a <mark>purple walrus</mark>",
            "a grey seal",
            "in traffic: call",
        ],
    );
}

#[test]
fn a_rule_that_was_not_judged_is_not_said_to_be_needed() {
    let retired = SEAL.replace("status: experimental", "status: deprecated");
    let untested = WALRUS.split("test_cases:").next().unwrap();
    let project = Project::new()
        .with("rules/a.yaml", WALRUS)
        .with("rules/b.yaml", retired)
        .with(
            "rules/c.yaml",
            untested
                .replace("00000a", "00000c")
                .replace("walrus", "otter"),
        );
    project.run("report -o out");
    let index = read(&project, "out/index.html");
    for (label, row) in [("Must stay", 0), ("Inactive", 1), ("Not known", 2)] {
        let bar = format!(r#""Redundancy" data-label="{label}" data-rows="{row}""#);
        assert_has(&index, &[&bar]);
    }
}
