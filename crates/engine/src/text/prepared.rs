//! One field's text with all that is worked out about it, each part at most once.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use atrx_pattern::{Candidates, Matches, OutOfBudget, Pattern, PatternSet, Text};

use super::code::{self, Regions};
use super::code_compat;
use super::normalize::{Offsets, normalize};
use crate::ConditionResult;
use crate::event::same_text;
use crate::rule::{InReference, RulePattern};

/// The reference lets no regex match a longer field, in UTF-16 units.
pub(crate) const REFERENCE_LIMIT: usize = 100_000;

/// A part of a set of patterns. Part 0 is all of them.
#[derive(Clone, Copy)]
pub(crate) struct Prefilter<'a> {
    pub(crate) set: &'a PatternSet,
    pub(crate) part: usize,
}

impl Prefilter<'_> {
    pub(crate) const PARTS: usize = 3;
}

struct Spelling<'a> {
    text: Text<'a>,
    candidates: [OnceCell<Candidates>; Prefilter::PARTS],
}

impl<'a> Spelling<'a> {
    fn new(text: Text<'a>) -> Self {
        Self {
            text,
            candidates: Default::default(),
        }
    }

    fn candidates(&self, Prefilter { set, part }: Prefilter<'_>) -> &Candidates {
        let of_part = || self.candidates[part].get_or_init(|| set.scan_part(part, &self.text));
        self.candidates[0].get().unwrap_or_else(of_part)
    }

    fn search<'s>(&'s self, search: Search<'s>) -> Result<Option<Matches<'s>>, OutOfBudget> {
        match search.indexed {
            Some((prefilter, index)) => {
                prefilter
                    .set
                    .search(index, &self.text, self.candidates(prefilter))
            }
            None => search.pattern.get(search.compat).search(&self.text),
        }
    }
}

/// A pattern to look for, and how.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub(crate) pattern: &'a RulePattern,
    /// The pattern's place in a set, for the tuned path.
    pub(crate) indexed: Option<(Prefilter<'a>, usize)>,
    pub(crate) suppresses: bool,
    /// All of the text counts as code.
    pub(crate) in_code: bool,
    pub(crate) compat: bool,
}

pub(crate) struct PreparedText<'a> {
    source: &'a str,
    raw: Spelling<'a>,
    /// Only where it differs from the raw text.
    normalized: Option<Spelling<'a>>,
    is_json: bool,
    offsets: OnceCell<Offsets<'a>>,
    code: OnceCell<Regions>,
    /// What was found, by the pattern's place in the set and by whether, and where, code suppresses it.
    found: RefCell<BTreeMap<(usize, bool, bool), ConditionResult>>,
}

impl<'a> PreparedText<'a> {
    pub(crate) fn new(text: &'a str, is_json: bool) -> Self {
        Self {
            source: text,
            raw: Spelling::new(Text::new(text)),
            normalized: normalize(text).map(|normal| Spelling::new(Text::new(normal))),
            is_json,
            offsets: OnceCell::new(),
            code: OnceCell::new(),
            found: RefCell::default(),
        }
    }

    pub(crate) fn shows(&self, text: &str, is_json: bool) -> bool {
        self.is_json == is_json && same_text(self.raw(), text)
    }

