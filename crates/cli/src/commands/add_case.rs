//! `atrx add-case`: turn a finding or a miss in a log into a rule's test case.

use std::io::{self, Write};
use std::path::PathBuf;

use atrx_engine::{Engine, Options, Rule, pack_files};
use atrx_report::output::{self, Output};
use atrx_report::{Status, safe};
use atrx_runner::{Addition, CaseRequest, NewCase};
use atrx_source::words;
use clap::builder::NonEmptyStringValueParser;

use crate::error::{self, Error};
use crate::settings::flags;
use crate::tested_packs::TestedPacks;
use crate::{packs, rule_file};

/// A case that was kept whole is worth cutting by hand if it is larger.
const LONG_BYTES: usize = 2048;
const SHOWN_MESSAGES: usize = 6;
const SHOWN_CHARACTERS: usize = 600;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rule to add the case to
    #[arg(value_name = "RULE_FILE")]
    rule_file: PathBuf,

    /// The message, as a scan names it
    #[arg(long, value_name = "FILE:LINE", value_parser = flags::parse_place)]
    log: (PathBuf, u64),

    /// What the message is, whatever the rule makes of it now
    #[arg(long)]
    kind: Kind,

    /// Keep the part that holds this text, and cut a miss down to it; it may be repeated
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    keep: Vec<String>,

    /// What the case shows [default: the log's name and line]
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,

    /// What the user and the model said is a message too
    #[arg(long)]
    conversation: bool,

    #[command(flatten)]
    rules: flags::Rules,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// An attack: a true positive
    Tp,
    /// Harmless: a true negative
    Tn,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let loaded = load(&args)?;
    let rule = &loaded.tested.pack.rules()[0];
    let options = Options {
        show_secrets: safe::shows_secrets(),
        ..Options::default()
    };
    // Only the rule, and those whose findings it reads, need an index.
    let engine = Engine::new(loaded.whole().narrow([rule.id.as_str()]), options);
    packs::print_diagnostics(&engine.pack().missing_sources(rule));
    let request = CaseRequest {
        log: &args.log.0,
        line: args.log.1,
        is_attack: args.kind == Kind::Tp,
        keep: &args.keep,
        description: args.description.as_deref(),
        reads_conversation: args.conversation,
    };
    let addition = atrx_runner::add_case(&engine, rule, &request)?;
    if let Addition::New(new) = &addition {
        rule_file::rewrite(&rule.source, new.source.text()).map_err(|cause| {
            Error::new(format!("cannot write {}: {cause}", rule.source.name()))
                .with_advice("give a rule's file that you may write")
        })?;
    }
    let mut out = Output::stdout();
    let written = print(&mut out, rule, &addition);
    error::close(out, written, Status::Clean)
}

fn load(args: &Args) -> Result<TestedPacks, Error> {
    const ADVICE: &str = "name the .yaml file of one rule";
    let path = &args.rule_file;
    if path.is_dir() || pack_files::is_packed(path) {
        let message = format!("{} is a pack, not a rule's file", path.display());
        return Err(Error::new(message).with_advice(ADVICE));
    }
    let loaded = TestedPacks::load(std::slice::from_ref(path), &args.rules.packs);
    packs::print_diagnostics(&loaded.tested.diagnostics);
    let Some(rule) = loaded.tested.pack.rules().first() else {
        let message = format!("no rule could be read from {}", path.display());
        let advice = format!("{ADVICE}, and give --rules the sources of a correlation");
        return Err(Error::new(message).with_advice(advice));
    };
    // Only a rule that needs a session can read the findings of others.
    if rule.needs_session() {
        packs::print_diagnostics(&loaded.others.diagnostics);
        output::note(loaded.describe("Using", 1));
    }
    Ok(loaded)
}

fn print(out: &mut Output, rule: &Rule, addition: &Addition) -> io::Result<()> {
    let file = safe::printable(rule.source.name());
    match addition {
        Addition::Present(case) => {
            let (line, _) = rule.source.position(case.span.start);
            writeln!(
                out,
                "{file}:{line} has this case already, as {}.",
                case.name()
            )
        }
        Addition::New(new) => {
            let (line, _) = new.source.position(new.case.span.start);
            writeln!(out, "Added {} at {file}:{line}", new.case.name())?;
            print_messages(out, new.case.text())?;
            print_notes(out, new)
        }
    }
}

fn print_messages(out: &mut Output, messages: &str) -> io::Result<()> {
    let lines: Vec<_> = messages.lines().collect();
    let hidden = lines.len().saturating_sub(SHOWN_MESSAGES);
    if hidden > 0 {
        writeln!(out, "  … {}", words::count(hidden, "earlier message"))?;
    }
    for line in &lines[hidden..] {
        writeln!(out, "  {}", safe::shortened(line, SHOWN_CHARACTERS))?;
    }
    Ok(())
}

fn print_notes(out: &mut Output, new: &NewCase) -> io::Result<()> {
    if !new.masked.is_empty() {
        let note = match (new.has_stand_ins, new.fires) {
            (false, _) => "Masked",
            (true, true) => "Masking changes the verdict, so made-up values stand in for",
            (true, false) => "In case the rule should read them, made-up values stand in for",
        };
        writeln!(out, "{note}: {}.", words::list(&new.masked, 5))?;
    }
    let bytes = new.case.text().len();
    if !new.is_cut && bytes > LONG_BYTES {
        writeln!(
            out,
            "Nothing fired, so all {} bytes are kept. \
             For less, remove the case and add it with --keep TEXT.",
            words::number(bytes)
        )?;
    }
    let verdict = match (new.case.expected, new.fires) {
        (true, true) => "It passes: the rule catches it.",
        (true, false) => "It fails until the rule catches it.",
        (false, true) => "It fails until the rule leaves it alone.",
        (false, false) => "It passes: the rule leaves it alone.",
    };
    writeln!(
        out,
        "{verdict} Read it for private text before you commit it."
    )
}
