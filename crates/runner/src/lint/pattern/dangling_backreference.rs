//! Backreferences to groups that don't exist.

use atrx_engine::Level;
use atrx_pattern::syntax::Atom;

use super::flaw::{Flaw, MAX_FLAWS};
use super::regex::{Escape, Regex};
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Regex(check),
};

const LINT: Lint = Lint {
    code: "dangling-backreference",
    level: Level::Warning,
    summary: "a backreference names a group that the pattern doesn't have",
    explanation: "\
`\\1` repeats what the first capturing group matched, and `(?:…)` doesn't capture. With no such \
group, ECMAScript reads `\\1` as the octal escape of the control character U+0001, `\\8` as the \
digit, and `\\k<name>` as the text `k<name>`. The pattern loads, and misses what it was written \
for.

Make the group capture, as in `(ab)+\\1`. For a control character, write `\\x01`.",
};

fn check(regex: &Regex) -> Vec<Flaw> {
    let is_named = |written: &str| written.starts_with("\\k");
    let has_names = regex.terms().iter().any(|term| {
        matches!(term.atom, Atom::Backreference { .. }) && is_named(regex.written(term))
    });
    let flaws = regex
        .escapes()
        .filter(|escape| !escape.in_class)
        .filter_map(|escape| match escape.letter {
            '1'..='9' => numbered(regex, &escape),
            'k' if !has_names && escape.rest.starts_with('<') => Some(Flaw::new(
                escape.span,
                "no group has a name, so `\\k` matches the letter k",
                "name the group, as in `(?<name>…)`",
            )),
            _ => None,
        });
    flaws.take(MAX_FLAWS).collect()
}

fn numbered(regex: &Regex, escape: &Escape) -> Option<Flaw> {
    let end = escape.span.end + escape.rest.bytes().take_while(u8::is_ascii_digit).count();
    let span = escape.span.start..end;
    if let Ok(group) = regex.body[span.start + 1..end].parse::<u32>()
        && group <= regex.tree.groups
    {
        return None;
    }
    let reading = if escape.letter < '8' {
        "an octal escape"
    } else {
        "plain digits"
    };
    let message = format!(
        "{} refers to no capturing group, so it is read as {reading}",
        regex.excerpt(&span)
    );
    let help = match regex.tree.groups {
        0 => "make the group capture: `(…)`, not `(?:…)`; for a character, write `\\xHH`".into(),
        last => {
            format!("the last capturing group is number {last}; for a character, write `\\xHH`")
        }
    };
    Some(Flaw::new(span, message, help))
}
