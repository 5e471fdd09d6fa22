//! Reads a program's leading options, knowing which of them take a value.

use super::listed;

/// Options as they are written, separated by spaces.
#[derive(Clone, Copy)]
pub(super) struct Grammar {
    pub flags: &'static str,
    pub valued: &'static str,
}

pub(super) enum Item<'a> {
    Flag(String),
    Valued(String, &'a str),
    /// Nothing after this can be trusted, since it may or may not take a value.
    Unknown(String),
}

/// Yields options up to the first operand, then holds the operands in `rest`.
pub(super) struct Options<'a> {
    grammar: Grammar,
    /// The unread letters of a word such as `-abc`.
    cluster: &'a str,
    pub rest: &'a [&'a str],
}

impl<'a> Options<'a> {
    pub fn new(grammar: Grammar, words: &'a [&'a str]) -> Self {
        Self {
            grammar,
            cluster: "",
            rest: words,
        }
    }

    fn take_word(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().copied()
    }

    fn item(&mut self, name: String, attached: Option<&'a str>) -> Item<'a> {
        if listed(self.grammar.valued, &name) {
            match attached.or_else(|| self.take_word()) {
                Some(value) => Item::Valued(name, value),
                None => Item::Unknown(name),
            }
        } else if attached.is_none() && listed(self.grammar.flags, &name) {
            Item::Flag(name)
        } else {
            Item::Unknown(name)
        }
    }
}

impl<'a> Iterator for Options<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        if self.cluster.is_empty() {
            self.rest.first().filter(|word| word.starts_with('-'))?;
            let word = self.take_word().filter(|word| *word != "--")?;
            let Grammar { flags, valued } = self.grammar;
            if word == "-" || word.starts_with("--") || listed(flags, word) || listed(valued, word)
            {
                return Some(match word.split_once('=') {
                    Some((name, value)) => self.item(name.to_owned(), Some(value)),
                    None => self.item(word.to_owned(), None),
                });
            }
            self.cluster = &word[1..];
        }
        let mut letters = self.cluster.chars();
        let name = format!("-{}", letters.next()?);
        self.cluster = letters.as_str();
        let has_value = !self.cluster.is_empty() && listed(self.grammar.valued, &name);
        let attached = has_value.then(|| std::mem::take(&mut self.cluster));
        Some(self.item(name, attached))
    }
}
