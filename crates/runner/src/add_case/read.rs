//! The messages on one line of a log, and those before it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use atrx_engine::{Engine, Fact, Failure, Rule};
use atrx_logs::{Cause, Input, InputFilter, Limits, Scanner, time};
use atrx_secrets::Masker;
use atrx_traffic::otel::{Span, Telemetry};
use atrx_traffic::{
    Feed, Layers, Locator, Message, MessageSink, PayloadForm, Piece, Pieces, RecordKind,
};
use serde_json::{Map, Value};

use super::convert;
use super::entry::Entry;

/// How far back a session is followed.
const MAX_GATHERED_BYTES: usize = 32 << 20;

/// What to make a case of.
pub struct CaseRequest<'a> {
    /// The log, which is read several times.
    pub log: &'a Path,
    /// The line of the message, from 1.
    pub line: u64,
    /// Whether the case is a true positive. Any other is a true negative.
    pub is_attack: bool,
    /// Texts that the case must hold.
    pub keep: &'a [String],
    /// What the case shows. By default it names the line.
    pub description: Option<&'a str>,
    /// What the user and the model said is a message too.
    pub reads_conversation: bool,
}

/// A log, and the line of it that a case is made of.
pub(super) struct Log<'a> {
    rule: &'a Rule,
    pub(super) request: &'a CaseRequest<'a>,
}

/// What is on the line.
pub(super) struct Line {
    /// There is at least one.
    pub(super) entries: Vec<Entry>,
    /// It knows each credential in the log up to there.
    pub(super) masker: Masker,
}

/// The messages that a reading of the log keeps, besides those on the line.
#[derive(Clone, Copy)]
pub(super) enum Scope<'s> {
    Line,
    /// Those of the sessions of these entries.
    Sessions(&'s [Entry]),
    Everything,
}

impl fmt::Display for Log<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.request.log.display(), self.request.line)
    }
}

impl<'a> Log<'a> {
    pub(super) fn new(rule: &'a Rule, request: &'a CaseRequest<'a>) -> Self {
        Self { rule, request }
    }

    /// A trace rule reads spans in place of messages.
    pub(super) fn reads_spans(&self) -> bool {
        self.rule.detection.is_trace()
    }

    pub(super) fn open(&self) -> Result<Input<'static>, Failure> {
        let path = self.request.log;
        let cause = match path.metadata() {
            Ok(metadata) if metadata.is_file() => {
                match Input::find(path, InputFilter::Everything).pop() {
                    Some(input) => return Ok(input),
                    None => "it is no log".into(),
                }
            }
            Ok(_) => "it is not a regular file".into(),
            Err(error) => error.to_string(),
        };
        let failure = Failure::new(format!("cannot read {}: {cause}", path.display()));
        Err(failure.with_advice("give --log one file; it is read more than once, so save a stream"))
    }

    /// Whether a scan of the whole log has a finding on the line.
    pub(super) fn has_finding(&self, engine: &Engine) -> Result<bool, Failure> {
        let report = Scanner::new(engine).report([self.open()?]);
        let mut lines = report.alerts.iter().map(|alert| alert.origin.line);
        Ok(lines.any(|line| line == self.request.line))
    }

    pub(super) fn read_line(&self, shows_secrets: bool) -> Result<Line, Failure> {
        let mut masker = Masker::new(shows_secrets);
        let entries = self.read(Scope::Line, Some(&mut masker))?;
        if entries.is_empty() {
            let wanted = if self.reads_spans() { "span" } else { "text" };
            let failure = Failure::new(format!("{self} holds no {wanted} for the rule to read"));
            return Err(failure.with_advice("give the line of a finding, or of a missed attack"));
        }
        Ok(Line { entries, masker })
    }

    /// The entries in `scope`, up to the line. Spans are in no order, so all of them are read.
    pub(super) fn read(
        &self,
        scope: Scope<'_>,
        masker: Option<&mut Masker>,
    ) -> Result<Vec<Entry>, Failure> {
        let mut reader = Reader {
            log: self,
            scope,
            masker,
            kept: Kept::default(),
            pieces: Pieces::default(),
            header_session: None,
            resources: HashMap::new(),
            is_past_line: false,
            target_time: None,
        };
        for batch in Feed::new([self.open()?].into_iter(), Limits::default()) {
            batch.read(&mut reader);
            if reader.is_past_line {
                break;
            }
        }
        for joined in std::mem::take(&mut reader.pieces).finish() {
            joined.read(&mut reader);
        }
        let mut entries = reader.kept.into_entries();
        for entry in &mut entries {
            self.drop_unread_labels(entry);
        }
        Ok(entries)
    }

    fn drop_unread_labels(&self, entry: &mut Entry) {
        if !self.rule.needs_times() {
            entry.time = None;
        }
        let reads_server = self.rule.detection.is_aggregate()
            || self
                .rule
                .facts()
                .any(|fact| fact == Fact::PreviousDefinition);
        if !reads_server {
            entry.server = None;
        }
    }
}

