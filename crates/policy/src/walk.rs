//! Shows a policy each piece of a call's arguments, and turns its refusals into violations.
//!
//! The walk applies the policy's scope, puts together a command that comes in several values, and
//! keeps secrets out of reasons and paths. So a policy only has to check one [`Piece`] at a time.

use std::borrow::Cow;

use crate::call::{Call, Value};
use crate::policy::{Category, Refusal, Violation};
use crate::quote::{HIDDEN, shorten, shorten_or_hide};
use crate::scope::Scope;

/// The most violations for one policy and call. More would only lengthen the answer.
pub(crate) const MAX_VIOLATIONS: usize = 20;
pub(crate) const MAX_PATH_STEPS: usize = 16;
const MAX_KEY_CHARS: usize = 60;
const MAX_REASON_CHARS: usize = 300;

/// The keys under which tools take a command, and the arguments for it.
const COMMAND_KEYS: [&str; 6] = ["command", "cmd", "program", "executable", "binary", "exe"];
const ARGUMENT_KEYS: [&str; 3] = ["args", "argv", "arguments"];

/// The part of the arguments that a policy checks at one time.
pub(crate) enum Piece<'a> {
    Key(&'a str),
    Text(&'a str),
    /// A number or a boolean.
    Scalar(&'a str),
    /// One command. The first `unsplit` of its words are text that a shell would still split.
    Words {
        words: Vec<&'a str>,
        unsplit: usize,
        /// Whether the last word is such text too, though it follows words that are split.
        ends_unsplit: bool,
    },
    /// A command and its arguments, which could be put together in several ways.
    Ambiguous,
}

impl<'a> Piece<'a> {
    pub(crate) fn texts(&self) -> &[&'a str] {
        match self {
            Self::Key(text) | Self::Text(text) | Self::Scalar(text) => std::slice::from_ref(text),
            Self::Words { words, .. } => words,
            Self::Ambiguous => &[],
        }
    }

    /// Its texts, with spaces between them.
    pub(crate) fn joined(&self) -> Cow<'a, str> {
        match self.texts() {
            [text] => Cow::Borrowed(text),
            words => Cow::Owned(words.join(" ")),
        }
    }
}

/// What a piece's place in the arguments says of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place<'a> {
    /// Whether it is the value of an argument that the scope names.
    pub(crate) is_named: bool,
    /// The nearest key above it or, in a pair of a `name` and a `value`, that name.
    pub(crate) label: &'a str,
}

/// How a policy reads a list of strings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lists {
    /// The list is one command. So is a `command` together with the `args` beside it.
    AsWords,
    ItemByItem,
}

/// Calls `check_piece` for each piece in the scope, in the order in which they are written.
/// `policy` is the name that the violations carry.
pub(crate) fn check(
    policy: &str,
    scope: &Scope,
    call: &Call,
    lists: Lists,
    check_piece: impl Fn(&Piece<'_>, Place<'_>) -> Result<(), Refusal>,
) -> Vec<Violation> {
    if !scope.covers_tool(&call.tool) {
        return Vec::new();
    }
    let coverage = if scope.arguments.is_empty() {
        Coverage::Inside
    } else {
        Coverage::Unkeyed
    };
    let root = Node {
        value: &call.arguments,
        step: None,
        depth: 0,
        coverage,
        label: "",
        command: None,
    };
    let mut walk = Walk {
        policy,
        scope,
        lists,
        check_piece,
        pending: vec![root],
        path: Vec::new(),
        violations: Vec::new(),
    };
    while walk.violations.len() < MAX_VIOLATIONS
        && let Some(node) = walk.pending.pop()
    {
        walk.visit(node);
    }
    walk.violations.truncate(MAX_VIOLATIONS);
    walk.violations
}

/// One step of the path to a value.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// Whether the scope's `arguments` cover a value.
#[derive(Clone, Copy, PartialEq)]
enum Coverage {
    /// It is under no key. It is checked, since no name can rule it out.
    Unkeyed,
    /// It is under no key that the scope names.
    Outside,
    /// Its nearest key is one that the scope names.
    Named,
    /// It is deeper under a named key, or the scope covers everything.
    Inside,
}

impl Coverage {
    /// Whether all that is under the value is covered too.
    fn is_inherited(self) -> bool {
        matches!(self, Self::Named | Self::Inside)
    }
}

/// A value that is still to be visited.
struct Node<'a> {
    value: &'a Value,
    /// The step from its parent. The root has none.
    step: Option<Step<'a>>,
    /// The length of its parent's path.
    depth: usize,
    /// Its parent's coverage, until its own key has been looked at.
    coverage: Coverage,
    label: &'a str,
    /// The whole command, if the value is a command with arguments beside it.
    command: Option<Piece<'a>>,
}

