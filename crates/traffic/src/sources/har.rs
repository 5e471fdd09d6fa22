//! HTTP archives. The search finds a plain body by itself; this adds base64 and notes what is missing.

use std::borrow::Cow;

use atrx_source::decode_base64;

use super::{Search, Taken};
use crate::Contents;
use crate::compressed::Unpacked;
use crate::json::Value;
use crate::message::Context;
use crate::problem::{Cause, Omission};

/// Gives an entry's messages their server and session, and counts the bodies that were not saved.
pub(super) fn read_entry<'a>(entry: Value<'a>, context: &mut Context<'a>, search: &mut Search<'_>) {
    let Some(request) = entry.get("request") else { return };
    let (Some(url), Some(response)) = (text(request, "url"), entry.get("response")) else { return };
    let session = header(request, "mcp-session-id").or_else(|| header(response, "mcp-session-id"));
    let (sent, received) = (request.get("postData"), response.get("content"));
    let body = |holder: Option<Value<'a>>| {
        holder?.get("text").filter(|text| text.is_string() && !text.raw().is_empty())
    };
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let is_mcp = session.is_some()
        || header(request, "mcp-protocol-version").is_some()
        || ["/mcp", "/sse"].iter().any(|end| path.trim_end_matches('/').ends_with(end))
        || body(sent).is_some_and(|text| text.raw().contains("jsonrpc"));
    let method = text(request, "method").unwrap_or_default();
    let has_answer = matches!(&*method, "POST" | "GET")
        && response.get("status").and_then(Value::as_f64).is_none_or(|status| status == 200.0)
        && entry.get("_eventSourceMessages").is_none();
    let missing = u64::from(method == "POST" && body(sent).is_none())
        + u64::from(has_answer && body(received).is_none());
    search.omitted(Omission::Har, if is_mcp { missing } else { 0 });
    // Only the host: the rest of an address may hold a secret.
    let host = path.split('/').nth(2).and_then(|authority| authority.rsplit('@').next());
    context.server = context.server.take().or(host.map(|host| host.to_owned().into()));
    context.session = session.or(context.session.take());
}

/// Searches a body of the form `{"encoding": "base64", "text": "..."}`.
pub(super) fn read_body<'a>(body: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> Taken {
    if !text(body, "encoding").is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64")) {
        return Taken::NOTHING;
    }
    let media_type = text(body, "mimeType").unwrap_or_default();
    let is_text = media_type.contains("json") || media_type.contains("event-stream");
    for (at, encoded) in body.all("text").filter_map(|at| Some((at, at.as_str()?))) {
        // Some exporters leave the label on a body that they have decoded.
        if encoded.contains('{') {
            search.decoded(body, at, &encoded, context);
            continue;
        }
        let (bytes, is_whole) = from_base64(&encoded);
        // Proxies may save a body still compressed.
        let (limit, mut decoded) = (search.limits.bytes(), Contents::default());
        let read = Unpacked::new(Box::new(&*bytes)).and_then(|body| body.read_text(limit, &mut decoded));
        search.decoded(body, at, &decoded.text, context);
        match read.err() {
            Some(Cause::Refused(limit)) => search.refuse(at.offset(), limit),
            Some(cause @ Cause::Damaged(_)) if is_text => search.problem(at.offset(), cause),
            _ if is_text && !is_whole => {
                search.problem(at.offset(), Cause::Malformed("all of a body: it is not valid base64".into()));
            }
            _ => {}
        }
    }
    Taken::Members(body.all("text").map(Value::offset).collect())
}

/// The bytes as far as the text is base64, in either alphabet, and whether that is all of it.
fn from_base64(encoded: &str) -> (Vec<u8>, bool) {
    let mut digits = Vec::with_capacity(encoded.len());
    let mut is_whole = true;
    for byte in encoded.trim_end().trim_end_matches('=').bytes().filter(|byte| !byte.is_ascii_whitespace()) {
        digits.push(match byte {
            b'-' | b'+' => b'+',
            b'_' | b'/' => b'/',
            _ if byte.is_ascii_alphanumeric() => byte,
            _ => {
                is_whole = false;
                break;
            }
        });
    }
    decode_base64(&digits).map_or((Vec::new(), false), |bytes| (bytes, is_whole))
}

fn header<'a>(side: Value<'a>, name: &str) -> Option<Cow<'a, str>> {
    let mut headers = side.get("headers")?.items();
    let found =
        headers.find(|header| text(*header, "name").is_some_and(|key| key.eq_ignore_ascii_case(name)));
    found?.get("value")?.as_label()
}

fn text<'a>(object: Value<'a>, key: &str) -> Option<Cow<'a, str>> {
    object.get(key)?.as_str()
}