    pub(crate) fn raw(&self) -> &'a str {
        self.source
    }

    /// The patterns that may match either form, some of them twice.
    pub(crate) fn candidates<'s>(
        &'s self,
        prefilter: Prefilter<'s>,
    ) -> impl Iterator<Item = usize> + 's {
        self.normalized
            .iter()
            .chain([&self.raw])
            .flat_map(move |form| form.candidates(prefilter).patterns())
    }

    fn normal(&self) -> &Spelling<'a> {
        self.normalized.as_ref().unwrap_or(&self.raw)
    }

    fn offsets(&self) -> Option<&Offsets<'a>> {
        self.normalized
            .as_ref()
            .map(|_| self.offsets.get_or_init(|| Offsets::new(self.raw())))
    }

    fn to_normal(&self, offset: usize) -> usize {
        self.offsets()
            .map_or(offset, |offsets| offsets.to_normal(offset))
    }

    /// The raw bytes of a match in the normalised text.
    fn raw_span(&self, matches: &Matches<'_>, start: usize) -> Range<usize> {
        let span = matches.span_at(start);
        self.offsets()
            .map_or(span.clone(), |offsets| offsets.to_raw(span))
    }

    /// Whether an offset of the normalised text is in code.
    fn is_code(&self, offset: usize, compat: bool) -> bool {
        let text = self.normal().text.as_str();
        let regions = self.code.get_or_init(|| match (compat, self.is_json) {
            (true, _) => code_compat::regions(text),
            (false, false) => Regions::of_code(text),
            // The strings are found in the raw text, since normalising can make quotes and backslashes.
            (false, true) => {
                let strings = code::json_strings(self.raw()).flat_map(|inside| {
                    let start = self.to_normal(inside.start);
                    let found = code::in_json_string(&text[start..self.to_normal(inside.end)]);
                    found
                        .into_iter()
                        .map(move |range| start + range.start..start + range.end)
                });
                Regions::new(strings.collect())
            }
        });
        regions.contain(offset)
    }

    /// A comparison reads the normalised text alone.
    pub(crate) fn compare(&self, search: Search<'_>) -> Result<ConditionResult, OutOfBudget> {
        Ok(match self.normal().search(search)? {
            Some(matches) => {
                ConditionResult::Matched(Some(self.raw_span(&matches, first(&matches))))
            }
            None => ConditionResult::NoMatch,
        })
    }

    pub(crate) fn find(&self, search: Search<'_>) -> Result<ConditionResult, OutOfBudget> {
        /// A shorter text is searched again more cheaply than its results are kept.
        const LONG: usize = 16 << 10;
        let Some((_, place)) = search.indexed.filter(|_| self.source.len() >= LONG) else {
            return self.find_afresh(search);
        };
        Ok(
            match self
                .found
                .borrow_mut()
                .entry((place, search.suppresses, search.in_code))
            {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(room) => room.insert(self.find_afresh(search)?).clone(),
            },
        )
    }

    /// The raw bytes of all that `pattern` matches in either form, as [`Matches::stretches`] divides it.
    pub(crate) fn stretches(&self, pattern: &Pattern) -> Option<Vec<Range<usize>>> {
        let of = |form: &Spelling<'_>| {
            pattern
                .search(&form.text)
                .ok()?
                .map_or(Some(Vec::new()), |it| it.stretches())
        };
        let mut stretches = of(&self.raw)?;
        if let (Some(normalized), Some(offsets)) = (&self.normalized, self.offsets()) {
            stretches.extend(of(normalized)?.into_iter().map(|span| offsets.to_raw(span)));
        }
        Some(stretches)
    }

    fn find_afresh(&self, search: Search<'_>) -> Result<ConditionResult, OutOfBudget> {
        if search.compat {
            return self.find_as_reference(search);
        }
        let counts =
            |start: usize| !search.suppresses || !(search.in_code || self.is_code(start, false));
        let normal = self.normal().search(search)?;
        if let Some((matches, start)) = normal
            .as_ref()
            .and_then(|m| Some((m, m.starts().find(|&at| counts(at))?)))
        {
            return Ok(ConditionResult::Matched(Some(
                self.raw_span(matches, start),
            )));
        }
        let raw = if self.normalized.is_some() {
            self.raw.search(search)?
        } else {
            None
        };
        // What only the raw text matches is a disguise, and code is no excuse for one.
        let counts = |&start: &usize| normal.is_none() || counts(self.to_normal(start));
        if let Some((matches, start)) = raw
            .as_ref()
            .and_then(|m| Some((m, m.starts().find(counts)?)))
        {
            return Ok(ConditionResult::Matched(Some(matches.span_at(start))));
        }
        match &normal {
            None => Ok(ConditionResult::NoMatch),
            Some(_) if !normal.iter().chain(&raw).all(Matches::is_complete) => Err(OutOfBudget),
            Some(matches) => Ok(ConditionResult::Suppressed(Some(
                self.raw_span(matches, first(matches)),
            ))),
        }
    }

    fn find_as_reference(&self, search: Search<'_>) -> Result<ConditionResult, OutOfBudget> {
        let fits = |form: &Spelling<'_>| {
            form.text.len_utf16() <= REFERENCE_LIMIT
                && !matches!(search.pattern.in_reference, InReference::Refused)
        };
        let mut normal = if fits(self.normal()) {
            self.normal().search(search)?
        } else {
            None
        };
        let span = if let Some(matches) = &normal {
            self.raw_span(matches, first(matches))
        } else {
            let tries_raw = self.normalized.is_some() && fits(&self.raw);
            let Some(raw) = (if tries_raw {
                self.raw.search(search)?
            } else {
                None
            }) else {
                return Ok(ConditionResult::NoMatch);
            };
            // The reference looks for code in the normalised text even when that is over its limit.
            if search.suppresses && !fits(self.normal()) {
                normal = self.normal().search(search)?;
            }
            raw.span_at(first(&raw))
        };
        let suppressed =
            search.suppresses && normal.is_some_and(|matches| self.is_code(first(&matches), true));
        Ok(if suppressed {
            ConditionResult::Suppressed(Some(span))
        } else {
            ConditionResult::Matched(Some(span))
        })
    }
}

fn first(matches: &Matches<'_>) -> usize {
    matches.starts().next().unwrap_or_default()
}
