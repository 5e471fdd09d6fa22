//! On generated patterns and texts, the plain path, the prefiltered path and regress all agree.

use std::collections::BTreeMap;
use std::sync::Arc;

use atrx_pattern::{Flags, Pattern, PatternSet, Text};
use fastrand::Rng;

use crate::features::{Feature, features};
use crate::generate::{Generated, Style, noise};
use crate::oracle::Oracle;
use crate::thresholds::{self, around};

/// `ATRX_TEST_SEED=7 cargo test -p atrx-pattern agreement` tries other cases.
fn rng() -> Rng {
    Rng::with_seed(
        std::env::var("ATRX_TEST_SEED")
            .map_or(2026, |seed| seed.parse().expect("a seed is a number")),
    )
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    matched: usize,
    missed: usize,
    /// Searches for which only our two paths were compared.
    unasked: usize,
}

impl Counts {
    fn add(&mut self, verdict: Option<bool>) {
        match verdict {
            Some(true) => self.matched += 1,
            Some(false) => self.missed += 1,
            None => self.unasked += 1,
        }
    }
}

#[derive(Default)]
struct Tally {
    all: Counts,
    by_feature: BTreeMap<Feature, Counts>,
}

impl Tally {
    /// Checks every pattern on every text. The patterns share one set, as those of a pack do.
    fn check(&mut self, patterns: impl IntoIterator<Item = (String, Flags)>, texts: &[String]) {
        let compile = |(source, flags): (String, Flags)| {
            Arc::new(Pattern::new(&source, flags).expect(&source))
        };
        let patterns: Vec<_> = patterns.into_iter().map(compile).collect();
        let set = PatternSet::new(patterns.clone());
        let oracles: Vec<_> = patterns
            .iter()
            .map(|pattern| (Oracle::new(pattern), features(pattern)))
            .collect();
        for text in texts.iter().map(Text::new) {
            let candidates = set.scan(&text);
            for (index, (oracle, features)) in oracles.iter().enumerate() {
                let verdict = oracle.check(&text, set.search(index, &text, &candidates));
                self.all.add(verdict);
                for &feature in features {
                    self.by_feature.entry(feature).or_default().add(verdict);
                }
            }
        }
    }

    /// Checks `count` new patterns on the texts that `texts` writes for each.
    fn generate(
        &mut self,
        rng: &mut Rng,
        count: usize,
        pattern: impl Fn(&mut Rng) -> Generated,
        texts: impl Fn(&mut Rng, &Generated) -> Vec<String>,
    ) {
        for _ in 0..count / 2 {
            let pair = [pattern(rng), pattern(rng)];
            let texts: Vec<_> = pair
                .iter()
                .flat_map(|generated| texts(rng, generated))
                .collect();
            self.check(
                pair.iter()
                    .map(|generated| (generated.source(), generated.flags)),
                &texts,
            );
        }
    }

    fn require(&self, least: usize) {
        let Counts {
            matched,
            missed,
            unasked,
        } = self.all;
        println!("{:?}", self.all);
        assert!(
            matched >= least && missed >= least && unasked <= (matched + missed) / 2,
            "{:?}",
            self.all
        );
    }

    fn require_each(&self, least: usize, features: impl IntoIterator<Item = Feature>) {
        for feature in features {
            let counts = self.by_feature.get(&feature).copied().unwrap_or_default();
            assert!(
                counts.matched >= least && counts.missed > 0,
                "{feature:?}: {counts:?}"
            );
        }
    }
}

/// Every combination of three choices.
fn combinations(feature: fn(bool, bool, bool) -> Feature) -> impl Iterator<Item = Feature> {
    (0..8).map(move |bits| feature(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0))
}

fn constructs() -> impl Iterator<Item = Feature> {
    combinations(|ignore_case, unicode, _| Feature::Flags {
        ignore_case,
        unicode,
    })
    .chain(combinations(|behind, negated, nested| Feature::Look {
        behind,
        negated,
        nested,
    }))
    .chain(combinations(|of_group, greedy, bounded| Feature::Repeat {
        of_group,
        greedy,
        bounded,
    }))
    .chain(combinations(|named, forward, in_lookbehind| {
        Feature::Backreference {
            named,
            forward,
            in_lookbehind,
        }
    }))
}

