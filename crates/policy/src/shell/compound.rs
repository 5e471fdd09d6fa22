//! Finds the simple commands of a list, a pipeline and their quoted substitutions.
//!
//! Every byte is read as a word, a line break, one of a few operators or a here-document's text.
//! Anything else refuses the line. Keywords are words here, and are refused as programs later.

use std::mem;

use super::command::entry_name;
use super::grammar::MAX_BYTES;
use super::heredoc::Heredoc;
use super::reasons::{metacharacter, unparseable};
use super::words::{self, CONTINUATION, Cursor, Word};
use crate::policy::Refusal;

const MAX_SUBSTITUTION_DEPTH: usize = 8;
const ADVICE: &str =
    "join commands with &&, ||, | or ;, and redirect only to /dev/null or a descriptor";

/// In each list, an operator comes before those that it starts with.
const JOINS: [&str; 5] = ["&&", "||", "|&", "|", ";"];
const REDIRECTIONS: [&str; 7] = ["&>>", "&>", ">>", ">&", "<&", ">", "<"];

/// Assignments, a program and its arguments, with any redirections.
#[derive(Default)]
pub(super) struct SimpleCommand {
    pub(super) words: Vec<Word>,
    pub(super) has_heredoc: bool,
    /// Whether it has a redirection other than a here-document on its standard input.
    is_redirected: bool,
}

impl SimpleCommand {
    fn is_blank(&self) -> bool {
        self.words.is_empty() && !self.has_heredoc && !self.is_redirected
    }

    fn only_prints_heredoc(&self) -> bool {
        let is_cat = |word: &Word| word.is_known() && entry_name(&word.text) == "cat";
        self.has_heredoc && !self.is_redirected && matches!(&self.words[..], [word] if is_cat(word))
    }
}

/// Every simple command of `line`. Those in a substitution come before the command that holds it.
pub(super) fn simple_commands(line: &str) -> Result<Vec<SimpleCommand>, Refusal> {
    words::refuse_controls(line)?;
    if line.len() > MAX_BYTES {
        let kibibytes = MAX_BYTES >> 10;
        let fault = format!("more than {kibibytes} KiB, and is not one plain command");
        return Err(unparseable(&fault));
    }
    let mut list = List::default();
    list.read(&mut Cursor { rest: line })?;
    Ok(list.commands)
}

/// The commands of a line or of a substitution, as far as they have been read.
#[derive(Default)]
struct List {
    /// How many substitutions it is in.
    depth: usize,
    commands: Vec<SimpleCommand>,
    current: SimpleCommand,
    /// Whether the latest command was followed by an operator that needs another, such as `&&`.
    awaits_command: bool,
    /// The here-documents whose texts start on the next line, in order.
    pending_heredocs: Vec<Heredoc>,
    latest_heredoc_text: Option<String>,
}

impl List {
    /// Reads to the end of the line, or to just past the `)` of the substitution.
    fn read(&mut self, cursor: &mut Cursor) -> Result<(), Refusal> {
        loop {
            cursor.skip_spacing();
            if self.depth > 0 && cursor.rest.is_empty() {
                return Err(unparseable("a substitution that is never closed"));
            }
            if cursor.rest.is_empty() || (self.depth > 0 && cursor.eat(")")) {
                return self.finish();
            }
            if cursor.eat("\n") {
                self.finish_command();
                self.read_heredoc_texts(cursor)?;
            } else if let Some(operator) = JOINS.into_iter().find(|join| cursor.eat(join)) {
                self.join(operator)?;
            } else if cursor.eat("<<") {
                self.open_heredoc(cursor)?;
            } else if let Some(operator) = REDIRECTIONS.into_iter().find(|text| cursor.eat(text)) {
                read_redirection(cursor, operator)?;
                self.current.is_redirected = true;
            } else {
                cursor.refuse_operator(ADVICE)?;
                self.read_word(cursor)?;
            }
        }
    }

