//! Shows a policy each piece of a call's arguments, and words its objections safely.

mod command;

use crate::quote::{HIDDEN, shorten, shown};
use crate::scope::Scope;
use crate::{Call, Category, Value, Violation};

/// For one policy and call. The call is blocked by then, and more would only lengthen the answer.
const MAX_VIOLATIONS: usize = 20;
const MAX_PATH_STEPS: usize = 16;
const MAX_KEY_CHARS: usize = 60;
const MAX_REASON_CHARS: usize = 300;

pub(crate) type Verdict = Result<(), (Category, String)>;

pub(crate) enum Piece<'a> {
    Key(&'a str),
    Text(&'a str),
    Scalar(&'a str),
    /// One command. The first `lines` of its words are text that a shell would split.
    Words {
        words: Vec<&'a str>,
        lines: usize,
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

    /// The kind of the surest credential in it, and whether that is certain.
    pub(crate) fn secret(&self, place: Place<'_>) -> Option<(&'static str, bool)> {
        let joined;
        let text = match self.texts() {
            [text] => *text,
            words => {
                joined = words.join(" ");
                &joined
            }
        };
        let found = atrx_secrets::find_under(place.label, text);
        let surest = found
            .iter()
            .find(|secret| secret.is_certain)
            .or(found.first());
        surest.map(|secret| (secret.kind, secret.is_certain))
    }
}

/// What a piece's place in the arguments says of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place<'a> {
    /// It is the value of an argument that the scope names.
    pub(crate) is_named: bool,
    /// The nearest key above it or, in a pair of a `name` and a `value`, that name.
    label: &'a str,
}

/// How a policy reads a list of strings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lists {
    AsWords,
    ItemByItem,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// Where a value stands towards the scope's `arguments`.
#[derive(Clone, Copy, PartialEq)]
enum InScope {
    /// Under no key. It is read, since no name can rule it out.
    Bare,
    Outside,
    Named,
    Inside,
}

/// Asks `judge` about each piece in the scope, and returns its objections.
pub(crate) fn check(
    policy: &str,
    scope: &Scope,
    call: &Call,
    lists: Lists,
    judge: impl Fn(&Piece<'_>, Place<'_>) -> Verdict,
) -> Vec<Violation> {
    let mut violations = Vec::new();
    if !scope.covers_tool(&call.tool) {
        return violations;
    }
    let mut path = Vec::new();
    let root = if scope.arguments.is_empty() {
        InScope::Inside
    } else {
        InScope::Bare
    };
    let mut pending = vec![(&call.arguments, None, 0, root, None, "")];
    while violations.len() < MAX_VIOLATIONS
        && let Some((value, step, depth, mut in_scope, joined, label)) = pending.pop()
    {
        path.truncate(depth);
        path.extend(step);
        let mut show = |piece: Piece<'_>, place| {
            if let Err((category, reason)) = judge(&piece, place) {
                let violation =
                    Violation::new(policy, safe_reason(&piece, place, category, &reason));
                violations.push(
                    violation
                        .with_category(category)
                        .with_argument(safe_path(&path)),
                );
            }
        };
        if let Some(Step::Key(key)) = step {
            let inside = matches!(in_scope, InScope::Named | InScope::Inside);
            if inside {
                show(Piece::Key(key), Place::default());
            }
            in_scope = match scope.names_argument(key) {
                true => InScope::Named,
                false if inside => InScope::Inside,
                false => InScope::Outside,
            };
        }
        let piece = match value {
            _ if let Some(piece) = joined => piece,
            Value::Text(text) => Piece::Text(text),
            Value::Scalar(text) => Piece::Scalar(text),
            Value::Null => continue,
            Value::List(items)
                if lists == Lists::AsWords
                    && let Some(words) = command::words(items) =>
            {
                Piece::Words { words, lines: 0 }
            }
            Value::List(items) => {
                let items = items.iter().enumerate().rev();
                pending.extend(items.map(|(index, item)| {
                    (
                        item,
                        Some(Step::Index(index)),
                        path.len(),
                        in_scope,
                        None,
                        label,
                    )
                }));
                continue;
            }
            Value::Map(entries) => {
                let is_inside = matches!(in_scope, InScope::Named | InScope::Inside);
                let is_command = |key: &str| {
                    scope.names_argument(key) || is_inside && command::is_command_key(key)
                };
                let mut apart = (lists == Lists::AsWords)
                    .then(|| command::apart(entries, is_command))
                    .flatten();
                let is_joined = apart.is_some();
                let name = name_in(entries);
                for (place, entry @ (key, item)) in entries.iter().enumerate().rev() {
                    let joined = apart
                        .take_if(|(command, _)| *command == place)
                        .map(|(_, piece)| piece);
                    if !(is_joined && command::are_arguments(entry)) {
                        let label = name.filter(|_| key == "value").unwrap_or(key);
                        pending.push((
                            item,
                            Some(Step::Key(key)),
                            path.len(),
                            in_scope,
                            joined,
                            label,
                        ));
                    }
                }
                continue;
            }
        };
        if in_scope != InScope::Outside {
            show(
                piece,
                Place {
                    is_named: in_scope == InScope::Named,
                    label,
                },
            );
        }
    }
    violations.truncate(MAX_VIOLATIONS);
    violations
}

/// The name that a map gives its `value`, as in a list of headers or of variables.
fn name_in(entries: &[(String, Value)]) -> Option<&str> {
    entries.iter().find_map(|(key, value)| match value {
        Value::Text(name) if key == "name" || key == "key" => Some(name.as_str()),
        _ => None,
    })
}

/// A reason may quote a secret cut short or in lower case, so the piece is searched as well.
fn safe_reason(piece: &Piece<'_>, place: Place<'_>, category: Category, reason: &str) -> String {
    let quotes_piece = !matches!(category, Category::Credential | Category::SensitiveKeyword);
    let holds_secret =
        || piece.secret(place).is_some() || atrx_secrets::is_in_pieces(&piece.texts().join(" "));
    if quotes_piece && (holds_secret() || atrx_secrets::is_in(reason)) {
        let fault = match category {
            Category::NotAllowlisted => "is not on the allow-list",
            Category::UserinfoTrick => "has a URL with a name or password before its host",
            _ => "is refused",
        };
        return format!("the value {fault}, and is not quoted because it holds a credential");
    }
    shorten(reason, MAX_REASON_CHARS)
}

fn safe_path(path: &[Step<'_>]) -> String {
    let skipped = path.len().saturating_sub(MAX_PATH_STEPS);
    let mut text = String::from(if skipped > 0 { "…" } else { "" });
    for (position, step) in path[skipped..].iter().enumerate() {
        text += &match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) if position == 0 => shown(key, MAX_KEY_CHARS),
            Step::Key(key) => format!(".{}", shown(key, MAX_KEY_CHARS)),
        };
    }
    if atrx_secrets::is_in(&text) {
        HIDDEN.into()
    } else {
        text
    }
}
