//! What a pattern really holds, read from its syntax tree and not from the generator's intentions.

use std::collections::BTreeSet;

use atrx_pattern::Pattern;
use atrx_pattern::syntax::{Atom, Sequence, Term, UNBOUNDED, parse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Flags {
        ignore_case: bool,
        unicode: bool,
    },
    Look {
        behind: bool,
        negated: bool,
        nested: bool,
    },
    Repeat {
        of_group: bool,
        greedy: bool,
        bounded: bool,
    },
    Backreference {
        named: bool,
        forward: bool,
        in_lookbehind: bool,
    },
    // The rest are the sizes in `thresholds`.
    Literal(u32),
    Run(u32),
    /// A run of characters that base64 has.
    TokenRun(u32),
    Slack(u32),
    Copies(u32),
    Members(u32),
    WideMembers(u32),
    Alternatives(u32),
    Terms(u32),
}

pub fn features(pattern: &Pattern) -> BTreeSet<Feature> {
    let flags = pattern.flags();
    let found = BTreeSet::from([Feature::Flags {
        ignore_case: flags.ignore_case,
        unicode: flags.unicode,
    }]);
    let mut survey = Survey {
        source: pattern.source(),
        groups_opened: 0,
        found,
    };
    survey.alternatives(&parse(pattern.source(), flags).unwrap().alternatives, None);
    survey.found
}

/// `look` is whether the innermost lookaround, if there is one, looks behind.
struct Survey<'a> {
    source: &'a str,
    groups_opened: u32,
    found: BTreeSet<Feature>,
}

impl Survey<'_> {
    fn alternatives(&mut self, body: &[Sequence], look: Option<bool>) {
        self.found.insert(Feature::Alternatives(body.len() as u32));
        self.found
            .extend(body.iter().map(|terms| Feature::Terms(terms.len() as u32)));
        for term in body.iter().flatten() {
            self.term(term, look);
        }
    }

    fn term(&mut self, term: &Term, look: Option<bool>) {
        if term.min < term.max {
            let of_group = matches!(term.atom, Atom::Group { .. });
            self.found.insert(Feature::Repeat {
                of_group,
                greedy: term.greedy,
                bounded: term.max != UNBOUNDED,
            });
        }
        match &term.atom {
            Atom::Text(range) => {
                self.found.insert(Feature::Literal(range.len() as u32));
            }
            Atom::Set(set) => {
                let is_token = |c| {
                    u8::try_from(c).is_ok_and(|c| c.is_ascii_alphanumeric() || b"+/=".contains(&c))
                };
                if set.members().all(is_token) {
                    self.found.insert(Feature::TokenRun(term.min));
                }
                self.found.extend([
                    Feature::Run(term.min),
                    Feature::Slack(term.max - term.min),
                    Feature::Members(set.ascii().count_ones()),
                    Feature::WideMembers(
                        set.wide()
                            .iter()
                            .map(|(first, last)| last - first + 1)
                            .sum(),
                    ),
                ]);
            }
            Atom::Assert(_) => {}
            Atom::Group { capture, body, .. } => {
                self.groups_opened += u32::from(capture.is_some());
                self.found.insert(Feature::Copies(term.min));
                self.alternatives(body, look);
            }
            Atom::Look {
                behind,
                negated,
                body,
            } => {
                self.found.insert(Feature::Look {
                    behind: *behind,
                    negated: *negated,
                    nested: look.is_some(),
                });
                self.alternatives(body, Some(*behind));
            }
            Atom::Backreference { group, .. } => {
                self.found.insert(Feature::Backreference {
                    named: self.source[term.span.clone()].starts_with(r"\k"),
                    forward: *group > self.groups_opened,
                    in_lookbehind: look == Some(true),
                });
            }
        }
    }
}
