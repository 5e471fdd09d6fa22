//! `atrx coverage`: the rules for each id of the public frameworks, and the rules that could go.

mod text;

use std::path::PathBuf;

use atrx_engine::{Engine, Level};
use atrx_runner::{CaseKind, Cited, Outcome};
use serde::Serialize;
use serde_json::json;

use crate::output::Output;
use crate::status::{Error, Status};
use crate::writers::plain::{Format, VERSION, ids, json_lines};
use crate::{flags, packs};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs [default: the default pack]
    #[arg(value_name = "PACK")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    #[command(flatten)]
    results: flags::Results<Format>,

    /// Name every rule, however many there are
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Serialize)]
struct IdRow<'a> {
    framework: &'static str,
    id: &'a str,
    title: &'a str,
    rules: Vec<&'a str>,
    idle_rules: Vec<&'a str>,
}

#[derive(Serialize)]
struct RuleRow<'a> {
    rule: &'a str,
    redundant: bool,
    covered_by: Vec<&'a str>,
    has_own_attack: Option<bool>,
    title: &'a str,
    file: &'a str,
}

#[derive(Serialize)]
struct Summary<'a> {
    rules: usize,
    rules_redundant: usize,
    rules_without_own_attack: usize,
    ids_without_rules: Vec<&'a str>,
    complete: bool,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let loaded = packs::load(&[args.rules.packs, args.paths].concat())?;
    let mut out = Output::open(args.results.output.as_deref(), loaded.files())?;
    let engine = Engine::new(loaded.pack.clone(), flags::default_options());
    let report = atrx_runner::run_briefly(&engine, |_| true, &CaseKind::ALL);
    let undecided =
        report.cases().filter(|result| result.outcome == Outcome::OutOfBudget).filter_map(|it| it.failure());
    let errors =
        Vec::from_iter(report.diagnostics().filter(|it| it.level == Level::Error).cloned().chain(undecided));
    packs::print_diagnostics(&errors);
    let status = if errors.is_empty() { packs::status(&loaded) } else { Status::Incomplete };

    let cited = atrx_runner::cited(engine.pack());
    let id_rows =
        Vec::from_iter(cited.iter().map(|Cited { framework, id, title, rules, idle_rules, .. }| IdRow {
            framework: framework.key,
            id,
            title,
            rules: ids(rules),
            idle_rules: ids(idle_rules),
        }));
    let rules =
        report.rules.iter().zip(atrx_runner::redundant(&engine, &report)).map(|(tested, heirs)| RuleRow {
            rule: &tested.rule.id,
            redundant: heirs.is_some(),
            covered_by: ids(&heirs.unwrap_or_default()),
            has_own_attack: tested.has_own_attack(),
            title: &tested.rule.title,
            file: tested.rule.source.name(),
        });
    let rules = Vec::from_iter(rules);
    let summary = Summary {
        rules: rules.len(),
        rules_redundant: rules.iter().filter(|row| row.redundant).count(),
        rules_without_own_attack: report.without_own_attack().count(),
        ids_without_rules: cited.iter().filter(|it| it.is_gap()).map(|it| it.id.as_str()).collect(),
        complete: status == Status::Clean,
    };
    let written = match args.results.format.unwrap_or_default() {
        Format::Text => text::write(&mut out, &cited, &rules, &summary, args.verbose),
        Format::Json => out.json_document(
            &json!({"format_version": VERSION, "ids": id_rows, "rules": rules, "summary": summary}),
        ),
        Format::Jsonl => (id_rows.iter().try_for_each(|row| out.json_line(row)))
            .and_then(|()| json_lines(&mut out, &rules, &summary)),
    };
    status.after(written.and_then(|()| out.close()))
}
