//! Setting a scan up: its inputs, rules, policies and output.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use atrx_engine::{Engine, LoadedPack, Options, Pack};
use atrx_logs::{Baseline, Input, InputFilter, Scanner};
use atrx_report::output::{self, Output};
use atrx_report::scan::{ScanScope, Setup, Writer};
use atrx_report::{Status, files, is_report, safe};

use super::baseline::{self, Draft};
use super::progress::Progress;
use super::redaction;
use super::run::ScanRun;
use crate::error::Error;
use crate::settings::scan::ScanSettings;
use crate::{inputs, packs, policies};

pub(crate) struct Job<'a> {
    pub(crate) paths: &'a [PathBuf],
    pub(crate) filter: InputFilter,
    pub(crate) settings: &'a ScanSettings,
    pub(crate) packs: Vec<PathBuf>,
    /// The one session that is reported, if not all are.
    pub(crate) session: Option<&'a str>,
    pub(crate) lists_calls: bool,
    /// The file that the settings came from.
    pub(crate) config: Option<PathBuf>,
    pub(crate) output: Option<&'a Path>,
    pub(crate) write_baseline: Option<PathBuf>,
    /// Results are written while the scan runs.
    pub(crate) streams: bool,
}

impl Job<'_> {
    /// Scans the inputs, and gives the results to what `writer` makes.
    pub(crate) fn run(
        self,
        writer: impl FnOnce(Output, &Setup<'_>) -> io::Result<Writer>,
    ) -> Result<Status, Error> {
        let settings = self.settings;
        let period = settings.period()?;
        if settings.mask_secrets == Some(false) {
            safe::set_shows_secrets(true);
        }
        let accepted = match &settings.baseline {
            // The first of a series of scans starts the file.
            Some(path) if self.write_baseline.is_some() && baseline::is_unwritten(path) => {
                Baseline::default()
            }
            Some(path) => baseline::read(path)?,
            None => Baseline::default(),
        };
        let pseudonyms = (settings.redact == Some(true)).then(redaction::pseudonyms);
        let policies = settings.policy.as_deref().map(policies::load).transpose()?;
        let mut inputs = inputs::find(self.paths, self.filter)?;
        let loaded = packs::load(&self.packs)?;
        self.leave_out_own_files(&mut inputs, &loaded);
        let engine = engine(loaded.pack.clone(), settings)?;
        let ignores = settings.ignore.for_pack(&loaded.pack);
        let vets = self.filter == InputFilter::Skills;
        let scope = ScanScope {
            only_skills: vets || inputs.iter().all(Input::is_skill),
            vets,
            reads_conversation: settings.conversation.unwrap_or_default(),
            period,
        };

        let mut scanner = Scanner::new(&engine)
            .with_jobs(rayon::current_num_threads())
            .with_limits(settings.limits())
            .with_conversation(scope.reads_conversation)
            .with_own_hosts(&settings.own_hosts.hosts)
            .with_period(period)
            .with_ignores(&ignores)
            .with_baseline(&accepted)
            .with_calls(self.lists_calls)
            .with_time_from_environment();
        if let Some(policies) = &policies {
            scanner = scanner.with_policies(policies);
        }
        if let Some(pseudonyms) = &pseudonyms {
            scanner = scanner.with_redaction(pseudonyms);
        }
        if let Some(id) = self.session {
            scanner = scanner.with_session(id);
        }

        let read = inputs
            .iter()
            .filter_map(Input::path)
            .chain(loaded.files())
            .chain(self.own_files());
        let out = Output::open(self.output, read)?;
        let setup = Setup {
            paths: self.paths,
            loaded: &loaded,
            scope,
            group_by: settings.group_by,
            examples: settings.examples,
        };
        // Rows that stream to the terminal would run into the progress line.
        let has_terminal = self.streams && self.output.is_none() && io::stdout().is_terminal();
        let run = ScanRun {
            replaces_file: out.replaces_file(),
            writer: writer(out, &setup)?,
            status: packs::status(&loaded),
            fail_on: settings.fail_on,
            rules_dropped: loaded.pack.rules().len() - engine.pack().rules().len(),
            draft: self
                .write_baseline
                .map(|path| Draft::new(path, &accepted, settings.baseline.as_deref())),
            progress: (!has_terminal).then(|| Progress::new(inputs.len())),
            unseen_session: self.session.map(Into::into),
            problems: 0,
            latest: None,
        };
        let status = run.scan(scanner, inputs);
        // Freeing a large pack takes a tenth as long as loading it, and an exit need not wait for
        // that.
        let _ = std::thread::Builder::new().spawn(move || drop((engine, loaded)));
        status
    }

    fn own_files(&self) -> impl Iterator<Item = &Path> {
        let files = [
            &self.config,
            &self.settings.policy,
            &self.settings.baseline,
            &self.write_baseline,
        ];
        files.into_iter().filter_map(Option::as_deref)
    }

    /// A folder that is scanned often holds the scan's own files. One that was named stays.
    fn leave_out_own_files(&self, inputs: &mut Vec<Input<'_>>, loaded: &LoadedPack) {
        let last_report = self.output.filter(|path| path.is_file() && is_report(path));
        inputs.retain(|input| {
            let Some(path) = input.path() else {
                return true;
            };
            let is_this =
                |other: &Path| other.file_name() == path.file_name() && files::is_same(other, path);
            // Under a skill any text is scanned, and rules quote attacks.
            let is_own = self.own_files().chain(last_report).any(is_this)
                || (input.is_skill() && loaded.files().any(is_this));
            !is_own || self.paths.iter().any(|named| named == path)
        });
    }
}

/// An engine for the rules that `settings` pick.
fn engine(pack: Pack, settings: &ScanSettings) -> Result<Engine, Error> {
    let pack = packs::narrow(
        pack,
        &settings.include,
        &settings.exclude,
        settings.severity,
    )?;
    let keep_suppressed = settings.show_suppressed.unwrap_or_default();
    let engine = Engine::new(
        pack,
        Options {
            keep_suppressed,
            ..settings.compat.options(settings.lane)
        },
    );
    if !engine.pack().reported().any(|rule| engine.runs(rule)) {
        output::note(
            "warning: no rule can fire; check --include, --exclude, --lane, --severity and the \
             rules' status",
        );
    }
    Ok(engine)
}
