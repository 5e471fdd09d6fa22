//! Setting a scan up: its inputs, rules, policies and output.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use atrx_engine::{Engine, EventKind, Loaded, Pack};
use atrx_logs::{Account, Baseline, Input, Scanner, View, Wanted};
use jiff::Timestamp;

use super::progress::Progress;
use super::run::ScanRun;
use super::{Reporter, Settings, baseline};
use crate::output::{self, Output};
use crate::status::{Error, Status};
use crate::{destination, files, interrupt, packs, policies, safe};

pub(super) struct Job<'a> {
    pub(super) paths: &'a [PathBuf],
    pub(super) wanted: Wanted,
    pub(super) settings: &'a Settings,
    pub(super) packs: Vec<PathBuf>,
    pub(super) view: View<'a>,
    /// The file that the settings came from.
    pub(super) config: Option<PathBuf>,
    pub(super) output: Option<&'a Path>,
    pub(super) write_baseline: Option<PathBuf>,
    /// Results are written while the scan runs.
    pub(super) streams: bool,
}

/// What a scan was asked to cover, for a report that says so.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) only_skills: bool,
    pub(super) reads_conversation: bool,
    pub(super) period: [Option<Timestamp>; 2],
}

impl Job<'_> {
    pub(super) fn run(
        self,
        reporter: impl FnOnce(&Loaded, Scope) -> io::Result<Box<dyn Reporter>>,
    ) -> Result<Status, Error> {
        let Self { settings, view, .. } = self;
        if settings.mask_secrets == Some(false) {
            safe::set_shows_secrets(true);
        }
        let accepted = settings.baseline.as_deref().map(baseline::read).transpose()?.unwrap_or_default();
        let policies = settings.policy.as_deref().map(policies::load).transpose()?;
        let mut inputs = files::inputs(self.paths, self.wanted)?;
        let loaded = packs::load(&self.packs)?;
        self.leave_out_own_files(&mut inputs, &loaded);
        let engine = engine(loaded.pack.clone(), settings)?;
        let read = inputs.iter().filter_map(Input::path).chain(loaded.files()).chain(self.own_files());
        let out = Output::open(self.output, read)?;
        let scope = Scope {
            only_skills: inputs.iter().all(Input::is_skill),
            reads_conversation: settings.conversation.unwrap_or_default(),
            period: [view.since, view.until],
        };
        let mut account = Account::new(&loaded.pack);
        (account.baseline, account.ignores) = (accepted, settings.ignore.for_pack(&loaded.pack));
        account.is_redacted = settings.redact.unwrap_or_default();
        let with_text = account.ignores.iter().filter(|ignore| ignore.matched.is_some());
        let lists_matches_of = &Vec::from_iter(with_text.flat_map(|ignore| ignore.ids.iter().cloned()));
        let scanner = Scanner::new(&engine)
            .with_jobs(rayon::current_num_threads())
            .with_limits(settings.limits())
            .with_conversation(scope.reads_conversation)
            .with_view(View { lists_matches_of, ..view })
            .with_time_from_environment();
        let scanner = policies.as_ref().map_or(scanner, |policies| scanner.with_policies(policies));
        // Rows that stream to the terminal would run into the progress line.
        let has_terminal = self.streams && self.output.is_none() && io::stdout().is_terminal();
        let run = ScanRun {
            reporter: reporter(&loaded, scope)?,
            out,
            account,
            status: packs::status(&loaded),
            fail_on: settings.fail_on,
            draft: self.write_baseline.map(|path| (Baseline::default(), path)),
            progress: (!has_terminal).then(|| Progress::new(inputs.len())),
            unmet_session: view.session.map(Into::into),
        };
        let status = drive(scanner, inputs, run, &engine);
        // Freeing a large pack takes a tenth as long as loading it, and an exit need not wait for that.
        let _ = std::thread::Builder::new().spawn(move || drop((engine, loaded)));
        status
    }

    fn own_files(&self) -> impl Iterator<Item = &Path> {
        let files = [&self.config, &self.settings.policy, &self.settings.baseline, &self.write_baseline];
        files.into_iter().filter_map(Option::as_deref)
    }

    /// A folder that is scanned often holds them. One that was asked for by name stays.
    fn leave_out_own_files(&self, inputs: &mut Vec<Input<'_>>, loaded: &Loaded) {
        let last_report = self.output.filter(|path| path.is_file() && destination::is_report(path));
        inputs.retain(|input| {
            let Some(path) = input.path() else { return true };
            // Under a skill any text is scanned, and rules quote attacks.
            let rules = input.is_skill().then(|| loaded.files()).into_iter().flatten();
            let mut own = self.own_files().chain(last_report).chain(rules);
            !own.any(|own| own.file_name() == path.file_name() && files::is_same(own, path))
                || self.paths.iter().any(|named| named == path)
        });
    }
}

/// Scans to the end, or to Ctrl-C.
fn drive(
    scanner: Scanner<'_>,
    inputs: Vec<Input<'_>>,
    run: ScanRun,
    engine: &Engine,
) -> Result<Status, Error> {
    let run = Mutex::new(Some(run));
    let lock = || run.lock().expect("a panic has ended the scan");
    // Once Ctrl-C has taken the run, nothing is left to read for.
    let update =
        |update| lock().as_mut().map_or(Err(io::ErrorKind::Interrupted.into()), |run| run.update(update));
    let written = interrupt::during(
        || scanner.scan(inputs, update),
        || lock().take().into_iter().for_each(|run| run.interrupt(engine)),
    );
    let run = lock().take();
    run.map_or(Ok(Status::Incomplete), |run| run.finish(written.map(drop), engine))
}

/// An engine for the rules that `settings` pick.
fn engine(pack: Pack, settings: &Settings) -> Result<Engine, Error> {
    let pack = packs::narrow(pack, &settings.include, &settings.exclude, settings.severity)?;
    let mut options = settings.compat.options(settings.lane);
    options.keep_suppressed = settings.show_suppressed.unwrap_or_default();
    let engine = Engine::new(pack, options);
    // Every rule that can fire at all applies to this kind of event.
    if !engine.pack().reported().any(|rule| engine.applies(rule, EventKind::McpExchange)) {
        output::note(
            "warning: no rule can fire; check --include, --exclude, --lane, --severity and the rules' status",
        );
    }
    Ok(engine)
}
