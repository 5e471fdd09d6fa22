//! Turns a syntax tree into a graph.

use super::graph::{ByteSet, Class, Edge, Edges, GOAL, Graph, Label, Look, START, State};
use crate::syntax::{Atom, CharSet, Extent, Flags, Sequence, Term, Tree, UNBOUNDED};
use crate::text::{KELVIN, LONG_S, stand_in};

const fn fold_table(ignore_case: bool, unicode: bool) -> [u8; 256] {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            KELVIN if unicode => b'k',
            LONG_S if unicode => b's',
            other if ignore_case => other.to_ascii_lowercase(),
            other => other,
        };
        byte += 1;
    }
    table
}

static FOLDS: [[u8; 256]; 3] = [
    fold_table(false, false),
    fold_table(true, false),
    fold_table(true, true),
];

/// Only a pattern that `is_unfiltered`, and so is tried on every text, is worth working out an alphabet for.
pub(crate) fn compile(tree: Tree, flags: Flags, is_unfiltered: bool) -> Graph {
    let mut builder = Builder {
        flags,
        captures: tree.has_backreference,
        backward: false,
        backreferences: 0,
        states: 2,
        slots: 3 * (tree.groups + 1),
        edges: Vec::with_capacity(64),
        mirrors: Vec::new(),
        classes: Vec::new(),
        looks: Vec::new(),
        sites: Vec::with_capacity(64),
    };
    builder.alternatives(&tree.alternatives, START, GOAL);
    let Builder {
        states,
        slots,
        mut edges,
        mirrors,
        classes,
        looks,
        mut sites,
        ..
    } = builder;
    let extent = if is_unfiltered {
        Extent::of(&tree.alternatives, &tree.text, flags)
    } else {
        Extent::default()
    };
    // Of a repeated group's copies, the first is the one that every match goes through.
    sites.sort_by_key(|site| site.0);
    sites.dedup_by_key(|site| site.0);
    let outgoing = Edges::new(
        states as usize,
        edges
            .iter()
            .map(|&(from, to, label)| (from, Edge { to, label })),
    );
    mirrors
        .into_iter()
        .for_each(|(edge, from, to)| edges[edge] = (from, to, Label::Empty));
    Graph {
        flags,
        has_backreference: tree.has_backreference,
        outgoing,
        incoming: Edges::new(
            states as usize,
            edges
                .iter()
                .map(|&(to, from, label)| (from, Edge { to, label })),
        ),
        text: tree.text,
        fold: &FOLDS[if flags.ignore_case {
            1 + usize::from(flags.unicode)
        } else {
            0
        }],
        classes,
        looks,
        slots: slots as usize,
        alphabet: bytes_of(&extent.set),
        min_length: extent.min as usize,
        anchors_seen: 0.into(),
        sites,
    }
}

/// Each method joins `from` to `to`, and adds no edge into `from` or out of `to`, so states can be shared.
struct Builder {
    flags: Flags,
    captures: bool,
    backward: bool,
    backreferences: usize,
    states: u32,
    /// Three for each group (where it began, and its last capture), then one for each repeat that needs it.
    slots: u32,
    edges: Vec<(State, State, Label)>,
    /// Edges, each with the two states that it joins in its stead when the graph is read against its edges.
    ///
    /// A group with optional copies may be left after any. Read backward, that would enter every copy at once. So
    /// there the group is entered before any copy and left after the last, which matches the same texts.
    mirrors: Vec<(usize, State, State)>,
    classes: Vec<Class>,
    looks: Vec<Look>,
    sites: Vec<(u32, State)>,
}

impl Builder {
    fn state(&mut self) -> State {
        self.states += 1;
        self.states - 1
    }

    /// Adds an edge to a new state, and returns that.
    fn step(&mut self, from: State, label: Label) -> State {
        let to = self.state();
        self.edges.push((from, to, label));
        to
    }

    fn alternatives(&mut self, alternatives: &[Sequence], from: State, to: State) {
        for terms in alternatives {
            if terms.is_empty() {
                self.edges.push((from, to, Label::Empty));
            }
            let mut at = from;
            for step in 1..=terms.len() {
                let next = if step == terms.len() {
                    to
                } else {
                    self.state()
                };
                self.term(
                    &terms[if self.backward {
                        terms.len() - step
                    } else {
                        step - 1
                    }],
                    at,
                    next,
                );
                at = next;
            }
        }
    }

