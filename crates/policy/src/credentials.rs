//! The `credentials` policy.

use crate::scope::{Scope, narrowable};
use crate::walk::{self, Lists, Piece, Place, Verdict};
use crate::{Call, Category, Policy, Violation};

/// Refuses text that holds a credential, known by its shape or its label. Its reason names the kind, never the secret.
#[derive(Debug, Clone, Default)]
pub struct Credentials {
    scope: Scope,
}

narrowable!(Credentials);

impl Credentials {
    pub(crate) const TYPE: &str = "credentials";

    /// The policy, for every tool and argument.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Policy for Credentials {
    fn check(&self, call: &Call) -> Vec<Violation> {
        // One item is the more exact place, but only the whole list shows that `--password` comes before a value.
        let violations = walk::check(Self::TYPE, &self.scope, call, Lists::ItemByItem, judge);
        if !violations.is_empty() {
            return violations;
        }
        walk::check(
            Self::TYPE,
            &self.scope,
            call,
            Lists::AsWords,
            |piece, place| match piece {
                Piece::Words { .. } => judge(piece, place),
                _ => Ok(()),
            },
        )
    }
}

fn judge(piece: &Piece<'_>, place: Place<'_>) -> Verdict {
    match piece.secret(place) {
        Some((kind, true)) => Err((
            Category::Credential,
            format!("the text holds what looks like {kind}"),
        )),
        _ => Ok(()),
    }
}
