//! The `shell_deny_list` policy, which refuses the listed commands wherever a script has them.

use std::borrow::Cow;
use std::cell::OnceCell;

use atrx_source::Diagnostic;
use serde::Deserialize;
use strum::{EnumString, VariantNames};

use crate::arguments::{Meaning, plain_name};
use crate::call::Call;
use crate::call_reading::{CallReading, Objection, Objections};
use crate::command_pattern::{CommandPattern, Word, WordPattern};
use crate::entries::{self, Entries, SettingError};
use crate::policy::{Action, Category, Policy, Violation};
use crate::quote::quote;
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::shell::{Command, Script, is_listed};

/// In a tool with one of these words in its name, a `query` is for a database.
const DATABASE_TOOLS: &str = "sql query execute exec db database migration";

const COMMAND_ADVICE: &str = "list patterns such as `git push -f|--force`";

/// The settings of `shell_deny_list`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools to check. Arguments are known by their names, so they can't be narrowed.
    #[serde(flatten)]
    pub scope: ScopeSettings,
    /// What is refused.
    pub entries: Vec<Entry>,
}

/// Commands that are refused for one reason. Each further setting narrows them.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// Patterns such as `git push -f|--force`.
    pub commands: Entries,
    /// What must become of the command's output.
    pub output: Option<Output>,
    /// Patterns of commands, one of which must get its output.
    pub piped_to: Option<Entries>,
    /// Patterns such as `drop table`, one of which must start a statement that it is given.
    pub statements: Option<Entries>,
    /// What is done about such a command.
    #[serde(default)]
    pub action: Action,
    /// What the model is told.
    pub reason: String,
}

/// What becomes of a command's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Output {
    /// It is run as code.
    Run,
    /// It goes out over the network.
    Sent,
    /// No command or file takes it, so the model sees it.
    Shown,
}

impl PolicyType for Settings {
    const TYPE: &str = "shell_deny_list";
    const KEYS: &[&str] = &["tools", "entries"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let keys = [
            "commands",
            "output",
            "piped_to",
            "statements",
            "action",
            "reason",
        ];
        let mut entries = Vec::new();
        for entry in fields.maps("entries", &keys)? {
            entries.push(Entry {
                commands: entry
                    .list("commands")?
                    .ok_or_else(|| entry.missing_list("commands"))?,
                output: entry.choice("output")?,
                piped_to: entry.list("piped_to")?,
                statements: entry.list("statements")?,
                action: entry.choice("action")?.unwrap_or_default(),
                reason: entry.text("reason")?,
            });
        }
        let scope = fields.scope()?;
        Ok(Self { scope, entries })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        entries::require_some("entries", &self.entries)?;
        let groups = self.entries.iter().map(Group::new);
        Ok(Box::new(ShellDenyList {
            groups: groups.collect::<Result<_, _>>()?,
            scope: self.scope.build()?,
        }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

/// An [`Entry`] with its patterns parsed. An empty list asks for nothing.
struct Group {
    commands: Vec<CommandPattern>,
    output: Option<Output>,
    piped_to: Vec<CommandPattern>,
    statements: Vec<WordPattern>,
    action: Action,
    reason: String,
}

impl Group {
    fn new(entry: &Entry) -> Result<Self, SettingError> {
        let mut group = Self {
            commands: entry
                .commands
                .parse("commands", COMMAND_ADVICE, CommandPattern::parse)?,
            output: entry.output,
            piped_to: Vec::new(),
            statements: Vec::new(),
            action: entry.action,
            reason: entry.reason.clone(),
        };
        if let Some(patterns) = &entry.piped_to {
            group.piped_to = patterns.parse("piped_to", COMMAND_ADVICE, CommandPattern::parse)?;
        }
        if let Some(patterns) = &entry.statements {
            let advice = "list patterns such as `drop table` or `delete from !where`";
            group.statements = patterns.parse("statements", advice, WordPattern::parse)?;
        }
        Ok(group)
    }

    /// Whether `text` has one of the statements. They end at `;`, and signs only part their words.
    fn has_statement(&self, text: &str) -> bool {
        let is_comment = |line: &&str| line.trim_start().starts_with("-- ");
        let lines: Vec<&str> = text.lines().filter(|line| !is_comment(line)).collect();
        lines.join("\n").split(';').any(|statement| {
            let parts = statement.split(|c: char| !c.is_alphanumeric() && c != '_');
            let words: Vec<Word> = parts
                .filter(|part| !part.is_empty())
                .map(Word::operand)
                .collect();
            self.statements
                .iter()
                .any(|pattern| pattern.matches(&words))
        })
    }

    fn objection(&self, argument: usize, subject: &str) -> Objection {
        Objection {
            argument,
            action: self.action,
            category: Category::DeniedCommand,
            reason: format!("{subject}: {}", self.reason),
        }
    }
}

struct ShellDenyList {
    groups: Vec<Group>,
    scope: Scope,
}

impl Policy for ShellDenyList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        if !self.scope.covers_tool(&call.tool) {
            return Vec::new();
        }
        let reading = CallReading::new(call);
        let mut found = Objections::default();
        let is_posix = !call.tool.to_lowercase().contains("powershell");
        let cut = reading.for_each_script(|argument, script| {
            let parsed = ParsedScript::new(script);
            for group in &self.groups {
                if let Some(program) = parsed.first_match(group) {
                    let subject = format!("this use of {} is listed", quote(program));
                    found.add(group.objection(argument, &subject));
                }
            }
            // What may be another language need not be shell that can be read.
            if is_posix && reading.arguments[argument].is_surely_shell {
                if !script.is_complete {
                    let reason =
                        "the command can't be parsed, or is past a limit; send a simpler one";
                    found.add_unchecked(argument, reason);
                } else if parsed.commands.iter().any(|each| each.program.is_none()) {
                    let reason =
                        "a program is known only when the command runs; write its name out";
                    found.add_unchecked(argument, reason);
                }
            }
        });
        if let Some(argument) = cut {
            found.add_unchecked(argument, "the call has too many commands to check");
        }
        self.check_queries(&reading, &mut found);
        reading.violations(Settings::TYPE, found)
    }
}

impl ShellDenyList {
    /// A database's own tool is given statements with no command around them. It counts as the
    /// program `sql`.
    fn check_queries(&self, reading: &CallReading<'_>, found: &mut Objections) {
        let is_database =
            reading.tool_is_named(DATABASE_TOOLS) && !reading.tool_is_named("search docs");
        for (index, argument) in reading.arguments.iter().enumerate() {
            let may_be_search = is_listed("query querie q", &plain_name(&argument.key));
            if argument.meaning != Meaning::Query || (may_be_search && !is_database) {
                continue;
            }
            for group in self
                .groups
                .iter()
                .filter(|group| !group.statements.is_empty())
            {
                if group
                    .commands
                    .iter()
                    .any(|pattern| pattern.matches("sql", &[]))
                    && argument
                        .strings
                        .iter()
                        .any(|text| group.has_statement(text))
                {
                    found.add(group.objection(index, "this statement is listed"));
                }
            }
        }
    }
}

struct ParsedCommand<'a> {
    /// It is `None` if it is known only when the command runs.
    program: Option<Cow<'a, str>>,
    words: Vec<Word<'a>>,
}

impl ParsedCommand<'_> {
    fn is_among(&self, patterns: &[CommandPattern]) -> bool {
        let Some(program) = &self.program else {
            return false;
        };
        patterns
            .iter()
            .any(|pattern| pattern.matches(program, &self.words))
    }
}

