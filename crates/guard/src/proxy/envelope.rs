//! Who waits for a message. Of a line that is too long to hold or is not valid JSON, this is found
//! by following only its brackets and strings.

use std::io::{self, Write};

use atrx_traffic::{WireKind, WireMessage};
use serde::de::IgnoredAny;

/// The longest key, id or method that is read, and the most messages in one line.
const MAX_TOKEN_BYTES: usize = 4096;
const MAX_ENVELOPES: usize = 100_000;

/// What a message says of itself, without its payload.
#[derive(Debug, Default, Clone, PartialEq)]
pub(super) struct Envelope {
    /// Its `id` as JSON.
    pub(super) id: Option<String>,
    pub(super) method: Option<String>,
    /// It has a key that only a message of the protocol would have.
    pub(super) is_protocol: bool,
}

impl Envelope {
    pub(super) fn of(message: &WireMessage<'_>) -> Self {
        Self {
            id: message.id.clone(),
            method: message.method.clone(),
            is_protocol: message.kind != WireKind::Unknown,
        }
    }
}

/// Finds the envelope of each outermost object in the bytes that are written to it.
#[derive(Default)]
pub(super) struct Skimmer {
    found: Vec<Envelope>,
    current: Envelope,
    /// How many brackets are open, from the outermost object inwards.
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// The key, in lower case, and then the value of the outermost object's member in hand.
    key: Vec<u8>,
    token: Vec<u8>,
}

impl Skimmer {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let mut skimmer = Self::default();
        skimmer.skim(bytes);
        skimmer
    }

    pub(super) fn finish(mut self) -> Vec<Envelope> {
        if self.depth > 0 {
            // A number at the very end may have lost digits.
            if !self.token.ends_with(b"\"") {
                self.token.clear();
            }
            self.end_object();
        }
        self.found
    }

    fn skim(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.is_in_string {
                self.is_in_string = self.is_escaped || byte != b'"';
                self.is_escaped = !self.is_escaped && byte == b'\\';
                self.keep(byte);
                continue;
            }
            match (byte, self.depth) {
                (b'{', _) | (b'[', 1..) => self.depth += 1,
                (_, 0) => {}
                (b'}' | b']', 1) => self.end_object(),
                (b'}' | b']', _) => self.depth -= 1,
                (b':', 1) => self.start_value(),
                (b',', 1) => self.end_member(),
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    self.is_in_string = byte == b'"';
                    self.keep(byte);
                }
            }
        }
    }

    fn keep(&mut self, byte: u8) {
        if self.depth == 1 && self.token.len() <= MAX_TOKEN_BYTES {
            self.token.push(byte);
        }
    }

    fn start_value(&mut self) {
        self.key = self.token.to_ascii_lowercase();
        self.token.clear();
        self.current.is_protocol |= matches!(&*self.key, br#""jsonrpc""# | br#""result""#);
    }

    fn end_member(&mut self) {
        let value = String::from_utf8_lossy(&self.token);
        match &*self.key {
            br#""id""# if is_id(&value) => self.current.id = Some(value.into_owned()),
            br#""method""# => {
                self.current.method = Some(serde_json::from_str(&value).unwrap_or_default());
            }
            _ => {}
        }
        self.key.clear();
        self.token.clear();
    }

    fn end_object(&mut self) {
        self.end_member();
        self.depth = 0;
        let envelope = std::mem::take(&mut self.current);
        if envelope != Envelope::default() && self.found.len() < MAX_ENVELOPES {
            self.found.push(envelope);
        }
    }
}

impl Write for Skimmer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.skim(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn is_id(json: &str) -> bool {
    json.len() <= MAX_TOKEN_BYTES
        && json.starts_with(|first: char| first == '"' || first == '-' || first.is_ascii_digit())
        && serde_json::from_str::<IgnoredAny>(json).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_ids_of_outermost_objects_are_found() {
        for (line, expected) in [
            (
                r#"{"result":{"id":1,"a":"\\\"}"},"id" : "a b"}"#,
                r#""a b""#,
            ),
            (r#"[{"result":[NaN],"id":1},{"id":2,"result":{"#, "1 2"),
            (r#"a "banner{"id":3,"result":{}}{"ID":4}"#, "3 4"),
            (r#"{"id":[5],"result":{}}"#, "none"),
            (r#"{"result":{},"id":67"#, "none"),
            ("a banner {of sorts}", ""),
        ] {
            let found = Skimmer::of(line.as_bytes()).finish();
            let ids = found
                .iter()
                .map(|found| found.id.as_deref().unwrap_or("none"));
            assert_eq!(Vec::from_iter(ids).join(" "), expected, "{line}");
        }
    }
}
