//! A recursive-descent parser for ECMAScript patterns.
//!
//! Without the `u` flag it follows the web-compatibility grammar (Annex B), in which a stray brace
//! or an unknown escape is a plain character. With the flag those are errors.
//!
//! Neighbouring visible ASCII characters are joined into one [`Atom::Text`]. Every other character,
//! and any that is repeated, becomes an [`Atom::Set`] that already holds its other cases.

use super::ast::{Assertion, Atom, Extent, Flags, Sequence, Term, Tree, UNBOUNDED};
use super::charset::CharSet;
use super::unicode::{self, add_cases};
use crate::error::SyntaxError;

/// The longest official pattern has 2,213 characters.
const MAX_BYTES: usize = 256 << 10;
/// This bounds the recursion, and is far deeper than rules are written.
const MAX_DEPTH: usize = 100;
/// The most terms that a pattern may have once the compiler has written out its repeated groups.
const MAX_SIZE: u64 = 100_000;

type Parsed<T> = Result<T, SyntaxError>;

/// Parses `source` as `new RegExp(source, flags)` would.
pub fn parse(source: &str, flags: Flags) -> Result<Tree, SyntaxError> {
    if source.len() > MAX_BYTES {
        return Err(SyntaxError {
            message: "the pattern is longer than 256 KiB",
            span: 0..0,
        });
    }
    let mut parser = Parser {
        source,
        flags,
        at: 0,
        low_surrogate: None,
        names: group_names(source),
        tree: Tree {
            alternatives: Vec::new(),
            groups: 0,
            has_backreference: false,
            text: Vec::with_capacity(source.len()),
        },
    };
    let mut alternatives = parser.alternatives(0)?;
    if parser.at < source.len() {
        return Err(SyntaxError {
            message: "this `)` closes no group",
            span: parser.at..parser.at + 1,
        });
    }
    if size(&alternatives) > MAX_SIZE {
        return Err(parser.error(
            0,
            "with its repeated groups written out, the pattern has over 100,000 terms",
        ));
    }
    if parser.tree.has_backreference {
        let matched = &mut vec![None; parser.names.len() + 1];
        bound_backreferences(&mut alternatives, &parser.tree.text, flags, matched);
    }
    Ok(Tree {
        alternatives,
        ..parser.tree
    })
}

/// Counts the terms with repeated groups written out. It stops just above [`MAX_SIZE`], so that
/// nested counts can't overflow.
fn size(alternatives: &[Sequence]) -> u64 {
    let term_size = |term: &Term| {
        let copies = if term.max == UNBOUNDED {
            u64::from(term.min) + 1
        } else {
            u64::from(term.max)
        };
        match &term.atom {
            Atom::Group { body, .. } | Atom::Look { body, .. } => (size(body) + 1) * copies.max(1),
            Atom::Backreference { .. } => copies,
            _ => 1,
        }
    };
    let terms = alternatives.iter().flatten().map(term_size);
    terms
        .fold(alternatives.len() as u64, u64::saturating_add)
        .min(MAX_SIZE + 1)
}

/// Narrows each backreference to the extent of its group, where that group has certainly matched
/// before it: as an earlier, required term of the same sequence or of one around it.
fn bound_backreferences(
    alternatives: &mut [Sequence],
    text: &[u8],
    flags: Flags,
    matched: &mut [Option<Extent>],
) {
    for terms in alternatives {
        let mut own_groups = Vec::new();
        for Term { atom, min, .. } in terms {
            match atom {
                Atom::Backreference { group, extent } => {
                    **extent = matched[*group as usize].clone().unwrap_or(Extent::ANYTHING);
                }
                Atom::Group { capture, body, .. } => {
                    bound_backreferences(body, text, flags, matched);
                    if let Some(group) = *capture
                        && *min > 0
                    {
                        matched[group as usize] = Some(Extent::of(body, text, flags));
                        own_groups.push(group as usize);
                    }
                }
                // The sweep doesn't enter a lookaround that has a backreference.
                _ => {}
            }
        }
        for group in own_groups {
            matched[group] = None;
        }
    }
}

