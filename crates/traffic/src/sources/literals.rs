//! Lines in which a message is not JSON as it stands: logfmt, and Python's `repr` of a dict, of
//! bytes or of a model.
//!
//! Such a line is written again as one JSON object, and the search then reads it as any other:
//!
//! ```text
//! INFO got id=3 root=Reply(result={'ok': True})   ->   {"id":3,"root":{"result":{"ok":true}}}
//! ```

use std::fmt::Write;

/// What the translator is inside.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// The line itself, where words with no key are prose.
    Line,
    /// The parentheses of a model or a call, as in `Reply(result=...)`.
    Fields,
    Dict,
    List,
}

/// The line as JSON, if it has the look of one of these forms.
pub(super) fn to_json(line: &str) -> Option<String> {
    let (prefix, body) = line.split_once('{').unwrap_or((line, ""));
    let has_fields = prefix.contains("='");
    let is_wanted = match body.trim_start().bytes().next() {
        Some(b'\'' | b'\\') => true,
        Some(b'"') if prefix.ends_with('\'') => {
            ["\\\\", "\\'", "\\x"]
                .iter()
                .any(|escape| body.contains(escape))
                || has_fields
        }
        Some(b'"') => has_fields && prefix.matches('\'').count() % 2 == 1,
        _ => has_fields,
    };
    if !is_wanted {
        return None;
    }
    let translator = Translator {
        json: "{".into(),
        open: vec![Scope::Line],
        has_key: false,
    };
    Some(translator.run(line))
}

struct Translator {
    json: String,
    open: Vec<Scope>,
    /// A key has been written, and its value has not.
    has_key: bool,
}

impl Translator {
    fn run(mut self, mut rest: &str) -> String {
        while !rest.is_empty() {
            rest = self.token(rest);
        }
        if self.open == [Scope::Line] {
            self.json.push_str(if self.has_key { "null}" } else { "}" });
        }
        self.json
    }

    /// Translates the token that `text` starts with, and returns what follows it.
    fn token<'t>(&mut self, text: &'t str) -> &'t str {
        let is_outermost = self.open == [Scope::Line];
        let is_prose = is_outermost && !self.has_key;
        let word_length = text.find(|c: char| !c.is_alphanumeric() && !"_.+-".contains(c));
        let (word, after) = text.split_at(word_length.unwrap_or(text.len()));
        match (word, after.chars().next()) {
            ("" | "b" | "u", Some(quote @ ('\'' | '"'))) => {
                self.string(&after[1..], quote, word == "b")
            }
            ("", Some('{')) => self.begin(Scope::Dict, after),
            ("", Some('[')) if !is_prose || after.starts_with("[{") => {
                self.begin(Scope::List, after)
            }
            ("", Some('(')) if !is_prose => self.begin(Scope::List, after),
            ("", Some('}' | ']' | ')')) if self.open.len() > 1 => self.end(after),
            ("", Some('<')) if !is_prose => {
                self.word(text, text.find('>').map_or(text.len(), |end| end + 1))
            }
            (_, Some('(')) if !word.is_empty() => self.begin(Scope::Fields, after),
            // A value of logfmt needs no quotes, and runs to the next space.
            _ if self.has_key && is_outermost => {
                self.word(text, text.find(char::is_whitespace).unwrap_or(text.len()))
            }
            ("", _) => &text[text.ceil_char_boundary(1)..],
            (_, Some('='))
                if !self.has_key && matches!(self.open[..], [.., Scope::Line | Scope::Fields]) =>
            {
                self.separate();
                let _ = write!(self.json, "\"{word}\":");
                self.has_key = true;
                &after[1..]
            }
            // An apostrophe opens no string.
            _ if is_prose => after.strip_prefix('\'').unwrap_or(after),
            _ => self.word(text, word.len()),
        }
    }

    fn separate(&mut self) {
        if !self.json.ends_with(['{', '[', ':']) {
            self.json.push(',');
        }
    }

    /// Writes a value, or in a dict a key.
    fn value(&mut self, write: impl FnOnce(&mut String)) {
        self.separate();
        let open = self.open.last().copied();
        let has_key = std::mem::take(&mut self.has_key);
        if !has_key && matches!(open, Some(Scope::Line | Scope::Fields)) {
            self.json.push_str("\"value\":");
        }
        write(&mut self.json);
        if !has_key && open == Some(Scope::Dict) && self.json.ends_with('"') {
            self.json.push(':');
            self.has_key = true;
        }
    }

    fn begin<'t>(&mut self, open: Scope, bracket: &'t str) -> &'t str {
        self.value(|json| json.push(if open == Scope::List { '[' } else { '{' }));
        self.open.push(open);
        &bracket[1..]
    }

    fn end<'t>(&mut self, bracket: &'t str) -> &'t str {
        if self.has_key {
            self.json.push_str("null");
            self.has_key = false;
        }
        let closed = self.open.pop();
        self.json.push(if closed == Some(Scope::List) {
            ']'
        } else {
            '}'
        });
        &bracket[1..]
    }

    fn word<'t>(&mut self, text: &'t str, length: usize) -> &'t str {
        let word = &text[..length];
        let is_key = !self.has_key && self.open.last() == Some(&Scope::Dict);
        self.value(|json| match word {
            "None" | "null" if !is_key => json.push_str("null"),
            "True" | "False" | "true" | "false" if !is_key => json.push_str(&word.to_lowercase()),
            _ if !is_key && word.parse::<f64>().is_ok() => json.push_str(word),
            _ => json.push_str(&serde_json::Value::from(word).to_string()),
        });
        &text[length..]
    }

    /// Copies a string from after its opening quote. The escapes that JSON has too are left as they
    /// are.
    fn string<'t>(&mut self, mut rest: &'t str, quote: char, is_bytes: bool) -> &'t str {
        let mut is_closed = false;
        self.value(|json| {
            json.push('"');
            while !is_closed && let Some(at) = rest.find([quote, '"', '\\']) {
                json.push_str(&rest[..at]);
                rest = &rest[at..];
                let (text, length) = match rest.as_bytes() {
                    [b'\\', b'\'', ..] => ("'".into(), 2),
                    [b'\\', b'x' | b'U', ..]
                        if let Some(escaped) = numeric_escape(rest, is_bytes) =>
                    {
                        escaped
                    }
                    // Python never writes this escape between single quotes, so it is the JSON's
                    // own.
                    [b'\\', b'"', ..] if quote == '\'' => (r#"\\\""#.into(), 2),
                    [b'\\', b'\\' | b'"', ..] => (rest[..2].into(), 2),
                    [b'\\', ..] => ("\\".into(), 1),
                    [b'"', ..] if quote == '\'' => ("\\\"".into(), 1),
                    _ => {
                        is_closed = true;
                        ("\"".into(), 1)
                    }
                };
                json.push_str(&text);
                rest = &rest[length..];
            }
            if !is_closed {
                json.push_str(std::mem::take(&mut rest));
            }
        });
        if !is_closed {
            self.open.clear();
        }
        rest
    }
}

