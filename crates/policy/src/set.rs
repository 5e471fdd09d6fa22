//! Policies, checked together.

use std::fmt;

use atrx_source::{Diagnostic, SourceFile};

use crate::call::Call;
use crate::file::{self, Declaration, Error};
use crate::policy::{Policy, Violation};

/// Policies that a call must all pass.
#[derive(Default)]
pub struct PolicySet {
    policies: Vec<Box<dyn Policy>>,
    /// There is one for each policy that came from a file, in the file's order.
    declarations: Vec<Declaration>,
}

impl PolicySet {
    /// The name that stands for the built-in policy where a file is expected.
    pub const BUILTIN: &str = "builtin";

    /// The built-in policy, which is an ordinary policy file.
    pub const BUILTIN_YAML: &str = include_str!("builtin.yaml");

    /// A set with no policies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a policy file's text. Errors call the file `name`.
    pub fn from_yaml(name: &str, text: &str) -> Result<Self, Error> {
        let body = text.trim_start_matches('\u{feff}');
        let bom_len = text.len() - body.len();
        Self::from_source(SourceFile::new(name, body)).map_err(|fault| Error::new(fault, bom_len))
    }

    /// As [`Self::from_yaml`], with an error that can show its line.
    pub fn from_source(source: SourceFile) -> Result<Self, Diagnostic> {
        let mut set = Self::new();
        for loaded in file::read(&source.into())? {
            set.policies.push(loaded.policy);
            set.declarations.push(loaded.declaration);
        }
        Ok(set)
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
        let mut violations = Vec::new();
        for policy in &self.policies {
            violations.extend(policy.check(call));
        }
        // The built-in policies see to this themselves, but a user's own may not.
        for violation in &mut violations {
            violation.reason = atrx_secrets::masked(&violation.reason).into_owned();
            violation.argument = atrx_secrets::masked(&violation.argument).into_owned();
        }
        violations
    }

    pub(crate) fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }
}

impl fmt::Debug for PolicySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PolicySet")
            .field("len", &self.len())
            .finish()
    }
}
