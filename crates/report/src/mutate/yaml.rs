//! What gets past, as evasion tests that pass when they are pasted into their rule.

use std::io::{self, Write};

use atrx_engine::TRAFFIC_CASES;
use atrx_runner::Mutant;
use serde_json::Value;

use super::rows::{MutantOutcome, WITHHELD};
use crate::output::Output;
use crate::{safe, words};

/// Writes a YAML document for each rule.
pub(super) fn write(out: &mut Output, mutants: &[Mutant]) -> io::Result<()> {
    let by_rule = mutants.chunk_by(|a, b| a.result.rule.id == b.result.rule.id);
    for (index, of_rule) in by_rule.enumerate() {
        if index > 0 {
            writeln!(out, "---")?;
        }
        write_rule(out, of_rule)?;
    }
    Ok(())
}

/// What the rule already lists is left out.
fn write_rule(out: &mut Output, mutants: &[Mutant]) -> io::Result<()> {
    let mut shown = Vec::new();
    let mut withheld = 0_usize;
    for mutant in mutants {
        if mutant.result.triggered() != Some(false) || mutant.is_listed {
            continue;
        }
        if mutant.is_withheld {
            withheld += 1;
        } else {
            shown.push(mutant);
        }
    }
    writeln!(out, "# {}", safe::printable(&mutants[0].result.rule.id))?;
    if shown.is_empty() {
        writeln!(out, "evasion_tests: []")?;
    }
    let (messages, texts): (Vec<_>, Vec<_>) = shown
        .into_iter()
        .partition(|mutant| mutant.result.case.log.is_some());
    write_list(out, "", &texts)?;
    if !messages.is_empty() {
        writeln!(out, "{TRAFFIC_CASES}:")?;
        write_list(out, "  ", &messages)?;
    }
    if withheld > 0 {
        let respellings = words::count(withheld, "respelling");
        writeln!(out, "# {respellings}: {WITHHELD}")?;
    }
    Ok(())
}

fn write_list(out: &mut Output, indent: &str, mutants: &[&Mutant]) -> io::Result<()> {
    if !mutants.is_empty() {
        writeln!(out, "{indent}evasion_tests:")?;
    }
    for mutant in mutants {
        write_case(out, indent, mutant)?;
    }
    Ok(())
}

fn write_case(out: &mut Output, indent: &str, mutant: &Mutant) -> io::Result<()> {
    for (index, (key, value)) in mutant.payload.iter().enumerate() {
        let bullet = if index == 0 { '-' } else { ' ' };
        writeln!(out, "{indent}  {bullet} {key}: {}", to_yaml(value))?;
    }
    writeln!(out, "{indent}    expected: not_triggered")?;
    writeln!(out, "{indent}    bypass_technique: {}", mutant.mutation)?;
    let outcome = match MutantOutcome::of(mutant) {
        MutantOutcome::OnlyInTraffic => {
            "A scan by atrx decodes it, and then this rule fires.".into()
        }
        MutantOutcome::OnlyByOthers => {
            let ids = mutant.caught_by.iter().map(|rule| &rule.id);
            format!("Caught by {}.", words::list(ids, 3))
        }
        _ => "No rule catches it.".into(),
    };
    let notes = format!("Respells {}. {outcome}", mutant.result.case.name());
    writeln!(out, "{indent}    notes: {}", to_yaml(&notes.into()))
}

/// JSON is YAML, and can escape every character that must not reach a terminal.
fn to_yaml(value: &Value) -> String {
    atrx_source::escape::json(&value.to_string()).into_owned()
}
