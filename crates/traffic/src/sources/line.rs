//! One record, whatever a logger made of it, and the account of what in it was no message.

use super::search::Leftover;
use super::{Locator, Search, Sink, desktop, literals, prose, sse, unclaimed, wrapper};
use crate::colours::without_colours;
use crate::message::Context;
use crate::pieces::Step;
use crate::split::Record;
use crate::{Cause, Counts, Limit, Limits, garbled};

impl Record {
    /// Gives its messages to `sink`.
    pub(crate) fn read(&self, limits: Limits, counts: &mut Counts, sink: &mut dyn Sink) {
        let Some(text) = &self.text else {
            counts.refused += 1;
            return sink.problem(self.line, Cause::Refused(Limit::Size(limits.bytes())));
        };
        let (before, desktop) = (*counts, desktop::Line::parse(text));
        let mut search = Search::new(Locator::new(text, self.line), limits, counts, sink);
        search.second_half = desktop.as_ref().and_then(desktop::Line::second_half);
        let is_halved = search.is_halved();
        let mut context = Context {
            server: desktop.and_then(|line| line.server).map(Into::into),
            ..wrapper::of_prefix(text)
        };
        if let Some(container) = &self.container {
            context.time = Some(container.time.as_str().into());
            search.locator.path.push_str(container.path);
        }
        let mut leftover = Leftover::default();
        if sse::is_one_line_stream(text) {
            search.locator.anchor = Some(0);
            sse::events(text, |data| _ = search.line(data, &[], &context));
        } else {
            leftover = search.line(text, &self.resumed, &context);
        }
        let suspects = if leftover.is_cut {
            &[&**text][..]
        } else {
            &leftover.texts
        };
        if suspects.iter().any(|text| garbled::is_partly_garbled(text)) {
            search.counts.first_garbled.get_or_insert(self.line);
        }
        let is_known =
            search.counts.recognised + search.counts.refused > before.recognised + before.refused;
        let omission = prose::omission(text)
            .filter(|_| !is_known && search.counts.unrecognised == before.unrecognised);
        if let Some((client, is_message)) = omission {
            search.omitted(client, u64::from(is_message));
        }
        let is_omitted = search.counts.without_payload > before.without_payload;
        let is_tail = !is_halved && !is_omitted && search.torn(leftover, !is_known, &context);
        // Source code and rules quote traffic, on lines that no logger would indent so.
        let is_quoted = text.starts_with(['\t', ' '])
            && !text[1..].trim_start().starts_with(['{', '['])
            && !text.starts_with(" '");
        if is_tail || is_quoted {
            (search.counts.unclaimed, search.counts.first_unclaimed) =
                (before.unclaimed, before.first_unclaimed);
        }
        if !(is_known || is_omitted || is_tail) {
            note_garbled(text, self.line, search.counts);
        }
        if is_known || is_omitted || is_tail || search.counts.unclaimed > before.unclaimed {
            return;
        }
        if !is_quoted && unclaimed::is_like_message(text) {
            search.unclaimed(0);
        } else if search.counts.unrecognised == before.unrecognised {
            search.counts.noise_lines +=
                text.lines().filter(|line| !line.trim().is_empty()).count() as u64;
        }
    }
}

/// Notes a NUL or a bad sequence in a record that nothing claimed.
fn note_garbled(text: &str, line: u64, counts: &mut Counts) {
    if garbled::is_garbled(text) {
        counts.first_garbled.get_or_insert(line);
        counts.has_utf16_json |= garbled::has_utf16_json(text);
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        counts.first_replacement.get_or_insert(line);
    }
}

impl Search<'_> {
    /// Searches a line of a log, or a string that may hold one.
    pub(super) fn line<'t>(
        &mut self,
        text: &'t str,
        resumed: &[(usize, usize)],
        context: &Context<'_>,
    ) -> Leftover<'t> {
        let plain = without_colours(text);
        let rewritten =
            literals::to_json(&plain).or((plain.len() < text.len()).then(|| plain.into_owned()));
        if let Some(json) = rewritten.filter(|_| !self.is_halved()) {
            let (before, anchor) = (*self.counts, self.locator.anchor);
            self.locator.anchor.get_or_insert(0);
            self.text(&json, &[], context);
            self.locator.anchor = anchor;
            let read = |counts: &Counts| counts.recognised + counts.refused + counts.unclaimed;
            if read(self.counts) > read(&before) {
                return Leftover::default();
            }
            *self.counts = before;
        }
        self.text(text, resumed, context)
    }

    /// Hands over what may be part of a message that another writer tore. Returns whether it surely
    /// is.
    pub(super) fn torn(
        &mut self,
        leftover: Leftover<'_>,
        is_noise: bool,
        context: &Context<'_>,
    ) -> bool {
        if leftover.is_cut {
            self.piece(
                0,
                (Step::Cut, self.cut_kind),
                String::new(),
                String::new(),
                context.clone(),
            );
        }
        let step = match leftover.end.trim_end() {
            "" => return false,
            end if closes_more_than_it_opens(end) => Step::Tail { is_sure: true },
            end if leftover.is_cut || ends_as_json(end) => Step::Tail { is_sure: false },
            _ if is_noise => Step::Noise,
            _ => return false,
        };
        self.piece(
            0,
            (step, None),
            String::new(),
            leftover.texts.join("\n"),
            context.clone(),
        );
        step == Step::Tail { is_sure: true }
    }
}

fn closes_more_than_it_opens(text: &str) -> bool {
    let count = |brackets: [char; 2]| text.matches(brackets).count();
    let has_json_end = (text.contains('"') && ends_as_json(text))
        || ["\"}]", "\"}}"].iter().any(|end| text.contains(end));
    has_json_end && count(['}', ']']) > count(['{', '['])
}

/// Whether a brace ends `text`, with nothing but JSON since its last quote.
fn ends_as_json(text: &str) -> bool {
    let end = text.rsplit('"').next().unwrap_or_default();
    let is_json = |token: &str| {
        matches!(token, "" | "true" | "false" | "null") || token.parse::<f64>().is_ok()
    };
    let mut tokens = end.split(['{', '}', '[', ']', ':', ',', ' ', '\t']);
    // With no quote, the first token may be the end of a word.
    end.trim_end_matches(']').ends_with('}')
        && tokens.by_ref().skip(usize::from(end == text)).all(is_json)
}
