//! Finds the simple commands of lists, pipelines, groups and loops.
//!
//! As in `compound`, the parser is not trusted alone, since it joins some lines and gives up at an
//! error. It says whether the text is well formed and where comments and here-documents start, and
//! every byte is read here.

use std::collections::HashSet;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use super::expansion::Word;
use super::{Command, Input, Outputs, Reader, Redirection, Route, heredocs};
use crate::shell::grammar;
use crate::shell::words::{Cursor, is_listed};

/// A longer operator comes before each that it starts with.
const REDIRECTIONS: [&str; 12] = [
    "<<<", "<<-", "<<", "&>>", "&>", ">>", ">|", ">&", "<&", "<>", ">", "<",
];

/// A text that is being read.
pub(super) struct Source<'a> {
    text: &'a str,
    pub(super) cursor: Cursor<'a>,
    /// Where the parser found comments and here-documents, if it could parse the text.
    asides: Option<HashSet<usize>>,
    /// The bodies of the here-documents that were opened on this line.
    bodies: Option<Range<usize>>,
}

impl<'a> Source<'a> {
    pub(super) fn unparsed(text: &'a str) -> Self {
        Self {
            text,
            cursor: Cursor { rest: text },
            asides: None,
            bodies: None,
        }
    }

    fn offset(&self) -> usize {
        self.text.len() - self.cursor.rest.len()
    }

    fn may_start_aside(&self) -> bool {
        let offset = self.offset();
        self.asides.as_ref().is_none_or(|all| all.contains(&offset))
    }

    /// The offset of the line break that ends the line at `offset`, or of the end of the text.
    fn line_end(&self, offset: usize) -> usize {
        let length = self.text[offset..].find('\n');
        length.map_or(self.text.len(), |length| offset + length)
    }
}

/// A subshell, a group, a loop or a branch that is open.
struct Group {
    /// What is piped to the group around it.
    outer_input: Option<Outputs>,
    /// Where its commands start in [`List::outputs`].
    first_output: usize,
    /// The folder to go back to after a subshell.
    outer_folder: Option<Arc<str>>,
    is_case: bool,
}

/// A list of commands, read as far as the middle of one.
#[derive(Default)]
struct List {
    words: Vec<Word>,
    command: Command,
    /// What is piped to this command.
    piped: Option<Outputs>,
    /// What is piped to the innermost group.
    group_input: Option<Outputs>,
    groups: Vec<Group>,
    /// The commands whose output no pipe has taken.
    outputs: Vec<usize>,
    /// Where those of the current stage of a pipeline start.
    stage_start: usize,
    /// A `[[` or a `((` is open.
    is_in_expression: bool,
}

impl List {
    fn open_group(&mut self, outer_folder: Option<Arc<str>>, is_case: bool) {
        self.groups.push(Group {
            outer_input: self.group_input.clone(),
            first_output: self.outputs.len(),
            outer_folder,
            is_case,
        });
        self.group_input = self.piped.take().or(self.group_input.take());
    }

    /// Returns the folder to go back to, if the group was a subshell.
    fn close_group(&mut self) -> Option<Arc<str>> {
        let group = self.groups.pop()?;
        self.group_input = group.outer_input;
        self.stage_start = group.first_output.min(self.outputs.len());
        group.outer_folder
    }

    /// Takes `word` as syntax if it is a reserved word in a command's first place.
    fn take_reserved_word(&mut self, word: &Word) -> bool {
        let defines_function = self.words.len() == 2 && self.words[0].text == "function";
        if word.text == "{" && (defines_function || self.words.len() == 1 && self.is_timed()) {
            self.words.clear();
        }
        if word.is_quoted || !self.words.is_empty() {
            return false;
        }
        match word.text.as_str() {
            "{" | "if" | "while" | "until" => self.open_group(None, false),
            "}" | "fi" | "done" | "esac" => drop(self.close_group()),
            "!" | "then" | "elif" | "else" | "do" | "coproc" => {}
            // The words that follow these are no command, which `end_command` sees by the first.
            "for" | "select" | "case" => {
                self.open_group(None, word.text == "case");
                return false;
            }
            _ => return false,
        }
        true
    }

    fn is_timed(&self) -> bool {
        self.words.first().is_some_and(|word| word.text == "time")
    }
}

impl Reader {
    /// Reads a whole text to which `input` is piped, and returns the commands whose output goes on.
    pub(super) fn read_script(&mut self, text: &str, input: Option<Outputs>) -> Vec<usize> {
        let mut source = Source::unparsed(text);
        if self.is_flat {
            source.asides = Some(HashSet::new());
        } else {
            source.asides = grammar::asides(text).or_else(|| heredocs::asides(text));
            self.is_ill_formed |= source.asides.is_none();
        }
        self.read_list(&mut source, input, false)
    }

