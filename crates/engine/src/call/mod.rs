//! What a call's own arguments say that it does, for rules to read as fields.

mod pipelines;

use std::collections::HashSet;

pub use atrx_policy::Argument;
use atrx_policy::{Command, Meaning, PatchedFile, Script};
use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

/// The fields of a call that stands for an entry of a client's settings: the entry's kind, and the
/// kinds of the credentials in it.
pub const SETTINGS_FIELDS: [&str; 2] = ["settings", "settings.secret"];

/// A fact about a call that needs no session. Each has one item to a line, but for the last two.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, EnumCount, EnumString, IntoStaticStr, VariantArray,
)]
pub enum CallFact {
    /// Each simple command, behind its wrappers.
    #[strum(serialize = "shell.commands")]
    Commands,
    /// Each way that data takes, from the files that are read and through commands.
    #[strum(serialize = "shell.pipelines")]
    Pipelines,
    /// Each way by which output comes to be run as code.
    #[strum(serialize = "shell.executes")]
    Executes,
    /// Each way by which files or output reach a command that sends over the network.
    #[strum(serialize = "shell.sends")]
    Sends,
    /// The files that commands may read.
    #[strum(serialize = "shell.reads")]
    Reads,
    /// The files that commands write.
    #[strum(serialize = "shell.writes")]
    Writes,
    /// The files and folders that commands delete.
    #[strum(serialize = "shell.deletes")]
    Deletes,
    /// The values of arguments that are named like a path, and the files of a patch.
    #[strum(serialize = "call.paths")]
    Paths,
    /// The files that commands write, and the paths of a tool that is given their new text.
    #[strum(serialize = "call.writes")]
    AllWrites,
    /// The values of arguments that are named like a URL or a host.
    #[strum(serialize = "call.urls")]
    Urls,
    /// The values of arguments that are named like a query, with a space for each run of blanks.
    #[strum(serialize = "call.queries")]
    Queries,
    /// Code in other languages, or what may be, and any command that is not well-formed shell.
    #[strum(serialize = "call.code")]
    Code,
    /// All that is not read as shell: that code, other strings, and what commands write to files.
    #[strum(serialize = "call.text")]
    Text,
}

impl CallFact {
    /// Every fact.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in a rule.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The fact that a field of this name reads.
    pub fn named(name: &str) -> Option<Self> {
        name.parse().ok()
    }
}

/// The facts of one call. An [`Event`](crate::Event) works them out itself when a rule reads one.
#[derive(Debug, Default)]
pub struct CallFacts {
    texts: [String; CallFact::COUNT],
    /// The call has too many commands, and the last are left out.
    pub(crate) are_cut: bool,
}

impl CallFacts {
    /// The facts of a call of `tool`. `arguments` is JSON, which may be cut short, or plain text.
    pub fn of(tool: &str, arguments: &str) -> Self {
        let mut builder = Builder::default();
        let arguments = Argument::all_of(tool, arguments);
        builder.has_new_text = arguments
            .iter()
            .any(|each| each.meaning == Meaning::NewText);
        for argument in arguments.iter().filter(|each| !each.is_command()) {
            for text in &argument.strings {
                builder.add_string(argument.meaning, text);
            }
        }
        let add_script = |script: &Script, text: &str| builder.add_script(script, text);
        builder.facts.are_cut = !Argument::for_each_script(&arguments, add_script);
        builder.facts
    }

    /// The text of `fact`, unless that is empty.
    pub fn get(&self, fact: CallFact) -> Option<&str> {
        Some(self.texts[fact as usize].as_str()).filter(|text| !text.is_empty())
    }
}

#[derive(Default)]
struct Builder {
    facts: CallFacts,
    seen: HashSet<(CallFact, String)>,
    has_new_text: bool,
}

impl Builder {
    fn append(&mut self, fact: CallFact, item: &str) {
        let text = &mut self.facts.texts[fact as usize];
        if !text.is_empty() && !item.is_empty() {
            text.push('\n');
        }
        text.push_str(item);
    }

