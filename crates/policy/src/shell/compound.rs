//! Finds the simple commands of a list, a pipeline and their quoted substitutions.
//!
//! The parser is not trusted alone: it joins some lines, and ends some here-documents early. So
//! every byte is read here as a word, as a line break or as an operator that the parser found at
//! that very place. Where the two disagree, an operator is left over, and the line is refused.

use std::collections::HashMap;
use std::mem;

use super::grammar;
use super::reasons::{metacharacter, unparseable};
use super::words::{self, Cursor, Word};
use crate::policy::Refusal;

const MAX_SUBSTITUTION_DEPTH: usize = 8;
const ADVICE: &str =
    "join commands with &&, ||, | or ;, and redirect only to /dev/null or a descriptor";

/// Assignments, a program and its arguments, with any redirections.
#[derive(Default)]
pub(super) struct SimpleCommand {
    pub(super) words: Vec<Word>,
    pub(super) has_heredoc: bool,
    is_redirected: bool,
}

/// A here-document whose text starts on the next line.
struct Heredoc {
    delimiter: String,
    strips_tabs: bool,
}

/// Every simple command of `line`. Those in a substitution come before the command that holds it.
pub(super) fn simple_commands(line: &str) -> Result<Vec<SimpleCommand>, Refusal> {
    words::refuse_controls(line)?;
    let mut reader = Reader {
        line,
        operators: grammar::operators(line)?,
        commands: Vec::new(),
    };
    reader.read_list(&mut Cursor { rest: line }, 0)?;
    Ok(reader.commands)
}

struct Reader<'a> {
    line: &'a str,
    /// The operators that the parser found, by their offset in the line.
    operators: HashMap<usize, &'a str>,
    commands: Vec<SimpleCommand>,
}

impl<'a> Reader<'a> {
    /// Reads to the end of the line, or of the substitution that is `depth` deep.
    fn read_list(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> Result<(), Refusal> {
        let is_substitution = depth > 0;
        let mut command = SimpleCommand::default();
        let mut heredoc = None;
        loop {
            cursor.skip_blanks();
            if cursor.eat("\\\n") {
                continue;
            }
            if cursor.eat("\n") {
                self.finish(&mut command);
                if let Some(heredoc) = heredoc.take() {
                    skip_heredoc(cursor, &heredoc, is_substitution)?;
                }
                continue;
            }
            let operator = self.operator_at(cursor);
            let is_at_end = cursor.rest.is_empty();
            if is_at_end || (is_substitution && operator == ")") {
                if heredoc.is_some() || (is_substitution && is_at_end) {
                    let fault = "a here-document or a substitution that is never closed";
                    return Err(unparseable(fault));
                }
                cursor.skip(operator.len());
                self.finish(&mut command);
                return Ok(());
            }
            match operator {
                "&&" | "||" | "|" | "|&" | ";" => {
                    cursor.skip(operator.len());
                    self.finish(&mut command);
                }
                "<<" | "<<-" if heredoc.is_none() && depth <= 1 => {
                    heredoc = Some(open_heredoc(cursor, operator)?);
                    command.has_heredoc = true;
                    command.is_redirected = true;
                }
                "<" | ">" | ">>" | "<&" | ">&" | "&>" | "&>>" => {
                    read_redirection(cursor, operator)?;
                    command.is_redirected = true;
                }
                _ => {
                    cursor.refuse_operator(ADVICE)?;
                    let word = self.read_word(cursor, depth, heredoc.is_some())?;
                    if !is_descriptor(&word, cursor)? {
                        command.words.push(word);
                    }
                }
            }
        }
    }

    /// The operator that the parser found at the cursor. It is empty if there is none.
    fn operator_at(&self, cursor: &Cursor) -> &'a str {
        let offset = self.line.len() - cursor.rest.len();
        self.operators.get(&offset).copied().unwrap_or_default()
    }

    /// Keeps the command unless it is blank, and leaves a new one in its place.
    fn finish(&mut self, command: &mut SimpleCommand) {
        let command = mem::take(command);
        if command.is_redirected || !command.words.is_empty() {
            self.commands.push(command);
        }
    }