/// A sample, half the time with a flaw, and often with other characters at either end.
fn sample(rng: &mut Rng, pattern: &Generated) -> String {
    let before = rng.usize(..3);
    let flawed = rng.bool();
    let after = rng.usize(..2) * 4;
    noise(rng, before) + &pattern.sample(rng, flawed) + &noise(rng, after)
}

fn samples(rng: &mut Rng, pattern: &Generated) -> Vec<String> {
    (0..4).map(|_| sample(rng, pattern)).collect()
}

#[test]
fn on_every_construct() {
    let mut tally = Tally::default();
    tally.generate(
        &mut rng(),
        2_000,
        |rng| Generated::new(rng, Style::Dense, &[1, 2, 2, 3]),
        samples,
    );
    tally.require(4_000);
    tally.require_each(20, constructs());
}

#[test]
fn on_both_sides_of_every_size_in_a_pattern() {
    let mut tally = Tally::default();
    tally.generate(
        &mut rng(),
        2_000,
        |rng| Generated::new(rng, Style::Wordy, &[0, 0, 0, 0, 1, 1, 1, 2]),
        samples,
    );
    tally.require(4_000);
    tally.require_each(5, around(thresholds::LITERAL).map(Feature::Literal));
    tally.require_each(
        5,
        around(thresholds::RUN).flat_map(|min| [Feature::Run(min), Feature::TokenRun(min)]),
    );
    tally.require_each(5, around(thresholds::SLACK).map(Feature::Slack));
    tally.require_each(5, around(thresholds::COPIES).map(Feature::Copies));
    tally.require_each(5, around(thresholds::MEMBERS).map(Feature::Members));
    tally.require_each(
        5,
        around(thresholds::WIDE_MEMBERS).map(Feature::WideMembers),
    );
    tally.require_each(5, around(thresholds::TERMS).map(Feature::Terms));
}

#[test]
fn on_long_lists_of_words() {
    let mut tally = Tally::default();
    let mut rng = rng();
    for count in around(thresholds::ALTERNATIVES) {
        tally.generate(&mut rng, 4, |rng| Generated::word_list(rng, count), samples);
    }
    tally.require_each(
        5,
        around(thresholds::ALTERNATIVES).map(Feature::Alternatives),
    );
}

fn many_samples(rng: &mut Rng, pattern: &Generated) -> Vec<String> {
    let mut text = String::new();
    while text.len() < 200 {
        text += &sample(rng, pattern);
    }
    vec![text]
}

#[test]
fn on_texts_with_many_near_matches() {
    let mut tally = Tally::default();
    tally.generate(
        &mut rng(),
        400,
        |rng| Generated::new(rng, Style::Dense, &[0, 1, 2]),
        many_samples,
    );
    tally.require(50);
}

/// Asked at most positions of such a text, a lookaround soon costs more than one pass, and is
/// cached.
#[test]
fn on_lookarounds_that_are_asked_often() {
    let mut tally = Tally::default();
    tally.generate(&mut rng(), 600, Generated::lookaround, many_samples);
    tally.require(80);
    tally.require_each(
        15,
        combinations(|behind, negated, nested| Feature::Look {
            behind,
            negated,
            nested,
        }),
    );
}

/// Returns a text in which each character is one symbol, and most gaps of a pattern soon end.
fn filler(length: usize) -> String {
    ".\n".chars().cycle().take(length).collect()
}

/// A sample that starts, ends or goes on at the symbol `offset`.
fn across(rng: &mut Rng, pattern: &Generated, offset: u32) -> String {
    let flawed = rng.u8(..4) == 0;
    let slip = rng.usize(..3);
    let sample = pattern.sample(rng, flawed);
    let before = [
        0,
        sample.len(),
        rng.usize(..=sample.len()),
        rng.usize(..=sample.len()),
    ][rng.usize(..4)];
    filler((offset as usize + slip).saturating_sub(before + 1)) + &sample + &filler(100)
}

