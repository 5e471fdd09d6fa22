//! `atrx mutate`: respell a rule's attacks, and list what gets past it.

mod text;
mod yaml;

use std::path::PathBuf;

use atrx_engine::{Engine, Level, SelectBy};
use atrx_runner::{CaseKind, Mutant};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::tested_packs::Packs;
use crate::writers::plain;
use crate::{flags, packs, safe};

const WITHHELD: &str = "<withheld: the case holds a credential; --show-secrets shows it>";

#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.help("The pack that may catch what the rule misses [default: the default pack]")))]
pub(crate) struct Args {
    /// A rule's file, a folder of rules, or the id of a rule in the pack (or its last part, 00042)
    rule: PathBuf,

    #[command(flatten)]
    rules: flags::Rules,

    #[command(flatten)]
    compat: flags::Compat,

    #[command(flatten)]
    results: flags::Results<Format>,

    /// List each respelling that gets past, not only the first of each kind
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
    /// What gets past, as `evasion_tests` to paste
    Yaml,
}

#[derive(Serialize)]
struct Row<'a> {
    rule: &'a str,
    index: usize,
    mutation: &'static str,
    text: &'a str,
    triggered: Option<bool>,
    in_traffic: Vec<&'static str>,
    caught_by: Vec<&'a str>,
    case: Map<String, Value>,
}

#[derive(Serialize)]
struct Summary {
    respellings: usize,
    triggered: usize,
    only_in_traffic: usize,
    only_by_others: usize,
    uncaught: usize,
    complete: bool,
}

/// The best that can be said of a respelling.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Triggered,
    /// It fails as a test, but a scan undoes it for the rule.
    OnlyInTraffic,
    OnlyByOthers,
    Uncaught,
    Undecided,
}

impl Fate {
    fn of(Mutant { result, caught_by, .. }: &Mutant) -> Self {
        match result.triggered() {
            None => Self::Undecided,
            Some(true) => Self::Triggered,
            Some(false) if !result.in_traffic.is_empty() => Self::OnlyInTraffic,
            Some(false) if caught_by.is_empty() => Self::Uncaught,
            Some(false) => Self::OnlyByOthers,
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let is_id = !args.rule.exists() && args.rule.extension().is_none() && args.rule.iter().count() == 1;
    let packs = Packs::load(if is_id { &[] } else { std::slice::from_ref(&args.rule) }, &args.rules.packs);
    packs::print_diagnostics(packs.diagnostics());
    let ids = Vec::from_iter(is_id.then(|| args.rule.to_string_lossy().into_owned()));
    let selected =
        packs::select(&packs.tested.pack, "the id", &ids, SelectBy::Id)?.unwrap_or(packs.tested.pack.clone());
    if selected.rules().is_empty() {
        return Err(Error::new(format!("no rule could be read from {}", packs.tested.name))
            .with_advice(packs::NAME_RULES));
    }
    output::note(packs.describe("Respelling the attacks of", selected.rules().len()));
    let mut out = Output::open(args.results.output.as_deref(), packs.files())?;

    let engine = Engine::new(packs.whole(), args.compat.options(flags::InLane::default()));
    let (mut mutants, mut errors) = (Vec::new(), Vec::new());
    for rule in selected.rules() {
        let (more, skipped) = atrx_runner::mutate(&engine, rule);
        for (case, why) in skipped {
            output::note(safe::printable(&format!("note: {}: {case} is not respelt: {why}", rule.id)));
        }
        let unread = atrx_runner::read_cases(rule, &[CaseKind::TruePositive]).1;
        errors.extend(unread.into_iter().filter(|diagnostic| diagnostic.level == Level::Error));
        errors.extend(
            more.iter().filter(|it| Fate::of(it) == Fate::Undecided).filter_map(|it| it.result.failure()),
        );
        mutants.extend(more);
    }
    packs::print_diagnostics(&errors);
    if mutants.is_empty() {
        return Err(Error::new("there is no attack to respell")
            .with_advice("add a true positive that the rule catches"));
    }

    let count = |fate| mutants.iter().filter(|mutant| Fate::of(mutant) == fate).count();
    let summary = Summary {
        respellings: mutants.len(),
        triggered: count(Fate::Triggered),
        only_in_traffic: count(Fate::OnlyInTraffic),
        only_by_others: count(Fate::OnlyByOthers),
        uncaught: count(Fate::Uncaught),
        complete: errors.is_empty() && packs.diagnostics().next().is_none(),
    };
    let rows = Vec::from_iter(mutants.iter().map(row));
    let written = match args.results.format.unwrap_or_default() {
        Format::Text => text::write(&mut out, &mutants, &summary, args.verbose),
        Format::Yaml => yaml::write(&mut out, &mutants),
        Format::Json => out.json_document(
            &json!({"format_version": plain::VERSION, "respellings": rows, "summary": summary}),
        ),
        Format::Jsonl => plain::json_lines(&mut out, &rows, &summary),
    };
    if summary.complete { Status::Clean } else { Status::Incomplete }
        .after(written.and_then(|()| out.close()))
}

fn text_of<'a>(mutant: &'a Mutant) -> &'a str {
    if mutant.is_withheld { WITHHELD } else { mutant.result.case.text() }
}

fn row<'a>(mutant: &'a Mutant) -> Row<'a> {
    let Mutant { mutation, payload, result, caught_by, is_withheld, .. } = mutant;
    Row {
        rule: &result.rule.id,
        index: result.case.index,
        mutation,
        text: text_of(mutant),
        triggered: result.triggered(),
        in_traffic: result.in_traffic.iter().map(|delivery| delivery.as_str()).collect(),
        caught_by: plain::ids(caught_by),
        case: if *is_withheld { Map::new() } else { payload.clone() },
    }
}