/// The JSON for the `\U` escape, or the run of `\x` escapes, that `text` starts with, and its
/// length.
fn numeric_escape(text: &str, is_bytes: bool) -> Option<(String, usize)> {
    let number = |at: usize, marker, digits: usize| {
        u32::from_str_radix(text.get(at..)?.strip_prefix(marker)?.get(..digits)?, 16).ok()
    };
    let bytes: Vec<u8> = (0..)
        .map_while(|index| Some(number(4 * index, "\\x", 2)? as u8))
        .collect();
    let length = if bytes.is_empty() {
        10
    } else {
        4 * bytes.len()
    };
    let decoded: String = if bytes.is_empty() {
        char::from_u32(number(0, "\\U", 8)?)?.into()
    } else if is_bytes {
        String::from_utf8_lossy(&bytes).into()
    } else {
        bytes.into_iter().map(char::from).collect()
    };
    let quoted = serde_json::Value::from(decoded).to_string();
    Some((quoted[1..quoted.len() - 1].to_owned(), length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_becomes_its_json() {
        for (line, json) in [
            (
                "INFO got id=3 root=Reply(result={'ok': True})",
                r#"{"id":3,"root":{"result":{"ok":true}}}"#,
            ),
            (
                r#"[a] it's {'a': ("it's", None, -1.5), 2: 'x"\n\'\xe9\U0001f600'}"#,
                r#"{"value":{"a":["it's",null,-1.5],"2":"x\"\n'é😀"}}"#,
            ),
            (
                r#"read b'{"a":"\xc3\xa9\\n"}\n'"#,
                r#"{"value":"{\"a\":\"é\\n\"}\n"}"#,
            ),
            (
                r#"at=10:00:00Z empty= msg="got {\"a\":1}""#,
                r#"{"at":"10:00:00Z","empty":"","msg":"got {\"a\":1}"}"#,
            ),
            (
                "a='b' uri=Url('c') role=<Role.x: 'x'>",
                r#"{"a":"b","uri":{"value":"c"},"role":"<Role.x: 'x'>"}"#,
            ),
            ("{'a': ['cut sh", r#"{"value":{"a":["cut sh"#),
        ] {
            assert_eq!(to_json(line).as_deref(), Some(json));
        }
    }

    #[test]
    fn plain_json_is_left_alone() {
        for line in [
            r#"{"a":"b='c'"}"#,
            r#"server='a' got {"b":1}"#,
            r#"curl -d '{"a":"b\nc"}'"#,
            "prose",
        ] {
            assert_eq!(to_json(line), None);
        }
    }
}
