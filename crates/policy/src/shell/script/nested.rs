//! Sees through a command's wrappers, and reads the commands and scripts that it starts.

use super::expansion::{OUTPUT, Word};
use super::files::{file_name, resolve};
use super::{Command, Input, Outputs, Reader, Redirection, Route, Script, embedded};
use crate::shell::command::base_name;
use crate::shell::interpreters::{self, Code};
use crate::shell::words::is_listed;
use crate::shell::wrappers;

/// A longer folder is not kept, since it is joined to every path after it.
const MAX_FOLDER_BYTES: usize = 256;

impl Input {
    pub(super) fn new(from: Outputs, route: Route) -> Self {
        Self {
            from,
            route,
            is_run: false,
        }
    }
}

impl Command {
    /// The text that it prints, if the script spells that out, as for `echo` or a here-document.
    pub fn printed_text(&self) -> Option<String> {
        if is_listed("echo printf write-output", &self.program) {
            let is_format = |word: &&String| word.starts_with('-') || word.starts_with("%s");
            let words: Vec<_> = self
                .arguments
                .iter()
                .skip_while(is_format)
                .cloned()
                .collect();
            return Some(words.join(" ").replace("\\n", "\n"));
        }
        if is_listed("cat tee", &self.program) {
            return self.given_text().map(String::from);
        }
        None
    }

    /// Whether `xargs` starts it, which turns what is piped to it into arguments.
    pub(super) fn is_under_xargs(&self) -> bool {
        self.wrappers.iter().any(|name| name.ends_with("xargs"))
    }

