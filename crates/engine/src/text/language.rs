//! The reference's guess at a text's language, which decides there whether a condition is tried.

/// Whether a condition for `language` is tried on `text`. One character of a script decides.
pub(crate) fn is_guessed(language: &str, text: &str) -> bool {
    let has = |is_mark: fn(char) -> bool| text.contains(is_mark);
    let guesses: &[&str] = if has(
        |c| matches!(c as u32, 0x600..=0x6FF | 0x750..=0x77F | 0xFB50..=0xFDFF | 0xFE70..=0xFEFF),
    ) {
        &["ar"]
    } else if has(|c| matches!(c as u32, 0x3040..=0x30FF)) {
        &["ja"]
    } else if has(|c| matches!(c as u32, 0x4E00..=0x9FFF)) {
        &["zh-Hans", "zh-Hant"]
    } else if has(|c| "áéíóúüñÁÉÍÓÚÜÑ¿¡".contains(c)) {
        &["es"]
    } else {
        &["en"]
    };
    guesses.contains(&language)
}
