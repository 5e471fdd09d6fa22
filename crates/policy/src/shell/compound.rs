//! The simple commands of a list, a pipeline and their quoted substitutions.
//!
//! The parser is not trusted alone: it joins some lines, and ends some here-documents early. So every byte is
//! read here as a word, as a line break or as an operator that the parser found at that very place. Where the
//! two disagree, an operator is left over, and the line is refused.

use std::collections::HashMap;
use std::mem::take;

use super::words::{self, Input, Word, unparseable};
use super::{Refusal, grammar};
use crate::Category;

const MAX_DEPTH: usize = 8;
const ADVICE: &str =
    "join commands with &&, ||, | or ;, and redirect only to /dev/null or a descriptor";

#[derive(Default)]
pub(super) struct Simple {
    pub words: Vec<Word>,
    pub has_document: bool,
    is_redirected: bool,
}

/// A here-document whose text starts on the next line.
struct Document {
    delimiter: String,
    strips_tabs: bool,
}

pub(super) fn commands(line: &str) -> Result<Vec<Simple>, Refusal> {
    words::refuse_controls(line)?;
    let mut reader = Reader {
        line,
        operators: grammar::operators(line)?,
        commands: Vec::new(),
    };
    reader.list(&mut Input(line), 0)?;
    Ok(reader.commands)
}

struct Reader<'a> {
    line: &'a str,
    operators: HashMap<usize, &'a str>,
    commands: Vec<Simple>,
}

impl<'a> Reader<'a> {
    /// Reads to the end of the line, or of the substitution that is `depth` deep.
    fn list(&mut self, input: &mut Input<'a>, depth: usize) -> Result<(), Refusal> {
        let (mut command, mut document) = (Simple::default(), None);
        loop {
            input.skip_blanks();
            let operator = self.operator(input);
            if let Some(rest) = input.0.strip_prefix("\\\n") {
                input.0 = rest;
            } else if let Some(rest) = input.0.strip_prefix('\n') {
                input.0 = rest;
                self.end(&mut command);
                document
                    .take()
                    .map_or(Ok(()), |document| skip_document(input, &document, depth))?;
            } else if input.0.is_empty() || operator == ")" && depth > 0 {
                if document.is_some() || input.0.is_empty() && depth > 0 {
                    return Err(unparseable(
                        "a here-document or a substitution that is never closed",
                    ));
                }
                input.0 = &input.0[operator.len()..];
                self.end(&mut command);
                return Ok(());
            } else if matches!(operator, "&&" | "||" | "|" | "|&" | ";") {
                input.0 = &input.0[operator.len()..];
                self.end(&mut command);
            } else if matches!(operator, "<<" | "<<-") && document.is_none() && depth <= 1 {
                document = Some(open_document(input, operator)?);
                (command.has_document, command.is_redirected) = (true, true);
            } else if matches!(operator, "<" | ">" | ">>" | "<&" | ">&" | "&>" | "&>>") {
                redirect(input, operator)?;
                command.is_redirected = true;
            } else {
                input.refuse_operator(ADVICE)?;
                command
                    .words
                    .extend(self.word(input, depth, document.is_some())?);
            }
        }
    }

    fn operator(&self, input: &Input) -> &'a str {
        self.operators
            .get(&(self.line.len() - input.0.len()))
            .copied()
            .unwrap_or_default()
    }

    fn end(&mut self, command: &mut Simple) {
        self.commands
            .extend(Some(take(command)).filter(|it| it.is_redirected || !it.words.is_empty()));
    }

    /// Nothing for the number of a descriptor that is about to be redirected.
    fn word(
        &mut self,
        input: &mut Input<'a>,
        depth: usize,
        awaits_document: bool,
    ) -> Result<Option<Word>, Refusal> {
        let word = words::word(input, &mut |input| {
            if depth == MAX_DEPTH {
                return Err(unparseable(&format!(
                    "substitutions more than {MAX_DEPTH} deep"
                )));
            } else if awaits_document {
                return Err(unparseable(
                    "a substitution between a here-document's operator and its text",
                ));
            }
            input.0 = &input.0["(".len()..];
            self.list(input, depth + 1)
        })?;
        let is_number = !word.is_quoted && word.text.bytes().all(|byte| byte.is_ascii_digit());
        if input.0.starts_with(['<', '>']) && is_number && word.text.len() == 1 {
            return Ok(None);
        } else if is_number || word.text.ends_with('}') {
            // To bash but not to dash, `10>` names a descriptor, and `{PATH}>` sets a variable.
            Input(
                input
                    .0
                    .get(..1)
                    .filter(|next| "<>".contains(next))
                    .unwrap_or_default(),
            )
            .refuse_operator(ADVICE)?;
        }
        Ok(Some(word))
    }
}

fn operand(input: &mut Input, operator: &str) -> Result<Word, Refusal> {
    input.0 = &input.0[operator.len()..];
    input.skip_blanks();
    let word = words::known_word(input)?;
    // In `>&1>x`, shells differ on whose the digit is.
    if input.0.starts_with(['<', '>']) {
        Err(refused(operator))
    } else {
        Ok(word)
    }
}

fn redirect(input: &mut Input, operator: &str) -> Result<(), Refusal> {
    let target = operand(input, operator)?.text;
    input.skip_blanks();
    let is_allowed = match operator {
        "<&" | ">&" => matches!(target.as_bytes(), [b'0'..=b'9']),
        // To dash this `&` ends a command, so a word after it would start another.
        "&>" | "&>>" => {
            target == "/dev/null"
                && input
                    .peek()
                    .is_none_or(|next| "\n;|)".contains(next) || input.0.starts_with("&&"))
        }
        _ => target == "/dev/null",
    };
    if is_allowed {
        Ok(())
    } else {
        Err(refused(operator))
    }
}

fn refused(operator: &str) -> Refusal {
    (
        Category::Metacharacter,
        format!("this {operator:?} is not allowed; {ADVICE}"),
    )
}

fn open_document(input: &mut Input, operator: &str) -> Result<Document, Refusal> {
    let Word {
        text, is_quoted, ..
    } = operand(input, operator)?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !is_quoted
        || !text.starts_with(is_plain)
        || !text.chars().all(|c| is_plain(c) || "-. ".contains(c))
    {
        let reason =
            "a here-document's text expands unless its delimiter is a quoted word; write <<'EOF'";
        return Err((Category::Metacharacter, reason.into()));
    }
    Ok(Document {
        delimiter: text,
        strips_tabs: operator == "<<-",
    })
}

fn skip_document(input: &mut Input, document: &Document, depth: usize) -> Result<(), Refusal> {
    while !input.0.is_empty() {
        let line;
        (line, input.0) = input.0.split_once('\n').unwrap_or((input.0, ""));
        let line = if document.strips_tabs {
            line.trim_start_matches('\t')
        } else {
            line
        };
        match line.strip_prefix(&document.delimiter) {
            Some("") if depth == 0 || input.0.trim_start().starts_with(')') => return Ok(()),
            // In a substitution, bash may end it at `EOF)`, and bash 5.2 drops a `;` from the commands after it.
            Some(_) if depth > 0 => {
                return Err(unparseable("more after a here-document in a substitution"));
            }
            _ => {}
        }
    }
    Err(unparseable("a here-document that is never closed"))
}
