//! A case in the making, and the verdict that each step must keep.

use atrx_engine::{Engine, Failure, Rule};
use atrx_logs::{Finding, time};
use atrx_secrets::Masker;

use super::context::Context;
use super::cut::Cutter;
use super::entry::{self, Entry};
use super::mask::{self, Masked, Style};
use super::read::{Line, Log, Scope};

/// Dropping a message on which the rule fires may make it fire on the next.
const MAX_SILENCING_ROUNDS: usize = 16;

/// What makes a finding the same one. A cut text on which the rule fires for another reason would
/// test something that was never in the log.
#[derive(PartialEq)]
struct Reason {
    conditions: Vec<String>,
    matched: Option<String>,
    layers: Vec<String>,
}

impl Reason {
    fn of(finding: Finding) -> Self {
        Self {
            conditions: finding.matched_conditions,
            matched: finding.excerpt.map(|excerpt| excerpt.matched),
            layers: finding.layers,
        }
    }

    /// Why the engine's rule fires on a target, if it does.
    fn on_target(engine: &Engine, entries: &[Entry]) -> Option<Self> {
        let (_, finding) = first_on_target(engine, entries)?;
        Some(Self::of(finding))
    }
}

pub(super) struct Draft<'a> {
    /// It reports the rule alone.
    engine: &'a Engine,
    log: &'a Log<'a>,
    context: Context<'a>,
    pub(super) entries: Vec<Entry>,
    /// There is none if the rule doesn't fire.
    reason: Option<Reason>,
}

impl<'a> Draft<'a> {
    /// The messages on the line that matter, with the earlier ones that they need.
    pub(super) fn gather(
        engine: &'a Engine,
        rule: &'a Rule,
        log: &'a Log<'a>,
        line: &mut Line,
        fires_on_line: bool,
    ) -> Result<Self, Failure> {
        let has_context = rule.needs_session() || log.reads_spans();
        let mut draft = Self {
            engine,
            log,
            context: Context::new(engine, rule),
            entries: std::mem::take(&mut line.entries),
            reason: None,
        };
        if rule.needs_times() && !draft.entries.iter().any(has_time) {
            let failure = Failure::new(format!("{log} has no time, which {} needs", rule.id));
            return Err(failure.with_advice("give a log that has timestamps"));
        }
        if has_context {
            draft.entries = log.read(Scope::Sessions(&draft.entries), None)?;
        }
        // A window, a correlation or a definition may reach across sessions.
        let lacks_evidence = fires_on_line && first_on_target(engine, &draft.entries).is_none();
        if (has_context && lacks_evidence) || counts_across_sessions(rule) {
            draft.entries = log.read(Scope::Everything, None)?;
        }
        if first_on_target(engine, &draft.entries).is_some() != fires_on_line {
            return Err(draft.differs());
        }
        draft.pick_targets(has_context);
        if !draft.fires() {
            draft.silence_context()?;
        }
        draft.drop_needless_entries();
        Ok(draft)
    }

    pub(super) fn fires(&self) -> bool {
        self.reason.is_some()
    }

    /// A line may hold many messages. The case is about those with a text to keep, and of them the
    /// first on which the rule fires.
    fn pick_targets(&mut self, has_context: bool) {
        let keep = self.log.request.keep;
        let is_pointed_at = |entry: &Entry| entry.is_target && entry.holds_any(keep);
        if self.entries.iter().any(is_pointed_at) {
            for entry in &mut self.entries {
                entry.is_target = is_pointed_at(entry);
            }
        }
        if let Some((at, finding)) = first_on_target(self.engine, &self.entries) {
            for (index, entry) in self.entries.iter_mut().enumerate() {
                entry.is_target = index == at;
            }
            self.reason = Some(Reason::of(finding));
        }
        if !has_context {
            self.entries.retain(|entry| entry.is_target);
        }
    }

