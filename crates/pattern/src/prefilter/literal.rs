//! Short strings of symbols, and sets of them.
//!
//! A literal is packed into one integer, so that joining, shortening and comparing literals
//! allocate nothing. A set that grows too large shortens its literals until enough of them are
//! equal, which loses precision but never a match.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::symbol::SPACE;

/// The lengths that the table looks for. A literal is cut down to one of them.
pub(super) const LENGTHS: [usize; 8] = [1, 2, 3, 4, 5, 6, 8, 12];
pub(super) const MAX_LENGTH: usize = 12;

/// The symbols are packed from the highest byte down and followed by zeros, so literals sort as
/// strings do. A small number, whose highest byte is zero, stands for a token or a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal(u128);

/// It is stored with its bytes reversed, which makes a short literal a small number.
impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.swap_bytes().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        u128::deserialize(from).map(|reversed| Self(reversed.swap_bytes()))
    }
}

pub(super) enum LiteralKind {
    /// A string of symbols.
    Symbols,
    /// Any [`TOKEN_LENGTH`](super::symbol::TOKEN_LENGTH) token symbols in a row.
    Token,
    /// Any unit of this [`page`](super::symbol::page).
    Page(u16),
}

impl Literal {
    pub(super) const EMPTY: Self = Self(0);
    pub(super) const TOKEN: Self = Self(1);

    pub(super) fn page(page: u16) -> Self {
        Self(u128::from(page) + 2)
    }

    pub(super) fn kind(self) -> LiteralKind {
        match self.0 {
            1 => LiteralKind::Token,
            page @ 2..0x1_0000 => LiteralKind::Page(page as u16 - 2),
            _ => LiteralKind::Symbols,
        }
    }

    pub(super) fn new(symbols: impl DoubleEndedIterator<Item = u8>) -> Self {
        let mut packed = 0;
        for symbol in symbols.rev() {
            packed = packed >> 8 | u128::from(symbol) << 120;
        }
        Self(packed).truncated(MAX_LENGTH)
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

    /// Appends `next` to a literal that is not empty. Two spaces that meet become one, as they do
    /// in a text.
    fn concat(self, next: Self) -> Self {
        let joins_spaces = next.starts_with_space() && self.symbols()[self.len() - 1] == SPACE;
        let start = self.len() - usize::from(joins_spaces);
        Self(self.0 | next.0 >> (8 * start)).truncated(MAX_LENGTH)
    }

    fn shared_length(self, other: Self) -> usize {
        (self.0 ^ other.0).leading_zeros() as usize / 8
    }
}

/// Literals of which the text at some point of a match must start with one. They are sorted, and
/// none starts with another. The empty literal alone means that nothing is known.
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

    /// Drops each literal that starts with another.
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
        // Two neighbours that share n symbols stay distinct only at a length above n.
        let mut forks = [0; MAX_LENGTH + 1];
        for pair in self.0.windows(2) {
            forks[pair[0].shared_length(pair[1])] += 1;
        }
        let mut length = 0;
        let mut distinct = 1;
        for more in forks {
            distinct += more;
            if distinct > limit {
                break;
            }
            length += 1;
        }
        for literal in &mut self.0 {
            *literal = literal.truncated(length);
        }
        self.minimized()
    }

    /// Returns each of `heads`, none of which is empty, followed by each of these.
    pub(super) fn after(mut self, heads: &[Literal], limit: usize) -> Self {
        if let [head] = heads {
            for literal in &mut self.0 {
                *literal = head.concat(*literal);
            }
            return Self::new(self.0, limit);
        }
        let product = heads
            .iter()
            .flat_map(|head| self.0.iter().map(|next| head.concat(*next)));
        Self::new(product.collect(), limit)
    }

    pub(super) fn union(mut self, other: &Self, limit: usize) -> Self {
        self.0.extend_from_slice(&other.0);
        Self::new(self.0, limit)
    }

    /// Shortens each literal to one of [`LENGTHS`].
    pub(super) fn searchable(&self) -> Self {
        let fit = |literal: &Literal| {
            let length = LENGTHS.into_iter().rfind(|&length| length <= literal.len());
            literal.truncated(length.unwrap_or(0))
        };
        Self(self.0.iter().map(fit).collect()).minimized()
    }
}
