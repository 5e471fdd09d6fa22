//! Syntax that RE2 or Python's `re` refuses, or reads differently.

use std::ops::Range;

use atrx_engine::Level;
use atrx_pattern::syntax::{Atom, Extent, Sequence, Term, UNBOUNDED};

use super::flaw::Flaw;
use super::regex::{Escape, Regex, body_of};
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Regex(check),
};

const LINT: Lint = Lint {
    code: "not-portable",
    level: Level::Warning,
    summary: "RE2 or Python's `re` refuses the pattern, or reads it differently",
    explanation: "\
Patterns are ECMAScript, and atrx runs all of it. Engines built on RE2 or on Python's `re` \
can't, and lose the condition unless they translate it first. For each of the two, the warning \
points at the first obstacle.

    RE2     lookarounds, backreferences, counts over 1,000 (nested counts multiply), `\\uXXXX`, `[\\b]`,
            and Unicode properties other than short categories such as `\\p{Lu}`
    Python  a lookbehind of varying width, `(?<name>…)`, `\\p{…}`, `[\\w-.]`, `{,n}`, surrogate escapes
    both    `[^]`, `[]`, `\\u{…}`, `\\cX`, and a backslash before a letter that ECMAScript gives no meaning

It doesn't report that `\\w`, `\\s`, `\\b` and `$` cover slightly different characters in each \
engine, nor a range above U+FFFF such as `[\\u{E0020}-\\u{E007E}]`, which has no spelling that \
all of them accept. If your rules run only on ECMAScript engines, allow this lint.",
};

// A set of engines has a bit for each.
const RE2: u8 = 1;
const PYTHON: u8 = 2;
const BOTH: u8 = RE2 | PYTHON;
const RE2_MAX_COUNT: u32 = 1000;

/// Something in a pattern that some engines refuse or misread.
struct Obstacle {
    engines: u8,
    reason: &'static str,
    help: &'static str,
}

impl Obstacle {
    fn new(engines: u8, reason: &'static str, help: &'static str) -> Self {
        Self {
            engines,
            reason,
            help,
        }
    }
}

fn check(regex: &Regex) -> Vec<Flaw> {
    let needs_escapes = regex.escapes().any(|escape| starts_astral_range(&escape));
    let mut found = Vec::new();
    for escape in regex.escapes() {
        if needs_escapes && escape.letter == 'u' {
            continue;
        }
        if let Some(obstacle) = in_escape(regex, &escape) {
            found.push((escape.span, obstacle));
        }
    }
    in_terms(regex, &regex.tree.alternatives, RE2_MAX_COUNT, &mut found);
    found.sort_by_key(|(span, _)| span.start);

    // Only the first obstacle to each engine is reported.
    let mut flaws = Vec::new();
    let mut reported = 0;
    for (span, obstacle) in found {
        if obstacle.engines & !reported == 0 {
            continue;
        }
        reported |= obstacle.engines;
        let names = match obstacle.engines {
            RE2 => "RE2",
            PYTHON => "Python",
            _ => "RE2 or Python",
        };
        let message = format!("not portable to {names}: {}", obstacle.reason);
        flaws.push(Flaw::new(span, message, obstacle.help));
    }
    flaws
}

/// Whether `escape` starts a range that ends above U+FFFF. Such a range needs its `\u{…}` escapes:
/// written with the characters themselves, it doesn't compile in the reference engine.
fn starts_astral_range(escape: &Escape) -> bool {
    if escape.letter != 'u' || !escape.in_class {
        return false;
    }
    let Some(first) = escape.rest.strip_prefix('{') else {
        return false;
    };
    let after_first = first.trim_start_matches(|c: char| c.is_ascii_hexdigit());
    let Some(last) = after_first.strip_prefix("}-\\u{") else {
        return false;
    };
    let digits = last
        .trim_start_matches('0')
        .bytes()
        .take_while(u8::is_ascii_hexdigit);
    digits.count() > 4
}

/// Whether the class so far ends in one punctuation mark and a `-`, as `[.-` does.
fn ends_range(before: &str) -> bool {
    matches!(before.as_bytes(), [.., earlier, mark, b'-']
        if mark.is_ascii_punctuation() && !b"[^\\-".contains(mark) && !b"-\\".contains(earlier))
}

