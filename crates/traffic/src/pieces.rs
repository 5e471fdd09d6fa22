//! Texts that a log has in several records: the arguments of a streamed call, and a message that
//! another writer tore.
//!
//! The search, which runs on any thread, only hands over each [`Piece`]. [`Pieces`] joins them in
//! input order. It also holds back stray text until the input is known to be a log.

use std::collections::BTreeMap;

use atrx_engine::EventKind;
use atrx_source::words::head;

use crate::counts::Counts;
use crate::json::Document;
use crate::limits::{Limit, Limits};
use crate::message::{Body, Context, Message, Part, Role};
use crate::problem::Cause;
use crate::sink::{Action, Locator, MessageSink, Piece};

/// How many lines may lie between a cut message and the rest of it.
const MAX_TORN_LINES: u64 = 1000;

/// A text that is ready to be scanned.
pub struct Joined {
    first: Piece,
    added: String,
    is_ended: bool,
    /// It outgrew this limit, so that not all of it was kept.
    refused: Option<Limit>,
}

/// The unfinished texts of one input. Together they hold no more than a record may.
#[derive(Default)]
pub struct Pieces {
    /// Each streamed text by its key, with its number in the order that they were opened.
    streamed: BTreeMap<String, (u64, Joined)>,
    opened: u64,
    streamed_bytes: usize,
    torn: Option<Joined>,
    is_log: bool,
    /// The stray text that came before any known record, and the memory that it takes.
    strays: Vec<Joined>,
    stray_bytes: usize,
}

/// How much more may be kept, and by which limit.
#[derive(Clone, Copy)]
struct Room {
    bytes: usize,
    limit: Limit,
}

impl Piece {
    /// A piece at `offset`, with no kind, key or text yet.
    pub(crate) fn at(
        locator: &mut Locator<'_>,
        offset: usize,
        action: Action,
        context: Context<'_>,
    ) -> Self {
        Self {
            action,
            kind: None,
            key: String::new(),
            text: String::new(),
            line: locator.line(offset),
            // A path of any length may be repeated for any number of pieces.
            path: head(&locator.path, 1000).to_owned(),
            context: context.into_owned(),
        }
    }
}

impl Pieces {
    /// Takes the next piece, and returns the texts that it finishes.
    pub fn add(&mut self, piece: Piece, limits: Limits) -> Vec<Joined> {
        if self
            .torn
            .as_ref()
            .is_some_and(|torn| piece.line > torn.first.line + MAX_TORN_LINES)
        {
            self.torn = None;
        }
        match piece.action {
            Action::Open | Action::Add => return self.extend_stream(piece, limits),
            Action::End => return self.end_streams(piece),
            Action::Tail { is_sure } => return self.end_torn(piece, is_sure).into_iter().collect(),
            Action::Withdraw => drop(self.close([piece.key])),
            Action::Cut => self.start_torn(piece),
            Action::Stray if self.is_log => return vec![Joined::new(piece)],
            Action::Stray => self.hold_stray(piece, limits),
            Action::ShowLog => {
                self.is_log = true;
                return std::mem::take(&mut self.strays);
            }
            Action::Noise => {
                let room = self.room(limits);
                if let Some(torn) = &mut self.torn {
                    torn.append(&[&piece.text, "\n"].concat(), room);
                }
            }
        }
        Vec::new()
    }

    /// No more is held than a record may have. If more came, the last that is held says so.
    fn hold_stray(&mut self, piece: Piece, limits: Limits) {
        let stray = Joined::new(piece);
        self.stray_bytes += stray.bytes();
        match self.strays.last_mut() {
            Some(last) if self.stray_bytes > limits.bytes() => {
                last.refused = Some(Limit::Size(limits.bytes()));
            }
            _ => self.strays.push(stray),
        }
    }

    fn room(&self, limits: Limits) -> Room {
        let held = self.streamed_bytes + self.torn.as_ref().map_or(0, Joined::bytes);
        Room {
            bytes: limits.bytes().saturating_sub(held),
            limit: Limit::Size(limits.bytes()),
        }
    }

    fn extend_stream(&mut self, mut piece: Piece, limits: Limits) -> Vec<Joined> {
        let mut ended = Vec::new();
        let open = self.streamed.get(&piece.key);
        if open.is_some_and(|(_, joined)| joined.is_replaced_by(&piece)) {
            ended = self.close([piece.key.clone()]);
        }
        let text = if piece.action == Action::Add {
            std::mem::take(&mut piece.text)
        } else {
            String::new()
        };
        let room = self.room(limits);
        let joined = match self.streamed.get_mut(&piece.key) {
            Some((_, joined)) => {
                self.streamed_bytes -= joined.bytes();
                let known = &mut joined.first.context;
                known.tool = known.tool.take().or(piece.context.tool);
                known.call_id = known.call_id.take().or(piece.context.call_id);
                joined
            }
            None => {
                self.opened += 1;
                let place = self.streamed.entry(piece.key.clone());
                &mut place.or_insert((self.opened, Joined::new(piece))).1
            }
        };
        joined.append(&text, room);
        self.streamed_bytes += joined.bytes();
        // With no room left, all the texts are read as far as they have come.
        if room.bytes == 0 {
            joined.refused = Some(room.limit);
            ended.extend(self.close_all(""));
        }
        ended
    }

