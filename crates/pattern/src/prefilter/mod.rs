//! Finds, in one pass, the few places where each of many patterns could match.
//!
//! Take `(?:send|post)\s+the.{0,40}api[_-]key`. Text and patterns are first read in a smaller
//! alphabet of [`symbol`]s, with no case, one digit, and one space for any run of whitespace. In
//! that alphabet every match must hold one of `send the` and `post the`, and must hold `api-key`.
//! Each of these two sets of [`literal`]s is a *cut*, and they lie at most 48 symbols apart;
//! [`required`] works that out.
//!
//! The [`table`] finds all literals of all patterns in a text. The [`scan`] then looks only at
//! patterns whose rarest cut is there, checks that their other cuts are near, and hands the matcher
//! the occurrences of whichever cut has the fewest in this text. A literal knows the *site* in the
//! pattern at which it starts, so the matcher carries on from there and needs no bound on the
//! length of a match.

mod bits;
mod branches;
mod crowd;
mod index;
mod literal;
mod occurrences;
mod rarity;
mod required;
mod scan;
mod symbol;
mod table;
mod window;

pub(crate) use branches::Branches;
pub(crate) use index::{Entry, Index};
pub(crate) use required::{ANYWHERE, required_literals};
pub(crate) use scan::{Anchor, END, Scanner};