fn in_escape(regex: &Regex, escape: &Escape) -> Option<Obstacle> {
    let rest = escape.rest;
    let hex = |length| {
        // `from_str_radix` would take a sign, which no escape has.
        let digits = rest
            .get(..length)
            .filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok()
    };
    let literal = "write the character itself, or let YAML do it, as in \"\\u200B\" in double \
        quotes; put one above U+FFFF in a group, not in a class";
    Some(match escape.letter {
        'u' if rest.starts_with('{') => Obstacle::new(BOTH, "neither has `\\u{…}`", literal),
        'u' if hex(4).is_some_and(|unit| (0xD800..0xE000).contains(&unit)) => Obstacle::new(
            BOTH,
            "they read whole characters, never the halves of a surrogate pair",
            literal,
        ),
        'u' if hex(4).is_some() => Obstacle::new(RE2, "it has no `\\uXXXX`", literal),
        'x' if hex(2).is_some() => return None,
        'p' | 'P' if regex.flags.unicode => {
            let help = "list the characters or ranges in a class";
            match rest.find('}') {
                Some(2 | 3) => Obstacle::new(PYTHON, "it has no `\\p{…}`", help),
                _ if rest.starts_with("{Any}") => Obstacle::new(PYTHON, "it has no `\\p{…}`", help),
                _ => Obstacle::new(
                    BOTH,
                    "Python has no `\\p{…}`, and RE2 doesn't know this name",
                    help,
                ),
            }
        }
        'c' => Obstacle::new(BOTH, "neither has `\\cX`", "write `\\xHH`"),
        'b' if escape.in_class => Obstacle::new(
            RE2,
            "it has no `\\b` inside a class",
            "write `\\x08` for a backspace",
        ),
        'B' if !escape.in_class => return None,
        'd' | 'D' | 's' | 'S' | 'w' | 'W'
            if escape.in_class && rest.starts_with('-') && !rest.starts_with("-]") =>
        {
            Obstacle::new(
                PYTHON,
                "it takes the `-` after this for a range",
                "move the `-` to the end of the class",
            )
        }
        'd' | 'D' | 's' | 'S' | 'w' | 'W'
            if escape.in_class && ends_range(&regex.body[..escape.span.start]) =>
        {
            Obstacle::new(
                BOTH,
                "they take the `-` before this for a range",
                "move the `-` to the end of the class",
            )
        }
        'b' | 'd' | 'D' | 's' | 'S' | 'w' | 'W' | 'f' | 'n' | 'r' | 't' | 'v' => return None,
        'k' if rest.starts_with('<') => Obstacle::new(
            BOTH,
            "neither has `\\k<name>`",
            "write out each alternative",
        ),
        'a'..='z' | 'A'..='Z' => Obstacle::new(
            BOTH,
            "here this escape is a plain letter, and there it is an error or means something else",
            "remove the backslash; for the edges of the field write `^` and `$`, and for a \
             character `\\xHH`",
        ),
        '\u{80}'.. => Obstacle::new(
            RE2,
            "it allows no backslash before a character outside ASCII",
            "remove the backslash",
        ),
        _ => return None,
    })
}

/// `count_left` is what the counts around these alternatives leave of RE2's limit.
fn in_terms(
    regex: &Regex,
    alternatives: &[Sequence],
    count_left: u32,
    found: &mut Vec<(Range<usize>, Obstacle)>,
) {
    for term in alternatives.iter().flatten() {
        let count = if term.max == UNBOUNDED {
            term.min
        } else {
            term.max
        };
        let count = count.max(1);
        if let Some(obstacle) = in_term(regex, term) {
            found.push((term.span.clone(), obstacle));
        } else if count > count_left {
            let obstacle = Obstacle::new(
                RE2,
                "it allows counts up to 1,000, and nested counts multiply",
                "lower the count, or write several repeats in a row",
            );
            found.push((term.span.clone(), obstacle));
        }
        in_terms(regex, body_of(term), (count_left / count).max(1), found);
    }
}

fn in_term(regex: &Regex, term: &Term) -> Option<Obstacle> {
    let written = regex.written(term);
    let consume =
        "match the neighbouring character instead, as in `(?:^|[^a-z])`, or use a second condition";
    Some(match &term.atom {
        Atom::Look {
            behind: true, body, ..
        } if varies_in_width(regex, body) => Obstacle::new(
            BOTH,
            "RE2 has no lookbehind, and Python's must have one fixed width",
            "for Python, write one lookbehind for each width; for RE2, match the text instead",
        ),
        Atom::Look { behind: true, .. } => Obstacle::new(RE2, "it has no lookbehind", consume),
        Atom::Look { .. } => Obstacle::new(RE2, "it has no lookahead", consume),
        Atom::Backreference { .. } if !written.starts_with("\\k") => Obstacle::new(
            RE2,
            "it has no backreferences",
            "write out each alternative",
        ),
        Atom::Group { .. } if written.starts_with("(?<") => Obstacle::new(
            PYTHON,
            "it spells a named group `(?P<name>…)`",
            "use a group with no name",
        ),
        Atom::Set(_) if written.starts_with("[^]") || written.starts_with("[]") => Obstacle::new(
            BOTH,
            "they take a `]` at the start of a class for one of its members",
            "write `[\\s\\S]` for any character, and `\\]` for a bracket",
        ),
        Atom::Text(_) if has_open_count(written) => Obstacle::new(
            PYTHON,
            "it reads `{,n}` as a count, and here it is plain text",
            "write `{0,n}` for a count, or `\\{`",
        ),
        _ => return None,
    })
}

fn varies_in_width(regex: &Regex, body: &[Sequence]) -> bool {
    let extent = Extent::of(body, &regex.tree.text, regex.flags);
    extent.min != extent.max
}

/// Whether `text` has a count with no lower bound, such as `{,5}`.
fn has_open_count(text: &str) -> bool {
    text.match_indices("{,").any(|(at, _)| {
        !text[..at].ends_with('\\')
            && text[at + 2..]
                .trim_start_matches(|c: char| c.is_ascii_digit())
                .starts_with('}')
    })
}
