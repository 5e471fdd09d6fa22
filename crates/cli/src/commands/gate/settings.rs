//! `[gate]` in `atrx.toml`.

use std::sync::Arc;

use atrx_engine::Source;
use atrx_runner::Waiver;
use serde::Deserialize;
use toml::Spanned;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    waivers: Vec<Spanned<Entry>>,
    /// The file that the waivers are in, for pointing at an unused one.
    #[serde(skip)]
    source: Option<Arc<Source>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    attack: Option<String>,
    rule: Option<String>,
    #[serde(default)]
    reason: String,
}

impl Settings {
    /// Ties the waivers to their file. Gives the place and the fault of the first that is not whole.
    pub(crate) fn check(&mut self, source: &Source) -> Result<(), (std::ops::Range<usize>, &'static str)> {
        self.source = Some(Arc::new(Source::new(source.name(), source.text())));
        self.waivers.iter().try_for_each(|entry| match entry.get_ref() {
            Entry { attack: None, rule: None, .. } => {
                Err((entry.span(), "a waiver needs an `attack` or a `rule`"))
            }
            Entry { reason, .. } if reason.trim().is_empty() => {
                Err((entry.span(), "a waiver needs a `reason` that says why the loss is accepted"))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn waivers(&self) -> Vec<Waiver> {
        let waiver = |entry: &Spanned<Entry>| {
            let Entry { attack, rule, reason } = entry.get_ref();
            Some(Waiver {
                attack: attack.clone(),
                rule: rule.clone(),
                reason: crate::words::one_line(reason),
                source: self.source.clone()?,
                span: entry.span(),
            })
        };
        self.waivers.iter().filter_map(waiver).collect()
    }
}
