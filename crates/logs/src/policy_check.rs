//! One message's call, put to the policies.

use std::collections::HashSet;

use atrx_policy::{Call, Category, PolicySet, SeenNames, TreeNode, Value as Arguments, Violation};
use atrx_secrets::Quote;
use atrx_source::words::head;
use atrx_traffic::json::{Document, Value};
use atrx_traffic::{CallReading, Context, Locator, Message};
use serde::{Deserialize, Serialize};

use crate::alert::{Alert, AlertKind, BlockedCall};
use crate::fingerprint;
use crate::origin::Origin;

/// How much of the value at fault is quoted.
const MAX_VALUE_CHARACTERS: usize = 300;

/// What the policies said of one record of a call.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PolicyCheck {
    pub(crate) alerts: Vec<Alert>,
    /// The log holds only part of the call.
    pub(crate) is_cut: bool,
    /// The run takes it as the call is read.
    #[serde(skip)]
    pub(crate) usage: SeenNames,
}

impl PolicyCheck {
    /// Checks each of the `readings` of the call in `message`.
    pub(crate) fn of(
        policies: &PolicySet,
        message: &Message<'_>,
        readings: Vec<CallReading<'_>>,
        origin: &Origin,
        locator: &mut Locator<'_>,
    ) -> Option<Self> {
        let mut check = Self {
            is_cut: locator.is_cut() || message.value.is_past_limit(),
            ..Self::default()
        };
        if readings.is_empty() {
            // A call that is cut before its arguments is still not known to be allowed.
            let mut methods = message.value.all("method");
            if check.is_cut && methods.any(|method| method.raw() == "tools/call") {
                return Some(check);
            }
            return None;
        }
        let mut seen = HashSet::new();
        for reading in &readings {
            let (arguments, is_whole) = arguments(reading);
            check.is_cut |= !is_whole;
            let mut call = Call::new(name_as_called(reading.tool, &message.context), arguments);
            call.folder = message.context.folder.as_deref().map(String::from);
            check.usage.add(policies, &call);
            let violations = policies.check(&call);
            if violations.is_empty() {
                continue;
            }
            let digest = fingerprint::of_texts(&[reading.tool, reading.text]);
            let path = locator.path(message, reading.at);
            let origin =
                origin.of_payload(locator.line(reading.at.offset()), &path, Some(reading.tool));
            for violation in violations {
                let fingerprint = fingerprint::of_texts(&[
                    &digest,
                    &violation.policy,
                    violation.category.as_str(),
                    &violation.argument,
                ]);
                // Several readings of one call may have the same violation.
                if !seen.insert((fingerprint.clone(), violation.reason.clone())) {
                    continue;
                }
                let blocked = BlockedCall {
                    quote: value_at_fault(&violation, &call.arguments, reading.text),
                    violation,
                    value: None,
                    cut_short: false,
                };
                let kind = AlertKind::Blocked(Box::new(blocked));
                check
                    .alerts
                    .push(Alert::new(origin.clone(), fingerprint, kind));
            }
        }
        // A later reading may show that the call is cut, which holds for the earlier ones too.
        for alert in &mut check.alerts {
            if let AlertKind::Blocked(blocked) = &mut alert.kind {
                blocked.cut_short = check.is_cut;
            }
        }
        Some(check)
    }
}

/// An agent, and so its hook and its policies, know a tool by a name that has the server's in it.
fn name_as_called(tool: &str, context: &Context<'_>) -> String {
    match &context.server {
        Some(server) if context.record_kind.is_some() => format!("mcp__{server}__{tool}"),
        _ => tool.to_owned(),
    }
}

/// Quotes the text at the violation's path, or else all of the arguments' `json`. Returns `None` if
/// the quote could show a secret.
fn value_at_fault(violation: &Violation, arguments: &Arguments, json: &str) -> Option<Quote> {
    if matches!(
        violation.category,
        Category::Credential | Category::SensitiveKeyword
    ) {
        return None;
    }
    let text = match argument_at(arguments, &violation.argument) {
        Some(Arguments::Text(text)) => text,
        _ => json,
    };
    // A key that a shell would join from quoted pieces has no one place to mask.
    let masked = atrx_secrets::masked(head(text, 2 * MAX_VALUE_CHARACTERS));
    if atrx_secrets::pieces_hold_secret(&masked) {
        return None;
    }
    Some(Quote::head(text, MAX_VALUE_CHARACTERS))
}

/// The value at a path such as `files[0].name`.
fn argument_at<'a>(arguments: &'a Arguments, path: &str) -> Option<&'a Arguments> {
    let mut value = arguments;
    for step in path.split(['.', '[']).filter(|step| !step.is_empty()) {
        value = match value {
            Arguments::Map(members) => {
                let mut with_key = members.iter().filter(|(key, _)| key == step);
                let (_, first) = with_key.next()?;
                // Of a repeated key, either value could be the one at fault.
                if with_key.next().is_some() {
                    return None;
                }
                first
            }
            Arguments::List(items) => {
                let index: usize = step.strip_suffix(']')?.parse().ok()?;
                items.get(index)?
            }
            _ => return None,
        };
    }
    Some(value)
}

/// The arguments, and whether they are whole. Loggers often write them as JSON in a string, and
/// shorten that.
fn arguments(reading: &CallReading<'_>) -> (Arguments, bool) {
    let text = match reading.value {
        Some(value) => match value.as_str() {
            Some(string) => string,
            None => return (policy_value(value), true),
        },
        None => reading.text.into(),
    };
    let json = text.trim();
    if !starts_like_json(json) {
        return (Arguments::Text(text.into()), true);
    }
    let document = Document::decoded(json);
    let root = document.root();
    let is_whole = !root.is_cut() && root.raw().len() == json.len();
    (policy_value(root), is_whole)
}

/// A shell command may start with a bracket too, so what follows the bracket decides.
fn starts_like_json(text: &str) -> bool {
    match text.strip_prefix('{') {
        Some(rest) => rest.trim_start().starts_with(['"', '}']),
        None => text.starts_with("[\"") || text.starts_with("[{"),
    }
}

/// `value` as policies read it, repeated keys included.
fn policy_value(value: Value<'_>) -> Arguments {
    Arguments::from_tree(value, |value| {
        if let Some(text) = value.as_str() {
            TreeNode::Leaf(Arguments::Text(text.into_owned()))
        } else if value.is_object() {
            let members = value.members().map(|(key, value)| (key.into(), value));
            TreeNode::Map(members.collect())
        } else if value.is_array() {
            TreeNode::List(value.items().collect())
        } else if value.is_null() {
            TreeNode::Leaf(Arguments::Null)
        } else {
            TreeNode::Leaf(Arguments::Scalar(value.raw().to_owned()))
        }
    })
}