/// The entries so far, of which the oldest are forgotten first.
#[derive(Default)]
struct Kept {
    entries: VecDeque<KeptEntry>,
    bytes: usize,
    has_target: bool,
    hasher: RandomState,
}

struct KeptEntry {
    entry: Entry,
    bytes: usize,
    /// It is set if the log may have this very message again, as a chat's history does.
    identity: Option<u64>,
}

impl Kept {
    fn push(&mut self, entry: Entry, may_recur: bool) {
        let text = entry.body.to_string();
        let identity = self
            .hasher
            .hash_one((&entry.session, &entry.call_id, &text));
        self.has_target |= entry.is_target;
        self.bytes += text.len();
        self.entries.push_back(KeptEntry {
            entry,
            bytes: text.len(),
            identity: may_recur.then_some(identity),
        });
        while self.bytes > MAX_GATHERED_BYTES
            && let Some(oldest) = self.entries.pop_front_if(|kept| !kept.entry.is_target)
        {
            self.bytes -= oldest.bytes;
        }
    }

    /// They are in order of time, if all have one, and end with the last target. A message that
    /// recurs is given once, at its first place.
    fn into_entries(mut self) -> Vec<Entry> {
        if self
            .entries
            .iter()
            .all(|kept| kept.entry.instant().is_some())
        {
            let entries = self.entries.make_contiguous();
            entries.sort_by_cached_key(|kept| kept.entry.instant());
            while self
                .entries
                .pop_back_if(|kept| !kept.entry.is_target)
                .is_some()
            {}
        }
        let mut targets = HashSet::new();
        for kept in &self.entries {
            if kept.entry.is_target {
                targets.extend(kept.identity);
            }
        }
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        for mut kept in self.entries {
            if let Some(identity) = kept.identity {
                if !seen.insert(identity) {
                    continue;
                }
                kept.entry.is_target = targets.contains(&identity);
            }
            entries.push(kept.entry);
        }
        entries
    }
}

struct Reader<'r> {
    log: &'r Log<'r>,
    scope: Scope<'r>,
    masker: Option<&'r mut Masker>,
    kept: Kept,
    pieces: Pieces,
    header_session: Option<String>,
    /// The attributes of each resource of the spans in hand, by its process id.
    resources: HashMap<String, Map<String, Value>>,
    is_past_line: bool,
    /// The time of the message on the line.
    target_time: Option<time::Timestamp>,
}

