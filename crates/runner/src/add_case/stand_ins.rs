//! Made-up values that take the place of credentials.

use atrx_secrets::find;

/// The letters of a stand-in. They are hexadecimal digits too, as those of many keys must be.
const FILLER: &[u8] = b"facade";
/// A mark such as `ghp_`, or a copy of a part, is looked for this far into a credential.
const MAX_SEARCHED_BYTES: usize = 512;
/// Further credentials get none, which keeps the work linear.
const MAX_STAND_INS: usize = 64;

/// Each credential, with its stand-in. Where one credential holds another, so do their stand-ins.
#[derive(Default)]
pub(super) struct StandIns(Vec<(String, String)>);

impl StandIns {
    /// The stand-in for a credential that has one, or for a part of it.
    pub(super) fn get(&self, text: &str) -> Option<&str> {
        if let Some((_, stand_in)) = self.0.iter().find(|(secret, _)| secret == text) {
            return Some(stand_in);
        }
        self.0.iter().find_map(|(secret, stand_in)| {
            let start = head(secret).find(text)?;
            stand_in.get(start..start + text.len())
        })
    }

    /// Gives `secret` a stand-in unless it has one, and returns that.
    pub(super) fn add(&mut self, secret: &str) -> Option<String> {
        if let Some(stand_in) = self.get(secret) {
            return Some(stand_in.to_owned());
        }
        if secret.is_empty() || self.0.len() == MAX_STAND_INS {
            return None;
        }
        let mut made_up = make_up(secret, self.0.len());
        // Only in ASCII do the two have the same offsets.
        if secret.is_ascii() {
            for (inner, stand_in) in &self.0 {
                if let Some(start) = secret.find(inner) {
                    made_up.replace_range(start..start + inner.len(), stand_in);
                }
            }
        }
        self.0.push((secret.to_owned(), made_up.clone()));
        Some(made_up)
    }
}

fn head(secret: &str) -> &str {
    &secret[..secret.floor_char_boundary(MAX_SEARCHED_BYTES)]
}

/// A value with the length, the punctuation and the classes of character of `secret`. Of its
/// letters and digits it has only those that mark its kind. Each `number` gives another.
fn make_up(secret: &str, number: usize) -> String {
    let kind_of = |text: &str| {
        let whole = find(text).into_iter().find(|secret| secret.value == text);
        whole.map(|secret| secret.kind)
    };
    let head = head(secret);
    let kind = kind_of(head);
    let mut made_up = String::new();
    for (at, character) in secret.char_indices() {
        let letter = char::from(FILLER[(at + number) % FILLER.len()]);
        let filler = match character {
            _ if character.is_ascii_punctuation() || character.is_ascii_whitespace() => character,
            _ if character.is_numeric() => char::from(b'0' + (number % 10) as u8),
            _ if character.is_uppercase() => letter.to_ascii_uppercase(),
            _ => letter,
        };
        let is_mark = kind.is_some()
            && head
                .get(at + character.len_utf8()..)
                .is_some_and(|rest| kind_of(&format!("{made_up}{filler}{rest}")) != kind);
        made_up.push(if is_mark { character } else { filler });
    }
    made_up
}
