//! The `credentials` policy, which refuses text that holds a credential.
//!
//! A credential is known by its shape or its label. The reason names its kind, never the secret.

use atrx_source::Diagnostic;
use serde::Deserialize;

use crate::call::Call;
use crate::entries::SettingError;
use crate::policy::{Category, Policy, Refusal, Violation};
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::walk::{self, Lists, Piece, Place};

/// The settings of `credentials`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools and arguments to check.
    #[serde(flatten)]
    pub scope: ScopeSettings,
}

impl PolicyType for Settings {
    const TYPE: &str = "credentials";
    const KEYS: &[&str] = &["tools", "arguments"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let scope = fields.scope()?;
        Ok(Self { scope })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        let scope = self.scope.build()?;
        Ok(Box::new(Credentials { scope }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

struct Credentials {
    scope: Scope,
}

impl Policy for Credentials {
    fn check(&self, call: &Call) -> Vec<Violation> {
        // One item of a list is the more exact place to report, so items are tried first.
        let violations = walk::check(
            Settings::TYPE,
            &self.scope,
            call,
            Lists::ItemByItem,
            check_piece,
        );
        if !violations.is_empty() {
            return violations;
        }
        // Only the whole list shows that `--password` comes before a value.
        walk::check(
            Settings::TYPE,
            &self.scope,
            call,
            Lists::AsWords,
            check_words,
        )
    }
}

fn check_words(piece: &Piece<'_>, place: Place<'_>) -> Result<(), Refusal> {
    match piece {
        Piece::Words { .. } => check_piece(piece, place),
        _ => Ok(()),
    }
}

fn check_piece(piece: &Piece<'_>, place: Place<'_>) -> Result<(), Refusal> {
    let text = piece.joined();
    let secrets = atrx_secrets::find_under(place.label, &text);
    if let Some(secret) = secrets.iter().find(|secret| secret.is_certain) {
        let reason = format!("the text holds what looks like {}", secret.kind);
        return Err(Refusal::new(Category::Credential, reason));
    }
    Ok(())
}
