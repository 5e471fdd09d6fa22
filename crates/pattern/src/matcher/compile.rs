//! Turns a syntax tree into an NFA.
//!
//! This is Thompson's construction, except that each part of the pattern is given the two states
//! that it must join. A repeated class is one edge whatever its bounds. Any other repeated atom is
//! written out: once for each required repeat, and then once for each optional one, or as a loop.

use super::class::{ByteSet, Class};
use super::nfa::{ACCEPT, Edge, Edges, Label, Lookaround, Nfa, SLOTS_PER_GROUP, START, StateId};
use super::reader::fold_table;
use crate::syntax::{Atom, CharSet, Extent, Flags, Sequence, Term, Tree, UNBOUNDED};

/// A new class is compared with only this many of the latest, so that compiling stays linear.
const RECENT_CLASSES: usize = 8;

/// Compiles `tree`. The alphabet is worked out only if the pattern `is_unfiltered`, since it pays
/// only for a pattern that is tried on every text.
pub(crate) fn compile(tree: Tree, flags: Flags, is_unfiltered: bool) -> Nfa {
    let mut builder = Builder {
        flags,
        needs_captures: tree.has_backreference,
        in_lookbehind: false,
        backreferences: 0,
        states: 2,
        slots: SLOTS_PER_GROUP * (tree.groups + 1),
        links: Vec::with_capacity(64),
        mirrors: Vec::new(),
        classes: Vec::new(),
        lookarounds: Vec::new(),
        sites: Vec::with_capacity(64),
    };
    builder.alternatives(&tree.alternatives, START, ACCEPT);

    let extent = if is_unfiltered {
        Extent::of(&tree.alternatives, &tree.text, flags)
    } else {
        Extent::default()
    };
    // Of a repeated group's copies, the first is the one that every match goes through.
    let mut sites = builder.sites;
    sites.sort_by_key(|&(site, _)| site);
    sites.dedup_by_key(|&mut (site, _)| site);

    let states = builder.states as usize;
    let mut links = builder.links;
    let outgoing = Edges::new(states, links.iter().map(Link::forward));
    for Mirror { link, from, to } in builder.mirrors {
        links[link] = Link {
            from,
            to,
            label: Label::Empty,
        };
    }
    let incoming = Edges::new(states, links.iter().map(Link::reversed));

    Nfa {
        flags,
        has_backreference: tree.has_backreference,
        outgoing,
        incoming,
        literals: tree.text,
        fold: fold_table(flags),
        classes: builder.classes,
        lookarounds: builder.lookarounds,
        slots: builder.slots as usize,
        alphabet: ByteSet::of(&extent.set),
        min_length: extent.min as usize,
        anchors_seen: 0.into(),
        sites,
    }
}

/// An edge with both of its ends.
struct Link {
    from: StateId,
    to: StateId,
    label: Label,
}

impl Link {
    fn forward(&self) -> (StateId, Edge) {
        (
            self.from,
            Edge {
                to: self.to,
                label: self.label,
            },
        )
    }

    fn reversed(&self) -> (StateId, Edge) {
        (
            self.to,
            Edge {
                to: self.from,
                label: self.label,
            },
        )
    }
}

/// The two states that an empty link joins in place of its own when the NFA is read in reverse.
///
/// A group with optional copies may be left after any of them. Read in reverse, that would enter
/// every copy at once. So there the group is entered before any copy and left after the last, which
/// matches the same texts.
struct Mirror {
    /// An index into [`Builder::links`].
    link: usize,
    from: StateId,
    to: StateId,
}

/// Each method joins `from` to `to`, and adds no edge into `from` or out of `to`. That lets
/// neighbouring terms and alternatives share their states.
struct Builder {
    flags: Flags,
    /// Only a backreference reads a capture, so a pattern with none records none.
    needs_captures: bool,
    /// Whether the innermost lookaround looks behind, so that terms are laid out last to first.
    in_lookbehind: bool,
    backreferences: usize,
    states: u32,
    /// The groups' slots come first, and then one for each repeat that needs an empty check.
    slots: u32,
    links: Vec<Link>,
    mirrors: Vec<Mirror>,
    classes: Vec<Class>,
    lookarounds: Vec<Lookaround>,
    sites: Vec<(u32, StateId)>,
}

impl Builder {
    fn new_state(&mut self) -> StateId {
        self.states += 1;
        self.states - 1
    }

    /// Adds an edge, and returns its index.
    fn link(&mut self, from: StateId, to: StateId, label: Label) -> usize {
        self.links.push(Link { from, to, label });
        self.links.len() - 1
    }

    /// Adds an edge to a new state, and returns that state.
    fn link_to_new(&mut self, from: StateId, label: Label) -> StateId {
        let to = self.new_state();
        self.link(from, to, label);
        to
    }

