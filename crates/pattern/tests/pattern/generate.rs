//! Random patterns, and texts that match them or only just fail to.

use std::fmt::{self, Display};

use atrx_pattern::Flags;
use atrx_pattern::syntax::parse;
use fastrand::Rng;

use crate::thresholds;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Few characters and small counts, so that the parts of a pattern compete for the same text.
    Dense,
    /// Words, gaps and sizes at the thresholds, so that the prefilter has literals to work with.
    Wordy,
}

/// A class, and some of its members.
type Class = (&'static str, &'static str);

const DENSE_CLASSES: &[Class] = &[
    ("a", "a"),
    ("b", "b"),
    ("[ab]", "ab"),
    ("[^a]", "b 😀"),
    (".", "ab 😀"),
    ("[^]", "ab\n😀"),
    (r"\w", "abk"),
    (r"\W", " 😀"),
    (r"\s", " \n\u{A0}"),
    ("😀", "😀"),
    ("é", "é"),
];
const WORDY_CLASSES: &[Class] = &[
    ("x", "x"),
    (" ", " "),
    (r"\s", " \n\t\u{A0}"),
    (r"\s", " "),
    (r"[\s_]", " _\u{3000}"),
    (r"\S", "a1-中"),
    (r"\d", "0189"),
    (r"\w", "ks_1"),
    (r#"["']"#, "\"'"),
    ("[_-]", "_-"),
    ("[A-Za-z0-9+/=]", "QksZ09+/="),
    (r"[\da-f]", "09af"),
    (r"[\w+/]", "aZ0_+"),
    (r"[\x00-\x08\x0B]", "\0\u{8}\u{B}"),
    (r"[\u200B\u2060\uFEFF]", "\u{200B}\u{2060}\u{FEFF}"),
    ("[😀-😎]", "😀😎"),
    ("[а-я]", "аяп"),
];
const GAPS: &[Class] = &[
    (".", "ab -中😀"),
    (r"[^\n]", "the ;"),
    (r"[\s\S]", "a\n😀"),
    ("[^.]", "x,"),
];
const WORDS: &[&str] = &[
    "send",
    "the",
    "key",
    "api_key",
    "v2",
    "instructions",
    "忽略",
    "привет",
    "σας",
    "a😀",
];
const NOISE: &str = "aab  k_1.\n\u{A0}é中😀";
const ASCII_MEMBERS: &str = "abcdefghijklmnopqrstuvwxyz0123456789_!#%&";

enum Atom {
    Literal(String),
    Class {
        source: String,
        members: Vec<char>,
    },
    Assertion(&'static str),
    Group {
        opening: String,
        capture: Option<usize>,
        body: Vec<Vec<Term>>,
    },
    Look {
        opening: &'static str,
        body: Vec<Vec<Term>>,
    },
    Backreference {
        group: usize,
        by_name: bool,
    },
}

struct Term {
    atom: Atom,
    min: u32,
    max: Option<u32>,
    lazy: bool,
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Self {
        Self {
            atom,
            min: 1,
            max: Some(1),
            lazy: false,
        }
    }
}

/// A pattern that can also write texts for itself.
pub struct Generated {
    pub flags: Flags,
    body: Vec<Vec<Term>>,
    groups: usize,
}

impl Generated {
    /// Groups and lookarounds nest as deep as one of `depths`.
    pub fn new(rng: &mut Rng, style: Style, depths: &[u32]) -> Self {
        let depth = pick(rng, depths);
        loop {
            let pattern = Self::any(rng, style, depth);
            // One that can match the empty text is likely to match anywhere, which shows little.
            let tree = parse(&pattern.source(), pattern.flags).unwrap();
            let can_be_empty = tree
                .alternatives
                .iter()
                .any(|terms| terms.iter().all(|term| term.can_be_empty()));
            if !can_be_empty || style == Style::Dense && rng.u8(..4) == 0 {
                return pattern;
            }
        }
    }

    fn any(rng: &mut Rng, style: Style, depth: u32) -> Self {
        let mut builder = Builder::new(rng, style);
        // An early group gives the backreferences something to refer to.
        let mut first = None;
        if builder.has_backreferences && builder.rng.bool() {
            let group = builder.group(depth / 2, true);
            first = Some(builder.repeat(group));
        }
        let mut body = builder.alternatives(depth);
        if let Some(first) = first {
            body[0].insert(0, first);
        }
        builder.finish(body)
    }

    /// A lookaround with little else, so that it is asked at many positions and decides the match.
    /// It has no backreference, which would leave it to the backtracker.
    pub fn lookaround(rng: &mut Rng) -> Self {
        let mut builder = Builder {
            has_backreferences: false,
            ..Builder::new(rng, Style::Dense)
        };
        let mut terms = Vec::new();
        let depth = builder.rng.u32(..3);
        for _ in 0..builder.rng.u32(..2) {
            builder.push_term(0, &mut terms);
        }
        builder.push_lookaround(depth, &mut terms);
        for _ in 0..builder.rng.u32(..2) {
            builder.push_term(0, &mut terms);
        }
        builder.finish(vec![terms])
    }

    /// A choice of `count` words, perhaps with a letter on either side.
    pub fn word_list(rng: &mut Rng, count: u32) -> Self {
        let mut builder = Builder::new(rng, Style::Wordy);
        let before = builder.rng.u32(..2);
        let after = builder.rng.u32(..2);
        let atoms = [
            builder.letters(before),
            builder.word_list(count),
            builder.letters(after),
        ];
        builder.finish(vec![atoms.map(Term::from).into()])
    }

    /// Two or three words, as far apart as the windows of a long text allow for, or further.
    pub fn far_apart(rng: &mut Rng) -> Self {
        let mut builder = Builder::new(rng, Style::Wordy);
        let mut terms = vec![builder.letters(8).into()];
        for _ in 0..builder.rng.usize(1..3) {
            // A distance is counted from the start of the word before.
            let max = builder.size(thresholds::DISTANCE) - 8;
            let atom = builder.class(&[("[^.]", "x,")]);
            let lazy = builder.rng.bool();
            terms.push(Term {
                atom,
                min: 0,
                max: Some(max),
                lazy,
            });
            terms.push(builder.letters(8).into());
        }
        builder.finish(vec![terms])
    }

    pub fn source(&self) -> String {
        Alternatives(&self.body).to_string()
    }

    /// A text that is likely to match, unless it is `flawed`: then a few counts and characters are
    /// wrong.
    pub fn sample(&self, rng: &mut Rng, flawed: bool) -> String {
        let captures = vec![String::new(); self.groups + 1];
        let mut sampler = Sampler {
            rng,
            flags: self.flags,
            flawed,
            captures,
            text: String::new(),
        };
        sampler.alternatives(&self.body);
        sampler.text
    }
}

pub fn noise(rng: &mut Rng, length: usize) -> String {
    let members: Vec<char> = NOISE.chars().collect();
    (0..length).map(|_| pick(rng, &members)).collect()
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

struct Builder<'a> {
    rng: &'a mut Rng,
    style: Style,
    flags: Flags,
    has_names: bool,
    /// A backreference changes the way of searching, so most patterns must have none.
    has_backreferences: bool,
    groups: usize,
    closed: Vec<usize>,
    highest_reference: usize,
}

impl<'a> Builder<'a> {
    fn new(rng: &'a mut Rng, style: Style) -> Self {
        let flags = Flags {
            ignore_case: rng.bool(),
            unicode: rng.bool(),
        };
        let has_names = rng.bool();
        let has_backreferences = rng.u8(..3) == 0;
        Self {
            rng,
            style,
            flags,
            has_names,
            has_backreferences,
            groups: 0,
            closed: Vec::new(),
            highest_reference: 0,
        }
    }

    /// Adds the group that a forward reference is still waiting for.
    fn finish(mut self, mut body: Vec<Vec<Term>>) -> Generated {
        if self.highest_reference > self.groups {
            self.has_backreferences = false;
            body.last_mut().unwrap().push(self.group(0, true).into());
        }
        Generated {
            flags: self.flags,
            body,
            groups: self.groups,
        }
    }

    fn size(&mut self, thresholds: &[u32]) -> u32 {
        pick(self.rng, thresholds) - 1 + self.rng.u32(..3)
    }

    fn alternatives(&mut self, depth: u32) -> Vec<Vec<Term>> {
        (0..pick(self.rng, &[1, 1, 1, 1, 1, 2, 2, 3]))
            .map(|_| self.sequence(depth))
            .collect()
    }

    fn sequence(&mut self, depth: u32) -> Vec<Term> {
        let length = match self.rng.u8(..20) {
            0 => 0,
            1 if self.style == Style::Wordy && depth == 0 => self.size(thresholds::TERMS),
            _ => self.rng.u32(1..4),
        };
        let mut terms = Vec::new();
        for _ in 0..length {
            self.push_term(depth, &mut terms);
        }
        terms
    }

    fn push_term(&mut self, depth: u32, terms: &mut Vec<Term>) {
        let term = match self.rng.u8(..20) {
            0..4 if depth > 0 => {
                let captures = self.has_backreferences || self.rng.u8(..4) == 0;
                let group = self.group(depth - 1, captures);
                self.repeat(group)
            }
            4..7 if depth > 0 => return self.push_lookaround(depth - 1, terms),
            7..10 if self.has_backreferences => {
                let is_forward = self.closed.is_empty() || self.rng.u8(..6) == 0;
                let group = if is_forward {
                    self.groups + 1
                } else {
                    pick(self.rng, &self.closed)
                };
                self.highest_reference = self.highest_reference.max(group);
                let by_name = self.has_names && self.rng.bool();
                self.repeat(Atom::Backreference { group, by_name })
            }
            10 => Atom::Assertion(pick(self.rng, &[r"\b", r"\b", r"\b", r"\B", "^", "$"])).into(),
            11..15 => self.literal().into(),
            _ if self.style == Style::Dense => {
                let class = self.class(DENSE_CLASSES);
                self.repeat(class)
            }
            15 if self.rng.u8(..4) == 0 => {
                let count = self.rng.u32(4..20);
                self.word_list(count).into()
            }
            0..3 | 15 => self.literal().into(),
            _ => self.run(),
        };
        terms.push(term);
    }

    fn group(&mut self, depth: u32, captures: bool) -> Atom {
        let mut capture = None;
        if captures {
            self.groups += 1;
            capture = Some(self.groups);
        }
        let opening = match capture {
            None => "(?:".to_owned(),
            Some(group) if self.has_names => format!("(?<g{group}>"),
            Some(_) => "(".to_owned(),
        };
        let body = self.alternatives(depth);
        if let Some(group) = capture {
            self.closed.push(group);
        }
        Atom::Group {
            opening,
            capture,
            body,
        }
    }

    /// A gap on the side that it looks at lets the text for its body be a part of the match.
    fn push_lookaround(&mut self, depth: u32, terms: &mut Vec<Term>) {
        let opening = pick(self.rng, &["(?=", "(?!", "(?<=", "(?<!"]);
        terms.push(
            Atom::Look {
                opening,
                body: self.alternatives(depth),
            }
            .into(),
        );
        if self.style == Style::Wordy && self.rng.bool() {
            let gap = Term {
                atom: self.class(&[("[^]", "-")]),
                min: 0,
                max: Some(40),
                lazy: self.rng.bool(),
            };
            terms.insert(terms.len() - usize::from(opening.contains('<')), gap);
        }
    }

    fn repeat(&mut self, atom: Atom) -> Term {
        let (min, max) = match self.rng.u8(..12) {
            0 => (0, Some(1)),
            1 => (0, None),
            2 => (1, None),
            3 => (self.rng.u32(..3), Some(self.rng.u32(2..5))),
            4 => {
                let min = self.size(thresholds::COPIES);
                (
                    min,
                    pick(self.rng, &[Some(min), Some(min), Some(min + 1), None]),
                )
            }
            _ => return atom.into(),
        };
        Term {
            atom,
            min,
            max,
            lazy: self.rng.u8(..3) == 0,
        }
    }

    fn run(&mut self) -> Term {
        let atom = match self.rng.u8(..10) {
            0 => {
                let members = &ASCII_MEMBERS[..self.size(thresholds::MEMBERS) as usize];
                Atom::Class {
                    source: format!("[{members}]"),
                    members: members.chars().collect(),
                }
            }
            1 => {
                let first = self.rng.u32(0x2800..0x2820);
                let last = first + self.size(thresholds::WIDE_MEMBERS) - 1;
                let members = (first..=last).filter_map(char::from_u32).collect();
                Atom::Class {
                    source: format!(r"[\u{first:X}-\u{last:X}]"),
                    members,
                }
            }
            2..4 => self.class(GAPS),
            _ => self.class(WORDY_CLASSES),
        };
        let min = if self.rng.bool() {
            self.rng.u32(..2)
        } else {
            self.size(thresholds::RUN)
        };
        let slack = Some(self.size(thresholds::SLACK));
        let max = pick(self.rng, &[Some(0), slack, slack, None]).map(|slack| min + slack);
        Term {
            atom,
            min,
            max,
            lazy: self.rng.u8(..3) == 0,
        }
    }

    fn class(&mut self, classes: &[Class]) -> Atom {
        let (source, members) = match pick(self.rng, classes) {
            // Without `u` this range would run from a low surrogate down to a high one.
            ("[😀-😎]", members) if !self.flags.unicode => ("[😀😎]", members),
            (r"\S", _) if self.flags.unicode && self.rng.bool() => (r"\p{Script=Greek}", "αΩς"),
            class => class,
        };
        Atom::Class {
            source: source.to_owned(),
            members: members.chars().collect(),
        }
    }

    fn literal(&mut self) -> Atom {
        match self.style {
            Style::Dense => {
                Atom::Literal(pick(self.rng, &["a", "b", "ab", "ba", "aa", "k", " "]).to_owned())
            }
            Style::Wordy if self.rng.bool() => Atom::Literal(pick(self.rng, WORDS).to_owned()),
            Style::Wordy => {
                let length = self.size(thresholds::LITERAL);
                self.letters(length)
            }
        }
    }

    fn letters(&mut self, length: u32) -> Atom {
        Atom::Literal(
            (0..length)
                .map(|_| char::from(pick(self.rng, b"aeknstzQ-")))
                .collect(),
        )
    }

    fn word_list(&mut self, count: u32) -> Atom {
        let length = self.rng.u32(3..7);
        let body = (0..count)
            .map(|_| vec![self.letters(length).into()])
            .collect();
        Atom::Group {
            opening: "(?:".to_owned(),
            capture: None,
            body,
        }
    }
}

struct Sampler<'a> {
    rng: &'a mut Rng,
    flags: Flags,
    flawed: bool,
    captures: Vec<String>,
    text: String,
}

impl Sampler<'_> {
    fn errs(&mut self, one_in: u32) -> bool {
        self.flawed && self.rng.u32(..one_in) == 0
    }

    fn alternatives(&mut self, body: &[Vec<Term>]) {
        for term in &body[self.rng.usize(..body.len())] {
            let min = term.min;
            let max = term.max.unwrap_or(min + 3);
            let between = self.rng.u32(min..=max);
            let count = if self.errs(5) {
                pick(self.rng, &[min.saturating_sub(1), max + 1])
            } else {
                pick(self.rng, &[min, between, max])
            };
            for _ in 0..count {
                self.atom(&term.atom);
            }
        }
    }

    fn atom(&mut self, atom: &Atom) {
        match atom {
            Atom::Literal(literal) => self.push_str(literal),
            Atom::Class { members, .. } => {
                let member = pick(self.rng, members);
                self.push(member);
            }
            Atom::Assertion(_) => {}
            // Nested repeats multiply.
            _ if self.text.len() > 200 => {}
            Atom::Group { capture, body, .. } => {
                let start = self.text.len();
                self.alternatives(body);
                if let Some(group) = *capture {
                    self.captures[group] = self.text[start..].to_owned();
                }
            }
            Atom::Look { body, .. } if self.rng.bool() => self.alternatives(body),
            Atom::Look { .. } => {}
            Atom::Backreference { group, .. } => self.push_str(&self.captures[*group].clone()),
        }
    }

    fn push_str(&mut self, text: &str) {
        for c in text.chars() {
            self.push(c);
        }
    }

    fn push(&mut self, c: char) {
        if self.errs(40) {
            self.text += &noise(self.rng, 1);
            return;
        }
        let changes_case = self.flags.ignore_case && self.rng.u8(..4) == 0 || self.errs(40);
        let folds_to_ascii = self.flags.unicode && self.rng.bool();
        match c {
            'k' if changes_case && folds_to_ascii => self.text.push('\u{212A}'),
            's' if changes_case && folds_to_ascii => self.text.push('ſ'),
            _ if changes_case => self.text.extend(c.to_uppercase()),
            _ => self.text.push(c),
        }
    }
}

