//! Texts made from a pattern, to lead a search to one of its repeats and keep it there.

use std::fmt;

use atrx_pattern::syntax::{Atom, CharSet, Sequence, Term};

use super::regex::{Regex, terms_in};

/// Longer than the way to any repeat in a real rule.
pub(super) const MAX_SAMPLE: usize = 1000;
/// How many of a group's alternatives, sets and shared characters are tried.
const MAX_TRIED: usize = 12;

/// A start, a part that is repeated, and an end that makes the match fail.
pub(super) struct Witness<'a> {
    pub(super) start: &'a str,
    pub(super) pump: &'a str,
    pub(super) times: usize,
    pub(super) end: &'a str,
}

impl Witness<'_> {
    pub(super) fn text(&self, times: usize) -> String {
        [self.start, &self.pump.repeat(times), self.end].concat()
    }
}

/// As a JavaScript expression.
impl fmt::Display for Witness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = serde_json::Value::from;
        if !self.start.is_empty() {
            write!(f, "{} + ", quoted(self.start))?;
        }
        write!(f, "{}.repeat({})", quoted(self.pump), self.times)?;
        if self.end.is_empty() {
            Ok(())
        } else {
            write!(f, " + {}", quoted(self.end))
        }
    }
}

/// A character in both sets, and a readable one if there is any.
pub(super) fn shared(a: &CharSet, b: &CharSet) -> Option<char> {
    let wide = a
        .wide()
        .iter()
        .take(MAX_TRIED)
        .chain(b.wide().iter().take(MAX_TRIED))
        .map(|range| range.0);
    let points = "a0 "
        .chars()
        .map(u32::from)
        .chain(0x21..0x7F)
        .chain(0..0x20)
        .chain(wide);
    points
        .filter(|&point| a.contains(point) && b.contains(point))
        .find_map(char::from_u32)
}

/// How to choose among the texts that a term matches.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub(super) regex: &'a Regex<'a>,
    /// The character for any set that has it.
    pub(super) favourite: char,
    /// Whether to take optional terms.
    pub(super) is_full: bool,
}

impl Sampler<'_> {
    /// Adds a text that `term` is likely to match. Lookarounds are left to chance.
    pub(super) fn write(self, term: &Term, text: &mut String) {
        // A gap between words is often there to satisfy a `\b`.
        let is_gap = term.max > 1
            && matches!(&term.atom, Atom::Set(set) if self.favourite == ' ' && set.contains(0x20));
        for _ in 0..term.min.max(u32::from(self.is_full || is_gap)) {
            let before = text.len();
            match &term.atom {
                _ if before > MAX_SAMPLE => {}
                Atom::Text(range) => {
                    text.extend(
                        self.regex.tree.text[range.clone()]
                            .iter()
                            .take(MAX_SAMPLE)
                            .map(|&byte| char::from(byte)),
                    );
                }
                Atom::Set(set) if set.contains(self.favourite.into()) => text.push(self.favourite),
                Atom::Set(set) => text.extend(shared(set, set)),
                Atom::Group { body, .. } => body
                    .iter()
                    .take(1)
                    .flatten()
                    .for_each(|term| self.write(term, text)),
                _ => {}
            }
            if text.len() == before {
                break;
            }
        }
    }
}

/// Texts that the repeats of a group might divide among themselves in more than one way.
pub(super) fn pumps(regex: &Regex, body: &[Sequence]) -> Vec<String> {
    let sets = terms_in(body)
        .into_iter()
        .filter_map(|term| match &term.atom {
            Atom::Set(set) => Some(set),
            _ => None,
        });
    let sets: Vec<_> = sets.take(MAX_TRIED).collect();
    let mut favourites = vec!['a'];
    for c in sets
        .iter()
        .enumerate()
        .flat_map(|(at, a)| sets[at..].iter().filter_map(|b| shared(a, b)))
    {
        if !favourites.contains(&c) && favourites.len() < MAX_TRIED {
            favourites.push(c);
        }
    }
    let mut pumps: Vec<_> = favourites.iter().map(char::to_string).collect();
    for (&favourite, is_full) in favourites.iter().flat_map(|c| [(c, false), (c, true)]) {
        for terms in body.iter().take(MAX_TRIED) {
            let mut text = String::new();
            terms.iter().for_each(|term| {
                Sampler {
                    regex,
                    favourite,
                    is_full,
                }
                .write(term, &mut text)
            });
            if !text.is_empty() && !pumps.contains(&text) {
                pumps.push(text);
            }
        }
    }
    pumps
}
