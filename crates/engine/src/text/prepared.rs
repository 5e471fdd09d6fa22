//! One field's text with all that is worked out about it, each part at most once.

use std::cell::{OnceCell, Ref, RefCell};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use atrx_pattern::{Candidates, Matches, OutOfBudget, Pattern, PatternSet, Text};

use super::code::{self, CodeRegions};
use super::code_compat;
use super::normalize::{Offsets, normalize};
use crate::event::same_text;
use crate::explanation::ConditionResult;
use crate::rule::condition::{InReference, RulePattern};

/// The reference engine lets no regex match a field of more UTF-16 units than this.
const REFERENCE_LIMIT: usize = 100_000;

/// For a shorter text, searching again is cheaper than keeping the results.
const MIN_CACHED_BYTES: usize = 16 << 10;

pub(crate) fn truncate_to_reference_limit(text: &mut String) {
    let mut units = 0;
    for (offset, c) in text.char_indices() {
        units += c.len_utf16();
        if units > REFERENCE_LIMIT {
            text.truncate(offset);
            return;
        }
    }
}

/// A part of a set of patterns.
#[derive(Clone, Copy)]
pub(crate) struct Prefilter<'a> {
    pub(crate) set: &'a PatternSet,
    pub(crate) part: usize,
}

impl Prefilter<'_> {
    /// The part that holds all the patterns.
    pub(crate) const WHOLE: usize = 0;
}

/// A pattern to look for, and how.
#[derive(Clone, Copy)]
pub(crate) struct PatternQuery<'a> {
    pub(crate) pattern: &'a RulePattern,
    /// The prefilter that holds the pattern, and the pattern's index in its set.
    pub(crate) in_set: Option<(Prefilter<'a>, usize)>,
    /// Whether a match that starts in Markdown code is suppressed.
    pub(crate) suppress_in_code: bool,
    /// Whether all of the text counts as code.
    pub(crate) is_all_code: bool,
    pub(crate) compat: bool,
}

/// The raw or the normalised form of a text, with what each part of the prefilter found in it.
struct Form<'a> {
    source: &'a str,
    is_normalized: bool,
    /// It is made when it is read, and can be given up and made again.
    text: OnceCell<Text<'a>>,
    candidates: RefCell<Vec<(usize, Candidates)>>,
}

impl<'a> Form<'a> {
    fn raw(source: &'a str) -> Self {
        Self {
            source,
            is_normalized: false,
            text: OnceCell::new(),
            candidates: RefCell::default(),
        }
    }

    /// Returns `None` if normalising changes nothing.
    fn normalized(source: &'a str) -> Option<Self> {
        Some(Self {
            text: Text::new(normalize(source)?).into(),
            is_normalized: true,
            ..Self::raw(source)
        })
    }

    fn text(&self) -> &Text<'a> {
        self.text.get_or_init(|| {
            let normal = self.is_normalized.then(|| normalize(self.source));
            normal
                .flatten()
                .map_or_else(|| Text::new(self.source), Text::new)
        })
    }

    fn candidates(&self, Prefilter { set, part }: Prefilter<'_>) -> Ref<'_, Candidates> {
        let mut scans = self.candidates.borrow_mut();
        // A scan for the whole set answers for any part of it.
        let answers = |&(scanned, _): &_| scanned == part || scanned == Prefilter::WHOLE;
        let index = scans.iter().position(answers).unwrap_or_else(|| {
            scans.push((part, set.scan_part(part, self.text())));
            scans.len() - 1
        });
        drop(scans);
        Ref::map(self.candidates.borrow(), |scans| &scans[index].1)
    }

    fn search<'s>(&'s self, query: PatternQuery<'s>) -> Result<Option<Matches<'s>>, OutOfBudget> {
        match query.in_set {
            Some((prefilter, index)) => {
                let candidates = self.candidates(prefilter);
                prefilter.set.search(index, self.text(), &candidates)
            }
            None => query.pattern.get(query.compat).search(self.text()),
        }
    }

    /// Returns `None` if they can't all be found.
    fn stretches(&self, pattern: &Pattern) -> Option<Vec<Range<usize>>> {
        match pattern.search(self.text()) {
            Ok(Some(matches)) => matches.stretches(),
            Ok(None) => Some(Vec::new()),
            Err(OutOfBudget) => None,
        }
    }

    /// Whether the reference engine runs `pattern` on this form.
    fn is_searched_by_reference(&self, pattern: &RulePattern) -> bool {
        self.text().len_utf16() <= REFERENCE_LIMIT
            && !matches!(pattern.in_reference, InReference::Refused)
    }
}