    fn alternatives(&mut self, alternatives: &[Sequence], from: StateId, to: StateId) {
        for terms in alternatives {
            if terms.is_empty() {
                self.link(from, to, Label::Empty);
            }
            let mut at = from;
            for nth in 0..terms.len() {
                let next = if nth + 1 == terms.len() {
                    to
                } else {
                    self.new_state()
                };
                let index = if self.in_lookbehind {
                    terms.len() - 1 - nth
                } else {
                    nth
                };
                self.term(&terms[index], at, next);
                at = next;
            }
        }
    }

    fn term(&mut self, term: &Term, from: StateId, to: StateId) {
        self.sites.push((term.span.start as u32, from));
        let Term {
            min, max, greedy, ..
        } = *term;
        if let Atom::Set(set) = &term.atom {
            let class = self.class(set);
            self.link(
                from,
                to,
                Label::Run {
                    class,
                    min,
                    max,
                    greedy,
                },
            );
            return;
        }
        let mut at = from;
        for copy in 1..=min {
            let next = if copy == max { to } else { self.new_state() };
            self.atom(&term.atom, at, next);
            at = next;
        }
        if max == UNBOUNDED {
            let again = self.link_to_new(at, Label::Empty);
            self.optional(term, again, again, to);
            return;
        }
        let first_optional = at;
        for copy in min + 1..=max {
            let next = if copy == max { to } else { self.new_state() };
            let exit = self.optional(term, at, next, to);
            if at != first_optional {
                self.mirrors.push(Mirror {
                    link: exit,
                    from: first_optional,
                    to: at,
                });
            }
            at = next;
        }
        if max == 0 {
            self.link(from, to, Label::Empty);
        }
    }

    /// Adds the choice between one more repeat, which leads to `next`, and none, which leads to
    /// `exit`. Returns the index of the edge to `exit`.
    fn optional(&mut self, term: &Term, from: StateId, next: StateId, exit: StateId) -> usize {
        if term.greedy {
            self.nonempty_atom(&term.atom, from, next);
            self.link(from, exit, Label::Empty)
        } else {
            let link = self.link(from, exit, Label::Empty);
            self.nonempty_atom(&term.atom, from, next);
            link
        }
    }

    /// Adds an atom that fails if it consumes nothing, as an optional repeat does in ECMAScript.
    fn nonempty_atom(&mut self, atom: &Atom, from: StateId, to: StateId) {
        if !atom.can_be_empty() {
            self.atom(atom, from, to);
            return;
        }
        let slot = self.slots;
        self.slots += 1;
        let begun = self.link_to_new(from, Label::Save(slot));
        let done = self.new_state();
        self.atom(atom, begun, done);
        self.link(done, to, Label::EmptyCheck(slot));
    }

    fn atom(&mut self, atom: &Atom, mut from: StateId, to: StateId) {
        let label = match atom {
            Atom::Text(range) => Label::Literal {
                from: range.start as u32,
                to: range.end as u32,
            },
            Atom::Set(set) => Label::Run {
                class: self.class(set),
                min: 1,
                max: 1,
                greedy: true,
            },
            Atom::Assert(assertion) => Label::Assert(*assertion),
            Atom::Backreference { group, extent } => {
                self.backreferences += 1;
                Label::Backreference {
                    group: *group,
                    class: self.class(&extent.set),
                    min: extent.min,
                    max: extent.max,
                }
            }
            Atom::Look {
                behind,
                negated,
                body,
            } => Label::Lookaround(self.lookaround(*behind, *negated, body)),
            Atom::Group {
                capture,
                captures,
                body,
            } => {
                if self.needs_captures && !captures.is_empty() {
                    let clear = Label::ClearCaptures {
                        from: captures.start,
                        to: captures.end,
                    };
                    from = self.link_to_new(from, clear);
                }
                let group = match *capture {
                    Some(group) if self.needs_captures => group,
                    _ => return self.alternatives(body, from, to),
                };
                let begun = self.link_to_new(from, Label::Save(SLOTS_PER_GROUP * group));
                let done = self.new_state();
                self.alternatives(body, begun, done);
                from = done;
                Label::Capture(group)
            }
        };
        self.link(from, to, label);
    }

    /// Adds a lookaround, and returns its index.
    fn lookaround(&mut self, behind: bool, negated: bool, body: &[Sequence]) -> u32 {
        let start = self.new_state();
        let accept = self.new_state();
        let backreferences_before = self.backreferences;
        let outer = std::mem::replace(&mut self.in_lookbehind, behind);
        self.alternatives(body, start, accept);
        self.in_lookbehind = outer;
        self.lookarounds.push(Lookaround {
            start,
            accept,
            behind,
            negated,
            has_backreference: self.backreferences > backreferences_before,
        });
        self.lookarounds.len() as u32 - 1
    }

    /// Returns the index of a class for `set`, which is added unless a recent one is equal.
    fn class(&mut self, set: &CharSet) -> u32 {
        let mut recent = self.classes.iter().rev().take(RECENT_CLASSES);
        if let Some(age) = recent.position(|class| class.set == *set) {
            return (self.classes.len() - 1 - age) as u32;
        }
        self.classes.push(Class::new(set, self.flags.unicode));
        self.classes.len() as u32 - 1
    }
}
