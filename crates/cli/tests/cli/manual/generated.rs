//! The pages of the reference that are made from the product itself.

use std::collections::BTreeMap;

use atrx_engine::Pack;
use atrx_runner::{Lint, gate_kinds, lints};
use atrx_source::words;
use clap::{Arg, Command};
use serde_json::Value;

use super::read;
use crate::support::assert_current;

fn assert_page(name: &str, source: &str, text: &str) {
    let note =
        format!("<!-- Generated from {source}. CONTRIBUTING.md says how to write it again. -->");
    assert_current(
        &format!("docs/reference/{name}.md"),
        &format!("{note}\n\n{text}"),
    );
}

fn table<const COLUMNS: usize>(
    headings: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let mut text = format!(
        "| {} |\n|{}\n",
        headings.join(" | "),
        "---|".repeat(COLUMNS)
    );
    for row in rows {
        let cells = row.map(|cell| words::one_line(&cell).replace('|', "\\|"));
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}

fn quoted(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names = names.into_iter().map(|name| format!("`{}`", name.as_ref()));
    Vec::from_iter(names).join(", ")
}

#[test]
fn the_page_of_commands_is_current() {
    let mut atrx = atrx::command().disable_help_subcommand(true);
    atrx.build();
    let about = |command: &Command| command.get_about().unwrap().to_string();
    let index = atrx.get_subcommands().map(|command| {
        let name = command.get_name();
        [format!("[`{name}`](#atrx-{name})"), about(command)]
    });
    let mut text = format!(
        "# Commands\n\n`atrx COMMAND --help` prints the same. [Exit statuses](limits.md#exit-statuses) are on another page.\n\n{}\n\
         ## Options of every command\n\n{}",
        table(["command", "what it does"], index),
        options(atrx.get_arguments().filter(|option| option.is_global_set())),
    );
    for command in atrx.get_subcommands_mut() {
        let usage = command.render_usage().to_string().replace("Usage: ", "");
        text += &format!(
            "\n## atrx {}\n\n{}.\n\n`{usage}`\n",
            command.get_name(),
            about(command)
        );
        let is_own = |option: &&Arg| !option.is_global_set() && option.get_id() != "help";
        let own = Vec::from_iter(command.get_arguments().filter(is_own));
        if !own.is_empty() {
            text += &format!("\n{}", options(own));
        }
        if let Some(more) = command.get_after_help() {
            text += &format!("\n```text\n{more}\n```\n");
        }
    }
    assert_page("commands", "the commands' help", &text);
}

fn options<'a>(options: impl IntoIterator<Item = &'a Arg>) -> String {
    let shown = options.into_iter().filter(|option| !option.is_hide_set());
    table(["option", "meaning", "default"], shown.map(option_row))
}

fn option_row(option: &Arg) -> [String; 3] {
    let short = option.get_short().map(|short| format!("-{short}"));
    let help = option.get_help().unwrap().to_string();
    // A default that takes words to tell is written in the help.
    let (help, default) = match help.split_once(" [default: ") {
        Some((help, default)) => (help, default.trim_end_matches(']').into()),
        None if option.get_action().takes_values() => (
            &*help,
            quoted(
                option
                    .get_default_values()
                    .iter()
                    .map(|value| value.to_string_lossy()),
            ),
        ),
        None => (&*help, String::new()),
    };
    let values = option.get_possible_values();
    let meaning = if values.is_empty() || values[0].get_name() == "true" {
        format!("{help}.")
    } else {
        format!(
            "{help}. One of {}.",
            quoted(values.iter().map(|value| value.get_name()))
        )
    };
    [
        quoted(short.into_iter().chain([option.to_string()])),
        meaning,
        default,
    ]
}

#[test]
fn the_page_of_settings_is_current() {
    let schema = serde_json::from_str(&read("schema/config.schema.json")).unwrap();
    assert_page(
        "settings",
        "schema/config.schema.json",
        &settings("# Settings", "", &schema),
    );
}

