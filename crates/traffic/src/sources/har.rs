//! HTTP archives. A body may be base64, still packed, or missing.

use std::borrow::Cow;

use atrx_source::decode_base64;

use super::search::{Search, Taken};
use crate::compressed::{ContentEncoding, HttpBody};
use crate::garbled::is_binary;
use crate::json::Value;
use crate::message::Context;
use crate::problem::{Cause, Omission};

const PACKED: &str =
    "a body: it is packed in an unknown way, or was saved as text while it was packed";

/// Gives an entry's messages their server and session, and counts the bodies that were not saved.
pub(super) fn read_entry<'a>(entry: Value<'a>, context: &mut Context<'a>, search: &mut Search<'_>) {
    let Some(request) = entry.get("request") else {
        return;
    };
    let Some(url) = string(request, "url") else {
        return;
    };
    let Some(response) = entry.get("response") else {
        return;
    };

    // No model reads the rest of an exchange, or a body that holds no message.
    search.strays.claim([entry]);
    search.packed_bodies.clear();
    for (side, key) in [(request, "postData"), (response, "content")] {
        if let Some(encoding) =
            header(side, "content-encoding").and_then(|value| ContentEncoding::parse(&value))
        {
            search
                .packed_bodies
                .extend(side.all(key).map(|body| (body.offset(), encoding)));
        }
    }
    search.packed_bodies.sort_by_key(|&(offset, _)| offset);

    let session = header(request, "mcp-session-id").or_else(|| header(response, "mcp-session-id"));
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let is_mcp = session.is_some()
        || header(request, "mcp-protocol-version").is_some()
        || ["/mcp", "/sse"]
            .iter()
            .any(|end| path.trim_end_matches('/').ends_with(end))
        || saved_text(request, "postData").is_some_and(|text| text.raw().contains("jsonrpc"));
    let missing = if is_mcp {
        count_missing_bodies(entry, request, response)
    } else {
        0
    };
    search.omitted(Omission::Har, missing);

    // Only the host is kept, because the rest of an address may hold a secret.
    let host = path
        .split('/')
        .nth(2)
        .and_then(|authority| authority.rsplit('@').next());
    if context.server.is_none() {
        context.server = host.map(|host| host.to_owned().into());
    }
    if session.is_some() {
        context.session = session;
    }
}

fn count_missing_bodies(entry: Value<'_>, request: Value<'_>, response: Value<'_>) -> u64 {
    let method = string(request, "method").unwrap_or_default();
    let has_answer = matches!(&*method, "POST" | "GET")
        && response
            .get("status")
            .and_then(Value::as_f64)
            .is_none_or(|status| status == 200.0)
        && entry.get("_eventSourceMessages").is_none();
    let mut missing = 0;
    if method == "POST" && saved_text(request, "postData").is_none() {
        missing += 1;
    }
    if has_answer && saved_text(response, "content").is_none() {
        missing += 1;
    }
    missing
}

/// The text of the body under `key` of a request or a response, unless it is empty.
fn saved_text<'a>(side: Value<'a>, key: &str) -> Option<Value<'a>> {
    side.get(key)?
        .get("text")
        .filter(|text| text.is_string() && !text.raw().is_empty())
}

/// Searches a body of the form `{"mimeType": "...", "encoding": "base64", "text": "..."}`.
pub(super) fn read_body<'a>(
    body: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let is_base64 =
        string(body, "encoding").is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64"));
    if !is_base64 && !matches!(search.locator.key(), "content" | "postData") {
        return None;
    }
    let should_be_text = match string(body, "mimeType") {
        Some(media_type) => media_type.contains("json") || media_type.contains("event-stream"),
        None if is_base64 => false,
        None => return None,
    };
    for at in body.all("text") {
        let Some(saved) = at.as_str() else { continue };
        // Some exporters leave the label on a body that they have decoded.
        let cause = if is_base64 && !saved.contains('{') {
            search_base64(body, at, &saved, context, search)
        } else if should_be_text && is_binary(&saved) {
            Some(Cause::Malformed(PACKED.into()))
        } else {
            search.in_decoded(body, at, &saved, context);
            None
        };
        match cause {
            Some(Cause::Refused(limit)) => search.refuse(at.offset(), limit),
            Some(cause) if should_be_text || cause == Cause::UnmarkedUtf16 => {
                search.problem(at.offset(), cause)
            }
            _ => {}
        }
    }
    Some(Taken::Members(
        body.all("text").map(Value::offset).collect(),
    ))
}