    /// Reads to the end of the text, or just past the `)` of a substitution.
    pub(super) fn read_list(
        &mut self,
        source: &mut Source<'_>,
        input: Option<Outputs>,
        is_substitution: bool,
    ) -> Vec<usize> {
        let outer_folder = self.folder.clone();
        let mut list = List {
            group_input: input,
            ..List::default()
        };
        self.depth += 1;
        loop {
            source.cursor.skip_blanks();
            let Some(next) = source.cursor.peek() else {
                self.is_lost |= is_substitution;
                break;
            };
            if next == ')' && is_substitution && list.groups.is_empty() {
                source.cursor.skip(1);
                break;
            }
            self.read_token(source, &mut list, next);
        }
        self.end_command(&mut list);
        self.depth -= 1;
        self.folder = outer_folder;
        list.outputs
    }

    fn read_token(&mut self, source: &mut Source<'_>, list: &mut List, next: char) {
        let rest = source.cursor.rest;
        let is_process = rest.starts_with("<(") || rest.starts_with(">(");
        if source.cursor.eat("\\\n") || source.cursor.eat("\\\r\n") || source.cursor.eat("\r") {
            // The line goes on.
        } else if next == '#' && source.may_start_aside() {
            let offset = source.offset();
            source.cursor.skip(source.line_end(offset) - offset);
        } else if is_process && self.can_nest() {
            source.cursor.skip(2);
            self.read_process(source, list, next == '>');
        } else if let Some(operator) = REDIRECTIONS.iter().find(|each| rest.starts_with(**each)) {
            self.read_redirection(source, list, operator);
        } else if source.cursor.eat("\n") {
            self.end_statement(list);
            self.skip_bodies(source);
        } else if source.cursor.eat("||") || source.cursor.eat(";") || source.cursor.eat("&") {
            self.end_statement(list);
        } else if source.cursor.eat("|&") || source.cursor.eat("|") {
            self.end_command(list);
            list.piped = Some(list.outputs.split_off(list.stage_start).into());
        } else if source.cursor.eat("(") {
            self.open_parenthesis(source, list);
        } else if source.cursor.eat(")") {
            self.close_parenthesis(source, list);
        } else {
            for word in self.read_words(source) {
                let is_descriptor = matches!(source.cursor.peek(), Some('<' | '>'))
                    && word.text.bytes().all(|byte| byte.is_ascii_digit());
                if !is_descriptor && !list.take_reserved_word(&word) {
                    list.words.push(word);
                }
            }
        }
    }

    /// Reads `<(...)`, which feeds the command, or `>(...)`, which is fed as the command is.
    fn read_process(&mut self, source: &mut Source<'_>, list: &mut List, is_output: bool) {
        if is_output {
            self.end_command(list);
            let written = list.outputs.split_off(list.stage_start).into();
            let outputs = self.read_list(source, Some(written), true);
            list.outputs.extend(outputs);
        } else {
            let outputs = self.read_list(source, None, true);
            list.words.push(Word::substitution(outputs));
        }
    }

    fn open_parenthesis(&mut self, source: &mut Source<'_>, list: &mut List) {
        source.cursor.skip_blanks();
        if source.cursor.eat(")") {
            // This defines a function, whose body is read as any group is.
            if list.words.len() == 1 {
                list.words.clear();
            }
            self.end_statement(list);
        } else if !list.words.is_empty() && !list.is_timed() && self.can_nest() {
            // The parser lets a call such as `f(x)` pass, though no POSIX shell does.
            let is_name = |word: &Word| word.text.ends_with(char::is_alphanumeric);
            self.is_ill_formed |=
                list.words.last().is_some_and(is_name) && !is_listed("for [[", &list.words[0].text);
            // PowerShell passes the value of what is in parentheses.
            let first = self.commands.len();
            self.read_process(source, list, false);
            self.mark_as_values(first);
            list.command.may_be_values = true;
        } else {
            self.end_command(list);
            list.is_in_expression |= source.cursor.peek() == Some('(');
            list.open_group(Some(self.folder.clone()), false);
        }
    }

    fn close_parenthesis(&mut self, source: &Source<'_>, list: &mut List) {
        if list.groups.last().is_some_and(|group| group.is_case) {
            // The words were a pattern.
            list.words.clear();
            list.piped = None;
            return;
        }
        self.end_command(list);
        list.is_in_expression &= source.cursor.peek() != Some(')');
        if let Some(folder) = list.close_group() {
            self.folder = folder;
        }
    }

    fn end_statement(&mut self, list: &mut List) {
        self.end_command(list);
        list.stage_start = list.outputs.len();
    }

