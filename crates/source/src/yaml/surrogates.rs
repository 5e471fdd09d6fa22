//! Escapes such as `\uD83D`, which the reference's loader takes and the YAML parser refuses.

/// This stands for `\u` while the parser reads. It has as many bytes, so no position moves.
const STAND_IN: &str = "\u{7fb}";

/// `text` with each surrogate's escape hidden from the parser, if it has one.
pub(super) fn hide(text: &str) -> Option<String> {
    let mut hidden = text.to_owned();
    for (at, _) in text.match_indices(r"\u") {
        let is_escaped = text[..at]
            .bytes()
            .rev()
            .take_while(|&byte| byte == b'\\')
            .count()
            % 2
            == 1;
        if !is_escaped && unit(&text[at + 2..]).is_some_and(|unit| (0xD800..0xE000).contains(&unit))
        {
            hidden.replace_range(at..at + 2, STAND_IN);
        }
    }
    if hidden == text || text.contains(STAND_IN) {
        return None;
    }
    Some(hidden)
}

/// Undoes [`hide`] in a scalar. Where escapes are read, a pair becomes its character. A lone
/// surrogate is no character, so it stays an escape, which means the same in a pattern.
pub(super) fn restore(scalar: &str, reads_escapes: bool) -> String {
    let mut text = String::new();
    let mut rest = scalar;
    while let Some((before, after)) = rest.split_once(STAND_IN) {
        text.push_str(before);
        let low = after
            .get(4..)
            .and_then(|next| unit(next.strip_prefix(STAND_IN)?));
        match char::decode_utf16(unit(after).into_iter().chain(low)).next() {
            Some(Ok(character)) if reads_escapes => {
                text.push(character);
                rest = &after[4 + STAND_IN.len() + 4..];
            }
            _ => {
                text.push_str(r"\u");
                rest = after;
            }
        }
    }
    text + rest
}

fn unit(digits: &str) -> Option<u16> {
    u16::from_str_radix(digits.get(..4)?, 16).ok()
}