/// Searches what `encoded` stands for, and returns what kept any of it from being read.
fn search_base64(
    body: Value<'_>,
    at: Value<'_>,
    encoded: &str,
    context: &Context<'_>,
    search: &mut Search<'_>,
) -> Option<Cause> {
    let (bytes, is_whole) = from_base64(encoded);
    let packed = search
        .packed_bodies
        .binary_search_by_key(&body.offset(), |&(offset, _)| offset);
    let encoding = packed.ok().map(|index| search.packed_bodies[index].1);
    let unpacked = HttpBody::unpack(&bytes, encoding, search.limits.bytes());
    search.in_decoded(body, at, &unpacked.text, context);
    match unpacked.cause {
        Some(Cause::Skipped(_)) => Some(Cause::Malformed(PACKED.into())),
        Some(cause) => Some(cause),
        None if !is_whole => Some(Cause::Malformed(
            "all of a body: it is not valid base64".into(),
        )),
        None if is_binary(&unpacked.text) => Some(Cause::Malformed(PACKED.into())),
        None => None,
    }
}

/// Decodes as far as the text is base64, in either alphabet. Also returns whether that is all of
/// it.
fn from_base64(encoded: &str) -> (Vec<u8>, bool) {
    let unpadded = encoded.trim_end().trim_end_matches('=');
    let mut digits: Vec<u8> = unpadded
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace())
        .collect();
    let other = digits
        .iter()
        .position(|byte| !byte.is_ascii_alphanumeric() && !b"+/-_".contains(byte));
    digits.truncate(other.unwrap_or(digits.len()));
    (decode_base64(&digits).unwrap_or_default(), other.is_none())
}

fn header<'a>(side: Value<'a>, name: &str) -> Option<Cow<'a, str>> {
    let is_wanted = |header: &Value<'a>| {
        string(*header, "name").is_some_and(|key| key.eq_ignore_ascii_case(name))
    };
    side.get("headers")?
        .items()
        .find(is_wanted)?
        .get("value")?
        .as_label()
}

fn string<'a>(object: Value<'a>, key: &str) -> Option<Cow<'a, str>> {
    object.get(key)?.as_str()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use base64::Engine;
    use base64::prelude::BASE64_STANDARD;
    use flate2::Compression;
    use flate2::write::{DeflateEncoder, ZlibEncoder};
    use serde_json::json;

    use crate::problem::Cause;
    use crate::texts::Messages;

    const RESULT: &str =
        r#"{"jsonrpc":"2.0","id":1,"result":{"content":[{"text":"amber heron"}]}}"#;

    fn read(body: &[u8], encoding: &str) -> Messages {
        let text = BASE64_STANDARD.encode(body);
        let content = json!({"mimeType": "application/json", "encoding": "base64", "text": text});
        let headers = json!([{"name": "Content-Encoding", "value": encoding}]);
        let entry =
            json!({"request": {"url": "a"}, "response": {"content": content, "headers": headers}});
        Messages::read("a.har", &entry.to_string())
    }

    #[test]
    fn a_body_is_unpacked_as_its_header_says() {
        // A text with no repeats would be stored as it is.
        let padded = RESULT.replace(',', &format!(",{}", " ".repeat(40)));
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
        zlib.write_all(padded.as_bytes()).unwrap();
        let mut raw = DeflateEncoder::new(Vec::new(), Compression::best());
        raw.write_all(padded.as_bytes()).unwrap();
        for packed in [zlib.finish().unwrap(), raw.finish().unwrap()] {
            assert_eq!(
                read(&packed, "Deflate").texts,
                [(1, "amber heron".to_owned())]
            );
            for wrong in ["identity", "br"] {
                assert_eq!(read(&packed, wrong).problems.len(), 1);
            }
        }
    }

    #[test]
    fn a_header_may_outlive_the_packing() {
        for encoding in ["gzip", "deflate", "br"] {
            let messages = read(RESULT.as_bytes(), encoding);
            assert_eq!((messages.texts.len(), messages.problems.len()), (1, 0));
        }
    }

    #[test]
    fn a_body_in_utf16_with_no_mark_is_refused() {
        let wide: Vec<u8> = RESULT.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(
            read(&wide, "identity").problems[0].cause,
            Cause::UnmarkedUtf16
        );
    }
}
