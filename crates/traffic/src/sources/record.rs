//! Reads one record, whatever a logger made of it, and counts what in it was no message.

use super::client_log::{self, DesktopLine};
use super::search::{Leftover, Search, Taken};
use super::shapes::SHAPES;
use super::strays::Family::{self, Agent, Mcp, Other};
use super::{
    antigravity, catalogue, claude_code, codex, config, deltas, gateway, har, jsonrpc, own_record,
    reference, shape, speech, sse, swe_agent, telemetry, unclaimed, vscode, wrapper,
};
use crate::counts::Counts;
use crate::garbled::{has_utf16_json, is_garbled, is_partly_garbled};
use crate::json::Value;
use crate::limits::{Limit, Limits};
use crate::message::Context;
use crate::problem::Cause;
use crate::sink::{Action, Locator, MessageSink, Piece};
use crate::split::Record;

/// A source that knows the object gives its messages to [`Search::emit`], and says how much of it
/// has been read.
type ReadFn = for<'a> fn(Value<'a>, &Context<'a>, &mut Search<'_>) -> Option<Taken>;

/// The first source that knows an object reads it.
const SOURCES: &[(Family, ReadFn)] = &[
    (Mcp, jsonrpc::read),
    (Mcp, reference::read),
    (Other, telemetry::read),
    (Agent, claude_code::read),
    (Agent, codex::read),
    (Agent, antigravity::read),
    (Agent, swe_agent::read),
    (Agent, vscode::read),
    (Agent, deltas::read),
    (Agent, |object, context, search| {
        shape::read(SHAPES, object, context, search)
    }),
    (Other, config::read),
    (Mcp, catalogue::read),
];

fn offer<'a>(object: Value<'a>, context: &mut Context<'a>, search: &mut Search<'_>) -> Taken {
    if let Some(taken) = own_record::read(object, context, search) {
        return claim(object, taken, search);
    }
    for &(family, read) in SOURCES {
        let Some(taken) = read(object, context, search) else {
            continue;
        };
        search.recognise();
        search.strays.seen.agent += u64::from(family == Agent);
        search.strays.seen.other += u64::from(family == Other);
        return match family {
            Agent => taken,
            Mcp | Other => claim(object, taken, search),
        };
    }
    // What is left may still wrap a message, or hold parts of one.
    har::read_entry(object, context, search);
    let taken = har::read_body(object, context, search)
        .or_else(|| speech::read(object, context, search))
        .unwrap_or_else(|| gateway::read(object, context, search));
    claim(object, taken, search)
}

/// Notes that what was `taken` of `object` is no stray text.
fn claim(object: Value<'_>, taken: Taken, search: &mut Search<'_>) -> Taken {
    match &taken {
        Taken::All => search.strays.claim([object]),
        Taken::Members(offsets) => search.strays.claims.extend(offsets),
    }
    taken
}

/// Hands over a record's stray text, after a sign that the input is a log if the record is the
/// first of its batch to show that.
fn emit_strays(is_recognised: bool, search: &mut Search<'_>) {
    let strays = std::mem::take(&mut search.strays);
    let shows_log = strays.seen.agent > 0 || (is_recognised && strays.seen.other == 0);
    if shows_log && !search.counts.is_log {
        search.counts.is_log = true;
        let sign = Piece::at(&mut search.locator, 0, Action::ShowLog, Context::default());
        search.sink.piece(sign);
    }
    for piece in strays.into_pieces() {
        search.sink.piece(piece);
    }
}

/// Gives the messages of `record` to `sink`.
pub(crate) fn read_record(
    record: &Record,
    limits: Limits,
    counts: &mut Counts,
    sink: &mut dyn MessageSink,
) {
    let Some(text) = &record.text else {
        counts.refused += 1;
        sink.problem(record.line, Cause::Refused(Limit::Size(limits.bytes())));
        return;
    };
    let before = *counts;
    let mut search = Search::new(offer, Locator::new(text, record.line), limits, counts, sink);
    let mut context = wrapper::of_prefix(text);
    if let Some(line) = DesktopLine::parse(text) {
        search.second_half = line.second_half();
        context.server = line.server.map(Into::into);
    }
    if let Some(container) = &record.container {
        context.time = Some(container.time.as_str().into());
        search.locator.path.push_str(container.path);
    }
    let is_halved = search.is_halved();

    let mut leftover = Leftover::default();
    if sse::is_one_line_stream(text) {
        search.locator.anchor = Some(0);
        search.in_event_stream(text, &context);
    } else {
        leftover = search.in_line(text, &record.resumed, &context);
    }
    // A cut message takes whatever follows it, so all of its record is suspect.
    let suspects = if leftover.is_cut {
        &[&**text][..]
    } else {
        &leftover.texts
    };
    if suspects.iter().any(|text| is_partly_garbled(text)) {
        search.counts.first_garbled.get_or_insert(record.line);
    }

    let is_known =
        search.counts.recognised + search.counts.refused > before.recognised + before.refused;
    let has_unknown_json = search.counts.unrecognised > before.unrecognised;
    if !is_known
        && !has_unknown_json
        && let Some(mention) = client_log::mention(text)
    {
        search.omitted(mention.client, u64::from(mention.is_message));
    }
    let is_omitted = search.counts.without_payload > before.without_payload;
    let is_tail = !is_halved && !is_omitted && search.emit_torn(&leftover, !is_known, &context);
    let is_quoted = is_quoted(text);
    if is_tail || is_quoted {
        search.counts.unclaimed = before.unclaimed;
        search.counts.first_unclaimed = before.first_unclaimed;
    }
    // The end of a torn message is scanned as that, and quoted traffic is not scanned.
    if (is_tail || is_quoted) && search.strays.seen.agent == 0 {
        search.strays.found.clear();
    }
    emit_strays(search.counts.recognised > before.recognised, &mut search);
    if is_known || is_omitted || is_tail {
        return;
    }

    note_garbled(text, record.line, search.counts);
    if search.counts.unclaimed > before.unclaimed {
        return;
    }
    if !is_quoted && unclaimed::is_like_message(text) {
        search.unclaimed(0);
    } else if !has_unknown_json {
        search.counts.noise_lines +=
            text.lines().filter(|line| !line.trim().is_empty()).count() as u64;
    }
}

/// Gives a message that passes a proxy to `sink`. Valid JSON-RPC comes with its `value`, and is
/// read directly. Any other `text` may still be forwarded, so it is searched as a line of a log is.
pub(crate) fn read_wire_message<'a>(
    value: Option<Value<'a>>,
    text: &str,
    context: &Context<'a>,
    locator: Locator<'_>,
    limits: Limits,
    sink: &mut dyn MessageSink,
) {
    let mut counts = Counts::default();
    let mut search = Search::new(offer, locator, limits, &mut counts, sink);
    if value
        .and_then(|value| jsonrpc::read(value, context, &mut search))
        .is_none()
    {
        search.locator.anchor = Some(0);
        search.in_string(text, context);
    }
}

/// Source code and rules quote traffic, on lines that no logger would indent so.
fn is_quoted(line: &str) -> bool {
    line.starts_with(['\t', ' '])
        && !line[1..].trim_start().starts_with(['{', '['])
        && !line.starts_with(" '")
}

/// Notes a NUL or a bad sequence in a record that nothing claimed.
fn note_garbled(text: &str, line: u64, counts: &mut Counts) {
    if is_garbled(text) {
        counts.first_garbled.get_or_insert(line);
        counts.has_utf16_json |= has_utf16_json(text);
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        counts.first_replacement.get_or_insert(line);
    }
}