    /// The text of its here-document or here-string.
    pub fn given_text(&self) -> Option<&str> {
        self.redirections.iter().rev().find_map(|each| match each {
            Redirection::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }
}

impl Reader {
    /// Adds the command that has these words, and all that it starts. `command` has its
    /// redirections and what is piped to it. Returns the commands whose output goes on.
    pub(super) fn add_command(&mut self, words: &[Word], mut command: Command) -> Vec<usize> {
        if self.commands.len() >= Script::MAX_COMMANDS {
            self.is_cut = true;
            return Vec::new();
        }
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        let start = self.unwrap(words, &texts, &mut command);
        if start == words.len() {
            words.iter().for_each(|word| self.set_variable(word));
        }
        let path = texts.get(start).copied().unwrap_or_default();
        let first_argument = words.len().min(start + 1);
        let (arguments, argument_texts) = (&words[first_argument..], &texts[first_argument..]);
        // A notebook marks a line of shell with `!`.
        command.program = base_name(path.trim_start_matches('!'));
        command.path = path.into();
        command.arguments = argument_texts.iter().map(|&text| text.into()).collect();
        command.folder = self.folder.clone();

        let code = interpreters::code(&command.program, argument_texts);
        let run_word = match code {
            Some(Code::Words(ref range)) => Some(first_argument + range.start),
            Some(Code::File(index)) => Some(first_argument + index),
            _ => None,
        };
        let is_xargs = command.is_under_xargs();
        let is_placeholder = |index| {
            texts
                .get(index)
                .is_none_or(|&text| matches!(text, "{}" | "%"))
        };
        let runs_input = match code {
            Some(Code::Input) => !is_xargs,
            Some(Code::Words(_)) => is_xargs && run_word.is_some_and(is_placeholder),
            _ => false,
        };
        for input in &mut command.inputs {
            input.is_run = runs_input;
        }
        for (index, word) in words.iter().enumerate() {
            let is_code = index == start || Some(index) == run_word;
            for from in &word.sources {
                command.inputs.push(Input {
                    is_run: is_code && word.text.trim_start().starts_with(OUTPUT),
                    ..Input::new(from.clone(), Route::Substitution)
                });
            }
        }
        let script_file = match code {
            Some(Code::File(index)) => Some(argument_texts[index]),
            _ => Some(path).filter(|path| path.contains(['/', '\\'])),
        };
        if is_xargs && code.is_none() {
            self.add_piped_arguments(&mut command);
        }
        self.link_files(&mut command, script_file, runs_input);
        self.note_effects(&command, arguments);

        let mut scripts = self.given_scripts(&command, runs_input);
        if let Some(Code::Words(range)) = &code {
            scripts.push(argument_texts[range.clone()].join(" "));
        }
        if code.is_some() && !interpreters::is_shell(&command.program) && !scripts.is_empty() {
            command.code = Some(scripts.join("\n"));
            scripts.clear();
        }
        scripts.extend(wrappers::scripts(&command.program, argument_texts));
        let started = wrappers::started_commands(&command.program, argument_texts);

        // What it starts gets what it was fed, unless that was the code itself.
        let index = self.commands.len();
        let passes_on = command.inputs.iter().any(|input| !input.is_run)
            || is_listed("find gfind", &command.program);
        let input = passes_on.then(|| Outputs::from([index]));
        let other_code = command.code.clone().unwrap_or_default();
        self.commands.push(command);
        let mut outputs = vec![index];
        outputs.extend(self.add_embedded(&other_code));
        for script in scripts {
            outputs.extend(self.read_nested(&script, input.clone()));
        }
        for range in started {
            outputs.extend(self.add_started(&arguments[range], input.clone()));
        }
        outputs
    }

    /// Reads a script that a command is given.
    pub(super) fn read_nested(&mut self, script: &str, input: Option<Outputs>) -> Vec<usize> {
        if script.trim() == OUTPUT || !self.can_nest() || !self.spend(script.len()) {
            return Vec::new();
        }
        self.read_script(script, input)
    }

    /// Adds the commands that `code` in another language starts.
    pub(super) fn add_embedded(&mut self, code: &str) -> Vec<usize> {
        let mut outputs = Vec::new();
        for literals in embedded::commands(code) {
            if let [line] = literals.as_slice() {
                outputs.extend(self.read_nested(line, None));
            } else {
                let words: Vec<Word> = literals.iter().map(|text| Word::plain(text)).collect();
                outputs.extend(self.add_started(&words, None));
            }
        }
        outputs
    }

    fn add_started(&mut self, words: &[Word], input: Option<Outputs>) -> Vec<usize> {
        let bytes = words.iter().map(|word| word.text.len() + 1).sum();
        if words.is_empty() || !self.can_nest() || !self.spend(bytes) {
            return Vec::new();
        }
        let mut command = Command::default();
        command
            .inputs
            .extend(input.map(|from| Input::new(from, Route::Pipe)));
        self.depth += 1;
        let outputs = self.add_command(words, command);
        self.depth -= 1;
        outputs
    }

    /// Notes the assignments and wrappers that come first, and returns the program's index.
    fn unwrap(&self, words: &[Word], texts: &[&str], command: &mut Command) -> usize {
        let mut start = 0;
        while let Some(word) = words.get(start) {
            if word.as_assignment().is_some() {
                start += 1;
                continue;
            }
            let name = base_name(&word.text);
            let arguments = &texts[start + 1..];
            let mut skipped = wrappers::command_start(&name, arguments);
            // With its quotes gone, a script is just the words that follow, at any depth.
            if self.is_flat && skipped.is_none() {
                skipped = match interpreters::code(&name, arguments) {
                    Some(Code::Words(range)) if interpreters::is_shell(&name) => Some(range.start),
                    _ => wrappers::loose_start(&name, arguments),
                };
            }
            match skipped {
                Some(skipped) if skipped < arguments.len() => start += 1 + skipped,
                _ => break,
            }
            command.wrappers.push(name);
        }
        start
    }

    /// Gives `command` the words that the script spells out for `xargs`, as in `echo a | xargs rm`.
    fn add_piped_arguments(&mut self, command: &mut Command) {
        let piped = command
            .inputs
            .iter()
            .find(|input| input.route == Route::Pipe);
        let source = piped.and_then(|input| input.from.last());
        let text = match (command.given_text(), source) {
            (Some(text), _) => Some(text.into()),
            // Once nothing is left, no more texts are copied.
            (None, Some(&index)) if !self.is_lost => self.commands[index].printed_text(),
            _ => None,
        };
        if let Some(text) = text.filter(|text| self.spend(text.len())) {
            let placeholder = command.arguments.iter().position(|word| word == "{}");
            let end = command.arguments.len();
            let place = placeholder.map_or(end..end, |index| index..index + 1);
            command
                .arguments
                .splice(place, text.split_whitespace().map(String::from));
        }
    }

    /// Feeds `command` from those that wrote the files which it reads or runs.
    fn link_files(&mut self, command: &mut Command, script_file: Option<&str>, runs_input: bool) {
        if !self.writers.is_empty() {
            let reads = command.reads();
            let read = reads.iter().map(|path| (path.as_str(), runs_input));
            for (path, is_run) in script_file.map(|path| (path, true)).into_iter().chain(read) {
                if let Some(&writer) = self.writers.get(file_name(path))
                    && command
                        .inputs
                        .last()
                        .is_none_or(|last| *last.from != [writer])
                {
                    command.inputs.push(Input {
                        is_run,
                        ..Input::new([writer].into(), Route::File)
                    });
                }
            }
        }
        for path in command.writes() {
            if !path.starts_with("/dev/") {
                let index = self.commands.len();
                self.writers.insert(file_name(&path).into(), index);
            }
        }
    }

    /// Keeps what a command changes for those after it.
    fn note_effects(&mut self, command: &Command, arguments: &[Word]) {
        if is_listed("export local declare readonly typeset", &command.program) {
            arguments.iter().for_each(|word| self.set_variable(word));
        } else if command.program == "read" && !command.inputs.is_empty() {
            // The command is about to be added, so this is its index.
            let value = Word::substitution(vec![self.commands.len()]);
            for name in arguments {
                self.variables.insert(name.text.clone(), value.clone());
            }
        } else if is_listed("cd pushd set-location", &command.program) {
            let operand = arguments.iter().find(|word| !word.text.starts_with('-'));
            let home = if arguments.is_empty() { "~" } else { "$OLDPWD" };
            let folder = resolve(&self.folder, operand.map_or(home, |word| &word.text));
            let is_kept = folder.len() <= MAX_FOLDER_BYTES;
            self.folder = if is_kept { &folder } else { "$PWD" }.into();
        }
    }

    /// The texts that `command` runs and the script spells out, as in `echo ls | sh`.
    fn given_scripts(&mut self, command: &Command, runs_input: bool) -> Vec<String> {
        let mut scripts = Vec::new();
        if runs_input {
            scripts.extend(command.given_text().map(String::from));
        }
        for input in command.inputs.iter().filter(|input| input.is_run) {
            for &index in input.from.iter() {
                // Once nothing is left, no more texts are copied.
                if !self.spend(1) {
                    return scripts;
                }
                if let Some(text) = self.commands[index].printed_text() {
                    let cost = text.len() + self.commands[index].arguments.len();
                    self.bytes_left = self.bytes_left.saturating_sub(cost);
                    scripts.push(text);
                }
            }
        }
        scripts
    }
}