    /// Takes out the streamed texts of these keys, in the order that they were opened.
    fn close(&mut self, keys: impl IntoIterator<Item = String>) -> Vec<Joined> {
        let open = keys
            .into_iter()
            .filter_map(|key| self.streamed.remove(&key));
        let closed: BTreeMap<u64, Joined> = open.collect();
        self.streamed_bytes -= closed.values().map(Joined::bytes).sum::<usize>();
        closed.into_values().collect()
    }

    /// Takes out the streamed texts whose keys have this `start`.
    fn close_all(&mut self, start: &str) -> Vec<Joined> {
        let later = self.streamed.range(start.to_owned()..).map(|(key, _)| key);
        let keys = later.take_while(|key| key.starts_with(start)).cloned();
        self.close(Vec::from_iter(keys))
    }

    fn end_streams(&mut self, piece: Piece) -> Vec<Joined> {
        let mut ended = self.close_all(&piece.key);
        if !piece.text.is_empty() {
            match ended.first_mut() {
                Some(joined) => {
                    joined.first.text = piece.text;
                    joined.added = String::new();
                }
                None => ended.push(Joined::new(piece)),
            }
        }
        for joined in &mut ended {
            joined.is_ended = true;
        }
        ended
    }

    fn start_torn(&mut self, cut: Piece) {
        let Some(torn) = &mut self.torn else {
            self.torn = Some(Joined::new(cut));
            return;
        };
        // What follows may be the rest of either message.
        torn.first.line = cut.line;
        if torn.first.kind != cut.kind {
            torn.first.kind = None;
        }
    }

    fn end_torn(&mut self, tail: Piece, is_sure: bool) -> Option<Joined> {
        let Some(mut torn) = self.torn.take() else {
            return if is_sure {
                Some(Joined::new(tail))
            } else {
                None
            };
        };
        torn.first.line = tail.line;
        // In a message of many lines, an indented one is not the last.
        if tail.text.starts_with([' ', '\t']) {
            self.torn = Some(Joined::new(torn.first.clone()));
        }
        torn.added.push_str(&tail.text);
        Some(torn)
    }

    /// The texts that the input's end cuts short. Noise that no tail followed was only noise.
    pub fn finish(mut self) -> Vec<Joined> {
        self.close_all("")
    }
}

impl Joined {
    fn new(first: Piece) -> Self {
        Self {
            first,
            added: String::new(),
            is_ended: false,
            refused: None,
        }
    }

    /// An estimate of the memory that it takes.
    fn bytes(&self) -> usize {
        let Piece {
            key, text, path, ..
        } = &self.first;
        size_of::<Self>() + 2 * key.len() + text.len() + path.len() + self.added.len()
    }

    /// Whether `piece`, which has its key, starts another text.
    fn is_replaced_by(&self, piece: &Piece) -> bool {
        let first = &self.first;
        let ids = piece
            .context
            .call_id
            .as_ref()
            .zip(first.context.call_id.as_ref());
        piece.action == Action::Open
            || first.kind != piece.kind
            || ids.is_some_and(|(new, old)| new != old)
    }

    fn append(&mut self, text: &str, room: Room) {
        if text.len() > room.bytes {
            self.refused = Some(room.limit);
        }
        self.added
            .push_str(&text[..text.floor_char_boundary(room.bytes)]);
    }

    /// Gives it to `sink` as a message, at the place of its first piece or of its tail.
    pub fn read(self, sink: &mut impl MessageSink) -> Counts {
        let Piece {
            action,
            kind,
            text,
            line,
            path,
            context,
            ..
        } = self.first;
        let text = if self.added.is_empty() {
            text
        } else {
            self.added
        };
        // A message points into a document, so the text is made the one item of a list.
        let list = serde_json::json!([text]).to_string();
        let document = Document::decoded(&list);
        let value = document.only_item();
        let mut message = Message {
            value,
            role: Role::Other,
            context,
            parts: Vec::new(),
        };
        let mut locator = Locator::new(&list, line);
        locator.path = path;
        match (action, kind) {
            (Action::Cut | Action::Tail { .. }, Some(kind)) => {
                message.parts.push(Part::loose(value, kind, &text))
            }
            (Action::Cut | Action::Tail { .. }, None) => {
                message
                    .parts
                    .push(Part::loose(value, EventKind::ToolResponse, &text));
                message
                    .parts
                    .push(Part::loose(value, EventKind::ToolCall, &text));
            }
            (_, Some(kind)) if kind != EventKind::ToolCall => {
                message.parts.push(Part {
                    at: value,
                    body: Body::Text(kind, (&*text).into()),
                });
            }
            _ => {
                let name = message.context.tool.clone().unwrap_or_default();
                let arguments = if text.is_empty() { None } else { Some(value) };
                message.role = Role::Request;
                message
                    .parts
                    .push(Part::encoded_call(value, name, arguments));
                locator.is_cut = !self.is_ended && Document::whole(text.trim()).is_none();
            }
        }
        sink.message(&message, &mut locator);
        let mut counts = Counts {
            messages: 1,
            truncated: locator.is_cut.into(),
            ..Counts::default()
        };
        if let Some(limit) = self.refused {
            counts.refused += 1;
            sink.problem(line, Cause::Refused(limit));
        }
        counts
    }
}
