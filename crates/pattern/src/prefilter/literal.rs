//! Short strings of symbols, and sets of them.

use super::symbol::SPACE;

/// The lengths that the table looks for. A literal is cut down to one of them.
pub(super) const LENGTHS: [usize; 8] = [1, 2, 3, 4, 5, 6, 8, 12];
pub(super) const MAX_LENGTH: usize = 12;

/// Symbols from the highest byte down, then zeros, so that literals sort as strings do.
/// One that starts with a zero is no string, but stands for a feature of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal(u128);

pub(super) enum Feature {
    Symbols,
    Token,
    Page(u16),
}

impl Literal {
    pub(super) const EMPTY: Self = Self(0);
    pub(super) const TOKEN: Self = Self(1);

    pub(super) fn page(page: u16) -> Self {
        Self(u128::from(page) + 2)
    }

    pub(super) fn feature(self) -> Feature {
        match self.0 {
            1 => Feature::Token,
            page @ 2..0x1_0000 => Feature::Page(page as u16 - 2),
            _ => Feature::Symbols,
        }
    }

    pub(super) fn new(symbols: impl DoubleEndedIterator<Item = u8>) -> Self {
        Self(
            symbols
                .rev()
                .fold(0, |rest, symbol| rest >> 8 | u128::from(symbol) << 120),
        )
        .truncated(MAX_LENGTH)
    }

    pub(super) fn len(self) -> usize {
        16 - self.0.trailing_zeros() as usize / 8
    }

    pub(super) fn symbols(self) -> [u8; 16] {
        self.0.to_be_bytes()
    }

    pub(super) fn starts_with_space(self) -> bool {
        self.symbols()[0] == SPACE
    }

    fn truncated(self, length: usize) -> Self {
        Self(self.0 & !(u128::MAX >> (8 * length)))
    }

    fn then(self, next: Self) -> Self {
        let joins_spaces = next.starts_with_space() && self.symbols()[self.len() - 1] == SPACE;
        Self(self.0 | next.0 >> (8 * (self.len() - usize::from(joins_spaces))))
            .truncated(MAX_LENGTH)
    }

    fn shared_length(self, other: Self) -> usize {
        (self.0 ^ other.0).leading_zeros() as usize / 8
    }
}

/// Literals of which the text at some point of a match must start with one. They are sorted, and none
/// starts with another. The empty literal alone means that nothing is known.
#[derive(Clone, Debug, Default)]
pub(super) struct Prefixes(Vec<Literal>);

impl Prefixes {
    pub(super) fn unknown() -> Self {
        Self(vec![Literal::EMPTY])
    }

    pub(super) fn new(mut literals: Vec<Literal>, limit: usize) -> Self {
        literals.sort_unstable();
        Self(literals).minimized().limited(limit)
    }

    pub(super) fn literals(&self) -> &[Literal] {
        &self.0
    }

    fn minimized(mut self) -> Self {
        self.0
            .dedup_by(|longer, kept| longer.truncated(kept.len()) == *kept);
        self
    }

    /// Shortens the literals until no more than `limit` are left.
    pub(super) fn limited(mut self, limit: usize) -> Self {
        if self.0.len() <= limit {
            return self;
        }
        let mut forks = [0; MAX_LENGTH + 1];
        self.0
            .windows(2)
            .for_each(|pair| forks[pair[0].shared_length(pair[1])] += 1);
        let mut count = 1;
        let fits = |forks: &&usize| {
            count += **forks;
            count <= limit
        };
        let length = forks.iter().take_while(fits).count();
        self.0
            .iter_mut()
            .for_each(|literal| *literal = literal.truncated(length));
        self.minimized()
    }

    /// Each of `heads`, none of which is empty, followed by each of these.
    pub(super) fn after(mut self, heads: &[Literal], limit: usize) -> Self {
        if let [head] = heads {
            self.0
                .iter_mut()
                .for_each(|literal| *literal = head.then(*literal));
            return Self::new(self.0, limit);
        }
        Self::new(
            heads
                .iter()
                .flat_map(|head| self.0.iter().map(|next| head.then(*next)))
                .collect(),
            limit,
        )
    }

    pub(super) fn or(mut self, other: &Self, limit: usize) -> Self {
        self.0.extend_from_slice(&other.0);
        Self::new(self.0, limit)
    }

    /// The literals at the lengths that the table has.
    pub(super) fn searchable(&self) -> Self {
        let fit = |literal: &Literal| {
            literal.truncated(
                LENGTHS
                    .into_iter()
                    .rfind(|&length| length <= literal.len())
                    .unwrap_or(0),
            )
        };
        Self(self.0.iter().map(fit).collect()).minimized()
    }
}
