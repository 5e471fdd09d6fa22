//! The characters of a pattern: escapes and bracketed classes.

use std::ops::RangeInclusive;

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

use super::CharSet;
use super::fold::add_cases;
use super::parse::{Parsed, Parser};

pub(super) enum Item {
    Char(u32),
    /// Already holds both cases where that matters.
    Set(CharSet),
}

impl Parser<'_> {
    fn with_cases(&self, mut set: CharSet) -> CharSet {
        if self.flags.ignore_case {
            add_cases(&mut set, self.flags.unicode);
        }
        set
    }

    pub(super) fn item_set(&self, item: Item) -> CharSet {
        match item {
            Item::Set(set) => set,
            Item::Char(c) => {
                let mut set = CharSet::default();
                set.add(c, c);
                self.with_cases(set)
            }
        }
    }

    /// Reads on from just after a `[`.
    pub(super) fn class(&mut self, start: usize) -> Parsed<CharSet> {
        let negated = self.eat("^");
        let (mut written, mut named) = (CharSet::default(), CharSet::default());
        while !self.eat("]") {
            let from = self.at;
            let first = self.class_item(start)?;
            let mut items = [Some(first), None, None];
            if !self.rest().starts_with("-]") && self.eat("-") {
                match (items[0].take(), self.class_item(start)?) {
                    (Some(Item::Char(first)), Item::Char(last)) if first <= last => {
                        written.add(first, last)
                    }
                    (Some(Item::Char(_)), Item::Char(_)) => {
                        return Err(self.error(from, "this range is out of order"));
                    }
                    _ if self.flags.unicode => {
                        return Err(self.error(
                            from,
                            "with the `u` flag a class can't be the end of a range",
                        ));
                    }
                    (first, last) => items = [first, Some(Item::Char(b'-'.into())), Some(last)],
                }
            }
            for item in items.into_iter().flatten() {
                match item {
                    Item::Char(c) => written.add(c, c),
                    Item::Set(set) => named.add_set(set),
                }
            }
        }
        named.add_set(self.with_cases(written));
        Ok(if negated { named.negated() } else { named })
    }

    fn class_item(&mut self, class_start: usize) -> Parsed<Item> {
        let start = self.at;
        match self.next_char() {
            None => Err(self.error(class_start, "this class is never closed")),
            Some(0x5C) => self.escape(start, true),
            Some(c) => Ok(Item::Char(c)),
        }
    }

    /// Reads on from just after a backslash.
    pub(super) fn escape(&mut self, start: usize, in_class: bool) -> Parsed<Item> {
        let Some(c) = self.next_char() else {
            return Err(self.error(start, "the pattern ends in a backslash"));
        };
        let strict = self.flags.unicode;
        let letter = u8::try_from(c).unwrap_or(0xFF);
        let named = |set: CharSet| {
            Ok(Item::Set(if letter.is_ascii_uppercase() {
                set.negated()
            } else {
                set
            }))
        };
        let value = match letter {
            b'd' | b'D' => return named(CharSet::DIGIT),
            b's' | b'S' => return named(CharSet::SPACE),
            b'w' | b'W' => return named(self.with_cases(CharSet::WORD)),
            b'p' | b'P' if strict => {
                let set = self
                    .property()
                    .ok_or_else(|| self.error(start, "unknown Unicode property"))?;
                return Ok(Item::Set(self.with_cases(if letter == b'P' {
                    set.negated()
                } else {
                    set
                })));
            }
            b'b' => Some(8),
            b't' => Some(9),
            b'n' => Some(10),
            b'v' => Some(11),
            b'f' => Some(12),
            b'r' => Some(13),
            b'c' => match self.peek() {
                Some(next)
                    if next.is_ascii_alphabetic()
                        || in_class && !strict && (next.is_ascii_digit() || next == b'_') =>
                {
                    self.at += 1;
                    Some(u32::from(next % 32))
                }
                _ if strict => None,
                _ => {
                    self.at -= 1;
                    Some(b'\\'.into())
                }
            },
            b'0' if !matches!(self.peek(), Some(b'0'..=b'9')) => Some(0),
            b'0'..=b'7' if !strict => Some(self.octal(c - u32::from(b'0'))),
            b'x' => self.hex(2),
            b'u' => self.unicode_escape(),
            b'k' if self.has_named_groups() => {
                return Err(self.error(start, "a class can't hold `\\k`"));
            }
            b'-' if in_class => Some(c),
            _ => b"^$\\.*+?()[]{}|/".contains(&letter).then_some(c),
        };
        match value {
            Some(value) => Ok(Item::Char(value)),
            None if strict => {
                Err(self.error(start, "this escape is not allowed with the `u` flag"))
            }
            None => Ok(Item::Char(c)),
        }
    }

    fn octal(&mut self, mut value: u32) -> u32 {
        for _ in 0..if value < 4 { 2 } else { 1 } {
            let Some(digit @ b'0'..=b'7') = self.peek() else {
                break;
            };
            value = value * 8 + u32::from(digit - b'0');
            self.at += 1;
        }
        value
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let digits = self
            .rest()
            .get(..length)
            .filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let value = u32::from_str_radix(digits, 16).ok()?;
        self.at += length;
        Some(value)
    }

    fn unicode_escape(&mut self) -> Option<u32> {
        if self.flags.unicode && self.eat("{") {
            let value = self.hex(self.rest().find('}')?)?;
            return (self.eat("}") && value <= 0x10_FFFF).then_some(value);
        }
        let high = self.hex(4)?;
        let after = self.at;
        if self.flags.unicode && (0xD800..0xDC00).contains(&high) && self.eat("\\u") {
            match self.hex(4) {
                Some(low @ 0xDC00..0xE000) => {
                    return Some(0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00));
                }
                _ => self.at = after,
            }
        }
        Some(high)
    }

    fn property(&mut self) -> Option<CharSet> {
        let (name, _) = self.rest().strip_prefix('{')?.split_once('}')?;
        self.at += name.len() + 2;
        let mut set = CharSet::default();
        property(name)?
            .into_iter()
            .for_each(|range| set.add(*range.start(), *range.end()));
        Some(set)
    }
}

/// The members of a Unicode property, by the exact spellings that ECMAScript knows.
fn property(name: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let category = |value| {
        let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(value)?;
        Some(
            CodePointMapData::<GeneralCategory>::new()
                .iter_ranges_for_group(group)
                .collect(),
        )
    };
    let script = |value| PropertyParser::<Script>::new().get_strict(value);
    match name.split_once('=') {
        Some(("General_Category" | "gc", value)) => category(value),
        Some(("Script" | "sc", value)) => Some(
            CodePointMapData::new()
                .iter_ranges_for_value(script(value)?)
                .collect(),
        ),
        Some(("Script_Extensions" | "scx", value)) => Some(
            ScriptWithExtensions::new()
                .get_script_extensions_ranges(script(value)?)
                .collect(),
        ),
        Some(_) => None,
        None => match name {
            "Any" => Some(vec![0..=0x10_FFFF]),
            "ASCII" => Some(vec![0..=0x7F]),
            "Assigned" => {
                let categories = CodePointMapData::<GeneralCategory>::new();
                Some(
                    categories
                        .iter_ranges_for_value_complemented(GeneralCategory::Unassigned)
                        .collect(),
                )
            }
            _ => category(name).or_else(|| {
                let name = if name == "space" { "White_Space" } else { name };
                Some(
                    CodePointSetData::new_for_ecma262(name.as_bytes())?
                        .iter_ranges()
                        .collect(),
                )
            }),
        },
    }
}