/// The section on the table at `path`, and then those on the tables inside it.
fn settings(heading: &str, path: &str, schema: &Value) -> String {
    let mut rows = Vec::new();
    let mut inner = String::new();
    for (key, value) in schema["properties"].as_object().unwrap() {
        let path = format!("{path}.{key}");
        let name = &path[1..];
        if value.get("properties").is_some() {
            inner += &settings(&format!("\n## `[{name}]`"), &path, value);
        } else if value["items"].get("properties").is_some() {
            inner += &settings(&format!("\n### `[[{name}]]`"), &path, &value["items"]);
        } else {
            rows.push([quoted([key]), kind_of(value), description(value)]);
        }
    }
    let keys = table(["key", "value", "meaning"], rows);
    format!("{heading}\n\n{}\n\n{keys}{inner}", description(schema))
}

fn description(schema: &Value) -> String {
    schema["description"]
        .as_str()
        .expect("every setting is described")
        .into()
}

fn kind_of(schema: &Value) -> String {
    if let Some(values) = schema["enum"].as_array() {
        return quoted(values.iter().map(|value| value.as_str().unwrap()));
    }
    match (schema["type"].as_str(), schema.get("const")) {
        (Some("array"), _) => format!("list of {}s", kind_of(&schema["items"])),
        (Some(kind), _) => kind.into(),
        (None, Some(only)) => format!("`{only}`"),
        (None, None) => {
            let kinds = schema["type"].as_array().unwrap().iter();
            Vec::from_iter(kinds.map(|kind| kind.as_str().unwrap())).join(" or ")
        }
    }
}

#[test]
fn the_page_of_lints_is_current() {
    let is_of_gate = |lint: &Lint| gate_kinds().any(|kind| kind.code == lint.code);
    let mut text = String::from(
        "# Lints\n\nEvery problem that atrx reports about a rule has a code. `atrx validate --explain CODE` prints the same as this page.\n\
         You can [change the level](testing.md#validating) of a lint, and [waive](gate.md#waivers-and-stricter-settings) a regression.\n",
    );
    for (heading, wanted) in [
        ("Loading, validating and testing", false),
        ("The gate", true),
    ] {
        let mut all = Vec::from_iter(lints().filter(|lint| is_of_gate(lint) == wanted));
        all.sort_by_key(|lint| lint.code);
        let index = all.iter().map(|lint| {
            let link = format!("[`{0}`](#{0})", lint.code);
            [link, words::level(lint.level).into(), lint.summary.into()]
        });
        text += &format!(
            "\n## {heading}\n\n{}",
            table(["code", "level", "when"], index)
        );
        for lint in all {
            let explanation = lint.explanation.trim_end();
            text += &format!(
                "\n### {}\n\nReported when {}.\n\n{explanation}\n",
                lint.code, lint.summary
            );
        }
    }
    assert_page("lints", "the lints' explanations", &text);
}

#[test]
fn the_page_of_built_in_rules_is_current() {
    let pack = Pack::builtin();
    let mut by_category: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for rule in pack.rules() {
        let file = rule.source.name().rsplit('/').next().unwrap();
        let description = rule.metadata().description.as_ref().unwrap();
        by_category.entry(&rule.category).or_default().push([
            quoted(rule.id.rsplit('-').take(1)),
            rule.severity.to_string(),
            format!("[{}](../../rules/{}/{file})", rule.title, rule.category),
            description.value.clone(),
        ]);
    }
    let mut text = format!(
        "# Built-in rules\n\nThe built-in pack has {} rules. Each id starts with `ATR-2026-DRAFT-`, and options such as `--exclude` take its last part.\n\
         A rule's file lists its known false positives, and its evasion tests show what gets past it. [Detection](detection.md) says how well they do.\n",
        pack.rules().len()
    );
    for (category, rows) in by_category {
        text += &format!(
            "\n## {category}\n\n{}",
            table(["id", "severity", "rule", "what it finds"], rows)
        );
    }
    assert_page("built-in-rules", "rules/", &text);
}