    /// A pipe stays open until a command takes it, since a line may end after it.
    fn end_command(&mut self, list: &mut List) {
        if list.words.is_empty() && list.command.redirections.is_empty() {
            return;
        }
        let words = mem::take(&mut list.words);
        let mut command = mem::take(&mut list.command);
        command.may_be_values |= list.is_in_expression;
        match (words.first(), words.last()) {
            (_, Some(last)) if last.text == "]]" => list.is_in_expression = false,
            (Some(first), _) if first.text == "[[" => list.is_in_expression = true,
            _ => {}
        }
        let mut piped = list.piped.take().or(list.group_input.clone());
        match words.first() {
            Some(first) if !first.is_quoted && is_listed("for select case", &first.text) => {
                return self.set_loop_variable(&words);
            }
            // These are the redirections of a group, and take its output.
            None if list.stage_start < list.outputs.len() => {
                piped = Some(list.outputs.split_off(list.stage_start).into());
            }
            _ => {}
        }
        if let Some(from) = piped {
            self.feed_substitutions(&words, &from);
            command.inputs.push(Input::new(from, Route::Pipe));
        }
        let outputs = self.add_command(&words, command);
        list.outputs.extend(outputs);
    }

    /// A substitution gets what is piped to its command, which matters in `sh -c "$(cat)"`.
    fn feed_substitutions(&mut self, words: &[Word], piped: &Outputs) {
        let sources = words.iter().flat_map(|word| &word.sources);
        for &index in sources.filter_map(|outputs| outputs.first()) {
            // One that a variable holds may have run before the pipe.
            let is_later = piped.last().is_some_and(|&last| last < index);
            let command = &mut self.commands[index];
            if is_later && command.passes_input_on() {
                command.inputs.push(Input::new(piped.clone(), Route::Pipe));
            }
        }
    }

    fn read_redirection(&mut self, source: &mut Source<'_>, list: &mut List, operator: &str) {
        let is_heredoc = matches!(operator, "<<" | "<<-") && source.may_start_aside();
        source.cursor.skip(operator.len());
        source.cursor.skip_blanks();
        let mut word = if source.cursor.rest.starts_with("<(") && self.can_nest() {
            source.cursor.skip(2);
            Word::substitution(self.read_list(source, None, true))
        } else if source.cursor.rest.starts_with(">(") {
            return;
        } else {
            Word::joined(&self.read_words(source))
        };
        if is_heredoc {
            word = self.read_body(source, &word, operator == "<<-");
        }
        for from in word.sources {
            list.command.inputs.push(Input::new(from, Route::Pipe));
        }
        let is_descriptor = word.text.chars().all(|c| c.is_ascii_digit() || c == '-');
        list.command.redirections.push(match operator {
            ">&" | "<&" if is_descriptor => return,
            "<<<" | "<<" | "<<-" => Redirection::Text(word.text),
            "<" | "<&" => Redirection::Read(word.text),
            _ => Redirection::Write(word.text),
        });
    }

    /// Looks ahead for a here-document's body, which the rest of the line may pipe to a shell.
    fn read_body(&mut self, source: &mut Source<'_>, delimiter: &Word, strips_tabs: bool) -> Word {
        let length = source.text.len();
        let bodies = source.bodies.take().unwrap_or_else(|| {
            let start = length.min(source.line_end(source.offset()) + 1);
            start..start
        });
        let mut body_end = bodies.end;
        let mut end = None;
        while end.is_none() && body_end < length {
            let next_line = length.min(source.line_end(body_end) + 1);
            let mut line = &source.text[body_end..next_line];
            if strips_tabs {
                line = line.trim_start_matches('\t');
            }
            match line.strip_prefix(&delimiter.text) {
                Some("" | "\n" | "\r\n") => end = Some(next_line),
                Some(rest) if rest.starts_with(')') => end = Some(next_line - rest.len()),
                _ => body_end = next_line,
            }
        }
        // Without the parser's word for it, the operator may have been a shift.
        self.is_lost |= end.is_none() || source.asides.is_none();
        source.bodies = Some(bodies.start..end.unwrap_or(length));
        let body = &source.text[bodies.end..body_end];
        if delimiter.is_quoted {
            Word::plain(body)
        } else {
            self.expand_body(body)
        }
    }

    fn skip_bodies(&mut self, source: &mut Source<'_>) {
        let Some(bodies) = source.bodies.take() else {
            return;
        };
        // The line went on past its first line break, so the bodies were looked for too early.
        self.is_lost |= bodies.start != source.offset();
        let ahead = bodies.end.saturating_sub(source.offset());
        source.cursor.skip(ahead);
    }
}
