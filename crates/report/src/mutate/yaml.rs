//! What gets past, as evasion tests that pass when they are pasted into their rule.

use std::io::{self, Write};

use atrx_runner::Mutant;
use serde_json::Value;

use super::rows::{Fate, WITHHELD};
use crate::output::Output;
use crate::{safe, words};

/// A document for each rule. What a rule already lists is left out.
pub(super) fn write(out: &mut Output, mutants: &[Mutant]) -> io::Result<()> {
    for (number, of_rule) in mutants
        .chunk_by(|a, b| a.result.rule.id == b.result.rule.id)
        .enumerate()
    {
        let past = of_rule
            .iter()
            .filter(|it| it.result.triggered() == Some(false) && !it.is_listed);
        let (withheld, past): (Vec<_>, Vec<_>) = past.partition(|mutant| mutant.is_withheld);
        let (start, end) = (
            if number > 0 { "---\n" } else { "" },
            if past.is_empty() { " []" } else { "" },
        );
        writeln!(
            out,
            "{start}# {}\nevasion_tests:{end}",
            safe::printable(&of_rule[0].result.rule.id)
        )?;
        past.into_iter()
            .try_for_each(|mutant| write_case(out, mutant))?;
        if !withheld.is_empty() {
            writeln!(
                out,
                "# {}: {WITHHELD}",
                words::count(withheld.len(), "respelling")
            )?;
        }
    }
    Ok(())
}

fn write_case(out: &mut Output, mutant: &Mutant) -> io::Result<()> {
    // JSON is YAML, and can escape every character that must not reach a terminal.
    let written = |value: &Value| atrx_source::escape::json(&value.to_string()).into_owned();
    for (number, (key, value)) in mutant.payload.iter().enumerate() {
        writeln!(
            out,
            "  {} {key}: {}",
            if number == 0 { '-' } else { ' ' },
            written(value)
        )?;
    }
    let fate = match Fate::of(mutant) {
        Fate::OnlyInTraffic => "A scan by atrx decodes it, and then this rule fires.".into(),
        Fate::OnlyByOthers => {
            format!(
                "Caught by {}.",
                words::list(mutant.caught_by.iter().map(|rule| &rule.id), 3)
            )
        }
        _ => "No rule catches it.".into(),
    };
    let notes = format!("Respells {}. {fate}", mutant.result.case.name());
    writeln!(
        out,
        "    expected: not_triggered\n    bypass_technique: {}",
        mutant.mutation
    )?;
    writeln!(out, "    notes: {}", written(&notes.into()))
}
