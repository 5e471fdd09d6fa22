//! One message's call, put to the policies.

use std::collections::HashSet;
use std::sync::Arc;

use atrx_policy::{Call, Category, PolicySet, ToolAllowList, TreeNode, Usage, Value as Arguments, Violation};
use atrx_secrets::Quote;
use atrx_source::words::head;
use atrx_traffic::json::{Document, Value};
use atrx_traffic::{CallReading, Locator, Message};

use crate::session::CallIdentity;
use crate::{Breach, Origin, fingerprint};

/// One record of a call, and what the policies said of it.
pub(crate) struct CheckedCall {
    /// Absent in traffic, where every request is a call of its own.
    pub(crate) identity: Option<CallIdentity>,
    pub(crate) breaches: Vec<Breach>,
    pub(crate) is_cut: bool,
    pub(crate) usage: Usage,
}

/// Checks each reading of the call in `message`, if it has one.
pub(crate) fn check(
    policies: &PolicySet,
    file: &Arc<str>,
    message: &Message<'_>,
    locator: &mut Locator<'_>,
) -> Option<CheckedCall> {
    let (context, readings) = (&message.context, message.call_readings());
    let mut is_cut = locator.is_cut() || message.value.is_past_limit();
    let Some(first) = readings.first() else {
        let is_call = is_cut && message.value.all("method").any(|method| method.raw() == "tools/call");
        return is_call.then(|| CheckedCall {
            identity: None,
            breaches: Vec::new(),
            is_cut,
            usage: Usage::default(),
        });
    };
    let (mut breaches, mut seen, mut usage) = (Vec::new(), HashSet::new(), Usage::default());
    for reading @ &CallReading { at, tool, text, .. } in &readings {
        let (arguments, is_whole) = arguments(reading);
        is_cut |= !is_whole;
        // An agent, and so its hook, knows the tool by a name that has the server's in it.
        let full_name =
            context.record_kind.and(context.server.as_deref()).map(|server| format!("mcp__{server}__{tool}"));
        let (mut call, mut violations) = (Call::new("", arguments), Vec::new());
        for (index, name) in full_name.into_iter().chain([tool.into()]).enumerate() {
            call.tool = name;
            // A list of tools names each as its caller does.
            let counts = |violation: &Violation| index == 0 || violation.policy != ToolAllowList::TYPE;
            violations.extend(policies.check(&call).into_iter().filter(counts));
            usage.add(policies, &call);
        }
        if violations.is_empty() {
            continue;
        }
        let (digest, path) = (fingerprint::of_texts([tool, text]), locator.path(message, at));
        let origin = Origin::new(file, locator.line(at.offset()), Some(&path), context, Some(tool));
        for violation in violations {
            let category = violation.category.as_str();
            let fingerprint =
                fingerprint::of_texts([&*digest, &violation.policy, category, &violation.argument]);
            if seen.insert((fingerprint.clone(), violation.reason.clone())) {
                let quote = value_at_fault(&violation, &call.arguments, text);
                breaches.push(Breach { quote, ..Breach::new(violation, origin, fingerprint) });
            }
        }
    }
    breaches.iter_mut().for_each(|breach| breach.cut_short = is_cut);
    Some(CheckedCall { identity: CallIdentity::of(message, first, locator), breaches, is_cut, usage })
}

/// The text at the violation's path, or else all of the arguments' `json`.
fn value_at_fault<'a>(violation: &Violation, arguments: &'a Arguments, json: &str) -> Option<Quote> {
    const CHARACTERS: usize = 300;
    let step = |value: &'a Arguments, step: &str| match value {
        Arguments::Map(entries) => {
            // Of a repeated key, either value could be the one at fault.
            let mut values = entries.iter().filter(|(key, _)| key == step).map(|(_, value)| value);
            values.next().filter(|_| values.next().is_none())
        }
        Arguments::List(items) => items.get(step.strip_suffix(']')?.parse::<usize>().ok()?),
        _ => None,
    };
    let found = violation.argument.split(['.', '[']).filter(|it| !it.is_empty()).try_fold(arguments, step);
    let text = if let Some(Arguments::Text(text)) = found { text } else { json };
    let is_secret = matches!(violation.category, Category::Credential | Category::SensitiveKeyword);
    // A key that a shell would join from quoted pieces has no one place to mask.
    let is_in_pieces = || atrx_secrets::is_in_pieces(&atrx_secrets::masked(head(text, 2 * CHARACTERS)));
    (!is_secret && !is_in_pieces()).then(|| Quote::head(text, CHARACTERS))
}

/// The arguments, and whether they are whole. Loggers often write them as JSON in a string, and shorten that.
fn arguments(reading: &CallReading<'_>) -> (Arguments, bool) {
    let text = match reading.value.map(|value| (value, value.as_str())) {
        Some((value, None)) => return (policy_value(value), true),
        Some((_, Some(string))) => string,
        None => reading.text.into(),
    };
    let json = text.trim();
    let opens_object = json.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
    if !opens_object && !json.starts_with("[\"") && !json.starts_with("[{") {
        return (Arguments::Text(text.into()), true);
    }
    let document = Document::decoded(json);
    let root = document.root();
    (policy_value(root), !root.is_cut() && root.raw().len() == json.len())
}

/// `value` as policies read it, repeated keys included.
pub(crate) fn policy_value(value: Value<'_>) -> Arguments {
    Arguments::from_tree(value, |value| match value.as_str() {
        Some(text) => TreeNode::Leaf(Arguments::Text(text.into_owned())),
        None if value.is_object() => {
            TreeNode::Map(value.members().map(|(key, value)| (key.into(), value)).collect())
        }
        None if value.is_array() => TreeNode::List(value.items().collect()),
        None if value.is_null() => TreeNode::Leaf(Arguments::Null),
        None => TreeNode::Leaf(Arguments::Scalar(value.raw().to_owned())),
    })
}