/// Returns the name, if any, of each capturing group. This takes a pass of its own, because `\2`
/// and `\k<x>` may come before their groups.
fn group_names(source: &str) -> Vec<Option<&str>> {
    let mut names = Vec::new();
    let mut in_class = false;
    let mut bytes = source.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => {
                bytes.next();
            }
            b'[' => in_class = true,
            b']' => in_class = false,
            b'(' if !in_class => match source[at + 1..].strip_prefix('?') {
                None => names.push(None),
                Some(rest) => {
                    if let Some(rest) = rest.strip_prefix('<')
                        && !rest.starts_with(['=', '!'])
                    {
                        names.push(rest.split(|c| !is_name_char(c)).next());
                    }
                }
            },
            _ => {}
        }
    }
    names
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// What a character or an escape stands for, inside a class or outside.
enum Item {
    Char(u32),
    /// The set already holds both cases where that matters.
    Set(CharSet),
}

impl Item {
    fn add_to(self, characters: &mut CharSet, sets: &mut CharSet) {
        match self {
            Self::Char(c) => characters.add(c, c),
            Self::Set(set) => sets.add_set(set),
        }
    }
}

/// An atom as it is first read. A character stays an [`Item`] until it is known whether it is
/// repeated, since only one that isn't can join an [`Atom::Text`].
enum Primitive {
    Item(Item),
    Atom(Atom),
}

/// What the characters after a `(` make of a group.
enum GroupKind {
    Capturing(u32),
    NonCapturing,
    Look { behind: bool, negated: bool },
}

struct Parser<'a> {
    source: &'a str,
    flags: Flags,
    at: usize,
    /// Without `u` an astral character is two atoms; this is the second, once the first was read.
    low_surrogate: Option<u32>,
    names: Vec<Option<&'a str>>,
    tree: Tree,
}