    fn read_word(&mut self, cursor: &mut Cursor) -> Result<(), Refusal> {
        let start = cursor.rest;
        let word = words::read_word(cursor, &mut |cursor| self.read_substitution(cursor))?;
        let source = cursor.read_since(start);
        // In a substitution, bash before 5.2 takes `$ 'a'` for `$'a'`.
        if self.depth > 0 && source.trim_end_matches(CONTINUATION).ends_with('$') {
            let reason = "'$' may start an expansion; put it in single quotes";
            return Err(metacharacter(reason));
        }
        if is_descriptor(&word, source, cursor)? {
            self.current.is_redirected = true;
        } else {
            self.current.words.push(word);
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), Refusal> {
        self.finish_command();
        if self.awaits_command {
            return Err(unparseable("an operator with no command after it"));
        }
        if !self.pending_heredocs.is_empty() {
            return Err(unparseable("a here-document that is never closed"));
        }
        Ok(())
    }

    /// Keeps the current command unless it is blank.
    fn finish_command(&mut self) {
        if !self.current.is_blank() {
            self.commands.push(mem::take(&mut self.current));
            self.awaits_command = false;
        }
    }

    fn join(&mut self, operator: &str) -> Result<(), Refusal> {
        if self.current.is_blank() {
            let fault = format!("{operator:?} with no command before it");
            return Err(unparseable(&fault));
        }
        if operator == ";" && self.depth > 0 && !self.pending_heredocs.is_empty() {
            return Err(more_after_heredoc());
        }
        self.finish_command();
        self.awaits_command = operator != ";";
        Ok(())
    }

    fn open_heredoc(&mut self, cursor: &mut Cursor) -> Result<(), Refusal> {
        if self.depth > 1 {
            return Err(unparseable("a here-document inside two substitutions"));
        }
        // Bash 5.0 looks for the end of only one.
        if self.depth > 0 && !self.pending_heredocs.is_empty() {
            return Err(unparseable("two here-documents in one substitution"));
        }
        let heredoc = Heredoc::open(cursor, self.depth > 0)?;
        self.pending_heredocs.push(heredoc);
        self.current.has_heredoc = true;
        Ok(())
    }

    fn read_heredoc_texts(&mut self, cursor: &mut Cursor) -> Result<(), Refusal> {
        if self.pending_heredocs.is_empty() {
            return Ok(());
        }
        for heredoc in self.pending_heredocs.drain(..) {
            self.latest_heredoc_text = Some(heredoc.read_text(cursor)?);
        }
        if self.depth > 0 && !cursor.rest.trim_start().starts_with(')') {
            return Err(more_after_heredoc());
        }
        Ok(())
    }

    /// Reads on from the `(` of a substitution. Returns its output, if that is certain.
    fn read_substitution(&mut self, cursor: &mut Cursor) -> Result<Option<String>, Refusal> {
        if self.depth == MAX_SUBSTITUTION_DEPTH {
            let fault = format!("substitutions more than {MAX_SUBSTITUTION_DEPTH} deep");
            return Err(unparseable(&fault));
        }
        let start = cursor.rest;
        cursor.skip("(".len());
        let mut inner = Self {
            depth: self.depth + 1,
            ..Self::default()
        };
        inner.read(cursor)?;
        // Shells differ on whether the text of a here-document can start inside it.
        if !self.pending_heredocs.is_empty() && cursor.read_since(start).contains('\n') {
            let fault = "a substitution of several lines before a here-document's text";
            return Err(unparseable(fault));
        }
        let output = inner.certain_output();
        self.commands.append(&mut inner.commands);
        Ok(output)
    }

    /// What the list gives as a substitution, if it is no more than `cat` with a here-document.
    fn certain_output(&self) -> Option<String> {
        let text = self.latest_heredoc_text.as_deref()?;
        let is_certain = matches!(&self.commands[..], [only] if only.only_prints_heredoc());
        is_certain.then(|| text.trim_end_matches('\n').to_owned())
    }
}

/// Bash 5.2 drops a `;` from the commands that follow a here-document in a substitution, and so
/// makes one of them the arguments of another.
fn more_after_heredoc() -> Refusal {
    unparseable("more commands after a here-document in a substitution")
}

/// Whether `word`, which is written as `source` and ends at the cursor, is a descriptor that is
/// about to be redirected, like the `2` of `2>&1`. Fails where shells disagree on that.
fn is_descriptor(word: &Word, source: &str, cursor: &Cursor) -> Result<bool, Refusal> {
    if !cursor.rest.starts_with(['<', '>']) {
        return Ok(false);
    }
    let is_number = !word.is_quoted && word.text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number && source.len() == 1 {
        return Ok(true);
    }
    // To bash but not to dash, `10>` names a descriptor, and `{PATH}>` sets a variable.
    if is_number || word.text.ends_with('}') {
        cursor.refuse_operator(ADVICE)?;
    }
    Ok(false)
}

/// Reads the word after a redirection's `operator`. Fails unless it is a descriptor or `/dev/null`.
fn read_redirection(cursor: &mut Cursor, operator: &str) -> Result<(), Refusal> {
    cursor.skip_spacing();
    let target = words::read_known_word(cursor)?.text;
    // In `>&1>x`, shells differ on which operator the digit belongs to.
    let is_descriptor =
        matches!(target.as_bytes(), [b'0'..=b'9']) && !cursor.rest.starts_with(['<', '>']);
    cursor.skip_spacing();
    let is_allowed = match operator {
        "<&" => is_descriptor,
        ">&" => is_descriptor || target == "/dev/null",
        // To dash this `&` ends a command, so a word after it would start another.
        "&>" | "&>>" => target == "/dev/null" && ends_command(cursor.rest),
        _ => target == "/dev/null",
    };
    if !is_allowed {
        let reason = format!("this {operator:?} is not allowed; {ADVICE}");
        return Err(metacharacter(reason));
    }
    Ok(())
}

fn ends_command(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['\n', ';', '|', ')']) || rest.starts_with("&&")
}