#[test]
fn across_the_edges_of_blocks_and_windows() {
    let mut tally = Tally::default();
    let texts = |rng: &mut Rng, pattern: &Generated| {
        thresholds::OFFSET
            .iter()
            .map(|&offset| across(rng, pattern, offset))
            .collect()
    };
    tally.generate(
        &mut rng(),
        60,
        |rng| Generated::new(rng, Style::Wordy, &[0]),
        texts,
    );
    tally.require(50);
}

#[test]
fn on_words_that_are_far_apart() {
    let mut tally = Tally::default();
    let texts = |rng: &mut Rng, pattern: &Generated| vec![across(rng, pattern, thresholds::WINDOW)];
    tally.generate(&mut rng(), 100, Generated::far_apart, texts);
    tally.require(50);
}

#[test]
fn on_runs_at_every_offset_in_a_block() {
    let mut tally = Tally::default();
    for length in around(thresholds::RUN).skip(1) {
        let run = "x".repeat(length as usize);
        let texts: Vec<_> = (0..=128)
            .map(|offset| filler(offset) + &run + &filler(offset % 2))
            .collect();
        let sources = [length, length + 1].map(|count| format!("[a-z]{{{count}}}"));
        tally.check(sources.map(|source| (source, Flags::default())), &texts);
    }
    tally.require(1_500);
}

/// The worst case for the windows' overlap: the rarest cut has another at full distance on either
/// side.
#[test]
fn on_the_widest_match_that_a_window_must_hold() {
    for gap in around(&thresholds::DISTANCE[..1]).map(|distance| distance as usize - 8) {
        let source = format!("function[^.]{{0,{gap}}}qzxjqzxj[^.]{{0,{gap}}}response");
        let sample = ["function", "qzxjqzxj", "response"].join(&",".repeat(gap));
        let text = |before| filler(thresholds::WINDOW as usize - before) + &sample + &filler(100);
        let texts: Vec<_> = (0..sample.len()).rev().step_by(200).map(text).collect();
        let mut tally = Tally::default();
        tally.check([(source, Flags::default())], &texts);
        assert_eq!(tally.all.matched, texts.len(), "{:?}", tally.all);
    }
}

#[test]
fn on_anchors_that_are_too_dense_to_keep() {
    let patterns = [r"ab\W[^\sa]", r"ab(\W)\1", r"[^\sa]\Wab", r"[а-я]{2}\d"];
    let mut tally = Tally::default();
    for count in around(thresholds::ANCHORS).chain([thresholds::WINDOW / 2]) {
        let dense = " ab да".repeat(count as usize);
        let matches = " x-ab-- да1";
        let texts = [
            format!("{matches}{dense}"),
            format!("{dense}{}{matches}", filler(3000)),
            dense,
        ];
        tally.check(
            patterns.map(|source| (source.to_owned(), Flags::default())),
            &texts,
        );
    }
    tally.require(20);
}

/// The scan follows a full batch of anchors to their ends, for those patterns that have many in it.
#[test]
fn on_more_anchors_than_a_batch_holds() {
    // Each branch has an anchor at each `ab`, which fills the batch from a short text. Only this
    // first pattern is too slow for regress.
    const BRANCHES: usize = 512;
    let mut patterns = vec![
        [r"ab\W[^\sa]"; BRANCHES].join("|"),
        r"ab\W[^\sa]".to_owned(),
        r"ab(\W)\1".to_owned(),
    ];
    let mut text = "ab ab-x ab--".to_owned();
    for (count, letter) in around(thresholds::ANCHORS).zip('k'..) {
        patterns.push(format!(r"q{letter}z\W[^\sq]"));
        text += &format!(
            " q{letter}z-x{} q{letter}z-x",
            format!(" q{letter}z").repeat(count as usize - 2)
        );
    }
    let gap = thresholds::UNITS_PER_ANCHOR;
    let window = thresholds::WINDOW as usize;
    text +=
        &format!("{} ab", ".".repeat(gap)).repeat(thresholds::BATCH / BRANCHES + 2 * window / gap);
    text += "-y";
    let mut tally = Tally::default();
    tally.check(
        patterns
            .iter()
            .map(|source| (source.clone(), Flags::default())),
        &[text],
    );
    assert_eq!(tally.all.matched, patterns.len() - 1, "{:?}", tally.all);
}