/// The methods that read structure: alternatives, groups and quantifiers.
impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.source.as_bytes()[self.at..].starts_with(text.as_bytes());
        if found {
            self.at += text.len();
        }
        found
    }

    fn error(&self, from: usize, message: &'static str) -> SyntaxError {
        SyntaxError {
            message,
            span: from..self.at,
        }
    }

    fn has_named_groups(&self) -> bool {
        self.names.iter().any(Option::is_some)
    }

    /// Reads the next character, or without `u` the next UTF-16 unit. Reading the first half of a
    /// surrogate pair does not advance.
    fn next_char(&mut self) -> Option<u32> {
        let c = self.rest().chars().next()?;
        if !self.flags.unicode && c.len_utf16() == 2 && self.low_surrogate.is_none() {
            let mut units = [0; 2];
            c.encode_utf16(&mut units);
            self.low_surrogate = Some(units[1].into());
            return Some(units[0].into());
        }
        self.at += c.len_utf8();
        Some(self.low_surrogate.take().unwrap_or(c.into()))
    }

    fn alternatives(&mut self, depth: usize) -> Parsed<Vec<Sequence>> {
        let mut alternatives = vec![self.sequence(depth)?];
        while self.eat("|") {
            alternatives.push(self.sequence(depth)?);
        }
        Ok(alternatives)
    }

    fn sequence(&mut self, depth: usize) -> Parsed<Sequence> {
        let mut terms = Sequence::new();
        while !matches!(self.peek(), None | Some(b'|' | b')')) {
            let start = self.at;
            if self.eat_alphanumerics() {
                self.add_text(&mut terms, start, &self.source.as_bytes()[start..self.at]);
                continue;
            }
            // The second half of a pair gets a start of its own, inside the character.
            let site = start + usize::from(self.low_surrogate.is_some());
            let primitive = self.primitive(depth)?;
            let repeat = self.quantifier()?;
            let atom = match primitive {
                Primitive::Item(Item::Char(c @ 0x21..0x7F)) if repeat.is_none() => {
                    self.add_text(&mut terms, start, &[c as u8]);
                    continue;
                }
                Primitive::Item(item) => Atom::Set(self.item_set(item)),
                Primitive::Atom(atom) => atom,
            };
            let repeatable = match atom {
                Atom::Assert(_) => false,
                Atom::Look { behind, .. } => !behind && !self.flags.unicode,
                _ => true,
            };
            if repeat.is_some() && !repeatable {
                return Err(self.error(start, "an assertion can't be repeated"));
            }
            let (min, max) = repeat.unwrap_or((1, 1));
            let greedy = !(repeat.is_some() && self.eat("?"));
            terms.push(Term {
                atom,
                min,
                max,
                greedy,
                span: site..self.at.max(site),
            });
        }
        Ok(terms)
    }

    /// Consumes the letters and digits that come next, except a last one that a quantifier may
    /// follow. Returns whether it consumed any.
    fn eat_alphanumerics(&mut self) -> bool {
        let rest = &self.source.as_bytes()[self.at..];
        let mut count = rest
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
        if matches!(rest.get(count), Some(b'*' | b'+' | b'?' | b'{')) {
            count = count.saturating_sub(1);
        }
        self.at += count;
        count > 0
    }

    /// Adds the `characters` that were just read from `start`, to the last term if that is text.
    fn add_text(&mut self, terms: &mut Sequence, start: usize, characters: &[u8]) {
        let text = &mut self.tree.text;
        let before = text.len();
        text.extend_from_slice(characters);
        if self.flags.ignore_case {
            text[before..].make_ascii_lowercase();
        }
        if let Some(Term {
            atom: Atom::Text(range),
            span,
            ..
        }) = terms.last_mut()
        {
            range.end = text.len();
            span.end = self.at;
        } else {
            let atom = Atom::Text(before..text.len());
            terms.push(Term {
                atom,
                min: 1,
                max: 1,
                greedy: true,
                span: start..self.at,
            });
        }
    }

    fn primitive(&mut self, depth: usize) -> Parsed<Primitive> {
        let start = self.at;
        if self.quantifier()?.is_some() {
            return Err(self.error(
                start,
                "there is nothing here to repeat; escape the character to match it",
            ));
        }
        let c = self.next_char().unwrap_or_default();
        let atom = match u8::try_from(c) {
            Ok(b'^') => Atom::Assert(Assertion::Start),
            Ok(b'$') => Atom::Assert(Assertion::End),
            Ok(b'.') => Atom::Set(CharSet::DOT),
            Ok(b'[') => Atom::Set(self.class(start)?),
            Ok(b'(') => self.group(start, depth + 1)?,
            Ok(b'\\') if self.eat("b") => Atom::Assert(Assertion::WordBoundary),
            Ok(b'\\') if self.eat("B") => Atom::Assert(Assertion::NotWordBoundary),
            Ok(b'\\') => match self.backreference(start)? {
                Some(group) => {
                    self.tree.has_backreference = true;
                    Atom::Backreference {
                        group,
                        extent: Box::new(Extent::ANYTHING),
                    }
                }
                None => return self.escape(start, false).map(Primitive::Item),
            },
            Ok(b'{' | b'}' | b']') if self.flags.unicode => {
                return Err(self.error(start, "with the `u` flag this bracket must be escaped"));
            }
            _ => return Ok(Primitive::Item(Item::Char(c))),
        };
        Ok(Primitive::Atom(atom))
    }

    /// Reads on from just after a backslash. Returns `None`, having consumed nothing, if the escape
    /// is no backreference.
    fn backreference(&mut self, start: usize) -> Parsed<Option<u32>> {
        if matches!(self.peek(), Some(b'1'..=b'9')) {
            let group = self
                .number()
                .filter(|&group| group as usize <= self.names.len());
            if group.is_none() {
                self.at = start + 1;
            }
            return Ok(group);
        }
        if self.peek() != Some(b'k') || !(self.flags.unicode || self.has_named_groups()) {
            return Ok(None);
        }
        let name = if self.eat("k<") { self.name() } else { None };
        match name.and_then(|name| self.names.iter().position(|&known| known == Some(name))) {
            Some(index) => Ok(Some(index as u32 + 1)),
            None => Err(self.error(start, "no group has this name")),
        }
    }

    /// Reads a group's name and the `>` after it.
    fn name(&mut self) -> Option<&'a str> {
        let name = self.rest().split(|c| !is_name_char(c)).next()?;
        self.at += name.len();
        if !self.eat(">") || !name.starts_with(|c: char| !c.is_numeric()) {
            return None;
        }
        Some(name)
    }

    fn group(&mut self, start: usize, depth: usize) -> Parsed<Atom> {
        if depth > MAX_DEPTH {
            return Err(self.error(start, "groups are nested more than 100 deep"));
        }
        let first_capture = self.tree.groups + 1;
        let kind = self.group_kind(start)?;
        let body = self.alternatives(depth)?;
        if !self.eat(")") {
            return Err(SyntaxError {
                message: "this group is never closed",
                span: start..start + 1,
            });
        }
        let capture = match kind {
            GroupKind::Capturing(number) => Some(number),
            GroupKind::NonCapturing => None,
            GroupKind::Look { behind, negated } => {
                return Ok(Atom::Look {
                    behind,
                    negated,
                    body,
                });
            }
        };
        Ok(Atom::Group {
            capture,
            captures: first_capture..self.tree.groups + 1,
            body,
        })
    }

    /// Reads on from just after a `(`, up to the group's body.
    fn group_kind(&mut self, start: usize) -> Parsed<GroupKind> {
        if self.eat("?:") {
            return Ok(GroupKind::NonCapturing);
        }
        for (opening, behind) in [("?=", false), ("?<=", true)] {
            if self.eat(opening) {
                return Ok(GroupKind::Look {
                    behind,
                    negated: false,
                });
            }
        }
        for (opening, behind) in [("?!", false), ("?<!", true)] {
            if self.eat(opening) {
                return Ok(GroupKind::Look {
                    behind,
                    negated: true,
                });
            }
        }
        if self.eat("?<") {
            let Some(name) = self.name() else {
                return Err(self.error(start, "this is not a valid group name"));
            };
            let mut earlier = self.names.iter().take(self.tree.groups as usize);
            if earlier.any(|&known| known == Some(name)) {
                return Err(self.error(start, "another group has this name"));
            }
        } else if self.eat("?") {
            return Err(self.error(
                start,
                "ECMAScript has no such group, and no flags inside a pattern",
            ));
        }
        self.tree.groups += 1;
        Ok(GroupKind::Capturing(self.tree.groups))
    }

    /// Reads a decimal number. One that is too large reads as [`UNBOUNDED`].
    fn number(&mut self) -> Option<u32> {
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        if digits == 0 {
            return None;
        }
        let value = self.rest()[..digits].parse().unwrap_or(UNBOUNDED);
        self.at += digits;
        Some(value)
    }

    /// Reads the least and the most repeats, if a quantifier comes next.
    fn quantifier(&mut self) -> Parsed<Option<(u32, u32)>> {
        let bounds = match self.peek() {
            Some(b'*') => (0, UNBOUNDED),
            Some(b'+') => (1, UNBOUNDED),
            Some(b'?') => (0, 1),
            Some(b'{') => return self.counted_quantifier(),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(bounds))
    }

    /// Reads `{n}`, `{n,}` or `{n,m}`. A `{` that starts none of them is left unread.
    fn counted_quantifier(&mut self) -> Parsed<Option<(u32, u32)>> {
        let start = self.at;
        self.at += 1;
        if let Some(min) = self.number() {
            let max = if self.eat(",") {
                self.number().unwrap_or(UNBOUNDED)
            } else {
                min
            };
            if self.eat("}") {
                if min > max {
                    return Err(self.error(start, "the bounds are out of order"));
                }
                return Ok(Some((min, max)));
            }
        }
        self.at = start;
        Ok(None)
    }
}

