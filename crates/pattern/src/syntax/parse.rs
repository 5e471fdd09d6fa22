//! The structure of a pattern: alternatives, groups and quantifiers, in the web-compatibility grammar.

use super::class::Item;
use super::extent::{Extent, bound_backreferences};
use super::{Assertion, Atom, CharSet, Flags, Sequence, SyntaxError, Term, Tree, UNBOUNDED};

/// The longest official pattern has 2,213 characters.
const MAX_BYTES: usize = 256 << 10;
/// Far deeper than rules are written.
const MAX_DEPTH: usize = 100;
/// Terms after repeated groups are written out.
const MAX_SIZE: u64 = 100_000;

pub(super) type Parsed<T> = Result<T, SyntaxError>;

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
        bound_backreferences(&mut alternatives, (&parser.tree.text, flags), matched);
    }
    Ok(Tree {
        alternatives,
        ..parser.tree
    })
}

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

/// The name, if any, of each capturing group. `\2` and `\k<x>` may come before their groups.
fn group_names(source: &str) -> Vec<Option<&str>> {
    let (mut names, mut in_class) = (Vec::new(), false);
    let mut bytes = source.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'[' => in_class = true,
            b']' => in_class = false,
            b'(' if !in_class => match source[at + 1..].strip_prefix('?') {
                None => names.push(None),
                Some(rest) => {
                    if let Some(rest) = rest
                        .strip_prefix('<')
                        .filter(|rest| !rest.starts_with(['=', '!']))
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

pub(super) struct Parser<'a> {
    source: &'a str,
    pub(super) flags: Flags,
    pub(super) at: usize,
    /// Without `u` an astral character is two atoms; this is the second, once the first was read.
    pub(super) low_surrogate: Option<u32>,
    names: Vec<Option<&'a str>>,
    tree: Tree,
}

impl<'a> Parser<'a> {
    pub(super) fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.source.as_bytes()[self.at..].starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub(super) fn error(&self, from: usize, message: &'static str) -> SyntaxError {
        SyntaxError {
            message,
            span: from..self.at,
        }
    }

    pub(super) fn has_named_groups(&self) -> bool {
        self.names.iter().any(Option::is_some)
    }

    /// The next character, or without `u` the next UTF-16 unit. The first half of a pair does not advance.
    pub(super) fn next_char(&mut self) -> Option<u32> {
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
            if self.plain_run() {
                self.add_text(&mut terms, start, &self.source.as_bytes()[start..self.at]);
                continue;
            }
            // The second half of a pair gets a start of its own, inside the character.
            let site = start + usize::from(self.low_surrogate.is_some());
            let piece = self.piece(depth)?;
            let repeat = self.quantifier()?;
            let atom = match piece {
                Piece::Item(Item::Char(c @ 0x21..0x7F)) if repeat.is_none() => {
                    self.add_text(&mut terms, start, &[c as u8]);
                    continue;
                }
                Piece::Item(item) => Atom::Set(self.item_set(item)),
                Piece::Atom(atom) => atom,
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

    /// Passes the letters and digits that come next, but for one that may be repeated. Says whether there were any.
    fn plain_run(&mut self) -> bool {
        let rest = &self.source.as_bytes()[self.at..];
        let run = rest
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
        let run = run.saturating_sub(usize::from(matches!(
            rest.get(run),
            Some(b'*' | b'+' | b'?' | b'{')
        )));
        self.at += run;
        run > 0
    }

    /// Adds the `characters` that were just read from `start`, to the last term if that is text.
    fn add_text(&mut self, terms: &mut Sequence, start: usize, characters: &[u8]) {
        let (before, text) = (self.tree.text.len(), &mut self.tree.text);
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
            (range.end, span.end) = (text.len(), self.at);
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

    fn piece(&mut self, depth: usize) -> Parsed<Piece> {
        let start = self.at;
        if self.quantifier()?.is_some() {
            return Err(self.error(
                start,
                "there is nothing here to repeat; escape the character to match it",
            ));
        }
        let c = self.next_char().unwrap_or_default();
        Ok(Piece::Atom(match u8::try_from(c) {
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
                None => return self.escape(start, false).map(Piece::Item),
            },
            Ok(b'{' | b'}' | b']') if self.flags.unicode => {
                return Err(self.error(start, "with the `u` flag this bracket must be escaped"));
            }
            _ => return Ok(Piece::Item(Item::Char(c))),
        }))
    }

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
        let name = self.eat("k<").then(|| self.name()).flatten();
        match name.and_then(|name| self.names.iter().position(|&known| known == Some(name))) {
            Some(index) => Ok(Some(index as u32 + 1)),
            None => Err(self.error(start, "no group has this name")),
        }
    }

    fn name(&mut self) -> Option<&'a str> {
        let name = self.rest().split(|c| !is_name_char(c)).next()?;
        self.at += name.len();
        (self.eat(">") && name.starts_with(|c: char| !c.is_numeric())).then_some(name)
    }

    fn group(&mut self, start: usize, depth: usize) -> Parsed<Atom> {
        if depth > MAX_DEPTH {
            return Err(self.error(start, "groups are nested more than 100 deep"));
        }
        let plain = self.eat("?:");
        let looks = [
            ("?=", false, false),
            ("?!", false, true),
            ("?<=", true, false),
            ("?<!", true, true),
        ];
        let look = looks.into_iter().find(|look| !plain && self.eat(look.0));
        let first = self.tree.groups + 1;
        let capture = (!plain && look.is_none()).then_some(first);
        if capture.is_some() {
            if self.eat("?<") {
                let name = self
                    .name()
                    .ok_or_else(|| self.error(start, "this is not a valid group name"))?;
                if self
                    .names
                    .iter()
                    .take(self.tree.groups as usize)
                    .any(|&known| known == Some(name))
                {
                    return Err(self.error(start, "another group has this name"));
                }
            } else if self.eat("?") {
                return Err(self.error(
                    start,
                    "ECMAScript has no such group, and no flags inside a pattern",
                ));
            }
            self.tree.groups = first;
        }
        let body = self.alternatives(depth)?;
        if !self.eat(")") {
            return Err(SyntaxError {
                message: "this group is never closed",
                span: start..start + 1,
            });
        }
        Ok(match look {
            Some((_, behind, negated)) => Atom::Look {
                behind,
                negated,
                body,
            },
            None => Atom::Group {
                capture,
                captures: first..self.tree.groups + 1,
                body,
            },
        })
    }

    fn number(&mut self) -> Option<u32> {
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let value = self.rest()[..digits].parse().unwrap_or(UNBOUNDED);
        self.at += digits;
        (digits > 0).then_some(value)
    }

    fn quantifier(&mut self) -> Parsed<Option<(u32, u32)>> {
        let start = self.at;
        let bounds = match self.peek() {
            Some(b'*') => (0, UNBOUNDED),
            Some(b'+') => (1, UNBOUNDED),
            Some(b'?') => (0, 1),
            Some(b'{') => {
                self.at += 1;
                let min = self.number();
                let max = if self.eat(",") {
                    self.number().or(Some(UNBOUNDED))
                } else {
                    min
                };
                return match min.zip(max).filter(|_| self.eat("}")) {
                    Some((min, max)) if min > max => {
                        Err(self.error(start, "the bounds are out of order"))
                    }
                    Some(bounds) => Ok(Some(bounds)),
                    None => {
                        self.at = start;
                        Ok(None)
                    }
                };
            }
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(bounds))
    }
}

/// A character stays apart from other atoms until we know whether it is repeated.
enum Piece {
    Item(Item),
    Atom(Atom),
}
