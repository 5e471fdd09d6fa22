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

#[derive(Deserialize)]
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
        let mut waivers = Vec::new();
        for spanned in &self.waivers {
            let span = spanned.span();
            let table = spanned.get_ref();
            if table.attack.is_none() && table.rule.is_none() {
                return Err((span, "a waiver needs an `attack` or a `rule`"));
            }
            if table.reason.trim().is_empty() {
                let cause = "a waiver needs a `reason` that says why the loss is accepted";
                return Err((span, cause));
            }
            waivers.push(Waiver {
                attack: table.attack.clone(),
                rule: table.rule.clone(),
                reason: atrx_source::words::one_line(&table.reason),
                source: source.clone(),
                span,
            });
        }
        Ok(waivers)
    }
}
