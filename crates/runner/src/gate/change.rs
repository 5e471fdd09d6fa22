//! A change to a pack: all that the gate's checks are given.

use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Diagnostic, Engine, SourceFile};

use super::pairing::Pairing;
use crate::benign::Corpus;
use crate::lint::LintLevels;

pub(super) struct Change<'a> {
    pub(super) base: Revision<'a>,
    pub(super) head: Revision<'a>,
    pub(super) pairing: Pairing<'a>,
    pub(super) levels: &'a LintLevels,
    pub(super) waivers: &'a [Waiver],
    pub(super) corpus: Option<&'a Corpus>,
}

/// A pack before or after a change.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    /// It runs the rules that loaded.
    pub engine: &'a Engine,
    /// The errors of those that didn't.
    pub load_errors: &'a [Diagnostic],
}

/// Permission to lose attacks. It covers those that fit all that it names, and none if it names
/// nothing.
#[derive(Clone, Debug)]
pub struct Waiver {
    /// An attack's digest: see [`GateFinding::attack`](crate::GateFinding::attack).
    pub attack: Option<String>,
    /// A rule that held or caught the attack in the base.
    pub rule: Option<String>,
    /// Why the loss is accepted.
    pub reason: String,
    /// The file that it is written in.
    pub source: Arc<SourceFile>,
    /// Its bytes there.
    pub span: Range<usize>,
}

/// An engine like this one that reports only its rules of these ids.
pub(super) fn narrowed<'i>(engine: &Engine, ids: impl IntoIterator<Item = &'i str>) -> Engine {
    Engine::new(engine.pack().narrow(ids), engine.options())
}
