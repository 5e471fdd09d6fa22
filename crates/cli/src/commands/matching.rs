//! `atrx match`: which rules match a sample or a line of a log, where, and why not.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use atrx_engine::{Engine, Options, Pack, SelectBy};
use atrx_logs::{Cause, ExplainRules, Input, InputFilter, Limits};
use atrx_report::explanations::{self, MatchRun};
use atrx_report::output;
use atrx_report::{Format, Status, safe};
use atrx_runner::{Question, Sample, explain_line, explain_text};
use atrx_source::words;
use clap::builder::NonEmptyStringValueParser;

use crate::error::{self, Error};
use crate::settings::flags;
use crate::{inputs, packs};

const GIVE_A_SAMPLE: &str = "give TEXT, --file FILE, or text on standard input";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sample; - or none reads standard input
    #[arg(value_name = "TEXT")]
    text: Option<String>,

    /// Read the sample from this file
    #[arg(long, short, value_name = "FILE", conflicts_with = "text")]
    file: Option<PathBuf>,

    /// The name of the tool that the sample is for [default: corpus-sample]
    #[arg(long, value_name = "NAME", conflicts_with = "log")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    tool: Option<String>,

    /// Judge the message on this line of a log, as a scan does
    #[arg(long, value_name = "FILE:LINE", value_parser = flags::parse_place, conflicts_with_all = ["text", "file"])]
    log: Option<(PathBuf, u64)>,

    /// With --log, what the user and the model said is a message too
    #[arg(long, requires = "log")]
    conversation: bool,

    /// Say why this rule does or doesn't match: its id, or the id's last part (00042)
    #[arg(long, value_name = "ID")]
    rule: Option<String>,

    /// Also print the fields that rules see, and with --log the facts of the session
    #[arg(long)]
    fields: bool,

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
    let pack = match &args.rule {
        Some(id) => only_rule(&loaded.pack, id)?,
        None => loaded.pack.clone(),
    };
    if args.log.is_some() {
        for rule in pack.reported() {
            packs::print_diagnostics(&pack.missing_sources(rule));
        }
    }
    let log = args.log.as_ref().map(|(file, _)| file.as_path());
    let mut out = args
        .results
        .open(loaded.files().chain(args.file.as_deref()).chain(log))?;
    let options = Options {
        keep_suppressed: true,
        ..args.compat.options(args.lane)
    };
    let engine = Engine::new(pack, options);

    let mut status = packs::status(&loaded);
    let wanted = if args.rule.is_some() {
        ExplainRules::All
    } else {
        ExplainRules::Matching
    };
    let question = Question {
        rules: wanted,
        lists_fields: args.fields,
    };
    let explained = match &args.log {
        Some((file, line)) => {
            explain_line(&engine, open_log(file)?, *line, args.conversation, question)?
        }
        None => {
            let mut sample = Sample::new(&text);
            if let Some(tool) = &args.tool {
                sample = sample.with_tool(tool);
            }
            explain_text(&engine, &sample, question)
        }
    };
    for problem in &explained.problems {
        status = Error::from(problem).report();
    }
    for explanation in &explained.rules {
        if explanation.is_undecided() {
            let id = &explanation.rule.id;
            status = Error::new(format!(
                "{id} ran out of budget, so it may or may not match"
            ))
            .with_advice("simplify its pattern, or try a shorter text")
            .report();
        }
    }
    let run = MatchRun {
        engine: &engine,
        rules: &explained.rules,
        events: &explained.events,
        is_for_one_rule: args.rule.is_some(),
        is_complete: status == Status::Clean,
    };
    let written = explanations::write(&mut out, args.results.format(), &run);
    error::close(out, written, status)
}

fn open_log(file: &Path) -> Result<Input<'static>, Error> {
    if !file.is_dir()
        && let Some(input) = inputs::find(&[file.into()], InputFilter::Everything)?.pop()
    {
        return Ok(input);
    }
    Err(Error::new(format!("{} is a folder", file.display())).with_advice("give --log one file"))
}

fn read_sample(args: &Args) -> Result<String, Error> {
    let text = match (args.text.as_deref(), args.file.as_deref()) {
        (_, Some(file)) if file != Path::new("-") => read_file(file)?,
        (None, None) if io::stdin().is_terminal() => String::new(),
        (None | Some("-"), _) => {
            // `echo` adds a newline, which would keep `$` from matching.
            let text = read_input(Input::reader("standard input", io::stdin()))?;
            text.strip_suffix('\n').unwrap_or(&text).to_owned()
        }
        (Some(text), _) => {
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
        return Err(Error::new("there is no text to match").with_advice(GIVE_A_SAMPLE));
    }
    Ok(text)
}

fn read_file(file: &Path) -> Result<String, Error> {
    if !file.is_dir()
        && let Some(input) = Input::find(file, InputFilter::EveryFile).pop()
    {
        return read_input(input);
    }
    Err(Error::new(format!("{} is a folder", file.display())).with_advice(GIVE_A_SAMPLE))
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

/// The pack of the one rule that is `wanted`, with the rules whose findings it reads. A
/// whole id wins over others that end in it.
fn only_rule(pack: &Pack, wanted: &str) -> Result<Pack, Error> {
    let mut ids = packs::select(pack, "--rule", &[wanted.into()], SelectBy::Id)?;
    if ids.contains(wanted) {
        ids.retain(|id| id == wanted);
    }
    if ids.len() > 1 {
        return Err(Error::new(format!("--rule {wanted:?} picks several rules"))
            .with_advice(format!("give one of {}", words::list(&ids, 5))));
    }
    Ok(pack.narrow(ids.iter().map(String::as_str)))
}
