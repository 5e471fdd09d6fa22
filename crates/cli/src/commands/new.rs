//! `atrx new`: write a rule to start from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use atrx_engine::{Pack, Severity};
use atrx_report::output::{self, Output};
use atrx_report::{Status, safe};
use atrx_runner::lint_rule;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::ZonedDateTime;

use crate::error::{self, Error};
use crate::packs;

const HEADER: &str = include_str!("new/header.yaml");
const MAX_SLUG_CHARACTERS: usize = 60;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The .yaml file to create, a folder for it, or - to print it [default:
    /// rules/CATEGORY/TITLE.yaml]
    #[arg(value_name = "PATH")]
    path: Option<PathBuf>,

    /// What the rule reads
    #[arg(long, default_value = "text")]
    template: Template,

    /// One line that names the attack
    #[arg(long, default_value = "New rule", value_name = "TEXT", value_parser = not_blank)]
    title: String,

    /// The family of attack, such as tool-poisoning or context-exfiltration
    #[arg(long, default_value = "prompt-injection", value_name = "NAME", value_parser = not_blank)]
    category: String,

    /// How bad a match is
    #[arg(long, default_value = "medium")]
    #[arg(value_parser = PossibleValuesParser::new(Severity::ALL.map(Severity::as_str))
        .try_map(|name| name.parse::<Severity>()))]
    severity: Severity,

    /// Who wrote the rule
    #[arg(long, default_value = "Unknown", value_name = "TEXT", value_parser = not_blank)]
    author: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Template {
    /// The text of any message
    Text,
    /// A call's tool and arguments
    Arguments,
    /// A tool's definition
    Definition,
    /// A skill document
    Skill,
    /// A call, and the earlier result that led to it
    Session,
}

impl Template {
    /// All of the rule that follows its header.
    fn body(self) -> &'static str {
        match self {
            Self::Text => include_str!("new/text.yaml"),
            Self::Arguments => include_str!("new/arguments.yaml"),
            Self::Definition => include_str!("new/definition.yaml"),
            Self::Skill => include_str!("new/skill.yaml"),
            Self::Session => include_str!("new/session.yaml"),
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let today = ZonedDateTime::now();
    let id = format!("ATR-{}-DRAFT-{:08x}", today.year(), fastrand::u32(..));
    let slots = [
        ("{id}", id.clone()),
        ("{title}", quoted(&args.title)),
        ("{category}", quoted(&args.category)),
        ("{severity}", args.severity.to_string()),
        ("{author}", quoted(&args.author)),
        ("{date}", today.strftime("%Y/%m/%d").to_string()),
    ];
    let rule = fill(HEADER, &slots) + &fill(args.template.body(), &slots);
    if args.path.as_deref() == Some(Path::new("-")) {
        let mut out = Output::stdout();
        let written = out.write_all(rule.as_bytes());
        return error::close(out, written, Status::Clean);
    }
    let path = args.destination()?;
    create(&path, &rule)?;
    print_lints(&path);
    output::note(format_args!(
        "Created {} with the id {id}",
        safe::printable(&path.to_string_lossy())
    ));
    output::note("Edit it while `atrx test --watch` runs, then check it with `atrx validate`.");
    Ok(Status::Clean)
}

impl Args {
    fn destination(&self) -> Result<PathBuf, Error> {
        let name = format!("{}.yaml", slug(&self.title));
        let Some(path) = &self.path else {
            return Ok(Path::new("rules").join(slug(&self.category)).join(name));
        };
        if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
            Ok(path.join(name))
        } else if atrx_engine::pack_files::is_rule_file(path) {
            Ok(path.clone())
        } else {
            Err(
                Error::new(format!("{} would not be read as a rule", path.display()))
                    .with_advice("end a file's name with .yaml, or a new folder's with /"),
            )
        }
    }
}

/// No template has a lint, but an option can bring one, such as a misspelt category.
fn print_lints(path: &Path) {
    for rule in Pack::builder().paths(&[path]).build().pack.rules() {
        packs::print_diagnostics(&lint_rule(rule));
    }
}

fn create(path: &Path, text: &str) -> Result<(), Error> {
    let refuse = |error: io::Error| {
        Error::new(format!("cannot create {}: {error}", path.display()))
            .with_advice("give another PATH")
    };
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(refuse)?;
    }
    let mut file = File::create_new(path).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Error::new(format!("{} already exists", path.display()))
            .with_advice("give another PATH or --title; atrx new never overwrites a file"),
        _ => refuse(error),
    })?;
    file.write_all(text.as_bytes()).map_err(|error| {
        // Half a rule would block the next try. The first error is the one to report.
        let _ = fs::remove_file(path);
        refuse(error)
    })
}

/// Fills at most one slot on each line, so that a value which looks like a slot stays as it is.
fn fill(template: &str, slots: &[(&str, String)]) -> String {
    let fill_line = |line: &str| match slots.iter().find(|(slot, _)| line.contains(slot)) {
        Some((slot, value)) => line.replace(slot, value),
        None => line.to_owned(),
    };
    template.split_inclusive('\n').map(fill_line).collect()
}

/// `text` as a double-quoted YAML scalar. JSON's quoting won't do: YAML has no surrogate pairs.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if !atrx_source::escape::is_hostile(c) => c.to_string(),
        ..='\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The words of `text`, as one harmless part of a path.
fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let slug: String = words.join("-").chars().take(MAX_SLUG_CHARACTERS).collect();
    if slug.is_empty() {
        "rule".into()
    } else {
        slug.trim_end_matches('-').into()
    }
}

fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() {
        Err("give some text, or leave the option out")
    } else {
        Ok(text.into())
    }
}
