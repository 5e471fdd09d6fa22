//! Texts that a log has in several records: the arguments of a streamed call, and a message that
//! another writer tore.
//!
//! The search, which runs on any thread, only hands over each [`Piece`]. [`Pieces`] joins them in
//! input order.

use atrx_engine::EventKind;

use crate::json::Document;
use crate::message::{Body, Context, Message, Part, Role};
use crate::sources::{Locator, Sink};
use crate::{Cause, Counts, Limit, Limits};

/// How many texts may be unfinished at once. Past that, the oldest is read as far as it has come.
const OPEN: usize = 256;

/// How many lines may lie between a cut message and the rest of it.
const TORN_LINES: u64 = 1000;

/// What a piece does to the text under its key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    /// Starts it. The piece's own text counts only if none is added.
    Open,
    Add,
    /// Ends every text whose key starts with this one. If the piece has a text, that is all of it.
    End,
    /// Drops it, since the log has it whole.
    Withdraw,
    /// A message stops short.
    Cut,
    /// A line with no message, which may be the middle of the one that was cut.
    Noise,
    /// A line that ends as JSON does. If it closes more than it opens, it is surely the end of a
    /// message.
    Tail {
        is_sure: bool,
    },
}

/// Part of a text, or all of one that has been joined.
#[derive(Clone)]
pub struct Piece {
    pub(crate) step: Step,
    /// Unknown for the rest of a message whose start was not seen.
    pub(crate) kind: Option<EventKind>,
    pub(crate) key: String,
    pub(crate) text: String,
    pub(crate) line: u64,
    pub(crate) path: String,
    pub(crate) context: Context<'static>,
}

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
    streamed: Vec<Joined>,
    torn: Option<Joined>,
}

/// How much more may be kept, and by which limit.
#[derive(Clone, Copy)]
struct Room {
    bytes: usize,
    limit: Limit,
}

impl Pieces {
    /// Takes the next piece, and returns the texts that it finishes.
    pub fn add(&mut self, piece: Piece, limits: Limits) -> Vec<Joined> {
        self.torn
            .take_if(|torn| piece.line > torn.first.line + TORN_LINES);
        let held = self
            .streamed
            .iter()
            .chain(&self.torn)
            .map(|it| it.added.len() + it.first.text.len());
        let room = Room {
            bytes: limits.bytes().saturating_sub(held.sum()),
            limit: Limit::Size(limits.bytes()),
        };
        match piece.step {
            Step::Open | Step::Add => return self.extend_stream(piece, room),
            Step::End => return self.end_streams(piece),
            Step::Tail { is_sure } => return Vec::from_iter(self.end_torn(piece, is_sure)),
            Step::Withdraw => self.streamed.retain(|joined| joined.first.key != piece.key),
            Step::Noise => self
                .torn
                .iter_mut()
                .for_each(|torn| torn.append(&[&piece.text, "\n"].concat(), room)),
            Step::Cut => match &mut self.torn {
                // What follows may be the rest of either message.
                Some(Joined { first, .. }) => {
                    (first.line, first.kind) = (
                        piece.line,
                        first.kind.filter(|&kind| Some(kind) == piece.kind),
                    )
                }
                None => self.torn = Some(Joined::new(piece)),
            },
        }
        Vec::new()
    }

    fn extend_stream(&mut self, mut piece: Piece, room: Room) -> Vec<Joined> {
        let is_replaced = |Joined { first, .. }: &mut Joined| {
            let ids = piece
                .context
                .call_id
                .as_ref()
                .zip(first.context.call_id.as_ref());
            let is_another = piece.step == Step::Open
                || first.kind != piece.kind
                || ids.is_some_and(|(new, old)| new != old);
            first.key == piece.key && is_another
        };
        let mut ended = Vec::from_iter(self.streamed.extract_if(.., is_replaced));
        let text = if piece.step == Step::Add {
            std::mem::take(&mut piece.text)
        } else {
            String::new()
        };
        if let Some(joined) = self
            .streamed
            .iter_mut()
            .find(|joined| joined.first.key == piece.key)
        {
            joined.append(&text, room);
            let (known, Context { tool, call_id, .. }) = (&mut joined.first.context, piece.context);
            (known.tool, known.call_id) =
                (known.tool.take().or(tool), known.call_id.take().or(call_id));
        } else {
            self.streamed
                .push_mut(Joined::new(piece))
                .append(&text, room);
        }
        if self.streamed.len() > OPEN || room.bytes == 0 {
            ended.push(self.streamed.remove(0));
        }
        ended
    }