/// The methods that read characters: bracketed classes and escapes.
impl Parser<'_> {
    fn with_cases(&self, mut set: CharSet) -> CharSet {
        if self.flags.ignore_case {
            add_cases(&mut set, self.flags.unicode);
        }
        set
    }

    fn item_set(&self, item: Item) -> CharSet {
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
    fn class(&mut self, start: usize) -> Parsed<CharSet> {
        let negated = self.eat("^");
        // Escapes such as `\W` are kept apart, since their sets must not be folded again.
        let mut written = CharSet::default();
        let mut named = CharSet::default();
        while !self.eat("]") {
            let from = self.at;
            let first = self.class_item(start)?;
            if self.rest().starts_with("-]") || !self.eat("-") {
                first.add_to(&mut written, &mut named);
                continue;
            }
            match (first, self.class_item(start)?) {
                (Item::Char(first), Item::Char(last)) => {
                    if first > last {
                        return Err(self.error(from, "this range is out of order"));
                    }
                    written.add(first, last);
                }
                (first, last) => {
                    if self.flags.unicode {
                        return Err(self.error(
                            from,
                            "with the `u` flag a class can't be the end of a range",
                        ));
                    }
                    // As in `[\w-.]`, the `-` is then a member like the two beside it.
                    for item in [first, Item::Char(b'-'.into()), last] {
                        item.add_to(&mut written, &mut named);
                    }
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
            Some(c) if c == u32::from(b'\\') => self.escape(start, true),
            Some(c) => Ok(Item::Char(c)),
        }
    }

    /// Reads on from just after a backslash.
    fn escape(&mut self, start: usize, in_class: bool) -> Parsed<Item> {
        let Some(c) = self.next_char() else {
            return Err(self.error(start, "the pattern ends in a backslash"));
        };
        let strict = self.flags.unicode;
        let letter = u8::try_from(c).unwrap_or(0xFF);
        // `\D`, `\S`, `\W` and `\P` are the complements of their lower-case forms.
        let signed = |set: CharSet| {
            if letter.is_ascii_uppercase() {
                set.negated()
            } else {
                set
            }
        };
        let value = match letter {
            b'd' | b'D' => return Ok(Item::Set(signed(CharSet::DIGIT))),
            b's' | b'S' => return Ok(Item::Set(signed(CharSet::SPACE))),
            b'w' | b'W' => return Ok(Item::Set(signed(self.with_cases(CharSet::WORD)))),
            b'p' | b'P' if strict => {
                let Some(set) = self.property() else {
                    return Err(self.error(start, "unknown Unicode property"));
                };
                return Ok(Item::Set(self.with_cases(signed(set))));
            }
            b'b' => Some(8),
            b't' => Some(9),
            b'n' => Some(10),
            b'v' => Some(11),
            b'f' => Some(12),
            b'r' => Some(13),
            b'c' => self.control_escape(in_class),
            b'0' if !matches!(self.peek(), Some(b'0'..=b'9')) => Some(0),
            b'0'..=b'7' if !strict => Some(self.octal(c - u32::from(b'0'))),
            b'x' => self.hex(2),
            b'u' => self.unicode_escape(),
            b'k' if self.has_named_groups() => {
                return Err(self.error(start, "a class can't hold `\\k`"));
            }
            b'-' if in_class => Some(c),
            _ if b"^$\\.*+?()[]{}|/".contains(&letter) => Some(c),
            _ => None,
        };
        match value {
            Some(value) => Ok(Item::Char(value)),
            None if strict => {
                Err(self.error(start, "this escape is not allowed with the `u` flag"))
            }
            None => Ok(Item::Char(c)),
        }
    }

    /// Reads on from just after `\c`.
    fn control_escape(&mut self, in_class: bool) -> Option<u32> {
        let strict = self.flags.unicode;
        if let Some(next) = self.peek() {
            let is_legacy = in_class && !strict && (next.is_ascii_digit() || next == b'_');
            if next.is_ascii_alphabetic() || is_legacy {
                self.at += 1;
                return Some(u32::from(next % 32));
            }
        }
        if strict {
            return None;
        }
        // The backslash stands for itself, and the `c` is read again as a letter.
        self.at -= 1;
        Some(b'\\'.into())
    }

    /// Reads on from an octal escape's first digit, which is `value`. The largest is `\377`.
    fn octal(&mut self, mut value: u32) -> u32 {
        let more_digits = if value < 4 { 2 } else { 1 };
        for _ in 0..more_digits {
            let Some(digit @ b'0'..=b'7') = self.peek() else {
                break;
            };
            value = value * 8 + u32::from(digit - b'0');
            self.at += 1;
        }
        value
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let digits = self.rest().get(..length)?;
        if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let value = u32::from_str_radix(digits, 16).ok()?;
        self.at += length;
        Some(value)
    }

    fn unicode_escape(&mut self) -> Option<u32> {
        if self.flags.unicode && self.eat("{") {
            let value = self.hex(self.rest().find('}')?)?;
            if !self.eat("}") || value > 0x10_FFFF {
                return None;
            }
            return Some(value);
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
        for range in unicode::property(name)? {
            set.add(*range.start(), *range.end());
        }
        Some(set)
    }
}