/// Arguments may be of any depth, so the walk keeps a stack of its own.
struct Walk<'a, F> {
    policy: &'a str,
    scope: &'a Scope,
    lists: Lists,
    check_piece: F,
    pending: Vec<Node<'a>>,
    /// The path of the value that is being visited.
    path: Vec<Step<'a>>,
    violations: Vec<Violation>,
}

impl<'a, F: Fn(&Piece<'_>, Place<'_>) -> Result<(), Refusal>> Walk<'a, F> {
    fn visit(&mut self, mut node: Node<'a>) {
        self.path.truncate(node.depth);
        if let Some(step) = node.step {
            self.path.push(step);
        }
        if let Some(Step::Key(key)) = node.step {
            node.coverage = self.visit_key(key, node.coverage);
        }
        let piece = match node.value {
            _ if let Some(command) = node.command.take() => command,
            Value::Null => return,
            Value::Text(text) => Piece::Text(text),
            Value::Scalar(text) => Piece::Scalar(text),
            Value::List(items) => {
                if self.lists == Lists::AsWords
                    && let Some(words) = as_words(items)
                {
                    Piece::Words {
                        words,
                        unsplit: 0,
                        ends_unsplit: false,
                    }
                } else {
                    self.push_items(items, &node);
                    return;
                }
            }
            Value::Map(entries) => {
                self.push_entries(entries, node.coverage);
                return;
            }
        };
        if node.coverage != Coverage::Outside {
            let place = Place {
                is_named: node.coverage == Coverage::Named,
                label: node.label,
            };
            self.check(&piece, place);
        }
    }

    /// Checks a key if the scope covers its map, and returns the coverage of the key's value.
    fn visit_key(&mut self, key: &str, map: Coverage) -> Coverage {
        if map.is_inherited() {
            self.check(&Piece::Key(key), Place::default());
        }
        if self.scope.names_argument(key) {
            Coverage::Named
        } else if map.is_inherited() {
            Coverage::Inside
        } else {
            Coverage::Outside
        }
    }

    /// Children are pushed last first, so that they are popped in order.
    fn push_items(&mut self, items: &'a [Value], list: &Node<'a>) {
        for (index, value) in items.iter().enumerate().rev() {
            self.pending.push(Node {
                value,
                step: Some(Step::Index(index)),
                depth: self.path.len(),
                coverage: list.coverage,
                label: list.label,
                command: None,
            });
        }
    }

    fn push_entries(&mut self, entries: &'a [(String, Value)], coverage: Coverage) {
        let mut joined = None;
        if self.lists == Lists::AsWords {
            joined = join_command(entries, |key| {
                self.scope.names_argument(key)
                    || (coverage.is_inherited() && is_among(&COMMAND_KEYS, key))
            });
        }
        let has_joined_command = joined.is_some();
        let pair_name = pair_name(entries);
        for (index, (key, value)) in entries.iter().enumerate().rev() {
            // These are checked as part of their command, and would be no command on their own.
            if has_joined_command && holds_arguments(key, value) {
                continue;
            }
            let label = match pair_name {
                Some(name) if key == "value" => name,
                _ => key,
            };
            let command = joined.take_if(|joined| joined.index == index);
            self.pending.push(Node {
                value,
                step: Some(Step::Key(key)),
                depth: self.path.len(),
                coverage,
                label,
                command: command.map(|command| command.piece),
            });
        }
    }

    fn check(&mut self, piece: &Piece<'_>, place: Place<'_>) {
        let Err(refusal) = (self.check_piece)(piece, place) else {
            return;
        };
        let violation = Violation::new(self.policy, safe_reason(&refusal, piece, place))
            .with_category(refusal.category)
            .with_argument(safe_path(&self.path));
        self.violations.push(violation);
    }
}

/// The name that a map gives its `value`, as in a list of headers or of variables.
fn pair_name(entries: &[(String, Value)]) -> Option<&str> {
    entries.iter().find_map(|(key, value)| match value {
        Value::Text(name) if key == "name" || key == "key" => Some(name.as_str()),
        _ => None,
    })
}

/// The items as words, if they are strings, perhaps with numbers among them.
fn as_words(items: &[Value]) -> Option<Vec<&str>> {
    if !items.iter().any(|item| matches!(item, Value::Text(_))) {
        return None;
    }
    items.iter().map(as_word).collect()
}

