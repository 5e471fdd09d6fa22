//! Shows where patterns match, so that another engine can be compared with this one.
//!
//! Each line of standard input is `{"pattern": "a+", "flags": "iu", "texts": ["baa"]}`. An
//! optional `neighbours` lists more `{pattern, flags}` for the tuned path's set. Each line of
//! output is `{"error": ..}`, `{"panic": ..}` or `{"plain": [..], "tuned": [..]}`, where each text
//! has the `[start, end]` in bytes of the match at every start, or `null` if the budget ran out.

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::panic;
use std::process::ExitCode;
use std::sync::Arc;

use atrx_pattern::{Flags, Matches, OutOfBudget, Pattern, PatternSet, SyntaxError, Text};
use serde_json::{Value, json};

/// A pattern as a request spells it.
struct SourceFile<'a> {
    pattern: &'a str,
    flags: &'a str,
}

impl<'a> SourceFile<'a> {
    fn read(value: &'a Value) -> Option<Self> {
        let pattern = value["pattern"].as_str()?;
        let flags = value["flags"].as_str()?;
        match flags {
            "" | "i" | "u" | "iu" => Some(Self { pattern, flags }),
            _ => None,
        }
    }

    fn compile(&self) -> Result<Arc<Pattern>, SyntaxError> {
        let flags = Flags {
            ignore_case: self.flags.contains('i'),
            unicode: self.flags.contains('u'),
        };
        Pattern::new(self.pattern, flags).map(Arc::new)
    }
}

struct Request<'a> {
    source: SourceFile<'a>,
    neighbours: Vec<SourceFile<'a>>,
    texts: Vec<&'a str>,
}

impl<'a> Request<'a> {
    fn read(value: &'a Value) -> Option<Self> {
        let neighbours = value["neighbours"].as_array().into_iter().flatten();
        let texts = value["texts"].as_array()?.iter();
        Some(Self {
            source: SourceFile::read(value)?,
            neighbours: neighbours.map(SourceFile::read).collect::<Option<_>>()?,
            texts: texts.map(Value::as_str).collect::<Option<_>>()?,
        })
    }

    fn answer(&self) -> Value {
        let pattern = match self.source.compile() {
            Ok(pattern) => pattern,
            Err(error) => return json!({ "error": error.to_string() }),
        };
        // Neighbours are only there to share the literal pass, so an invalid one is left out.
        let mut members: Vec<_> = self
            .neighbours
            .iter()
            .flat_map(SourceFile::compile)
            .collect();
        let index = members.len();
        members.push(Arc::clone(&pattern));
        let set = PatternSet::new(members);

        let mut plain = Vec::new();
        let mut tuned = Vec::new();
        for &text in &self.texts {
            let text = Text::new(text);
            plain.push(spans(pattern.search(&text)));
            tuned.push(spans(set.search(index, &text, &set.scan(&text))));
        }
        json!({ "plain": plain, "tuned": tuned })
    }
}

fn spans(outcome: Result<Option<Matches>, OutOfBudget>) -> Value {
    match outcome {
        Ok(Some(matches)) if matches.is_complete() => {
            let spans = matches.starts().map(|start| matches.span_at(start));
            let spans: Vec<_> = spans.map(|span| [span.start, span.end]).collect();
            // Otherwise this would read as "no match", which is not what a caller is told.
            assert!(!spans.is_empty(), "a match has no start");
            json!(spans)
        }
        Ok(None) => json!([]),
        Ok(Some(_)) | Err(OutOfBudget) => Value::Null,
    }
}

fn answer_line(line: &str) -> Result<Value, Box<dyn Error>> {
    let value = serde_json::from_str(line)?;
    let request = Request::read(&value).ok_or(
        r#"give a string "pattern", "flags" of "", "i", "u" or "iu", and strings "texts""#,
    )?;
    Ok(
        panic::catch_unwind(|| request.answer()).unwrap_or_else(|payload| {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            json!({ "panic": formatted.or_else(|| payload.downcast_ref::<&str>().copied()) })
        }),
    )
}

fn serve() -> Result<(), Box<dyn Error>> {
    let mut output = io::stdout().lock();
    for (number, line) in (1..).zip(io::stdin().lock().lines()) {
        let line = line?;
        if !line.trim().is_empty() {
            let answer = answer_line(&line).map_err(|error| format!("line {number}: {error}"))?;
            writeln!(output, "{answer}")?;
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    // A panic is an answer like any other, and would flood the terminal while a case is cut down.
    panic::set_hook(Box::new(|_| {}));
    match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