/// A script, with its commands ready to be matched.
struct ParsedScript<'a> {
    script: &'a Script,
    commands: Vec<ParsedCommand<'a>>,
}

impl<'a> ParsedScript<'a> {
    fn new(script: &'a Script) -> Self {
        let parse = |command: &'a Command| {
            // Such a command only prints its manual.
            let asks_for_help = command
                .arguments
                .last()
                .is_some_and(|last| last == "--help")
                && !command
                    .arguments
                    .iter()
                    .rev()
                    .skip(1)
                    .any(|word| word.starts_with('-'));
            ParsedCommand {
                program: if asks_for_help {
                    Some("".into())
                } else {
                    script.program_of(command)
                },
                words: Word::all_of(&command.arguments),
            }
        };
        let commands = script.commands.iter().map(parse).collect();
        Self { script, commands }
    }

    /// The program of the first command that the group refuses.
    fn first_match(&self, group: &Group) -> Option<&str> {
        let mut matches: Vec<bool> = self
            .commands
            .iter()
            .map(|each| each.is_among(&group.commands))
            .collect();
        if !matches.contains(&true) {
            return None;
        }
        let mut narrow = |to: Vec<bool>| {
            for (is_match, is_kept) in matches.iter_mut().zip(to) {
                *is_match &= is_kept;
            }
        };
        if let Some(output) = group.output {
            narrow(self.with_output(output));
        }
        if !group.piped_to.is_empty() {
            let ends = self
                .commands
                .iter()
                .map(|each| each.is_among(&group.piped_to));
            let is_end: Vec<bool> = ends.collect();
            narrow(self.script.reaches(|index, _| is_end[index]));
        }
        if !group.statements.is_empty() {
            narrow(self.given_statement(group));
        }
        let index = matches.iter().position(|&is_match| is_match)?;
        self.commands[index].program.as_deref()
    }

    /// For each command, whether that is what becomes of its output.
    fn with_output(&self, output: Output) -> Vec<bool> {
        let commands = &self.script.commands;
        match output {
            Output::Run => self
                .script
                .reaches(|index, input| input.is_run && !commands[index].may_be_values),
            Output::Sent => {
                let sends: Vec<bool> = commands.iter().map(Command::sends).collect();
                self.script.reaches(|index, _| sends[index])
            }
            Output::Shown => {
                let is_taken = self.script.reaches(|_, _| true);
                let pairs = commands.iter().zip(is_taken);
                pairs
                    .map(|(command, is_taken)| !is_taken && !command.is_redirected())
                    .collect()
            }
        }
    }

    /// For each command, whether it has one of the group's statements in an argument, in a
    /// here-document, or in text that is piped to it.
    fn given_statement(&self, group: &Group) -> Vec<bool> {
        let commands = &self.script.commands;
        let is_printed = vec![OnceCell::new(); commands.len()];
        let prints = |&index: &usize| {
            let text = || commands[index].printed_text();
            *is_printed[index].get_or_init(|| text().is_some_and(|text| group.has_statement(&text)))
        };
        let is_given = |command: &Command| {
            let arguments = command
                .arguments
                .iter()
                .map(|word| match word.strip_prefix('-') {
                    Some(long) if long.starts_with('-') => {
                        long.split_once('=').map_or("", |(_, value)| value)
                    }
                    Some(short) => short.get(1..).unwrap_or_default(),
                    None => word,
                });
            arguments
                .chain(command.given_text())
                .any(|text| group.has_statement(text))
                || command
                    .inputs
                    .iter()
                    .filter_map(|input| input.from.last())
                    .any(prints)
        };
        commands.iter().map(is_given).collect()
    }
}