    fn term(&mut self, term: &Term, from: State, to: State) {
        self.sites.push((term.span.start as u32, from));
        let Term {
            atom,
            min,
            max,
            greedy,
            ..
        } = term;
        if let Atom::Set(set) = atom {
            let class = self.class(set);
            return self.edges.push((
                from,
                to,
                Label::Run {
                    class,
                    min: *min,
                    max: *max,
                    greedy: *greedy,
                },
            ));
        }
        let mut at = from;
        for copy in 1..=*min {
            let next = if copy == *max { to } else { self.state() };
            self.atom(atom, at, next);
            at = next;
        }
        if *max == UNBOUNDED {
            let again = self.step(at, Label::Empty);
            self.optional(term, again, again, to);
            return;
        }
        let first = at;
        for copy in min + 1..=*max {
            let next = if copy == *max { to } else { self.state() };
            let exit = self.optional(term, at, next, to);
            self.mirrors
                .extend((at != first).then_some((exit, first, at)));
            at = next;
        }
        if *max == 0 {
            self.edges.push((from, to, Label::Empty));
        }
    }

    /// One more repeat, to `next`, or none, to `out`. Returns the index of the edge for none.
    fn optional(&mut self, term: &Term, from: State, next: State, out: State) -> usize {
        let first_edge = self.edges.len();
        if !term.greedy {
            self.edges.push((from, out, Label::Empty));
        }
        if term.atom.can_be_empty() {
            let slot = self.slots;
            self.slots += 1;
            let (begun, done) = (self.step(from, Label::Save(slot)), self.state());
            self.atom(&term.atom, begun, done);
            self.edges.push((done, next, Label::EmptyCheck(slot)));
        } else {
            self.atom(&term.atom, from, next);
        }
        if !term.greedy {
            return first_edge;
        }
        self.edges.push((from, out, Label::Empty));
        self.edges.len() - 1
    }

    fn atom(&mut self, atom: &Atom, mut from: State, to: State) {
        let label = match atom {
            Atom::Text(range) => Label::Text {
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
            } => Label::Look(self.look(*behind, *negated, body)),
            Atom::Group {
                capture,
                captures,
                body,
            } => {
                if self.captures && !captures.is_empty() {
                    from = self.step(
                        from,
                        Label::ClearCaptures {
                            from: captures.start,
                            to: captures.end,
                        },
                    );
                }
                let Some(group) = capture.filter(|_| self.captures) else {
                    return self.alternatives(body, from, to);
                };
                let (begun, done) = (self.step(from, Label::Save(3 * group)), self.state());
                self.alternatives(body, begun, done);
                from = done;
                Label::Capture(group)
            }
        };
        self.edges.push((from, to, label));
    }

    fn look(&mut self, behind: bool, negated: bool, body: &[Sequence]) -> u32 {
        let (start, goal, before) = (self.state(), self.state(), self.backreferences);
        let outer = std::mem::replace(&mut self.backward, behind);
        self.alternatives(body, start, goal);
        self.backward = outer;
        self.looks.push(Look {
            start,
            goal,
            behind,
            negated,
            has_backreference: self.backreferences > before,
        });
        self.looks.len() as u32 - 1
    }

    fn class(&mut self, set: &CharSet) -> u32 {
        // Only the latest are compared, so that compiling stays linear.
        if let Some(back) = self
            .classes
            .iter()
            .rev()
            .take(8)
            .position(|class| class.set == *set)
        {
            return (self.classes.len() - 1 - back) as u32;
        }
        let bytes = bytes_of(set);
        let has_pairs =
            self.flags.unicode && set.wide().last().is_some_and(|range| range.1 > 0xFFFF);
        let wide = if set.wide() == CharSet::ANY.wide() {
            u64::MAX
        } else {
            0
        };
        let surely = ByteSet([bytes.0[0], bytes.0[1], wide, wide]);
        self.classes.push(Class {
            bytes,
            surely,
            set: set.clone(),
            is_everything: *set == CharSet::ANY,
            has_pairs,
        });
        self.classes.len() as u32 - 1
    }
}

fn bytes_of(set: &CharSet) -> ByteSet {
    let mut bytes = ByteSet([set.ascii() as u64, (set.ascii() >> 64) as u64, 0, 0]);
    for &(first, last) in set.wide() {
        if last - first > 32 || last > 0xFFFF {
            bytes.0[2..].fill(u64::MAX);
            break;
        }
        (first..=last).for_each(|unit| bytes.add(stand_in(unit as u16)));
    }
    bytes
}
