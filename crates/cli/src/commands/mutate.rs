//! `atrx mutate`: respell a rule's attacks, and list what gets past it.

use std::path::PathBuf;
use std::slice;

use atrx_engine::{Engine, Level, SelectBy};
use atrx_report::mutate::{self, Format};
use atrx_report::output;
use atrx_report::{Status, safe};
use atrx_runner::CaseKind;

use crate::error::{self, Error};
use crate::packs;
use crate::settings::flags;
use crate::tested_packs::TestedPacks;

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

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let is_id =
        !args.rule.exists() && args.rule.extension().is_none() && args.rule.iter().count() == 1;
    let paths = if is_id {
        &[]
    } else {
        slice::from_ref(&args.rule)
    };
    let packs = TestedPacks::load(paths, &args.rules.packs);
    packs::print_diagnostics(packs.diagnostics());
    let mut selected = packs.tested.pack.clone();
    if is_id {
        let id = args.rule.to_string_lossy().into_owned();
        let picked = packs::select(&selected, "the id", &[id], SelectBy::Id)?;
        selected.retain(|rule| picked.contains(&rule.id));
    }
    if selected.rules().is_empty() {
        return Err(
            Error::new(format!("no rule could be read from {}", packs.tested.name))
                .with_advice(packs::NAME_RULES),
        );
    }
    output::note(packs.describe("Respelling the attacks of", selected.rules().len()));
    let mut out = args.results.open(packs.files())?;

    let engine = Engine::new(packs.whole(), args.compat.options(flags::InLane::default()));
    let mut mutants = Vec::new();
    let mut errors = Vec::new();
    for rule in selected.rules() {
        let respellings = atrx_runner::mutate(&engine, rule);
        for (case, reason) in respellings.skipped {
            let note = format!("note: {}: {case} is not respelt: {reason}", rule.id);
            output::note(safe::printable(&note));
        }
        let (_, mut diagnostics) = atrx_runner::read_cases(rule, &[CaseKind::TruePositive]);
        diagnostics.retain(|diagnostic| diagnostic.level == Level::Error);
        errors.extend(diagnostics);
        for mutant in respellings.tried {
            if mutant.result.triggered().is_none() {
                errors.extend(mutant.result.failure());
            }
            mutants.push(mutant);
        }
    }
    packs::print_diagnostics(&errors);
    if mutants.is_empty() {
        return Err(Error::new("there is no attack to respell")
            .with_advice("add a true positive that the rule catches"));
    }

    let is_complete = errors.is_empty() && packs.diagnostics().next().is_none();
    let written = mutate::write(
        &mut out,
        args.results.format(),
        &mutants,
        is_complete,
        args.verbose,
    );
    error::close(out, written, error::clean_if(is_complete))
}
