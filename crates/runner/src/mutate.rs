//! Respelling a rule's true positives, to find what gets past it.

mod spellings;

use std::collections::HashSet;

use atrx_engine::{Case, Engine, Rule};
use atrx_logs::Scanner;
use rayon::prelude::*;
use serde_json::{Map, Value};

use self::spellings::{Respell, SPELLINGS};
use crate::cases::unread;
use crate::gate::digest;
use crate::run::{ENOUGH, Runner};
use crate::trial::Trial;
use crate::{CaseKind, CaseResult, delivery, read_cases};

/// Keys under which every string is an attacker's to write, at any depth.
const FREE_KEYS: [&str; 10] = [
    "input",
    "user_input",
    "tool_args",
    "tool_response",
    "tool_description",
    "agent_output",
    "args",
    "arguments",
    "tool_input",
    "structuredContent",
];
/// Keys whose own string is, though what else is under them belongs to the protocol.
const TEXT_KEYS: [&str; 6] = [
    "content",
    "text",
    "description",
    "instructions",
    "message",
    "output",
];

/// One respelling of a true positive.
pub struct Mutant<'e> {
    /// Its name, such as `whitespace`.
    pub mutation: &'static str,
    /// The keys of a case that holds it.
    pub payload: Map<String, Value>,
    /// That case, run in the place of the true positive.
    pub result: CaseResult<'e>,
    /// The other rules that catch it, as a test or on a delivery, by id.
    pub caught_by: Vec<&'e Rule>,
    /// One of the rule's cases already holds it.
    pub is_listed: bool,
    /// It must not be shown: the true positive holds a credential, which no masker could find once it is respelt.
    pub is_withheld: bool,
}

/// Every distinct respelling of each true positive that `rule`, of the engine's pack, catches; in a fixed order.
/// Then, for each true positive that has none, its name and why.
pub fn mutate<'e>(
    engine: &'e Engine,
    rule: &'e Rule,
) -> (Vec<Mutant<'e>>, Vec<(String, &'static str)>) {
    let (cases, _) = read_cases(rule, &CaseKind::ALL);
    let listed = HashSet::<_>::from_iter(cases.iter().map(digest));
    let (runner, alone) = (Runner::new(engine, ENOUGH), delivery::alone(engine, rule));
    let mutant = |((mutation, payload, case), is_withheld): (Variant, bool)| {
        let (scan, is_listed) = (
            delivery::scan(Scanner::new(&runner.for_attacks), &case),
            listed.contains(&digest(&case)),
        );
        let (result, _) = runner.case(rule, Some(&alone), case);
        let others = scan
            .findings()
            .map(|finding| &*finding.rule)
            .chain(result.also_matched_by.iter().copied());
        let caught_by =
            delivery::same_in(engine.pack(), others.filter(|other| other.id != rule.id));
        Mutant {
            mutation,
            payload,
            result,
            caught_by,
            is_listed,
            is_withheld,
        }
    };
    let (mut variants, mut skipped) = (Vec::new(), Vec::new());
    for case in cases
        .iter()
        .filter(|case| case.kind == CaseKind::TruePositive)
    {
        match respellings(engine, rule, case) {
            Ok(more) => {
                let is_withheld = !engine.options().show_secrets && holds_secret(rule, case);
                variants.extend(more.into_iter().map(|variant| (variant, is_withheld)));
            }
            Err(why) => skipped.push((case.name(), why)),
        }
    }
    (variants.into_par_iter().map(mutant).collect(), skipped)
}

type Variant = (&'static str, Map<String, Value>, Case);

fn holds_secret(rule: &Rule, case: &Case) -> bool {
    let payload = Value::Object(rule.payload_of(case)).to_string();
    atrx_secrets::masked(&payload) != payload
}

fn respellings(engine: &Engine, rule: &Rule, case: &Case) -> Result<Vec<Variant>, &'static str> {
    if !rule.detection.matches_text() || rule.unevaluable().is_some() {
        return Err("atrx matches no text for this rule");
    } else if case.log.as_ref().is_some_and(|log| log.path.is_some()) {
        return Err("it is a log; put its attack under `messages`");
    } else if Trial::new(engine, rule, case).triggered() != Some(true) {
        return Err("the rule doesn't catch it as it is");
    }
    let (original, mut seen) = (rule.payload_of(case), HashSet::from([digest(case)]));
    let variants = Vec::from_iter(SPELLINGS.iter().filter_map(|&(name, respell)| {
        let mut payload = original.clone();
        respell_members(&mut payload, respell, false).then_some(())?;
        let case = rule.case_in_place_of(case, &Value::Object(payload.clone()).to_string())?;
        (unread(rule, &case).is_none() && seen.insert(digest(&case)))
            .then_some((name, payload, case))
    }));
    if variants.is_empty() {
        Err("it has no text but a tool's name")
    } else {
        Ok(variants)
    }
}

/// Returns whether anything changed. Another name would be another tool, and another key another argument.
fn respell_members(members: &mut Map<String, Value>, respell: Respell, is_free: bool) -> bool {
    let changed = members
        .iter_mut()
        .filter(|(key, _)| *key != "tool_name")
        .map(|(key, value)| {
            let is_text = value.is_string() && TEXT_KEYS.contains(&key.as_str());
            respell_value(
                value,
                respell,
                is_free || is_text || FREE_KEYS.contains(&key.as_str()),
            )
        });
    changed.fold(false, |any, one| any | one)
}

fn respell_value(value: &mut Value, respell: Respell, is_free: bool) -> bool {
    match value {
        Value::Object(members) => respell_members(members, respell, is_free),
        Value::Array(items) => items.iter_mut().fold(false, |any, item| {
            any | respell_value(item, respell, is_free)
        }),
        Value::String(text) => {
            let new = match serde_json::from_str(text) {
                // JSON stays JSON, as the arguments of a real call would.
                Ok(mut inner @ Value::Object(_)) => {
                    respell_value(&mut inner, respell, is_free).then(|| inner.to_string())
                }
                _ => is_free
                    .then(|| respell(text))
                    .filter(|new| new != text && !text.is_empty()),
            };
            new.map(|new| *text = new).is_some()
        }
        _ => false,
    }
}