    /// Adds `item` on a line of its own, unless the fact has it already.
    fn add_line(&mut self, fact: CallFact, item: &str) {
        let line = on_one_line(item);
        if self.seen.insert((fact, line.clone())) {
            self.append(fact, &line);
        }
    }

    fn add_code(&mut self, code: &str) {
        self.append(CallFact::Code, code);
        self.append(CallFact::Text, code);
    }

    fn add_string(&mut self, meaning: Meaning, text: &str) {
        self.append(CallFact::Text, text);
        match meaning {
            Meaning::Path => self.add_path(text, self.has_new_text),
            Meaning::Destination => self.add_path(text, true),
            Meaning::Query => {
                let words: Vec<&str> = text.split_whitespace().collect();
                self.add_line(CallFact::Queries, &words.join(" "));
            }
            Meaning::Code => self.append(CallFact::Code, text),
            Meaning::Url => self.add_line(CallFact::Urls, &text.replace('\\', "/")),
            Meaning::Command | Meaning::NewText | Meaning::Other => self.add_patched_paths(text),
        }
    }

    fn add_path(&mut self, path: &str, is_written: bool) {
        let path = path.replace('\\', "/");
        self.add_line(CallFact::Paths, &path);
        if is_written {
            self.add_line(CallFact::AllWrites, &path);
        }
    }

    fn add_patched_paths(&mut self, text: &str) {
        for file in PatchedFile::in_envelope(text) {
            self.add_path(file.path, true);
        }
    }

    fn add_script(&mut self, script: &Script, text: &str) {
        if !script.is_complete {
            self.add_code(text);
        }
        let shown: Vec<String> = script.commands.iter().map(pipelines::show).collect();
        let mut reads = Vec::new();
        for (command, line) in script.commands.iter().zip(&shown) {
            self.add_line(CallFact::Commands, line);
            reads.push(command.reads());
            self.add_effects(command);
        }
        for path in reads.iter().flatten() {
            self.add_line(CallFact::Reads, path);
        }
        for text in written_texts(script) {
            self.append(CallFact::Text, &text);
        }
        let stages = pipelines::with_files(&shown, &reads);
        for line in pipelines::of_data(script, &stages, &reads) {
            self.add_line(CallFact::Pipelines, &line);
        }
        for line in pipelines::of_sending(script, &stages) {
            self.add_line(CallFact::Sends, &line);
        }
        for line in pipelines::of_code(script, &shown) {
            self.add_line(CallFact::Executes, &line);
        }
    }

    fn add_effects(&mut self, command: &Command) {
        for path in command.writes() {
            self.add_line(CallFact::Writes, &path);
            self.add_line(CallFact::AllWrites, &path);
        }
        for path in command.deletes() {
            self.add_line(CallFact::Deletes, &path);
        }
        if let Some(code) = &command.code {
            self.add_code(code);
        }
        if let Some(text) = command.given_text() {
            self.add_patched_paths(text);
        }
        for argument in &command.arguments {
            self.add_patched_paths(argument);
        }
    }
}

/// The texts that a script spells out and writes to files.
fn written_texts(script: &Script) -> Vec<String> {
    let is_file = |path: &String| !path.starts_with("/dev/");
    let mut is_written = vec![false; script.commands.len()];
    let mut groups = HashSet::new();
    let mut texts = Vec::new();
    for (index, command) in script.commands.iter().enumerate().rev() {
        if !is_written[index] && !command.writes().iter().any(is_file) {
            continue;
        }
        texts.extend(command.printed_text());
        for input in &command.inputs {
            // Many commands may share a group's output, which is gone through once.
            if !input.is_run && groups.insert(input.from.as_ptr()) {
                for &source in input.from.iter() {
                    is_written[source] = true;
                }
            }
        }
    }
    texts.reverse();
    texts
}

/// Each character that ends a line for a pattern is written as `\n`.
fn on_one_line(text: &str) -> String {
    text.replace("\r\n", "\n")
        .replace(['\n', '\r', '\u{2028}', '\u{2029}'], "\\n")
}