    /// Reads a word, and the commands of the substitutions in it.
    fn read_word(
        &mut self,
        cursor: &mut Cursor<'a>,
        depth: usize,
        awaits_heredoc: bool,
    ) -> Result<Word, Refusal> {
        words::read_word(cursor, &mut |cursor| {
            if depth == MAX_SUBSTITUTION_DEPTH {
                let fault = format!("substitutions more than {MAX_SUBSTITUTION_DEPTH} deep");
                return Err(unparseable(&fault));
            }
            if awaits_heredoc {
                let fault = "a substitution between a here-document's operator and its text";
                return Err(unparseable(fault));
            }
            cursor.skip("(".len());
            self.read_list(cursor, depth + 1)
        })
    }
}

/// Whether `word`, which ends at the cursor, is a descriptor that is about to be redirected, like
/// the `2` of `2>&1`. Fails where shells disagree on that.
fn is_descriptor(word: &Word, cursor: &Cursor) -> Result<bool, Refusal> {
    if !cursor.rest.starts_with(['<', '>']) {
        return Ok(false);
    }
    let is_number = !word.is_quoted && word.text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number && word.text.len() == 1 {
        return Ok(true);
    }
    // To bash but not to dash, `10>` names a descriptor, and `{PATH}>` sets a variable.
    if is_number || word.text.ends_with('}') {
        cursor.refuse_operator(ADVICE)?;
    }
    Ok(false)
}

/// Reads a redirection's operator, and returns the word after it.
fn read_operand(cursor: &mut Cursor, operator: &str) -> Result<Word, Refusal> {
    cursor.skip(operator.len());
    cursor.skip_blanks();
    let word = words::read_known_word(cursor)?;
    // In `>&1>x`, shells differ on which operator the digit belongs to.
    if cursor.rest.starts_with(['<', '>']) {
        return Err(refused_operator(operator));
    }
    Ok(word)
}

fn read_redirection(cursor: &mut Cursor, operator: &str) -> Result<(), Refusal> {
    let target = read_operand(cursor, operator)?.text;
    cursor.skip_blanks();
    let is_allowed = match operator {
        "<&" | ">&" => matches!(target.as_bytes(), [b'0'..=b'9']),
        // To dash this `&` ends a command, so a word after it would start another.
        "&>" | "&>>" => target == "/dev/null" && ends_command(cursor.rest),
        _ => target == "/dev/null",
    };
    if !is_allowed {
        return Err(refused_operator(operator));
    }
    Ok(())
}

fn ends_command(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['\n', ';', '|', ')']) || rest.starts_with("&&")
}

fn refused_operator(operator: &str) -> Refusal {
    metacharacter(format!("this {operator:?} is not allowed; {ADVICE}"))
}

fn open_heredoc(cursor: &mut Cursor, operator: &str) -> Result<Heredoc, Refusal> {
    let delimiter = read_operand(cursor, operator)?;
    if !delimiter.is_quoted || !is_plain_delimiter(&delimiter.text) {
        let reason = "a here-document's text expands unless its delimiter is a quoted word; \
            write <<'EOF'";
        return Err(metacharacter(reason));
    }
    Ok(Heredoc {
        delimiter: delimiter.text,
        strips_tabs: operator == "<<-",
    })
}

fn is_plain_delimiter(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.starts_with(is_plain) && text.chars().all(|c| is_plain(c) || "-. ".contains(c))
}

/// Passes over a here-document's text, and the line that closes it.
fn skip_heredoc(
    cursor: &mut Cursor,
    heredoc: &Heredoc,
    is_in_substitution: bool,
) -> Result<(), Refusal> {
    while !cursor.rest.is_empty() {
        let (mut line, rest) = cursor.rest.split_once('\n').unwrap_or((cursor.rest, ""));
        cursor.rest = rest;
        if heredoc.strips_tabs {
            line = line.trim_start_matches('\t');
        }
        if line == heredoc.delimiter && (!is_in_substitution || rest.trim_start().starts_with(')'))
        {
            return Ok(());
        }
        // In a substitution, bash may end the text at `EOF)`, and bash 5.2 drops a `;` from the
        // commands after it.
        if is_in_substitution && line.starts_with(&heredoc.delimiter) {
            return Err(unparseable("more after a here-document in a substitution"));
        }
    }
    Err(unparseable("a here-document that is never closed"))
}
