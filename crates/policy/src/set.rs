//! Policies, checked together.

use std::fmt;

use atrx_source::{Diagnostic, Source};

use crate::scope::Scope;
use crate::{Call, Error, Violation, file};

/// A check on tool calls.
pub trait Policy: Send + Sync {
    /// What is wrong with the call. Nothing means that this policy lets it through.
    fn check(&self, call: &Call) -> Vec<Violation>;
}

/// Policies that a call must all pass.
#[derive(Default)]
pub struct PolicySet {
    pub(crate) policies: Vec<Box<dyn Policy>>,
    /// The type and the scope of each that came from a file.
    pub(crate) scopes: Vec<(&'static str, Scope)>,
}

impl PolicySet {
    /// A set with no policies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a policy file's text. Errors call the file `name`.
    pub fn from_yaml(name: &str, text: &str) -> Result<Self, Error> {
        let body = text.trim_start_matches('\u{feff}');
        Self::from_source(Source::new(name, body))
            .map_err(|fault| Error::in_file(fault, text.len() - body.len()))
    }

    /// As [`Self::from_yaml`], with an error that can show its line.
    #[doc(hidden)]
    pub fn from_source(source: Source) -> Result<Self, Diagnostic> {
        file::read(&source.into())
    }

    /// Adds a policy.
    pub fn push(&mut self, policy: impl Policy + 'static) {
        self.policies.push(Box::new(policy));
    }

    /// How many policies there are.
    pub fn len(&self) -> usize {
        self.policies.len()
    }

    /// Whether there are no policies.
    pub fn is_empty(&self) -> bool {
        self.policies.is_empty()
    }

    /// Every policy's violations, in the policies' order. None repeats a credential.
    pub fn check(&self, call: &Call) -> Vec<Violation> {
        let mut violations: Vec<_> = self
            .policies
            .iter()
            .flat_map(|policy| policy.check(call))
            .collect();
        // The built-in policies see to this themselves, but a user's own may not.
        for violation in &mut violations {
            for text in [&mut violation.reason, &mut violation.argument] {
                *text = atrx_secrets::masked(text).into_owned();
            }
        }
        violations
    }
}

impl fmt::Debug for PolicySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PolicySet")
            .field("len", &self.len())
            .finish()
    }
}
