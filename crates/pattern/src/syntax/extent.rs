//! Bounds on what a part of a pattern can consume.

use super::{Atom, CharSet, Flags, Sequence, Term, UNBOUNDED, fold};

/// Every match consumes from `min` to `max` characters, all of them in `set`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extent {
    /// The characters.
    pub set: CharSet,
    /// The fewest.
    pub min: u32,
    /// The most, or [`UNBOUNDED`].
    pub max: u32,
}

impl Extent {
    pub(super) const ANYTHING: Self = Self {
        set: CharSet::ANY,
        min: 0,
        max: UNBOUNDED,
    };

    /// `text` is the [`super::Tree::text`] of the alternatives' tree.
    pub fn of(alternatives: &[Sequence], text: &[u8], flags: Flags) -> Self {
        let mut whole = Self {
            min: UNBOUNDED,
            ..Self::default()
        };
        for terms in alternatives {
            let (mut min, mut max) = (0_u32, 0_u32);
            for term in terms {
                let once = Self::of_atom(&term.atom, text, flags);
                min = min.saturating_add(once.min.saturating_mul(term.min));
                max = max.saturating_add(once.max.saturating_mul(term.max));
                whole.set.add_set(once.set);
            }
            (whole.min, whole.max) = (whole.min.min(min), whole.max.max(max));
        }
        whole
    }

    fn of_atom(atom: &Atom, text: &[u8], flags: Flags) -> Self {
        match atom {
            Atom::Text(range) => {
                let mut set = CharSet::default();
                text[range.clone()]
                    .iter()
                    .for_each(|&byte| set.add(byte.into(), byte.into()));
                if flags.ignore_case {
                    fold::add_cases(&mut set, flags.unicode);
                }
                Self {
                    set,
                    min: range.len() as u32,
                    max: range.len() as u32,
                }
            }
            Atom::Set(set) => Self {
                set: set.clone(),
                min: 1,
                max: 1,
            },
            Atom::Group { body, .. } => Self::of(body, text, flags),
            Atom::Backreference { extent, .. } => Self::clone(extent),
            Atom::Assert(_) | Atom::Look { .. } => Self::default(),
        }
    }
}

/// Narrows each backreference to the extent of its group, where that group has certainly matched before
/// it: as an earlier, required term of the same sequence or of one around it.
pub(super) fn bound_backreferences(
    alternatives: &mut [Sequence],
    (text, flags): (&[u8], Flags),
    matched: &mut [Option<Extent>],
) {
    for terms in alternatives {
        let mut own = Vec::new();
        for Term { atom, min, .. } in terms {
            match atom {
                Atom::Backreference { group, extent } => {
                    **extent = matched[*group as usize].clone().unwrap_or(Extent::ANYTHING);
                }
                Atom::Group { capture, body, .. } => {
                    bound_backreferences(body, (text, flags), matched);
                    if let Some(group) = capture.filter(|_| *min > 0) {
                        matched[group as usize] = Some(Extent::of(body, text, flags));
                        own.push(group as usize);
                    }
                }
                // The sweep doesn't enter a lookaround that has a backreference.
                _ => {}
            }
        }
        own.into_iter().for_each(|group| matched[group] = None);
    }
}