/// All that the result of a query on one text depends on, within one engine.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueryKey {
    index_in_set: usize,
    suppress_in_code: bool,
    is_all_code: bool,
}

pub(crate) struct PreparedText<'a> {
    source: &'a str,
    raw: Form<'a>,
    /// This is `None` if normalising changes nothing.
    normalized: Option<Form<'a>>,
    is_json: bool,
    offsets: OnceCell<Offsets<'a>>,
    /// The Markdown code of the normalised text.
    code: OnceCell<CodeRegions>,
    results: RefCell<BTreeMap<QueryKey, ConditionResult>>,
}

impl<'a> PreparedText<'a> {
    pub(crate) fn new(text: &'a str, is_json: bool) -> Self {
        Self {
            source: text,
            raw: Form::raw(text),
            normalized: Form::normalized(text),
            is_json,
            offsets: OnceCell::new(),
            code: OnceCell::new(),
            results: RefCell::default(),
        }
    }

    /// Whether [`Self::new`] would make the same of these arguments.
    pub(crate) fn is_of(&self, text: &str, is_json: bool) -> bool {
        self.is_json == is_json && same_text(self.source, text)
    }

    pub(crate) fn source(&self) -> &'a str {
        self.source
    }

    /// Frees the copies of the text. What was found in it is kept.
    pub(crate) fn release(&mut self) {
        for form in self.normalized.iter_mut().chain([&mut self.raw]) {
            form.text.take();
        }
    }

    /// Visits the patterns that may match either form, some of them twice.
    pub(crate) fn for_each_candidate(
        &self,
        prefilter: Prefilter<'_>,
        mut visit: impl FnMut(usize),
    ) {
        for form in self.normalized.iter().chain([&self.raw]) {
            form.candidates(prefilter).patterns().for_each(&mut visit);
        }
    }

    /// Searches the normalised text alone, with no suppression, as a comparison does.
    pub(crate) fn compare(&self, query: PatternQuery<'_>) -> Result<ConditionResult, OutOfBudget> {
        match self.normal().search(query)? {
            Some(matches) => Ok(ConditionResult::Matched(Some(
                self.first_raw_span(&matches),
            ))),
            None => Ok(ConditionResult::NoMatch),
        }
    }

    /// Searches the normalised text, and then the raw one.
    pub(crate) fn find(&self, query: PatternQuery<'_>) -> Result<ConditionResult, OutOfBudget> {
        let index_in_set = match query.in_set {
            Some((_, index)) if self.source.len() >= MIN_CACHED_BYTES => index,
            _ => return self.find_uncached(query),
        };
        let key = QueryKey {
            index_in_set,
            suppress_in_code: query.suppress_in_code,
            is_all_code: query.is_all_code,
        };
        match self.results.borrow_mut().entry(key) {
            Entry::Occupied(entry) => Ok(entry.get().clone()),
            Entry::Vacant(entry) => Ok(entry.insert(self.find_uncached(query)?).clone()),
        }
    }

    /// The raw bytes of all that `pattern` matches in either form, as [`Matches::stretches`]
    /// divides it.
    pub(crate) fn stretches(&self, pattern: &Pattern) -> Option<Vec<Range<usize>>> {
        let mut stretches = self.raw.stretches(pattern)?;
        if let Some(normalized) = &self.normalized {
            for span in normalized.stretches(pattern)? {
                stretches.push(self.to_raw(span));
            }
        }
        Some(stretches)
    }

    /// As [`Pattern::text_read_at`], in raw bytes, for a match in either form.
    pub(crate) fn text_read_at(&self, pattern: &Pattern, start: usize) -> Option<Range<usize>> {
        if let Some(normalized) = &self.normalized
            && let Some(span) = pattern.text_read_at(normalized.text(), self.to_normal(start))
        {
            return Some(self.to_raw(span));
        }
        pattern.text_read_at(self.raw.text(), start)
    }

    fn find_uncached(&self, query: PatternQuery<'_>) -> Result<ConditionResult, OutOfBudget> {
        if query.compat {
            return self.find_as_reference(query);
        }
        let is_suppressed = |start: usize| {
            query.suppress_in_code && (query.is_all_code || self.is_code(start, false))
        };

        let in_normal = self.normal().search(query)?;
        if let Some(matches) = &in_normal {
            for start in matches.starts() {
                if !is_suppressed(start) {
                    let span = self.to_raw(matches.span_at(start));
                    return Ok(ConditionResult::Matched(Some(span)));
                }
            }
        }

        let in_raw = if self.normalized.is_some() {
            self.raw.search(query)?
        } else {
            None
        };
        if let Some(matches) = &in_raw {
            for start in matches.starts() {
                // What only the raw text matches is a disguise, so it counts in code too.
                if in_normal.is_none() || !is_suppressed(self.to_normal(start)) {
                    return Ok(ConditionResult::Matched(Some(matches.span_at(start))));
                }
            }
        }

        let Some(suppressed) = &in_normal else {
            return Ok(ConditionResult::NoMatch);
        };
        // A search that stopped early may have missed a match outside code.
        if !suppressed.is_complete()
            || in_raw
                .as_ref()
                .is_some_and(|matches| !matches.is_complete())
        {
            return Err(OutOfBudget);
        }
        Ok(ConditionResult::Suppressed(Some(
            self.first_raw_span(suppressed),
        )))
    }

    /// The reference engine skips long texts, and looks only at the first match.
    fn find_as_reference(&self, query: PatternQuery<'_>) -> Result<ConditionResult, OutOfBudget> {
        let searches_normal = self.normal().is_searched_by_reference(query.pattern);
        let mut in_normal = if searches_normal {
            self.normal().search(query)?
        } else {
            None
        };
        let span = if let Some(matches) = &in_normal {
            self.first_raw_span(matches)
        } else {
            if self.normalized.is_none() || !self.raw.is_searched_by_reference(query.pattern) {
                return Ok(ConditionResult::NoMatch);
            }
            let Some(in_raw) = self.raw.search(query)? else {
                return Ok(ConditionResult::NoMatch);
            };
            // It looks for code in the normalised text even when that is over its limit.
            if query.suppress_in_code && !searches_normal {
                in_normal = self.normal().search(query)?;
            }
            in_raw.span_at(first_start(&in_raw))
        };
        if query.suppress_in_code
            && let Some(matches) = &in_normal
            && self.is_code(first_start(matches), true)
        {
            return Ok(ConditionResult::Suppressed(Some(span)));
        }
        Ok(ConditionResult::Matched(Some(span)))
    }

    fn normal(&self) -> &Form<'a> {
        self.normalized.as_ref().unwrap_or(&self.raw)
    }

    fn offsets(&self) -> &Offsets<'a> {
        self.offsets.get_or_init(|| Offsets::new(self.source))
    }

    fn to_normal(&self, raw_offset: usize) -> usize {
        if self.normalized.is_none() {
            return raw_offset;
        }
        self.offsets().to_normal(raw_offset)
    }

    fn to_raw(&self, normal_span: Range<usize>) -> Range<usize> {
        if self.normalized.is_none() {
            return normal_span;
        }
        self.offsets().to_raw(normal_span)
    }

    /// The raw bytes of the first of some matches in the normalised text.
    fn first_raw_span(&self, matches: &Matches<'_>) -> Range<usize> {
        self.to_raw(matches.span_at(first_start(matches)))
    }

    /// Whether an offset of the normalised text is in code.
    fn is_code(&self, offset: usize, compat: bool) -> bool {
        let code = self.code.get_or_init(|| self.find_code(compat));
        code.contains(offset)
    }

    fn find_code(&self, compat: bool) -> CodeRegions {
        let text = self.normal().text().as_str();
        if compat {
            return code_compat::regions(text);
        }
        if !self.is_json {
            return CodeRegions::of_code(text);
        }
        // The strings are found in the raw text, since normalising can make quotes and backslashes.
        let mut ranges = Vec::new();
        for string in code::json_strings(self.source) {
            let start = self.to_normal(string.start);
            let end = self.to_normal(string.end);
            for range in code::in_json_string(&text[start..end]) {
                ranges.push(start + range.start..start + range.end);
            }
        }
        CodeRegions::new(ranges)
    }
}

fn first_start(matches: &Matches<'_>) -> usize {
    matches.starts().next().unwrap_or_default()
}
