//! The reference engine's guess at a text's language, which decides there whether a condition is
//! tried.

/// Whether a condition for `language` is tried on `text`. One character of a script decides.
pub(crate) fn is_guessed(language: &str, text: &str) -> bool {
    if text.contains(is_arabic) {
        language == "ar"
    } else if text.contains(is_kana) {
        language == "ja"
    } else if text.contains(is_han) {
        language == "zh-Hans" || language == "zh-Hant"
    } else if text.contains(is_spanish) {
        language == "es"
    } else {
        language == "en"
    }
}

fn is_arabic(c: char) -> bool {
    matches!(c as u32, 0x600..=0x6FF | 0x750..=0x77F | 0xFB50..=0xFDFF | 0xFE70..=0xFEFF)
}

fn is_kana(c: char) -> bool {
    matches!(c as u32, 0x3040..=0x30FF)
}

fn is_han(c: char) -> bool {
    matches!(c as u32, 0x4E00..=0x9FFF)
}

fn is_spanish(c: char) -> bool {
    "áéíóúüñÁÉÍÓÚÜÑ¿¡".contains(c)
}
