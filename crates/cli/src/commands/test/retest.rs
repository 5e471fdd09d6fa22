//! One run of `--watch`: it loads and tests again only what a change can affect.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use atrx_engine::{Engine, Pack, Rule};
use atrx_report::Status;
use atrx_report::output::Output;
use atrx_report::test::{self, Format, Standings, TestRun, Update};
use atrx_source::Stamp;

use super::args::{Args, no_case_to_run};
use crate::error::Error;
use crate::packs;
use crate::tested_packs::TestedPacks;

/// What one run leaves for the next.
#[derive(Default)]
pub(super) struct Retester {
    /// The files and folders that `packs` were read from.
    places: Vec<PathBuf>,
    packs: TestedPacks,
    /// The logs that cases name, each as it was before it was read.
    logs: HashMap<PathBuf, Option<Stamp>>,
    /// All the rules of the last run that had results.
    last_tested: Option<Pack>,
    standings: Standings,
}

impl Retester {
    /// Returns the status that a run of all the selected rules would have.
    pub(super) fn run(&mut self, args: &Args) -> Result<Status, Error> {
        self.reload(args);
        let packs = &self.packs;
        packs::print_diagnostics(packs.diagnostics());
        let mut out = args.open_output(packs)?;
        let selected = args.filters.select(&packs.tested.pack)?;
        let engine = Engine::new(packs.whole(), args.compat.options(args.lane));

        // A program or a file needs the whole report each time, and has no place for changes.
        let format = args.results.format();
        let is_for_screen = matches!(format, Format::Text) && args.results.output.is_none();
        let earlier = self.last_tested.replace(engine.pack().clone());
        let earlier = earlier.filter(|_| is_for_screen);
        // The report on a few rules is short already, and names the other rules that match a case.
        let is_long = !format.lists_cases(selected.rules().len(), false);
        let edits = match &earlier {
            Some(earlier) if is_long => Some(Edits::new(earlier, engine.pack())),
            _ => None,
        };

        let mut rules = selected.clone();
        if let Some(edits) = &edits {
            rules.retain(|rule| edits.affect(rule));
        }
        let run = args.test_rules(packs, &engine, &rules);
        let update = self.standings.update(&run, &selected);
        if earlier.is_some() {
            update.write_changes(&mut out)?;
            out.flush()?;
        }
        write_results(&mut out, args, run, &update, edits.as_ref())?;
        // A watch has no verdict to keep, and must learn that its reader has gone.
        out.close()?;
        if update.nothing_ran() {
            return Err(no_case_to_run());
        }
        Ok(update.status())
    }

    pub(super) fn has_log_changed(&self) -> bool {
        self.logs
            .iter()
            .any(|(log, stamp)| Stamp::of(log) != *stamp)
    }

    /// A rule whose file and logs are as they were stays the same value, which is how [`Edits`]
    /// knows it.
    fn reload(&mut self, args: &Args) {
        // The places decide which folder a rule's logs must lie in.
        let places = TestedPacks::places(&args.paths, &args.rules.packs);
        if places != self.places {
            self.places = places;
            self.packs = TestedPacks::default();
        }
        let mut unchanged = std::mem::take(&mut self.logs);
        unchanged.retain(|log, stamp| Stamp::of(log) == *stamp);
        let tested = &mut self.packs.tested.pack;
        tested.retain(|rule| rule.logs().all(|log| unchanged.contains_key(&log)));

        self.packs = self.packs.reload(&args.paths, &args.rules.packs);
        for log in self.packs.logs() {
            let stamp = match unchanged.get(&log) {
                Some(stamp) => *stamp,
                None => Stamp::of(&log),
            };
            self.logs.insert(log, stamp);
        }
    }
}

/// Writes the usual report, or after `edits` only what concerns them.
fn write_results(
    out: &mut Output,
    args: &Args,
    mut run: TestRun<'_>,
    update: &Update,
    edits: Option<&Edits<'_>>,
) -> io::Result<()> {
    let Some(edits) = edits else {
        packs::print_diagnostics(run.report.diagnostics());
        return test::write(out, args.results.format(), &run, args.verbose);
    };
    run.report.rules.retain(|tested| {
        let id = tested.rule.id.as_str();
        edits.ids.contains(id) || update.has_changed(id)
    });
    packs::print_diagnostics(run.report.diagnostics());
    update.write_rest(out, &run, args.verbose)
}

/// The rules that were added, changed or removed between two loads.
struct Edits<'p> {
    packs: [&'p Pack; 2],
    ids: HashSet<&'p str>,
    /// One of them may run out of budget on any other rule's case, which is an error there.
    affect_all: bool,
}

impl<'p> Edits<'p> {
    fn new(earlier: &'p Pack, now: &'p Pack) -> Self {
        let mut ids = HashSet::new();
        let mut affect_all = false;
        for (pack, other) in [(earlier, now), (now, earlier)] {
            for rule in pack.rules() {
                let is_kept = other
                    .get(&rule.id)
                    .is_some_and(|same| Arc::ptr_eq(same, rule));
                if !is_kept {
                    ids.insert(rule.id.as_str());
                    affect_all = affect_all || rule.has_backreference();
                }
            }
        }
        Self {
            packs: [earlier, now],
            ids,
            affect_all,
        }
    }

    /// Whether the results of `rule` may have changed: it was edited, or it reads the findings of a
    /// rule that was.
    fn affect(&self, rule: &Rule) -> bool {
        let is_edited = |rule: &Rule| self.ids.contains(rule.id.as_str());
        let mut sources = self.packs.iter().flat_map(|pack| pack.sources_of(rule));
        self.affect_all || is_edited(rule) || sources.any(is_edited)
    }
}
