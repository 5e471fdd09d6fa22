//! What `guard` and `proxy` share: the flags that give them their rules and policies.

use std::path::PathBuf;

use atrx_engine::{Engine, Pack};
use atrx_guard::Notice;
use atrx_guard::reach;
use atrx_policy::PolicySet;
use atrx_report::{Status, output, safe};

use crate::error::Error;
use crate::settings::flags;
use crate::{packs, policies};

// No settings file is read, since an agent may be able to write one.
#[derive(clap::Args)]
pub(crate) struct GuardArgs {
    /// The policy file to enforce on tool calls, or builtin
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    #[command(flatten)]
    include: flags::Include,

    #[command(flatten)]
    exclude: flags::Exclude,

    #[command(flatten)]
    severity: flags::AtLeast,

    #[command(flatten)]
    lane: flags::InLane,

    #[command(flatten)]
    pub(crate) own_hosts: flags::OwnHosts,

    /// Refuse a message on which a rule fires, or runs out of budget
    #[arg(long)]
    pub(crate) blocking: bool,

    /// Let everything through, and only report what would be refused
    #[arg(long)]
    pub(crate) monitor: bool,

    /// Append each message to this file, which scan reads
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
}

impl GuardArgs {
    /// Whether a pack must be parsed, which is work that threads can share.
    pub(crate) fn parses_rules(&self) -> bool {
        self.rules
            .packs
            .iter()
            .any(|pack| pack.as_os_str() != Pack::BUILTIN)
    }

    pub(crate) fn policies(&self) -> Result<PolicySet, Error> {
        match &self.policy {
            Some(path) => policies::load(path),
            None => Ok(PolicySet::new()),
        }
    }

    /// With `--blocking`, it also names each rule that will block nothing.
    pub(crate) fn engine(&self) -> Result<Engine, Error> {
        let pack = packs::narrow(
            self.whole_pack()?,
            &self.include,
            &self.exclude,
            self.severity,
        )?;
        let engine = Engine::new(
            pack,
            flags::Compat::default().options(self.lane.or_environment()),
        );
        if self.blocking {
            for (reason, ids) in reach::idle_rules(&engine) {
                let ids = ids.join(", ");
                output::note(safe::printable(&format!(
                    "warning: cannot evaluate, and so never blocks ({reason}): {ids}"
                )));
            }
            for rule in engine.pack().rules() {
                if let Some(reason) = rule.partly_unevaluable()
                    && engine.runs(rule)
                {
                    output::note(safe::printable(&format!(
                        "warning: {} is partly unevaluable, and blocks without {reason}",
                        rule.id
                    )));
                }
            }
        }
        Ok(engine)
    }

    fn whole_pack(&self) -> Result<Pack, Error> {
        let builtin = [Pack::BUILTIN.into()];
        let loaded = match &*self.rules.packs {
            [] if self.blocking || self.monitor => packs::load(&builtin)?,
            [] => return Ok(Pack::default()),
            named => packs::load(named)?,
        };
        if packs::status(&loaded) != Status::Clean {
            return Err(
                Error::new("live traffic is not checked with part of a pack")
                    .with_advice("fix or remove the rules above"),
            );
        }
        Ok(loaded.pack)
    }
}

/// Prints to standard error.
pub(crate) fn notify(notice: Notice) {
    match notice {
        Notice::Note(line) => output::note(line),
        Notice::Error(failure) => {
            Error::from(failure).report();
        }
    }
}
