//! The time, session, server, user and folder that a line's prefix, or an object around a message,
//! gives it.

use crate::json::Value;
use crate::message::Context;

/// Adds to `outer` whatever this object says itself.
///
/// A server writes every key of its own messages. So a message may only add what its wrapper left
/// unsaid, or it could move itself to another session or time.
pub(super) fn of_object<'a>(object: Value<'a>, outer: &Context<'a>) -> Context<'a> {
    let mut context = outer.clone();
    let mut is_message = false;
    for (key, value) in object.members() {
        is_message |= key == "jsonrpc";
        let value = match &*key {
            "server_info" => value.get("name").unwrap_or(value),
            "user" => ["email", "name", "id"]
                .iter()
                .find_map(|key| value.get(key))
                .unwrap_or(value),
            _ => value,
        };
        if matches!(&*key, "serverInfo" | "server_info") {
            context.server = value
                .get("name")
                .and_then(Value::as_label)
                .or(context.server);
        }
        let slot = match &*key {
            "timestamp" | "time" | "ts" | "@timestamp" | "startedDateTime" => &mut context.time,
            "sessionId" | "sessionID" | "session_id" | "session" => &mut context.session,
            "server" | "server_id" | "serverId" | "server_name" | "serverName" | "server_info" => {
                &mut context.server
            }
            "user" | "user_id" | "userId" | "user_email" | "userEmail" | "username"
            | "user_name" | "userName" => &mut context.user,
            "cwd" => &mut context.folder,
            _ => continue,
        };
        if let Some(label) = value.as_label() {
            *slot = Some(label);
        }
    }
    if is_message {
        context.time = outer.time.clone().or(context.time);
        context.session = outer.session.clone().or(context.session);
        context.server = outer.server.clone().or(context.server);
        context.user = outer.user.clone().or(context.user);
        context.folder.clone_from(&outer.folder);
    }
    context
}

/// Reads the time at the start of a line, as in `2026-03-01T10:00:00Z ...` or
/// `[2026-03-01 10:00:00.250] ...`.
pub(super) fn of_prefix(line: &str) -> Context<'_> {
    Context {
        time: leading_time(line.strip_prefix('[').unwrap_or(line)).map(Into::into),
        ..Context::default()
    }
}

fn leading_time(text: &str) -> Option<&str> {
    const TEMPLATE: &[u8] = b"0000-00-00T00:00:00";
    let (head, tail) = text.as_bytes().split_at_checked(TEMPLATE.len())?;
    let fits = head
        .iter()
        .zip(TEMPLATE)
        .all(|(byte, expected)| match expected {
            b'0' => byte.is_ascii_digit(),
            b'T' => matches!(byte, b'T' | b' '),
            _ => byte == expected,
        });
    if !fits {
        return None;
    }
    let fraction_and_zone = tail
        .iter()
        .take(16)
        .take_while(|byte| byte.is_ascii_digit() || b".,:+-Z".contains(byte));
    Some(text[..TEMPLATE.len() + fraction_and_zone.count()].trim_end_matches(['.', ',', ':', '-']))
}
