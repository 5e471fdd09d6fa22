//! All the settings of a scan. [`Scanner`](crate::Scanner) sets and documents each.

use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use atrx_engine::Engine;
use atrx_policy::PolicySet;
use atrx_traffic::Limits;

use crate::baseline::Baseline;
use crate::explain::ExplainRequest;
use crate::ignore::Ignore;
use crate::own_host::OwnHost;
use crate::period::Period;
use crate::pseudonyms::Pseudonyms;

#[derive(Clone, Copy)]
pub(crate) struct ScanConfig<'e> {
    pub(crate) engine: &'e Engine,
    pub(crate) policies: Option<&'e PolicySet>,
    pub(crate) ignores: &'e [Ignore],
    pub(crate) baseline: Option<&'e Baseline>,
    pub(crate) own_hosts: &'e [OwnHost],
    pub(crate) period: Period,
    pub(crate) session: Option<&'e str>,
    /// It is set if the scan is redacted.
    pub(crate) pseudonyms: Option<&'e Pseudonyms>,
    pub(crate) reads_conversation: bool,
    pub(crate) lists_calls: bool,
    pub(crate) counts_each_file: bool,
    pub(crate) explain: Option<ExplainRequest>,
    pub(crate) lists_fields: bool,
    pub(crate) limits: Limits,
    pub(crate) jobs: usize,
    pub(crate) time: Option<SystemTime>,
    pub(crate) stop: Option<&'e AtomicBool>,
}
