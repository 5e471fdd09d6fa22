//! `atrx match`: which rules match a sample or a line of a log, where, and why not.

use std::io::{self, IsTerminal};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use atrx_engine::{Engine, Options, Pack, SelectBy};
use atrx_logs::{Cause, ExplainRules, Input, InputFilter, Limits};
use atrx_report::explanations::{self, MatchRun};
use atrx_report::output::{self, Output};
use atrx_report::{Format, Status, safe};
use atrx_runner::{explain_line, explain_text};
use atrx_source::words;

use crate::error::{self, Error};
use crate::settings::flags;
use crate::{inputs, packs};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sample; - or none reads standard input
    #[arg(value_name = "TEXT")]
    text: Option<String>,

    /// Read the sample from this file
    #[arg(long, short, value_name = "FILE", conflicts_with = "text")]
    file: Option<PathBuf>,

    /// Judge the message on this line of a log, as a scan does
    #[arg(long, value_name = "FILE:LINE", value_parser = parse_place, conflicts_with_all = ["text", "file"])]
    log: Option<(PathBuf, u64)>,

    /// With --log, what the user and the model said is a message too
    #[arg(long, requires = "log")]
    conversation: bool,

    /// Say why this rule does or doesn't match: its id, or the id's last part (00042)
    #[arg(long, value_name = "ID")]
    rule: Option<String>,

    #[command(flatten)]
    rules: flags::Rules,

    #[command(flatten)]
    lane: flags::InLane,

    #[command(flatten)]
    compat: flags::Compat,

    #[command(flatten)]
    results: flags::Results<Format>,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let text = if args.log.is_none() {
        read_sample(&args)?
    } else {
        String::new()
    };
    let loaded = packs::load(&args.rules.packs)?;
    let pack = args
        .rule
        .as_deref()
        .map_or(Ok(loaded.pack.clone()), |wanted| {
            only_rule(&loaded.pack, wanted)
        })?;
    let file = args
        .file
        .as_deref()
        .or(args.log.as_ref().map(|(file, _)| &**file));
    let mut out = Output::open(args.results.output.as_deref(), loaded.files().chain(file))?;
    let engine = Engine::new(
        pack,
        Options {
            keep_suppressed: true,
            ..args.compat.options(args.lane)
        },
    );

    let mut status = packs::status(&loaded);
    let wanted = if args.rule.is_some() {
        ExplainRules::All
    } else {
        ExplainRules::Matching
    };
    let rules = match &args.log {
        None => explain_text(&engine, &text, wanted),
        Some((file, line)) => {
            let explained =
                explain_line(&engine, open_log(file)?, *line, args.conversation, wanted)?;
            for problem in &explained.problems {
                status = Error::from(problem).report();
            }
            explained.rules
        }
    };
    for undecided in rules
        .iter()
        .filter(|explanation| explanation.is_undecided())
    {
        let message = format!(
            "{} ran out of budget, so it may or may not match",
            undecided.rule.id
        );
        status = Error::new(message)
            .with_advice("simplify its pattern, or try a shorter text")
            .report();
    }
    let run = MatchRun {
        engine: &engine,
        rules: &rules,
        is_for_one_rule: args.rule.is_some(),
        is_complete: status == Status::Clean,
    };
    let written = explanations::write(&mut out, args.results.format.unwrap_or_default(), &run);
    error::close(out, written, status)
}

fn parse_place(text: &str) -> Result<(PathBuf, u64), &'static str> {
    let place = text
        .rsplit_once(':')
        .and_then(|(file, line)| Some((file.into(), line.parse::<NonZeroU64>().ok()?.get())));
    place.ok_or("give a file and a line from 1, as in session.jsonl:12")
}

fn open_log(file: &Path) -> Result<Input<'static>, Error> {
    let input = (!file.is_dir())
        .then(|| inputs::find(&[file.into()], InputFilter::Everything))
        .transpose()?;
    let refuse =
        || Error::new(format!("{} is a folder", file.display())).with_advice("give --log one file");
    input.and_then(|mut inputs| inputs.pop()).ok_or_else(refuse)
}

fn read_sample(args: &Args) -> Result<String, Error> {
    let refuse = |message| {
        Error::new(message).with_advice("give TEXT, --file FILE, or text on standard input")
    };
    let text = match (
        args.text.as_deref(),
        args.file.as_deref().filter(|file| *file != Path::new("-")),
    ) {
        (_, Some(file)) => match Input::find(file, InputFilter::EveryFile).pop() {
            Some(input) if !file.is_dir() => read_input(input)?,
            _ => return Err(refuse(format!("{} is a folder", file.display()))),
        },
        (None, None) if args.file.is_none() && io::stdin().is_terminal() => String::new(),
        (None | Some("-"), None) => {
            // `echo` adds a newline, which would keep `$` from matching.
            let text = read_input(Input::reader("standard input", io::stdin()))?;
            text.strip_suffix('\n').unwrap_or(&text).to_owned()
        }
        (Some(text), None) => {
            if Path::new(text).is_file() {
                let name = safe::printable(text);
                output::note(format_args!(
                    "note: matching the name `{name}`; --file matches what it holds"
                ));
            }
            text.to_owned()
        }
    };
    if text.is_empty() {
        Err(refuse("there is no text to match".to_owned()))
    } else {
        Ok(text)
    }
}

fn read_input(input: Input<'_>) -> Result<String, Error> {
    let name = input.name().clone();
    match input.contents(Limits::default().record_bytes) {
        Ok(contents) if contents.bad_bytes == 0 => Ok(contents.text.replace("\r\n", "\n")),
        Ok(_) => Err(Error::new(format!("{name} is neither UTF-8 nor UTF-16"))
            .with_advice("save it as UTF-8")),
        Err(Cause::Refused(limit)) => {
            Err(Error::new(format!("{name} {limit}")).with_advice("match a part"))
        }
        Err(cause) => Err(Error::new(format!("{name}: {cause}"))
            .with_advice("name a text file that you may read")),
    }
}

/// The pack of the one rule that is `wanted`. A whole id wins over others that end in it.
fn only_rule(pack: &Pack, wanted: &str) -> Result<Pack, Error> {
    let mut ids =
        packs::select(pack, "--rule", &[wanted.into()], SelectBy::Id)?.unwrap_or_default();
    if ids.contains(wanted) {
        ids.retain(|id| id == wanted);
    }
    if ids.len() > 1 {
        return Err(Error::new(format!("--rule {wanted:?} picks several rules"))
            .with_advice(format!("give one of {}", words::list(&ids, 5))));
    }
    let mut pack = pack.clone();
    pack.retain(|rule| ids.contains(&rule.id));
    Ok(pack)
}