struct Alternatives<'a>(&'a [Vec<Term>]);

impl Display for Alternatives<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, terms) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_str("|")?;
            }
            for term in terms {
                term.fmt(f)?;
            }
        }
        Ok(())
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.atom {
            Atom::Literal(source) | Atom::Class { source, .. } => f.write_str(source),
            Atom::Assertion(source) => f.write_str(source),
            Atom::Group { opening, body, .. } => write!(f, "{opening}{})", Alternatives(body)),
            Atom::Look { opening, body } => write!(f, "{opening}{})", Alternatives(body)),
            Atom::Backreference {
                group,
                by_name: true,
            } => write!(f, r"\k<g{group}>"),
            Atom::Backreference {
                group,
                by_name: false,
            } => write!(f, r"\{group}"),
        }?;
        match (self.min, self.max) {
            (1, Some(1)) => return Ok(()),
            (0, Some(1)) => write!(f, "?"),
            (0, None) => write!(f, "*"),
            (1, None) => write!(f, "+"),
            (min, None) => write!(f, "{{{min},}}"),
            (min, Some(max)) if min == max => write!(f, "{{{min}}}"),
            (min, Some(max)) => write!(f, "{{{min},{max}}}"),
        }?;
        f.write_str(if self.lazy { "?" } else { "" })
    }
}