    fn end_streams(&mut self, piece: Piece) -> Vec<Joined> {
        let mut ended = Vec::from_iter(
            self.streamed
                .extract_if(.., |it| it.first.key.starts_with(&piece.key)),
        );
        match ended.first_mut() {
            _ if piece.text.is_empty() => {}
            Some(joined) => (joined.first.text, joined.added) = (piece.text, String::new()),
            None => ended.push(Joined::new(piece)),
        }
        ended
            .into_iter()
            .map(|joined| Joined {
                is_ended: true,
                ..joined
            })
            .collect()
    }

    fn end_torn(&mut self, tail: Piece, is_sure: bool) -> Option<Joined> {
        let Some(mut torn) = self.torn.take() else {
            return is_sure.then(|| Joined::new(tail));
        };
        torn.first.line = tail.line;
        // In a message of many lines, an indented one is not the last.
        self.torn = tail
            .text
            .starts_with([' ', '\t'])
            .then(|| Joined::new(torn.first.clone()));
        torn.added.push_str(&tail.text);
        Some(torn)
    }

    /// The texts that the input's end cuts short. Noise that no tail followed was only noise.
    pub fn finish(self) -> Vec<Joined> {
        self.streamed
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

    fn append(&mut self, text: &str, room: Room) {
        if text.len() > room.bytes {
            self.refused = Some(room.limit);
        }
        self.added
            .push_str(&text[..text.floor_char_boundary(room.bytes)]);
    }

    /// Gives it to `sink` as a message, at the place of its first piece or of its tail.
    pub fn read(self, sink: &mut impl Sink) -> Counts {
        let Self {
            first:
                Piece {
                    step,
                    kind,
                    text,
                    line,
                    path,
                    context,
                    ..
                },
            added,
            is_ended,
            refused,
        } = self;
        let text = if added.is_empty() { text } else { added };
        let list = serde_json::json!([text]).to_string();
        let document = Document::decoded(&list);
        let value = document.root().items().next().unwrap_or(document.root());
        let (role, parts) = match (step, kind) {
            (Step::Cut | Step::Tail { .. }, _) => {
                let kinds = kind
                    .map_or(vec![EventKind::ToolResponse, EventKind::ToolCall], |kind| {
                        vec![kind]
                    });
                (
                    Role::Other,
                    kinds
                        .into_iter()
                        .map(|kind| Part::loose(value, kind, &text))
                        .collect(),
                )
            }
            (_, Some(EventKind::LlmOutput)) => (
                Role::Other,
                vec![Part {
                    at: value,
                    body: Body::Text(EventKind::LlmOutput, (&*text).into()),
                }],
            ),
            _ => {
                let (name, arguments) = (
                    context.tool.clone().unwrap_or_default(),
                    (!text.is_empty()).then_some(value),
                );
                (
                    Role::Request,
                    vec![Part::encoded_call(value, name, arguments)],
                )
            }
        };
        let mut locator = Locator::new(&list, line);
        locator.path = path;
        locator.is_cut =
            role == Role::Request && !is_ended && Document::whole(text.trim()).is_none();
        sink.message(
            &Message {
                value,
                role,
                context,
                parts,
            },
            &mut locator,
        );
        refused
            .into_iter()
            .for_each(|limit| sink.problem(line, Cause::Refused(limit)));
        Counts {
            messages: 1,
            truncated: locator.is_cut.into(),
            refused: refused.is_some().into(),
            ..Counts::default()
        }
    }
}
