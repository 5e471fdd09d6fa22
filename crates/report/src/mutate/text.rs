//! What gets past, for people: by rule, then by kind of respelling.

use std::io::{self, Write};

use atrx_runner::Mutant;

use super::rows::{Fate, Summary, text_of};
use crate::output::{self, Output, Palette};
use crate::safe::{printable, shortened};
use crate::words::{self, count, number};

const TEXT_WIDTH: usize = 90;

pub(super) fn write(
    out: &mut Output,
    mutants: &[Mutant],
    summary: &Summary,
    verbose: bool,
) -> io::Result<()> {
    for of_rule in mutants.chunk_by(|a, b| a.result.rule.id == b.result.rule.id) {
        write_rule(out, of_rule, if verbose { usize::MAX } else { 1 })?;
    }
    let Summary {
        respellings,
        triggered,
        only_in_traffic,
        only_by_others,
        uncaught,
        ..
    } = *summary;
    writeln!(
        out,
        "The rule catches {} of {}.",
        number(triggered),
        count(respellings, "respelling")
    )?;
    output::counts(
        out,
        &[
            (
                only_in_traffic as u64,
                "respelling",
                "caught only in a scan, which decodes them",
            ),
            (
                only_by_others as u64,
                "respelling",
                "caught only by other rules",
            ),
            (uncaught as u64, "respelling", "caught by no rule"),
        ],
    )?;
    if triggered < respellings {
        writeln!(
            out,
            "--format yaml prints them as `evasion_tests`. Keep those that would still work as attacks."
        )?;
    }
    Ok(())
}

fn write_rule(out: &mut Output, mutants: &[Mutant], examples: usize) -> io::Result<()> {
    let (
        Palette {
            bold,
            good,
            bad,
            warn,
            dim,
        },
        rule,
    ) = (out.palette(), mutants[0].result.rule);
    writeln!(
        out,
        "{bold}{}  {}{bold:#}",
        printable(&rule.id),
        shortened(&rule.title, 100)
    )?;
    let (mut kinds, mut caught, mut decoded) = (Vec::from_iter(mutants), Vec::new(), Vec::new());
    kinds.sort_by_key(|mutant| mutant.mutation);
    for kind in kinds.chunk_by(|a, b| a.mutation == b.mutation) {
        let mut past = Vec::from_iter(
            kind.iter()
                .filter(|it| matches!(Fate::of(it), Fate::OnlyByOthers | Fate::Uncaught)),
        );
        past.sort_by_key(|mutant| !mutant.caught_by.is_empty());
        if past.is_empty() {
            let is_plain = kind
                .iter()
                .all(|mutant| Fate::of(mutant) != Fate::OnlyInTraffic);
            if is_plain { &mut caught } else { &mut decoded }.push(kind[0].mutation);
            continue;
        }
        let uncaught = past
            .iter()
            .filter(|mutant| mutant.caught_by.is_empty())
            .count();
        let style = if uncaught > 0 { bad } else { warn };
        write!(
            out,
            "  {style}{}{style:#}: {} of {} past the rule, ",
            kind[0].mutation,
            past.len(),
            kind.len()
        )?;
        writeln!(out, "{uncaught} past the pack")?;
        for mutant @ Mutant {
            result, caught_by, ..
        } in past.into_iter().take(examples)
        {
            // Escapes lengthen the text, so it is cut again after them.
            let text = shortened(&shortened(text_of(mutant), TEXT_WIDTH), TEXT_WIDTH);
            let others = words::list(caught_by.iter().map(|rule| &rule.id), 2);
            let others = if others.is_empty() {
                others
            } else {
                format!("  (caught by {others})")
            };
            writeln!(
                out,
                "    {dim}line {}{dim:#}  {text}{dim}{}{dim:#}",
                result.position().0,
                printable(&others)
            )?;
        }
    }
    for (names, label) in [(decoded, "caught in a scan"), (caught, "caught")] {
        if !names.is_empty() {
            writeln!(out, "  {good}{label}{good:#}: {}", names.join(", "))?;
        }
    }
    writeln!(out)
}
