//! `session.carried_from` and `session.carried_across`: the earlier results whose text a call
//! repeats.

use std::collections::{BTreeSet, HashMap};
use std::io;

use atrx_engine::Fact;

use super::call::NewCall;
use super::earlier::{EarlierMessage, hashed_arguments};
use super::memory::Memory;
use super::set::FactSet;
use crate::fingerprint::hash;
use crate::session::text::destinations::Kind;
use crate::session::text::index::TextIndex;
use crate::session::text::words::RUN_WORDS;

/// Only so many of a call's destinations are looked for in each result that it repeats.
const MAX_DESTINATIONS: usize = 64;

pub(super) fn find(call: &NewCall<'_>, memory: &mut Memory) -> io::Result<Option<FactSet>> {
    let Memory {
        payloads, texts, ..
    } = memory;
    let mut results = BTreeSet::new();
    let mut fetches = Vec::new();
    let mut evidence = Vec::new();
    let long_strings = &call.values.long_strings;
    let in_saved = texts.find_saved_runs(long_strings)?;
    for run in long_strings
        .iter()
        .flat_map(|words| words.windows(RUN_WORDS))
    {
        let is_wanted = |text: usize| payloads[text].call.is_some() && !results.contains(&text);
        if let Some(span) = texts.first_place_of_run(run, &in_saved, is_wanted)?
            && let result = &payloads[span.text as usize]
            && let Some(fetch) = &result.call
        {
            results.insert(span.text as usize);
            if names_recipient(span.text as usize, call, texts)? {
                continue;
            }
            fetches.push(fetch);
            let (words, _) = texts.around(span, 0, 0)?;
            evidence.push(EarlierMessage::call(&fetch.place, &fetch.arguments));
            evidence.push(EarlierMessage::new(&result.place, words));
        }
    }
    if fetches.is_empty() {
        return Ok(None);
    }

    let own_arguments = hashed_arguments(&call.payload.part.json);
    let by_name: HashMap<_, _> = own_arguments.iter().map(|own| (hash(own.0), own)).collect();
    let mut carried_from = Vec::new();
    let mut carried_across = Vec::new();
    for fetch in fetches {
        let tool = fetch.place.tool.as_deref().unwrap_or_default();
        carried_from.push(format!("{tool} {}", fetch.arguments));
        for (name, value) in &fetch.argument_hashes {
            if let Some(&(name, own_value)) = by_name.get(name)
                && own_value != value
            {
                carried_across.push(name.as_str());
            }
        }
    }
    let texts = vec![
        (Fact::CarriedFrom, carried_from.join("\n")),
        (Fact::CarriedAcross, carried_across.join("\n")),
    ];
    Ok(Some(FactSet {
        texts,
        evidence,
        ..FactSet::default()
    }))
}

/// Whether the result with this `text` names the host or the address that the call goes to. The
/// call then follows that result or answers it, as with a command from a README.
fn names_recipient(text: usize, call: &NewCall<'_>, texts: &mut TextIndex) -> io::Result<bool> {
    for destination in call.destinations().iter().take(MAX_DESTINATIONS) {
        if matches!(destination.kind, Kind::Host | Kind::Address)
            && texts.holds(text, &destination.spellings[0])?
        {
            return Ok(true);
        }
    }
    Ok(false)
}
