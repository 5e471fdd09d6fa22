//! `[gate]` in `atrx.toml`.

use std::ops::Range;
use std::sync::Arc;

use atrx_engine::SourceFile;
use atrx_runner::Waiver;
use serde::Deserialize;
use toml::Spanned;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GateSettings {
    waivers: Vec<Spanned<Entry>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    attack: Option<String>,
    rule: Option<String>,
    #[serde(default)]
    reason: String,
}

impl GateSettings {
    /// The waivers, tied to their file; or the place and the fault of the first that is not whole.
    pub(crate) fn waivers(
        &self,
        source: &Arc<SourceFile>,
    ) -> Result<Vec<Waiver>, (Range<usize>, &'static str)> {
        let waiver = |entry: &Spanned<Entry>| {
            let (
                Entry {
                    attack,
                    rule,
                    reason,
                },
                span,
            ) = (entry.get_ref().clone(), entry.span());
            if attack.is_none() && rule.is_none() {
                Err((span, "a waiver needs an `attack` or a `rule`"))
            } else if reason.trim().is_empty() {
                Err((
                    span,
                    "a waiver needs a `reason` that says why the loss is accepted",
                ))
            } else {
                Ok(Waiver {
                    attack,
                    rule,
                    reason: atrx_source::words::one_line(&reason),
                    source: source.clone(),
                    span,
                })
            }
        };
        self.waivers.iter().map(waiver).collect()
    }
}
