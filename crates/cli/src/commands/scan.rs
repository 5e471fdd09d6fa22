//! `atrx scan` and `atrx scan-skill`: run a pack over logs and skill documents.

mod json;
mod jsonl;
mod reporter;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use atrx_engine::{Engine, Lane, Options, Pack, Severity};
use atrx_logs::{Input, Scanner, Update, Wanted};
use clap::ValueEnum;

use self::reporter::{Account, Reporter};
use crate::output::{self, Output};
use crate::packs;
use crate::status::{Error, Status};

/// The most problems that are printed. A log can have one on every line.
const PROBLEMS_SHOWN: usize = 100;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders to scan, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// A rule file, folder or .tgz to scan with; may be repeated [default: the default pack]
    #[arg(long, value_name = "PACK")]
    rules: Vec<PathBuf>,

    /// Match as the reference engine does, blind spots included
    #[arg(long)]
    compat: bool,

    /// Which maturities run: hunt (all), alert (stable and test) or enforce (stable)
    #[arg(long, default_value_t = Lane::Hunt)]
    lane: Lane,

    /// Run only rules at or above this: informational, low, medium, high or critical
    #[arg(long, value_name = "SEVERITY", default_value_t = Severity::Informational)]
    severity: Severity,

    /// Exit with 1 if there is a finding at or above this severity
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Severity>,

    /// How to write the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Write the findings to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Jsonl,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    scan(&args, Wanted::Everything)
}

pub(crate) fn run_skill(args: Args) -> Result<Status, Error> {
    scan(&args, Wanted::Skills)
}

fn scan(args: &Args, wanted: Wanted) -> Result<Status, Error> {
    let inputs = find_inputs(&args.paths, wanted)?;
    let loaded = packs::load(&args.rules)?;
    let out =
        Output::open(args.output.as_deref(), inputs.iter().filter_map(Input::path).chain(loaded.files()))?;
    let mut run = Run {
        reporter: args.reporter(&loaded.pack),
        account: Account { only_skills: inputs.iter().all(Input::is_skill), ..Account::default() },
        status: loaded.status(),
        fail_on: args.fail_on,
        out,
    };
    loaded.pack.rules().iter().for_each(|rule| run.account.add_rule(rule));
    let engine = args.engine(loaded.pack);
    let scanner = Scanner::new(&engine).with_jobs(rayon::current_num_threads()).with_time(scan_time());
    let written = scanner.scan(inputs, |update| run.update(update)).and_then(|_| run.finish());
    run.status.after(written)
}

impl Args {
    fn reporter(&self, pack: &Pack) -> Box<dyn Reporter> {
        match if self.json { Format::Json } else { self.format } {
            Format::Text => Box::<text::Text>::default(),
            Format::Json => Box::<json::Json>::default(),
            Format::Jsonl => Box::new(jsonl::JsonLines { corpus_version: pack.version() }),
        }
    }

    fn engine(&self, mut pack: Pack) -> Engine {
        pack.retain(|rule| rule.severity >= self.severity);
        let mut options = Options::default();
        (options.compat, options.lane) = (self.compat, self.lane);
        let engine = Engine::new(pack, options);
        // Every rule that can fire at all applies to this kind of event.
        if !engine.pack().rules().iter().any(|rule| engine.applies(rule, atrx_engine::EventKind::McpExchange))
        {
            output::note("warning: no rule can fire; check --lane, --severity and the rules' status");
        }
        engine
    }
}

fn find_inputs(paths: &[PathBuf], wanted: Wanted) -> Result<Vec<Input<'static>>, Error> {
    let is_stdin = |path: &PathBuf| path == Path::new("-");
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::new("standard input can be read only once").with_advice("give - once"));
    }
    let stdin = || Input::reader("<stdin>", io::stdin());
    let inputs = paths.iter().flat_map(|path| match wanted {
        _ if !is_stdin(path) => Input::find(path, wanted),
        Wanted::Skills => vec![stdin().into_skill()],
        _ => vec![stdin()],
    });
    Ok(inputs.collect())
}

/// Now, unless `SOURCE_DATE_EPOCH` asks for output that repeats.
fn scan_time() -> SystemTime {
    let seconds = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|seconds| seconds.parse().ok());
    seconds
        .and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds)))
        .unwrap_or_else(SystemTime::now)
}

/// A scan under way.
struct Run {
    reporter: Box<dyn Reporter>,
    out: Output,
    account: Account,
    status: Status,
    fail_on: Option<Severity>,
}

impl Run {
    fn update(&mut self, update: Update) -> io::Result<()> {
        match update {
            Update::Finding(finding) => {
                if self.fail_on.is_some_and(|threshold| finding.rule.severity >= threshold) {
                    self.status = self.status.max(Status::Failed);
                }
                self.reporter.finding(*finding, &mut self.out)?;
            }
            Update::Problem(problem) => {
                self.status = Status::Incomplete;
                if self.account.problems.len() < PROBLEMS_SHOWN {
                    Error::new(problem.to_string()).with_advice(problem.cause.advice()).report();
                }
                self.account.add_problem(problem);
            }
            Update::File(report) => self.account.add_file(&report),
            Update::Progress(summary) => {
                self.account.summary = summary;
                self.out.flush()?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        let summary = self.account.summary;
        if summary.problems > PROBLEMS_SHOWN as u64 {
            Error::new(format!("{} more errors are not shown", summary.problems - PROBLEMS_SHOWN as u64))
                .report();
        } else if summary.problems == 0 && !summary.is_complete() {
            let advice = "the summary says why each file was skipped";
            self.status = Error::new("nothing was scanned").with_advice(advice).report();
        }
        self.account.is_complete = self.status != Status::Incomplete;
        self.reporter.finish(&self.account, &mut self.out)?;
        self.out.flush()
    }
}