impl Reader<'_> {
    fn wants(&self, session: &Option<String>) -> bool {
        match self.scope {
            Scope::Line => false,
            Scope::Sessions(entries) => entries.iter().any(|entry| entry.session == *session),
            Scope::Everything => true,
        }
    }

    /// A later message may hold a credential with nothing to mark it as one.
    fn learn_secrets(&mut self, message: &Message<'_>, session: Option<&str>) {
        let Some(masker) = &mut self.masker else {
            return;
        };
        masker.enter(session);
        for part in &message.parts {
            masker.learn_from([("", part.at.raw())]);
            masker.learn_from(part.views().map(|view| ("", view)));
        }
        let layers = message.layers(Limits::default());
        masker.learn_from(layers.iter().map(|layer| ("", layer.text())));
    }

    fn add_message(&mut self, message: &Message<'_>, mut entry: Entry, locator: &mut Locator<'_>) {
        let context = &message.context;
        let may_recur = match context.record_kind {
            Some(RecordKind::Named(_)) => context.call_id.is_some(),
            _ => !context.is_wire(),
        };
        if let Some(body) = convert::as_written(message) {
            entry.is_call = message.parts[0].form() == PayloadForm::Call;
            self.kept.push(Entry { body, ..entry }, may_recur);
            return;
        }
        // In a message of several lines, the line may pick one of its tools.
        let line = self.log.request.line;
        let mut picked = Vec::new();
        for part in &message.parts {
            picked.push(!part.text().is_empty() && locator.lines(part.at).contains(&line));
        }
        let picks_any = picked.contains(&true);
        for (part, is_picked) in message.parts.iter().zip(picked) {
            let is_target = entry.is_target && (is_picked || !picks_any);
            if (is_target || self.wants(&entry.session))
                && let Some(body) = convert::of_part(part, context.tool.as_deref())
            {
                let of_part = Entry {
                    body,
                    is_target,
                    is_call: part.form() == PayloadForm::Call,
                    ..entry.clone()
                };
                self.kept.push(of_part, may_recur);
            }
        }
    }

    /// A span's trace stands for its session.
    fn add_span(&mut self, span: &Span<'_>, locator: &mut Locator<'_>) {
        let session = span.trace_id().map(String::from);
        let is_target = locator.lines(span.value).contains(&self.log.request.line);
        let process = span.value.label(&["processID"]).unwrap_or_default();
        if (is_target || self.wants(&session))
            && let Some(body) = convert::of_span(span, self.resources.get(&*process))
        {
            let entry = Entry {
                body,
                session,
                is_target,
                ..Entry::default()
            };
            self.kept.push(entry, false);
        }
    }
}

impl MessageSink for Reader<'_> {
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>) {
        let context = &message.context;
        let session = context.session.as_deref().map(String::from);
        let session = session.or_else(|| self.header_session.clone());
        self.learn_secrets(message, session.as_deref());
        if self.log.reads_spans() {
            return;
        }
        let lines = locator.lines(message.value);
        let line = self.log.request.line;
        self.is_past_line |= self.kept.has_target && *lines.start() > line;
        let is_target = lines.contains(&line);
        let time = context.time.as_deref().and_then(time::parse);
        if is_target {
            self.target_time = time;
        }
        // A scan goes by time, so a later line may hold an earlier message.
        let is_later = self.is_past_line && (time.is_none() || time >= self.target_time);
        if !is_target && (is_later || !self.wants(&session)) {
            return;
        }
        let server = context.server.as_deref();
        // On the wire each server numbers its own calls, whereas an agent's ids span servers.
        let id_space = server.filter(|_| context.is_wire()).unwrap_or_default();
        let entry = Entry {
            call_id: context
                .call_id
                .as_ref()
                .map(|id| format!("{id_space} {id}")),
            time: context.time.as_deref().map(String::from),
            session,
            server: server.map(String::from),
            is_target,
            ..Entry::default()
        };
        self.add_message(message, entry, locator);
    }

    fn piece(&mut self, piece: Piece) {
        for joined in self.pieces.add(piece, Limits::default()) {
            joined.read(self);
        }
    }

    fn skill(&mut self, document: &str, _file: Option<&[u8]>) {
        if let Some(masker) = &mut self.masker {
            masker.enter(None);
            let layers = Layers::of_document(document, Limits::default());
            masker.learn_from([("", document)]);
            masker.learn_from(layers.iter().map(|layer| ("", layer.text())));
        }
        let entry = Entry {
            body: convert::of_skill(document),
            is_target: true,
            ..Entry::default()
        };
        self.kept.push(entry, false);
    }

    fn telemetry(&mut self, telemetry: Telemetry<'_, '_>, locator: &mut Locator<'_>) {
        if !self.log.reads_spans() {
            return;
        }
        match telemetry {
            Telemetry::Group {
                continues,
                resources,
            } => {
                if !continues {
                    self.resources.clear();
                }
                for (process, attributes) in resources {
                    self.resources
                        .insert(process, convert::of_attributes(&attributes));
                }
            }
            Telemetry::Enter(span) => self.add_span(span, locator),
            Telemetry::Leave { .. } => {}
        }
    }

    fn start_session(&mut self, id: &str) {
        self.header_session = Some(id.to_owned());
    }

    fn wants_conversation(&self) -> bool {
        self.log.request.reads_conversation
    }

    /// The scan for the log's verdict has reported those that concern the line.
    fn problem(&mut self, _line: u64, _cause: Cause) {}
}
