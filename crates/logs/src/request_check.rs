//! Requests for a resource or a prompt, put to the policies as calls that are named after their
//! methods.

use atrx_policy::{PolicySet, ToolAllowList};
use atrx_traffic::{CallReading, Locator, Message};

use crate::alert::AlertKind;
use crate::origin::Origin;
use crate::policy_check::PolicyCheck;

/// Returns `None` if `message` is no such request.
pub(crate) fn check(
    policies: &PolicySet,
    message: &Message<'_>,
    origin: &Origin,
    locator: &mut Locator<'_>,
) -> Option<PolicyCheck> {
    let fetches = message.fetches();
    let readings = fetches.iter().map(|fetch| CallReading {
        at: fetch.at,
        tool: fetch.method,
        text: &fetch.arguments,
        value: None,
    });
    let mut check = PolicyCheck::of(policies, message, readings.collect(), origin, locator)?;
    // They are no tools, so a list of tools says nothing of them.
    check.alerts.retain(|alert| match &alert.kind {
        AlertKind::Blocked(blocked) => blocked.violation.policy != ToolAllowList::TYPE,
        AlertKind::Finding(_) => true,
    });
    Some(check)
}
