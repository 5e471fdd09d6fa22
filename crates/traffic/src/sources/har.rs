//! HTTP archives. A body may be base64, still packed, or missing.

use std::borrow::Cow;

use atrx_source::decode_base64;

use super::{Search, Taken};
use crate::compressed::unpack_body;
use crate::json::Value;
use crate::message::Context;
use crate::problem::{Cause, Omission};
use crate::unread;

/// Gives an entry's messages their server and session, and counts the bodies that were not saved.
pub(super) fn read_entry<'a>(entry: Value<'a>, context: &mut Context<'a>, search: &mut Search<'_>) {
    let Some(request) = entry.get("request") else {
        return;
    };
    let (Some(url), Some(response)) = (text(request, "url"), entry.get("response")) else {
        return;
    };
    let session = header(request, "mcp-session-id").or_else(|| header(response, "mcp-session-id"));
    let (sent, received) = (request.get("postData"), response.get("content"));
    let body = |holder: Option<Value<'a>>| {
        holder?
            .get("text")
            .filter(|text| text.is_string() && !text.raw().is_empty())
    };
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let is_mcp = session.is_some()
        || header(request, "mcp-protocol-version").is_some()
        || ["/mcp", "/sse"]
            .iter()
            .any(|end| path.trim_end_matches('/').ends_with(end))
        || body(sent).is_some_and(|text| text.raw().contains("jsonrpc"));
    let method = text(request, "method").unwrap_or_default();
    let has_answer = matches!(&*method, "POST" | "GET")
        && response
            .get("status")
            .and_then(Value::as_f64)
            .is_none_or(|status| status == 200.0)
        && entry.get("_eventSourceMessages").is_none();
    let missing = u64::from(method == "POST" && body(sent).is_none())
        + u64::from(has_answer && body(received).is_none());
    search.omitted(Omission::Har, if is_mcp { missing } else { 0 });
    // Only the host: the rest of an address may hold a secret.
    let host = path
        .split('/')
        .nth(2)
        .and_then(|authority| authority.rsplit('@').next());
    context.server = context
        .server
        .take()
        .or(host.map(|host| host.to_owned().into()));
    context.session = session.or(context.session.take());
}

const PACKED: &str =
    "a body: it is packed in an unknown way, or was saved as text while it was packed";

/// Searches a body of the form `{"mimeType": "...", "encoding": "base64", "text": "..."}`.
pub(super) fn read_body<'a>(
    body: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let is_encoded =
        text(body, "encoding").is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64"));
    if !is_encoded && !matches!(search.locator.key(), "content" | "postData") {
        return None;
    }
    let media_type = text(body, "mimeType").or(is_encoded.then_some("".into()))?;
    let is_text = media_type.contains("json") || media_type.contains("event-stream");
    for (at, encoded) in body.all("text").filter_map(|at| Some((at, at.as_str()?))) {
        // Some exporters leave the label on a body that they have decoded.
        if !is_encoded || encoded.contains('{') {
            if is_text && unread::is_binary(&encoded) {
                search.problem(at.offset(), Cause::Malformed(PACKED.into()));
            } else {
                search.decoded(body, at, &encoded, context);
            }
            continue;
        }
        let (bytes, is_whole) = from_base64(&encoded);
        let (decoded, cause) = unpack_body(&bytes, search.limits.bytes());
        search.decoded(body, at, &decoded, context);
        let cause = cause
            .or_else(|| {
                (!is_whole)
                    .then(|| Cause::Malformed("all of a body: it is not valid base64".into()))
            })
            .or_else(|| unread::is_binary(&decoded).then(|| Cause::Malformed(PACKED.into())));
        match cause {
            Some(Cause::Refused(limit)) => search.refuse(at.offset(), limit),
            Some(Cause::Skipped(_)) if is_text => {
                search.problem(at.offset(), Cause::Malformed(PACKED.into()))
            }
            Some(cause) if is_text => search.problem(at.offset(), cause),
            _ => {}
        }
    }
    Some(Taken::Members(
        body.all("text").map(Value::offset).collect(),
    ))
}

/// The bytes as far as the text is base64, in either alphabet, and whether that is all of it.
fn from_base64(encoded: &str) -> (Vec<u8>, bool) {
    let mut digits = Vec::from_iter(
        encoded
            .trim_end()
            .trim_end_matches('=')
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace()),
    );
    let other = digits
        .iter()
        .position(|byte| !byte.is_ascii_alphanumeric() && !b"+/-_".contains(byte));
    digits.truncate(other.unwrap_or(digits.len()));
    (decode_base64(&digits).unwrap_or_default(), other.is_none())
}

fn header<'a>(side: Value<'a>, name: &str) -> Option<Cow<'a, str>> {
    let mut headers = side.get("headers")?.items();
    let found = headers
        .find(|header| text(*header, "name").is_some_and(|key| key.eq_ignore_ascii_case(name)));
    found?.get("value")?.as_label()
}

fn text<'a>(object: Value<'a>, key: &str) -> Option<Cow<'a, str>> {
    object.get(key)?.as_str()
}
