//! The `credentials` policy.

use crate::scope::{Scope, narrowable};
use crate::walk::{self, Lists};
use crate::{Call, Category, Policy, Violation, secrets};

/// Refuses text that has the shape of a key or token. Its reason names the kind, never the secret.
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
        walk::check(Self::TYPE, &self.scope, call, Lists::ItemByItem, |piece, _| {
            let found = piece.texts().iter().find_map(|text| secrets::find(text));
            found.map_or(Ok(()), |what| {
                Err((Category::Credential, format!("the text holds what looks like {what}")))
            })
        })
    }
}
