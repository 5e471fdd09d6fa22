//! Texts that a log has in several records: the arguments of a streamed call, and a message that another writer tore.
//!
//! The search, which runs on any thread, only hands over each [`Piece`]. [`Pieces`] joins them in input order.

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
    /// A line that ends as JSON does. If it closes more than it opens, it is surely the end of a message.
    Tail {
        is_sure: bool,
    },
}

/// Part of a text, or all of one that has been joined.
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

impl Pieces {
    /// Takes the next piece, and returns the texts that it finishes.
    pub fn add(&mut self, mut piece: Piece, limits: Limits) -> Vec<Joined> {
        self.torn.take_if(|torn| piece.line > torn.first.line + TORN_LINES);
        let held = self.streamed.iter().chain(&self.torn).map(|it| it.added.len() + it.first.text.len());
        let room = limits.bytes().saturating_sub(held.sum());
        let is_own = |joined: &mut Joined| joined.first.key.starts_with(&piece.key);
        match piece.step {
            Step::Open | Step::Add => {
                let is_another = |joined: &mut Joined| {
                    let ids = piece.context.call_id.as_ref().zip(joined.first.context.call_id.as_ref());
                    piece.step == Step::Open
                        || joined.first.kind != piece.kind
                        || ids.is_some_and(|(new, old)| new != old)
                };
                let mut ended =
                    Vec::from_iter(self.streamed.extract_if(.., |it| is_own(it) && is_another(it)));
                let text =
                    if piece.step == Step::Add { std::mem::take(&mut piece.text) } else { String::new() };
                if let Some(joined) = self.streamed.iter_mut().find(|joined| joined.first.key == piece.key) {
                    joined.append(&text, room, limits);
                    let (known, Context { tool, call_id, .. }) = (&mut joined.first.context, piece.context);
                    (known.tool, known.call_id) =
                        (known.tool.take().or(tool), known.call_id.take().or(call_id));
                } else {
                    self.streamed.push_mut(Joined::new(piece)).append(&text, room, limits);
                }
                if self.streamed.len() > OPEN || room == 0 {
                    ended.push(self.streamed.remove(0));
                }
                ended
            }
            Step::End => {
                let mut ended = Vec::from_iter(self.streamed.extract_if(.., is_own));
                match ended.first_mut() {
                    _ if piece.text.is_empty() => {}
                    Some(joined) => (joined.first.text, joined.added) = (piece.text, String::new()),
                    None => ended.push(Joined::new(piece)),
                }
                ended.into_iter().map(|joined| Joined { is_ended: true, ..joined }).collect()
            }
            Step::Withdraw => {
                self.streamed.retain(|joined| joined.first.key != piece.key);
                Vec::new()
            }
            Step::Cut => {
                self.torn.get_or_insert_with(|| Joined::new(Piece { text: String::new(), ..piece }));
                Vec::new()
            }
            Step::Noise => {
                self.torn
                    .iter_mut()
                    .for_each(|torn| torn.append(&[&piece.text, "\n"].concat(), room, limits));
                Vec::new()
            }
            Step::Tail { is_sure } => {
                let Some(mut torn) = self.torn.take() else {
                    return Vec::from_iter(is_sure.then(|| Joined::new(piece)));
                };
                // In a message of many lines, an indented one is not the last.
                if piece.text.starts_with([' ', '\t']) {
                    let (kind, context) = (torn.first.kind, torn.first.context.clone());
                    self.torn = Some(Joined::new(Piece {
                        kind,
                        context,
                        text: String::new(),
                        key: String::new(),
                        path: String::new(),
                        ..piece
                    }));
                }
                torn.added.push_str(&piece.text);
                torn.first.line = piece.line;
                vec![torn]
            }
        }
    }

    /// The texts that the input's end cuts short. Noise that no tail followed was only noise.
    pub fn finish(self) -> Vec<Joined> {
        self.streamed
    }
}

impl Joined {
    fn new(first: Piece) -> Self {
        Self { first, added: String::new(), is_ended: false, refused: None }
    }

    fn append(&mut self, text: &str, room: usize, limits: Limits) {
        if text.len() > room {
            self.refused = Some(Limit::Size(limits.bytes()));
        }
        self.added.push_str(&text[..text.floor_char_boundary(room)]);
    }

    /// Gives it to `sink` as a message, at the place of its first piece or of its tail.
    pub fn read(self, sink: &mut impl Sink) -> Counts {
        let Self { first: Piece { step, kind, text, line, path, context, .. }, added, is_ended, refused } =
            self;
        let text = if added.is_empty() { text } else { added };
        let list = serde_json::json!([text]).to_string();
        let document = Document::decoded(&list);
        let value = document.root().items().next().unwrap_or(document.root());
        let (role, parts) = match (step, kind) {
            (Step::Cut | Step::Tail { .. }, _) => {
                let kinds =
                    kind.map_or(vec![EventKind::ToolResponse, EventKind::ToolCall], |kind| vec![kind]);
                (Role::Other, kinds.into_iter().map(|kind| Part::loose(value, kind, &text)).collect())
            }
            (_, Some(EventKind::LlmOutput)) => (
                Role::Other,
                vec![Part { at: value, body: Body::Text(EventKind::LlmOutput, (&*text).into()) }],
            ),
            _ => {
                let (name, arguments) =
                    (context.tool.clone().unwrap_or_default(), (!text.is_empty()).then_some(value));
                (Role::Request, vec![Part::encoded_call(value, name, arguments)])
            }
        };
        let mut locator = Locator::new(&list, line);
        locator.path = path;
        locator.is_cut = role == Role::Request && !is_ended && Document::whole(text.trim()).is_none();
        sink.message(&Message { value, role, context, parts }, &mut locator);
        refused.into_iter().for_each(|limit| sink.problem(line, Cause::Refused(limit)));
        Counts {
            messages: 1,
            truncated: locator.is_cut.into(),
            refused: refused.is_some().into(),
            ..Counts::default()
        }
    }
}
