//! A skill document, which is read whole.

use atrx_source::Decoder;

use crate::compressed::Unpacked;
use crate::framing::Framing;
use crate::sources::Sink;
use crate::{Cause, Counts, Input, Limit, Limits, Skip, unread};

#[derive(Default)]
pub(crate) struct Skill {
    text: String,
    /// The file's bytes, unless they are those of the text.
    file: Option<Vec<u8>>,
    is_log: bool,
}

impl Skill {
    /// As much of the document as could be read, and what stopped that.
    pub(crate) fn open(
        input: Input<'_>,
        limits: Limits,
        counts: &mut Counts,
    ) -> (Self, Option<Cause>) {
        let (name, may_be_binary, is_log) = (input.name.clone(), input.may_be_binary, input.is_log);
        let (mut decoder, mut text, mut file) = (Decoder::for_prose(), String::new(), Vec::new());
        let read = input.open().and_then(Unpacked::new).and_then(|mut reader| {
            let mut chunk = [0; 8 << 10];
            loop {
                let length = reader.read(&mut chunk)?;
                file.extend(&chunk[..length]);
                counts.bad_bytes += decoder.push(&chunk[..length], &mut text);
                if length == 0 || text.len() > limits.bytes() {
                    return Ok(());
                }
            }
        });
        counts.bytes += file.len() as u64;
        let opaque = match read {
            Err(Cause::Skipped(Skip::Archive(_))) => Some(Cause::Opaque("an archive")),
            _ => unread::opaque_kind(&name, &file, &text).map(Cause::Opaque),
        };
        // A script may carry any amount of data after its first lines.
        if may_be_binary && unread::is_binary(&text) && !text.starts_with("#!") {
            counts.bad_bytes = 0;
            return (
                Self::default(),
                opaque.or(Some(Cause::Skipped(Skip::Binary))),
            );
        }
        if text.len() > limits.bytes() {
            counts.refused += 1;
            return (
                Self::default(),
                Some(Cause::Refused(Limit::Size(limits.bytes()))),
            );
        }
        // Foreign bytes inside a text are reported with their line.
        let opaque = opaque.filter(|_| unread::foreign_start(&text).is_none());
        let file = (file != text.as_bytes()).then_some(file);
        (Self { text, file, is_log }, opaque.or(read.err()))
    }

    pub(crate) fn read(self, limits: Limits, counts: &mut Counts, sink: &mut impl Sink) {
        if self.text.trim().is_empty() {
            return;
        }
        // Only the messages count: what is no message in a script has been read as the document.
        if self.is_log {
            let (mut found, records) = (
                Counts::default(),
                Framing::new(false, limits).push(&self.text, true),
            );
            records
                .iter()
                .for_each(|record| record.read(limits, &mut found, sink));
            let Counts {
                messages,
                truncated,
                refused,
                ..
            } = found;
            *counts += Counts {
                messages,
                truncated,
                refused,
                ..Counts::default()
            };
        }
        counts.skills += 1;
        counts.first_foreign = unread::foreign_start(&self.text)
            .map(|at| 1 + self.text[..at].matches('\n').count() as u64);
        sink.skill(&self.text, self.file.as_deref());
    }
}
