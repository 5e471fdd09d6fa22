//! Decides which results reach the sink, and masks or redacts them. Every result passes through.

use atrx_policy::UnusedName;
use atrx_secrets::Masker;
use atrx_traffic::{Cause, Problem};

use crate::alert::{Alert, AlertKind};
use crate::baseline::Baseline;
use crate::call::{ListedAnswer, ListedCall};
use crate::config::ScanConfig;
use crate::explain::ExplainedMessage;
use crate::ignore::Ignores;
use crate::masking::{MessageSecrets, REDACTED, mask_text};
use crate::origin::Origin;
use crate::summary::Summary;

pub(crate) struct Triage<'e> {
    config: ScanConfig<'e>,
    masker: Masker,
    ignores: Ignores<'e>,
    /// It holds the acceptances that no alert has used up.
    baseline: Baseline,
}

impl<'e> Triage<'e> {
    pub(crate) fn new(config: ScanConfig<'e>) -> Self {
        Self {
            config,
            masker: Masker::new(config.engine.options().show_secrets),
            ignores: Ignores::new(config.ignores),
            baseline: config.baseline.cloned().unwrap_or_default(),
        }
    }

    /// Forgets every credential, and masks from now on whatever the engine's options say.
    pub(crate) fn reset_masker(&mut self) {
        self.masker = Masker::default();
    }

    /// Notes the credentials of a message, so that their copies are masked in all of its session.
    pub(crate) fn learn(&mut self, session: Option<&str>, secrets: &MessageSecrets) {
        if !secrets.is_empty() {
            self.masker.enter(session);
            secrets.add_to(&mut self.masker);
        }
    }

    /// Counts an alert, and returns it unless it is out of scope, ignored or in the baseline.
    pub(crate) fn alert(&mut self, mut alert: Alert, summary: &mut Summary) -> Option<Alert> {
        let is_violation = matches!(alert.kind, AlertKind::Blocked(_));
        if !self.is_in_scope(&alert.origin) {
            // The counts of calls cover every session, so their violations do too.
            if is_violation {
                summary.calls.get_or_insert_default().violations += 1;
            }
            return None;
        }
        alert.occurrence = alert.origin.occurrence();
        let to_redact = self
            .config
            .pseudonyms
            .map(|pseudonyms| (pseudonyms, alert.origin.clone()));
        // An ignore is written from a report, so it is compared with the masked alert.
        alert.mask(&mut self.masker);

        if alert.is_suppressed() {
            summary.suppressed += 1;
        } else if self.ignores.hide(&alert) {
            summary.ignored += 1;
            summary.violations_ignored += u64::from(is_violation);
            return None;
        } else if self.baseline.take(&alert) {
            if is_violation {
                *summary.violations_baselined.get_or_insert_default() += 1;
            } else {
                summary.baselined += 1;
            }
            summary.baseline_unmatched = self.baseline.total();
            return None;
        } else if is_violation {
            summary.calls.get_or_insert_default().violations += 1;
        } else {
            summary.findings += 1;
        }
        if let Some((pseudonyms, unmasked)) = to_redact {
            // Evidence from another session may have been masked last.
            self.masker.enter(unmasked.session.as_deref());
            alert.redact(unmasked.redacted(pseudonyms, &self.masker));
        }
        Some(alert)
    }

    /// Returns the call, unless it is out of scope.
    pub(crate) fn call(&mut self, mut call: ListedCall) -> Option<ListedCall> {
        if !self.is_in_scope(&call.origin) {
            return None;
        }
        self.masker.enter(call.origin.session.as_deref());
        if let Some(pseudonyms) = self.config.pseudonyms {
            call.origin = call.origin.redacted(pseudonyms, &self.masker);
        } else {
            call.origin.mask(&self.masker);
            call.arguments = Some(self.masker.show(&call.quote));
        }
        Some(call)
    }

    pub(crate) fn answer(&self, mut answer: ListedAnswer) -> ListedAnswer {
        if self.redacts() {
            answer.reasons = None;
        } else if let Some(reasons) = &mut answer.reasons {
            mask_text(reasons, &self.masker);
        }
        answer
    }

    pub(crate) fn problem(&self, mut problem: Problem) -> Problem {
        // No other cause quotes the input.
        match &mut problem.cause {
            Cause::Malformed(what) if self.redacts() => {
                *what = format!("part of a message {REDACTED}");
            }
            Cause::Unrecorded(_, why) if self.redacts() => *why = REDACTED.into(),
            Cause::Malformed(text) | Cause::Unrecorded(_, text) => mask_text(text, &self.masker),
            _ => {}
        }
        problem
    }

    pub(crate) fn explanation(
        &mut self,
        mut message: ExplainedMessage,
        session: Option<&str>,
    ) -> ExplainedMessage {
        if self.redacts() {
            message.redact();
        } else {
            self.masker.enter(session);
            message.mask(&self.masker);
        }
        message
    }

    /// The warning for a name in a policy that no call had.
    pub(crate) fn unused_policy_name(&self, unused: UnusedName) -> String {
        let UnusedName {
            policy,
            setting,
            name,
            nearest,
            covers_nearest,
        } = unused;
        let outcome = if covers_nearest {
            "matched only as another agent's name for the tool"
        } else {
            "matched nothing"
        };
        let mut warning = format!("{policy}: `{name}` in its {setting} {outcome}");
        if let Some(nearest) = nearest
            && !self.redacts()
        {
            warning += &format!("; the nearest seen is `{}`", self.masker.mask(&nearest));
        }
        warning
    }

    pub(crate) fn unused_ignores(&self) -> impl Iterator<Item = String> {
        self.ignores.warnings()
    }

    fn redacts(&self) -> bool {
        self.config.pseudonyms.is_some()
    }

    /// A message whose time can't be read is in scope, since it may be from the period.
    fn is_in_scope(&self, origin: &Origin) -> bool {
        self.is_wanted_session(origin.session.as_deref())
            && self.config.period.contains(origin.time.as_deref()) != Some(false)
    }

    fn is_wanted_session(&self, id: Option<&str>) -> bool {
        let Some(wanted) = self.config.session else {
            return true;
        };
        let pseudonym = |id| Some(self.config.pseudonyms?.session(id));
        id.is_some_and(|id| id == wanted || pseudonym(id).as_deref() == Some(wanted))
    }
}
