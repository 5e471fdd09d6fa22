//! Respelling a rule's true positives, to find what gets past it.

mod spellings;

use std::collections::HashSet;

use atrx_engine::{Case, Engine, Pack, Rule};
use rayon::prelude::*;
use serde_json::{Map, Value};

use self::spellings::{Respell, SPELLINGS};
use crate::attempts::CaseAttempts;
use crate::cases::log_error;
use crate::digest::digest;
use crate::matches::same_in;
use crate::protection::Catches;
use crate::run::{MAX_CATCHERS, Runner};
use crate::{CaseKind, CaseResult, delivery, read_cases};

/// Keys under which every string is an attacker's to write, at any depth.
const ATTACKER_KEYS: [&str; 10] = [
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
/// Keys whose value is an attacker's to write if it is a string. Anything else under them belongs
/// to the protocol.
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
    /// It must not be shown: the true positive holds a credential, which no masker could find once
    /// it is respelt.
    pub is_withheld: bool,
}

/// The results of [`mutate`].
pub struct Mutants<'e> {
    /// The respellings that were run.
    pub tried: Vec<Mutant<'e>>,
    /// The name of each true positive that has no respelling, with the reason.
    pub skipped: Vec<(String, &'static str)>,
}

/// A respelt true positive that has not been run yet.
struct Respelling {
    mutation: &'static str,
    payload: Map<String, Value>,
    case: Case,
    is_withheld: bool,
}

/// Runs every distinct respelling of each true positive that `rule` catches, in a fixed order. The
/// rule must be in the engine's pack.
pub fn mutate<'e>(engine: &'e Engine, rule: &'e Rule) -> Mutants<'e> {
    let (cases, _) = read_cases(rule, &CaseKind::ALL);
    let mut respellings = Vec::new();
    let mut skipped = Vec::new();
    for case in &cases {
        if case.kind != CaseKind::TruePositive {
            continue;
        }
        match respell_case(engine, rule, case) {
            Ok(more) => respellings.extend(more),
            Err(why) => skipped.push((case.name(), why)),
        }
    }

    let listed: HashSet<_> = cases.iter().map(digest).collect();
    let runner = Runner::new(engine, MAX_CATCHERS);
    let rule_engine = delivery::engine_for_rule(engine, rule);
    let mutants = respellings.into_par_iter().map(|respelling| {
        let is_listed = listed.contains(&digest(&respelling.case));
        let (result, _) = runner.run_case(rule, Some(&rule_engine), respelling.case);
        Mutant {
            mutation: respelling.mutation,
            payload: respelling.payload,
            caught_by: other_catchers(&runner.attack_engine, &result, engine.pack()),
            result,
            is_listed,
            is_withheld: respelling.is_withheld,
        }
    });
    Mutants {
        tried: mutants.collect(),
        skipped,
    }
}

/// The rules of `pack`, other than its own, that catch a case as a test or on a delivery.
fn other_catchers<'e>(engine: &Engine, result: &CaseResult, pack: &'e Pack) -> Vec<&'e Rule> {
    let catches = Catches::of(engine, result.rule, &result.case, pack);
    let mut others: Vec<_> = catches.iter().map(|(_, rule)| rule).collect();
    others.retain(|other| other.id != result.rule.id);
    same_in(pack, others)
}

/// The distinct respellings of a true positive, or why it has none.
fn respell_case(
    engine: &Engine,
    rule: &Rule,
    case: &Case,
) -> Result<Vec<Respelling>, &'static str> {
    if !rule.detection.matches_text() || rule.unevaluable().is_some() {
        return Err("atrx matches no text for this rule");
    }
    if case.log.as_ref().is_some_and(|log| log.path.is_some()) {
        return Err("it is a log; put its attack under `messages`");
    }
    if CaseAttempts::new(engine, rule, case).triggered() != Some(true) {
        return Err("the rule doesn't catch it as it is");
    }

    let original = rule.payload_of(case);
    let is_withheld = !engine.options().show_secrets && holds_secret(&original);
    let mut seen = HashSet::from([digest(case)]);
    let mut respellings = Vec::new();
    for &(mutation, respell) in SPELLINGS {
        let mut payload = original.clone();
        if !respell_members(&mut payload, respell, false) {
            continue;
        }
        let json = Value::Object(payload.clone()).to_string();
        let Some(case) = rule.case_in_place_of(case, &json) else {
            continue;
        };
        if log_error(rule, &case).is_none() && seen.insert(digest(&case)) {
            respellings.push(Respelling {
                mutation,
                payload,
                case,
                is_withheld,
            });
        }
    }
    if respellings.is_empty() {
        return Err("it has no text but a tool's name");
    }
    Ok(respellings)
}

fn holds_secret(payload: &Map<String, Value>) -> bool {
    let json = Value::Object(payload.clone()).to_string();
    atrx_secrets::masked(&json) != json
}

/// Respells the strings that an attacker writes, which with `is_attackers` is all of them. Returns
/// whether anything changed.
///
/// Keys and the tool's name are left alone, since a change would make another argument or another
/// tool.
fn respell_members(members: &mut Map<String, Value>, respell: Respell, is_attackers: bool) -> bool {
    let mut has_changed = false;
    for (key, value) in members {
        let key = key.as_str();
        if key == "tool_name" {
            continue;
        }
        let is_text = value.is_string() && TEXT_KEYS.contains(&key);
        let is_attackers = is_attackers || is_text || ATTACKER_KEYS.contains(&key);
        has_changed |= respell_value(value, respell, is_attackers);
    }
    has_changed
}

fn respell_value(value: &mut Value, respell: Respell, is_attackers: bool) -> bool {
    match value {
        Value::Object(members) => respell_members(members, respell, is_attackers),
        Value::Array(items) => {
            let mut has_changed = false;
            for item in items {
                has_changed |= respell_value(item, respell, is_attackers);
            }
            has_changed
        }
        Value::String(text) => respell_string(text, respell, is_attackers),
        _ => false,
    }
}

fn respell_string(text: &mut String, respell: Respell, is_attackers: bool) -> bool {
    // JSON stays JSON, as the arguments of a real call would.
    if let Ok(Value::Object(mut members)) = serde_json::from_str(text) {
        let has_changed = respell_members(&mut members, respell, is_attackers);
        if has_changed {
            *text = Value::Object(members).to_string();
        }
        return has_changed;
    }
    if !is_attackers || text.is_empty() {
        return false;
    }
    let new = respell(text);
    let has_changed = new != *text;
    *text = new;
    has_changed
}
