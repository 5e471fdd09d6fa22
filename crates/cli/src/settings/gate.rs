//! `[gate]` in `atrx.toml`.

use std::ops::Range;
use std::sync::Arc;

use atrx_engine::SourceFile;
use atrx_runner::{GateKind, Waiver, gate_kinds};
use atrx_source::words;
use serde::Deserialize;
use toml::Spanned;

/// The table as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GateTable {
    deny: Vec<Spanned<String>>,
    waivers: Vec<Spanned<WaiverTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaiverTable {
    kind: Option<Spanned<String>>,
    attack: Option<String>,
    rule: Option<String>,
    file: Option<String>,
    #[serde(default)]
    reason: String,
}

/// The table once it is checked.
#[derive(Default)]
pub(crate) struct GateSettings {
    /// The kinds whose notes are regressions.
    pub(crate) denied: Vec<&'static GateKind>,
    pub(crate) waivers: Vec<Waiver>,
}

/// The place of a wrong setting, and what is wrong with it.
type Fault = (Range<usize>, String);

impl GateTable {
    pub(crate) fn check(&self, source: &Arc<SourceFile>) -> Result<GateSettings, Fault> {
        let waivers = self.waivers.iter().map(|table| waiver(table, source));
        Ok(GateSettings {
            denied: self.deny.iter().map(kind_named).collect::<Result<_, _>>()?,
            waivers: waivers.collect::<Result<_, _>>()?,
        })
    }
}

fn waiver(spanned: &Spanned<WaiverTable>, source: &Arc<SourceFile>) -> Result<Waiver, Fault> {
    let span = spanned.span();
    let table = spanned.get_ref();
    // Every path ends with an empty one.
    let file = table.file.clone().filter(|file| !file.is_empty());
    if table.attack.is_none() && table.rule.is_none() && file.is_none() {
        return Err((
            span,
            "a waiver needs an `attack`, a `rule` or a `file`".into(),
        ));
    }
    if table.reason.trim().is_empty() {
        let cause = "a waiver needs a `reason` that says why the regression is accepted";
        return Err((span, cause.into()));
    }
    Ok(Waiver {
        kind: table.kind.as_ref().map(kind_named).transpose()?,
        attack: table.attack.clone(),
        rule: table.rule.clone(),
        file,
        reason: words::one_line(&table.reason),
        source: source.clone(),
        span,
    })
}

fn kind_named(name: &Spanned<String>) -> Result<&'static GateKind, Fault> {
    let code = name.get_ref();
    if let Some(kind) = gate_kinds().find(|kind| kind.code == code) {
        return Ok(kind);
    }
    let suggestion = words::did_you_mean(code, gate_kinds().map(|kind| kind.code));
    let help = suggestion.unwrap_or_else(|| "a lint's level is set under `[lints]`".into());
    Err((
        name.span(),
        format!("the gate has no kind `{code}`; {help}"),
    ))
}
