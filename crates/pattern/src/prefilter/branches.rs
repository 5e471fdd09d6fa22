//! The branches of one pattern. Those of a saved pattern are decoded only if an index has to be
//! built, since they are most of a pack's size.

use std::sync::OnceLock;

use serde::ser::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::required::Branch;

#[derive(Debug)]
pub(crate) struct Branches {
    decoded: OnceLock<Vec<Branch>>,
    saved: Box<[u8]>,
    /// One of them has no cut.
    pub(crate) has_unfiltered: bool,
}

impl Branches {
    pub(crate) fn new(branches: Vec<Branch>) -> Self {
        Self {
            has_unfiltered: branches.iter().any(Branch::is_unfiltered),
            decoded: branches.into(),
            saved: Box::default(),
        }
    }

    pub(crate) fn all(&self) -> &[Branch] {
        let decode = || postcard::from_bytes(&self.saved).expect("this build saved them");
        self.decoded.get_or_init(decode)
    }
}

impl Serialize for Branches {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let saved = postcard::to_stdvec(self.all()).map_err(S::Error::custom)?;
        (self.has_unfiltered, saved).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Branches {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // Postcard writes a list of bytes just as it does a string of them.
        let (has_unfiltered, saved) = <(bool, &[u8])>::deserialize(from)?;
        Ok(Self {
            decoded: OnceLock::new(),
            saved: saved.into(),
            has_unfiltered,
        })
    }
}