/// Our tables come from several places, which can be of different versions of Unicode.
#[test]
fn on_the_cases_of_every_letter() {
    let families: Vec<String> = ('\0'..='\u{1FFFF}')
        .filter(|&c| c.to_lowercase().ne([c]))
        .map(|c| c.to_lowercase().chain([c]).collect())
        .collect();
    let mut tally = Tally::default();
    for some in families.chunks(50) {
        // One class has the lower case of every other letter, and one the upper case of the rest.
        let lower: String = some
            .iter()
            .step_by(2)
            .filter_map(|family| family.chars().next())
            .collect();
        let upper: String = some
            .iter()
            .skip(1)
            .step_by(2)
            .filter_map(|family| family.chars().last())
            .collect();
        let flags = [false, true].map(|unicode| Flags {
            ignore_case: true,
            unicode,
        });
        let patterns = [lower, upper]
            .into_iter()
            .flat_map(|letters| flags.map(|flags| (format!("[{letters}]"), flags)));
        tally.check(patterns, some);
    }
    tally.require(2_000);
}

#[test]
fn in_a_crowd_of_near_equal_patterns() {
    let mut tally = Tally::default();
    let mut rng = rng();
    let shapes = [
        r"purple\s+walrus\s+N\b",
        r"purple walrus|(?:purple\s+walrus)+.{0,9}(kN)",
        r"purple walrus (?:(?:N)?!|kN|x)|purple walrus (?:N|kN$)",
        r"Ns[^]*purple walrus",
    ];
    let source = |number: usize| shapes[number % 4].replace('N', &(number / 4 * 37).to_string());
    let patterns =
        (0..400).map(|number| (source(number), crate::flags(["", "i", "iu"][number % 3])));
    let texts = Vec::from_iter((0..40).map(|round| {
        let number = rng.usize(..100) * 37;
        let gap = if round % 20 == 0 { 40_000 } else { 1 };
        let ending = ["", "k", "\u{212a}", "K"][round % 4];
        format!(
            "{number}{}{}purple walrus {ending}{number}",
            ["s", "\u{17f}"][round % 2],
            "z ".repeat(gap)
        )
    }));
    tally.check(patterns.clone(), &texts);
    tally.require(2_000);

    let numbered = patterns.step_by(4).chain(
        (400..800)
            .step_by(4)
            .map(|number| (source(number), Flags::default())),
    );
    let set = PatternSet::new(
        numbered
            .map(|(source, flags)| Pattern::new(&source, flags).unwrap().into())
            .collect(),
    );
    assert_eq!(
        Vec::from_iter(set.scan(&Text::new("purple walrus 1110")).patterns()),
        [0, 3, 30]
    );
}

#[test]
fn among_many_copies_of_a_pattern() {
    let sources = [r"purple\s+walrus\s", r"purple walrus|seal", r"(\w)\1"];
    let patterns = (0..120).map(|number| {
        (
            sources[number % 3].to_owned(),
            crate::flags(["", "i"][number % 2]),
        )
    });
    let mut tally = Tally::default();
    tally.check(
        patterns.clone(),
        &[
            "a purple walrus!",
            "purple walrus, Purple  walrus here",
            "a seal",
            "otter",
        ]
        .map(Into::into),
    );
    tally.require(100);

    let near_misses = patterns
        .step_by(3)
        .map(|(source, flags)| Pattern::new(&source, flags).unwrap().into());
    assert_eq!(
        PatternSet::new(near_misses.collect())
            .scan(&Text::new("a purple walrus!"))
            .patterns()
            .count(),
        2
    );
}
