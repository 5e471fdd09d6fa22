//! Commands that come in several values: a list of words, or `command` with `args` beside it.

use super::Piece;
use crate::Value;

const COMMAND_KEYS: [&str; 6] = ["command", "cmd", "program", "executable", "binary", "exe"];
const ARGUMENT_KEYS: [&str; 3] = ["args", "argv", "arguments"];

fn is_among(keys: &[&str], key: &str) -> bool {
    keys.iter().any(|known| known.eq_ignore_ascii_case(key))
}

pub(super) fn is_command_key(key: &str) -> bool {
    is_among(&COMMAND_KEYS, key)
}

/// Whether this entry of a map holds arguments for a command beside it.
pub(super) fn are_arguments((key, value): &(String, Value)) -> bool {
    is_among(&ARGUMENT_KEYS, key)
        && match value {
            Value::List(items) => !items.is_empty(),
            Value::Text(text) | Value::Scalar(text) => !text.is_empty(),
            Value::Map(_) | Value::Null => false,
        }
}

fn word(value: &Value) -> Option<&str> {
    if let Value::Text(word) | Value::Scalar(word) = value {
        Some(word)
    } else {
        None
    }
}

/// A list of strings, perhaps with numbers among them.
pub(super) fn words(items: &[Value]) -> Option<Vec<&str>> {
    items.iter().find(|item| matches!(item, Value::Text(_)))?;
    items.iter().map(word).collect()
}

/// If a map has both, the place of its command, and that command with its arguments.
pub(super) fn apart(
    entries: &[(String, Value)],
    is_command: impl Fn(&str) -> bool,
) -> Option<(usize, Piece<'_>)> {
    let mut commands = entries.iter().enumerate().filter(|(_, (key, value))| {
        !is_among(&ARGUMENT_KEYS, key)
            && is_command(key)
            && matches!(value, Value::Text(_) | Value::List(_))
    });
    let mut lists = entries.iter().filter(|entry| are_arguments(entry));
    let ((place, (_, command)), (_, arguments)) = (commands.next()?, lists.next()?);
    let whole = || {
        let (mut words, mut lines) = (Vec::new(), 0);
        for part in [command, arguments] {
            if let Value::List(items) = part {
                for item in items.iter().filter(|item| !matches!(item, Value::Null)) {
                    words.push(word(item)?);
                }
            } else {
                lines += usize::from(lines == words.len());
                words.push(word(part)?);
            }
        }
        Some(Piece::Words { words, lines })
    };
    let is_single = commands.next().is_none() && lists.next().is_none();
    Some((
        place,
        whole().filter(|_| is_single).unwrap_or(Piece::Ambiguous),
    ))
}