fn as_word(value: &Value) -> Option<&str> {
    match value {
        Value::Text(word) | Value::Scalar(word) => Some(word),
        _ => None,
    }
}

fn is_among(keys: &[&str], key: &str) -> bool {
    keys.iter().any(|known| known.eq_ignore_ascii_case(key))
}

/// Whether this entry of a map holds arguments for a command beside it.
fn holds_arguments(key: &str, value: &Value) -> bool {
    let has_words = match value {
        Value::List(items) => !items.is_empty(),
        Value::Text(text) | Value::Scalar(text) => !text.is_empty(),
        Value::Map(_) | Value::Null => false,
    };
    has_words && is_among(&ARGUMENT_KEYS, key)
}

/// A command, together with the arguments that stand beside it in a map.
struct JoinedCommand<'a> {
    /// Which of the map's entries is the command.
    index: usize,
    piece: Piece<'a>,
}

/// Returns `None` unless the map has both a command and arguments.
fn join_command(
    entries: &[(String, Value)],
    is_command_key: impl Fn(&str) -> bool,
) -> Option<JoinedCommand<'_>> {
    let mut commands = Vec::new();
    let mut argument_lists = Vec::new();
    for (index, (key, value)) in entries.iter().enumerate() {
        let could_be_command = matches!(value, Value::Text(_) | Value::List(_));
        if holds_arguments(key, value) {
            argument_lists.push(value);
        } else if could_be_command && is_command_key(key) && !is_among(&ARGUMENT_KEYS, key) {
            commands.push(index);
        }
    }
    let index = *commands.first()?;
    let arguments = argument_lists.first()?;
    let (_, command) = &entries[index];
    let piece = if commands.len() == 1 && argument_lists.len() == 1 {
        join_words(command, arguments).unwrap_or(Piece::Ambiguous)
    } else {
        Piece::Ambiguous
    };
    Some(JoinedCommand { index, piece })
}

/// Returns `None` if a list among them is not flat.
fn join_words<'a>(command: &'a Value, arguments: &'a Value) -> Option<Piece<'a>> {
    let mut words = Vec::new();
    let mut unsplit = 0;
    let mut ends_unsplit = false;
    for part in [command, arguments] {
        if let Value::List(items) = part {
            for item in items {
                if !matches!(item, Value::Null) {
                    words.push(as_word(item)?);
                }
            }
        } else {
            // A string is text for a shell.
            if unsplit == words.len() {
                unsplit += 1;
            } else {
                ends_unsplit = true;
            }
            words.push(as_word(part)?);
        }
    }
    Some(Piece::Words {
        words,
        unsplit,
        ends_unsplit,
    })
}

/// The refusal's reason, or a general one if that could give a secret away.
fn safe_reason(refusal: &Refusal, piece: &Piece<'_>, place: Place<'_>) -> String {
    // These two name a kind of secret or a keyword, and never quote the piece.
    let quotes_piece = !matches!(
        refusal.category,
        Category::Credential | Category::SensitiveKeyword
    );
    // A reason may quote a secret cut short or in lower case, so the piece is searched as well.
    if quotes_piece && (holds_secret(piece, place) || atrx_secrets::holds_secret(&refusal.reason)) {
        let fault = match refusal.category {
            Category::NotAllowlisted => "is not on the allow-list",
            Category::UserinfoTrick => "has a URL with a name or password before its host",
            _ => "is refused",
        };
        return format!("the value {fault}, and is not quoted because it holds a credential");
    }
    shorten(&refusal.reason, MAX_REASON_CHARS)
}

fn holds_secret(piece: &Piece<'_>, place: Place<'_>) -> bool {
    let text = piece.joined();
    !atrx_secrets::find_under(place.label, &text).is_empty()
        || atrx_secrets::pieces_hold_secret(&text)
}

/// The end of a path as text, such as `steps[1].run`, with no secret in it.
pub(crate) fn safe_path(path: &[Step<'_>]) -> String {
    let skipped = path.len().saturating_sub(MAX_PATH_STEPS);
    let mut text = String::new();
    if skipped > 0 {
        text.push('…');
    }
    for (position, step) in path[skipped..].iter().enumerate() {
        match step {
            Step::Index(index) => text.push_str(&format!("[{index}]")),
            Step::Key(key) => {
                if position > 0 {
                    text.push('.');
                }
                text.push_str(&shorten_or_hide(key, MAX_KEY_CHARS));
            }
        }
    }
    // Keys that are harmless alone may make a secret once they are joined.
    if atrx_secrets::holds_secret(&text) {
        return HIDDEN.into();
    }
    text
}
