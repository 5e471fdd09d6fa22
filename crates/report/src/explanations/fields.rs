//! The fields and facts that rules see.

use std::collections::BTreeMap;
use std::io::{self, Write};

use atrx_logs::EventFields;
use serde::Serialize;

use crate::output::Output;
use crate::safe::{printable, shortened};
use crate::words;

/// How much of a field the text shows. JSON has all of it.
const MAX_CHARACTERS: usize = 1000;

/// One event, or the facts that its session adds.
#[derive(Serialize)]
pub(super) struct EventRow<'a> {
    presentation: &'a str,
    event_type: &'static str,
    /// The fields and metrics are facts, which a rule sees beside the payload's own fields.
    facts: bool,
    fields: BTreeMap<&'a str, &'a str>,
    metrics: BTreeMap<&'a str, f64>,
}

impl<'a> EventRow<'a> {
    pub(super) fn new(presentation: &'a str, event: &'a EventFields) -> Self {
        let mut fields = BTreeMap::new();
        for field in &event.texts {
            for name in &field.names {
                fields.insert(name.as_str(), field.text.as_str());
            }
        }
        let metrics = event.metrics.iter();
        Self {
            presentation,
            event_type: event.kind.map_or("skill", |kind| kind.as_str()),
            facts: event.are_facts,
            fields,
            metrics: metrics.map(|(name, value)| (&**name, *value)).collect(),
        }
    }
}

/// Writes each event for people. Those of one payload are numbered.
pub(super) fn write(out: &mut Output, events: &[(String, EventFields)]) -> io::Result<()> {
    let bold = out.palette().bold;
    for alike in events.chunk_by(|a, b| a.0 == b.0 && a.1.are_facts == b.1.are_facts) {
        for (index, (presentation, event)) in alike.iter().enumerate() {
            write!(out, "{bold}As {}{bold:#}: ", printable(presentation))?;
            match event.kind {
                _ if event.are_facts => write!(out, "the facts of its session")?,
                Some(kind) => write!(out, "an event of type {kind}")?,
                None => write!(out, "every field reads the whole text")?,
            }
            if alike.len() > 1 {
                write!(out, " ({} of {})", index + 1, alike.len())?;
            }
            writeln!(out)?;
            write_values(out, event)?;
        }
    }
    Ok(())
}

/// Writes each text once, after the names of the fields that hold it, and then the metrics.
fn write_values(out: &mut Output, event: &EventFields) -> io::Result<()> {
    let dim = out.palette().dim;
    for field in &event.texts {
        let names = shortened(&field.names.join(", "), MAX_CHARACTERS);
        let text = shortened(&field.text, MAX_CHARACTERS);
        write!(out, "  {dim}{names}:{dim:#} {text}")?;
        let length = field.text.chars().count();
        if length > MAX_CHARACTERS {
            let length = words::number(length);
            write!(out, " {dim}({length} characters, which --json has){dim:#}")?;
        }
        writeln!(out)?;
    }
    for (name, value) in &event.metrics {
        writeln!(out, "  {dim}{}:{dim:#} {value}", printable(name))?;
    }
    writeln!(out)
}
