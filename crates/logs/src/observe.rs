//! Looking over a scan's shoulder, to tell why a rule did or didn't fire. The verdicts are still its findings.

use std::ops::RangeInclusive;

use atrx_engine::Event;
use atrx_secrets::Masker;
use atrx_traffic::json::Value;
use atrx_traffic::{Form, Locator, Provenance};

use crate::masking::Secrets;

/// Is given the lines of each message or skill document, and its payloads, on the thread that examines it.
pub type Observer<'o> = dyn Fn(RangeInclusive<u64>, &[Payload<'_>]) + Sync + 'o;

/// One text of a message as rules see it: a part, or a layer of one.
#[non_exhaustive]
pub struct Payload<'m> {
    /// Its views.
    pub events: &'m [Event<'m>],
    /// What the part is.
    pub form: Form,
    /// The tool that the part calls or defines.
    pub tool: Option<&'m str>,
    /// The encodings that were undone, outermost first.
    pub layers: &'m [&'static str],
    /// Where the part is written.
    pub lines: RangeInclusive<u64>,
    /// It is a call or a definition for the second time, on the calling thread, as the rules that read facts see it.
    pub has_facts: bool,
    /// Those of its whole message.
    pub(crate) secrets: &'m Secrets,
}

impl Payload<'_> {
    /// Tells `masker` of the credentials in its message.
    pub fn teach(&self, masker: &mut Masker) {
        self.secrets.teach(masker);
    }
}

pub(crate) fn lines(value: Value<'_>, locator: &mut Locator<'_>) -> RangeInclusive<u64> {
    locator.line(value.offset())..=locator.line(value.offset() + value.raw().trim_end().len())
}

/// `sources` is parallel to `events`.
pub(crate) fn payloads<'m>(
    mut events: &'m [Event<'m>],
    sources: &[Provenance<'m>],
    secrets: &'m Secrets,
    locator: &mut Locator<'_>,
) -> Vec<Payload<'m>> {
    let identity = |source: &Provenance<'m>| (&raw const *source.part, source.layer.map(std::ptr::from_ref));
    // A part may have any number of layers, and its lines are counted once for each run of them.
    let mut last = None;
    let payloads = sources.chunk_by(|a, b| identity(a) == identity(b)).map(|group| {
        let Provenance { part, layer, .. } = group[0];
        last.take_if(|(known, _)| !std::ptr::eq(*known, part));
        Payload {
            events: events.split_off(..group.len()).unwrap_or_default(),
            form: part.form(),
            tool: part.tool_name(),
            layers: layer.map_or(&[], |layer| &layer.way.names),
            lines: last.get_or_insert_with(|| (&raw const *part, lines(part.at, locator))).1.clone(),
            has_facts: false,
            secrets,
        }
    });
    payloads.collect()
}
