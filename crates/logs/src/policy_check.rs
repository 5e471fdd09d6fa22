//! One message's call, put to the policies.

use std::collections::HashSet;

use atrx_policy::{
    Call, Category, PolicySet, SeenNames, ToolAllowList, TreeNode, Value as Arguments, Violation,
};
use atrx_secrets::Quote;
use atrx_source::words::head;
use atrx_traffic::json::{Document, Value};
use atrx_traffic::{CallReading, Context, Locator, Message};

use crate::alert::{Alert, AlertKind, BlockedCall};
use crate::fingerprint;
use crate::origin::Origin;

/// What the policies said of one record of a call.
#[derive(Default)]
pub(crate) struct PolicyCheck {
    pub(crate) alerts: Vec<Alert>,
    /// The log holds only part of the call.
    pub(crate) is_cut: bool,
    pub(crate) usage: SeenNames,
}

impl PolicyCheck {
    /// Checks each reading of the call in `message`, if it has one.
    pub(crate) fn of(
        policies: &PolicySet,
        message: &Message<'_>,
        origin: &Origin,
        locator: &mut Locator<'_>,
    ) -> Option<Self> {
        let readings = message.call_readings();
        let mut check = Self {
            is_cut: locator.is_cut() || message.value.is_past_limit(),
            ..Self::default()
        };
        if readings.is_empty() {
            // A call that is cut before its arguments is still not known to be allowed.
            let is_call = check.is_cut
                && message
                    .value
                    .all("method")
                    .any(|method| method.raw() == "tools/call");
            return is_call.then_some(check);
        }
        let mut seen = HashSet::new();
        for reading in &readings {
            let (arguments, is_whole) = arguments(reading);
            check.is_cut |= !is_whole;
            let mut call = Call::new(reading.tool, arguments);
            let violations = check.violations(policies, &mut call, &message.context);
            if violations.is_empty() {
                continue;
            }
            let digest = fingerprint::of_texts(&[reading.tool, reading.text]);
            let path = locator.path(message, reading.at);
            let origin =
                origin.of_payload(locator.line(reading.at.offset()), &path, Some(reading.tool));
            for violation in violations {
                let Violation {
                    policy,
                    category,
                    argument,
                    reason,
                    ..
                } = &violation;
                let fingerprint =
                    fingerprint::of_texts(&[&digest, policy, category.as_str(), argument]);
                if seen.insert((fingerprint.clone(), reason.clone())) {
                    let quote = value_at_fault(&violation, &call.arguments, reading.text);
                    let blocked = BlockedCall {
                        violation,
                        value: None,
                        cut_short: false,
                        quote,
                    };
                    check.alerts.push(Alert::new(
                        origin.clone(),
                        fingerprint,
                        AlertKind::Blocked(blocked.into()),
                    ));
                }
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

    /// An agent, and so its hook, knows a tool by a name that has the server's in it. Such a call
    /// is checked under that name, and then under the tool's own.
    fn violations(
        &mut self,
        policies: &PolicySet,
        call: &mut Call,
        context: &Context<'_>,
    ) -> Vec<Violation> {
        let (Some(_), Some(server)) = (context.record_kind, &context.server) else {
            return self.check(policies, call);
        };
        let full_name = format!("mcp__{server}__{}", call.tool);
        let own_name = std::mem::replace(&mut call.tool, full_name);
        let mut violations = self.check(policies, call);
        call.tool = own_name;
        // A list of tools names each as its caller does.
        let under_own_name = self.check(policies, call).into_iter();
        violations
            .extend(under_own_name.filter(|violation| violation.policy != ToolAllowList::TYPE));
        violations
    }

    fn check(&mut self, policies: &PolicySet, call: &Call) -> Vec<Violation> {
        self.usage.add(policies, call);
        policies.check(call)
    }
}

/// The text at the violation's path, or else all of the arguments' `json`.
fn value_at_fault<'a>(
    violation: &Violation,
    arguments: &'a Arguments,
    json: &str,
) -> Option<Quote> {
    const CHARACTERS: usize = 300;
    let step = |value: &'a Arguments, step: &str| match value {
        Arguments::Map(entries) => {
            // Of a repeated key, either value could be the one at fault.
            let mut values = entries
                .iter()
                .filter(|(key, _)| key == step)
                .map(|(_, value)| value);
            values.next().filter(|_| values.next().is_none())
        }
        Arguments::List(items) => items.get(step.strip_suffix(']')?.parse::<usize>().ok()?),
        _ => None,
    };
    let found = violation
        .argument
        .split(['.', '['])
        .filter(|it| !it.is_empty())
        .try_fold(arguments, step);
    let text = if let Some(Arguments::Text(text)) = found {
        text
    } else {
        json
    };
    let is_secret = matches!(
        violation.category,
        Category::Credential | Category::SensitiveKeyword
    );
    // A key that a shell would join from quoted pieces has no one place to mask.
    let pieces_hold_secret =
        || atrx_secrets::pieces_hold_secret(&atrx_secrets::masked(head(text, 2 * CHARACTERS)));
    (!is_secret && !pieces_hold_secret()).then(|| Quote::head(text, CHARACTERS))
}

/// The arguments, and whether they are whole. Loggers often write them as JSON in a string, and shorten that.
fn arguments(reading: &CallReading<'_>) -> (Arguments, bool) {
    let text = match reading.value.map(|value| (value, value.as_str())) {
        Some((value, None)) => return (policy_value(value), true),
        Some((_, Some(string))) => string,
        None => reading.text.into(),
    };
    let json = text.trim();
    let opens_object = json
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
    if !opens_object && !json.starts_with("[\"") && !json.starts_with("[{") {
        return (Arguments::Text(text.into()), true);
    }
    let document = Document::decoded(json);
    let root = document.root();
    (
        policy_value(root),
        !root.is_cut() && root.raw().len() == json.len(),
    )
}

/// `value` as policies read it, repeated keys included.
fn policy_value(value: Value<'_>) -> Arguments {
    Arguments::from_tree(value, |value| match value.as_str() {
        Some(text) => TreeNode::Leaf(Arguments::Text(text.into_owned())),
        None if value.is_object() => TreeNode::Map(
            value
                .members()
                .map(|(key, value)| (key.into(), value))
                .collect(),
        ),
        None if value.is_array() => TreeNode::List(value.items().collect()),
        None if value.is_null() => TreeNode::Leaf(Arguments::Null),
        None => TreeNode::Leaf(Arguments::Scalar(value.raw().to_owned())),
    })
}