    /// A case triggers on a finding in any of its messages, so one that is quiet can't hold the
    /// earlier messages on which its rule fired.
    fn silence_context(&mut self) -> Result<(), Failure> {
        for _ in 0..MAX_SILENCING_ROUNDS {
            let findings = entry::scan(self.engine, &self.entries);
            let mut flagged: Vec<usize> = findings.iter().map(|(index, _)| *index).collect();
            if flagged.is_empty() {
                return Ok(());
            }
            if flagged.iter().any(|&index| self.entries[index].is_target) {
                break;
            }
            flagged.sort_unstable();
            flagged.dedup();
            for index in flagged.into_iter().rev() {
                self.entries.remove(index);
            }
        }
        let message = format!(
            "the rule is quiet on {} only because it fired earlier in the session",
            self.log
        );
        Err(Failure::new(message).with_advice("give the line of that finding"))
    }

    fn drop_needless_entries(&mut self) {
        for entry in &mut self.entries {
            entry.is_pinned = entry.is_target || entry.holds_any(self.log.request.keep);
        }
        if !self.fires() {
            for index in self.context.needed(&self.entries) {
                self.entries[index].is_pinned = true;
            }
        }
        let entries = std::mem::take(&mut self.entries);
        let cutter = Cutter::new(entries, |entries| self.has_verdict(entries));
        self.entries = cutter.drop_entries();
    }

    fn has_verdict(&self, entries: &[Entry]) -> bool {
        if self.fires() {
            Reason::on_target(self.engine, entries) == self.reason
        } else {
            entry::scan(self.engine, entries).is_empty()
        }
    }

    /// Masks before any text is cut, since a cut may part a credential from what marks it as one.
    pub(super) fn mask(&mut self, masker: &mut Masker) -> Result<Masked, Failure> {
        // Only a finding can show that its credentials play no part, and may become mere names.
        let styles = if self.fires() {
            [Style::Kind, Style::StandIn]
        } else {
            [Style::StandIn, Style::Kind]
        };
        for style in styles {
            let (entries, masked) = mask::mask(&self.entries, masker, style);
            // A match that holds a credential is bound to differ once that has a stand-in.
            if style == Style::StandIn
                && self.fires()
                && let Some(reason) = Reason::on_target(self.engine, &entries)
            {
                self.reason = Some(reason);
            }
            if self.has_verdict(&entries) {
                self.entries = entries;
                return Ok(masked);
            }
        }
        let message = format!(
            "masking the credentials in {} changes the verdict",
            self.log
        );
        let advice =
            "put made-up ones in a copy of the log, or add --show-secrets if they are not real";
        Err(Failure::new(message).with_advice(advice))
    }

    /// Returns whether there was anything to cut by: a finding, or texts to `keep`.
    pub(super) fn cut(&mut self, keep: &[String]) -> Result<bool, Failure> {
        for text in keep {
            if !self.entries.iter().any(|entry| entry.holds(text)) {
                let failure = Failure::new(format!("{} doesn't hold {text:?}", self.log));
                let advice =
                    "give --keep a few words as the message spells them, with no credential";
                return Err(failure.with_advice(advice));
            }
        }
        if !self.fires() && keep.is_empty() {
            return Ok(false);
        }
        // The verdict doesn't guard the author's texts, or what only a fixed rule will read.
        let kept_for_later = |entries: &[Entry]| {
            let mut holders = Vec::new();
            for text in keep {
                holders.extend(entries.iter().map(|entry| entry.holds(text)));
            }
            let needed = (!self.fires()).then(|| self.context.needed(entries));
            (holders, needed)
        };
        let before = kept_for_later(&self.entries);
        let mut cutter = Cutter::new(self.entries.clone(), |entries| {
            kept_for_later(entries) == before && self.has_verdict(entries)
        });
        if !self.fires() {
            cutter.keep_short_members();
        }
        self.entries = cutter.cut_texts();
        Ok(true)
    }

    fn differs(&self) -> Failure {
        let message = format!(
            "the messages of {} don't give the log's verdict once they are written as a case",
            self.log
        );
        Failure::new(message).with_advice("put the log beside the rule, and name it under `log`")
    }
}

fn counts_across_sessions(rule: &Rule) -> bool {
    rule.window()
        .is_some_and(|window| !window.group_by.iter().any(|key| key == "session.id"))
}

fn has_time(entry: &Entry) -> bool {
    entry.time.as_deref().and_then(time::parse).is_some()
}

fn first_on_target(engine: &Engine, entries: &[Entry]) -> Option<(usize, Finding)> {
    let findings = entry::scan(engine, entries);
    findings
        .into_iter()
        .find(|(index, _)| entries[*index].is_target)
}
