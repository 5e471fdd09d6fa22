//! Tools' definitions, pinned across runs of the proxy, so that a restart can't hide a change.
//!
//! | module | job |
//! |---|---|
//! | `definition` | hashes a definition, and tells how two differ |
//! | `store` | finds the file of a server's command, and reads and replaces it |
//! | `review` | lists what is withheld, and approves a change |

mod definition;
mod review;
mod store;

use std::collections::HashMap;
use std::ffi::OsString;

use atrx_source::Failure;

use self::definition::Definition;
pub use self::definition::Difference;
pub use self::review::{Review, WithheldTool};
use self::store::{Pending, Pin, Store};

/// A tool as a server lists it.
pub(crate) struct Listed<'a> {
    pub(crate) name: &'a str,
    pub(crate) json: &'a str,
    /// What rules have against it. With any, it is never pinned.
    pub(crate) objections: Vec<String>,
}

/// Whether a tool may be offered and called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Good,
    /// It is good, and new to a server that had pins before this run.
    Added,
    Changed,
    Flagged,
}

/// The pins of one server, for one run of the proxy. The file is read at each use, since other
/// proxies and `atrx pins` change it.
pub(crate) struct Pins {
    store: Store,
    had_pins: bool,
    /// What this run's server last listed of each tool that was not good. The file alone won't do:
    /// it may be unwritable, and another copy of the server may list something else.
    withheld: HashMap<String, Pending>,
}

impl Pins {
    pub(crate) fn open(command: &[OsString]) -> Result<Self, Failure> {
        let store = Store::of(command)?;
        let had_pins = store.update(|pins| !pins.is_empty())?;
        Ok(Self {
            store,
            had_pins,
            withheld: HashMap::new(),
        })
    }

    /// The standing of a tool that is called. One that was never listed has nothing against it.
    pub(crate) fn standing(&self, tool: &str) -> Result<Standing, Failure> {
        let pin = self.store.read()?.tools.remove(tool).unwrap_or_default();
        let mut pending = pin.pending.iter().chain(self.withheld.get(tool));
        Ok(pending
            .find_map(|pending| pin.objection_to(pending))
            .unwrap_or(Standing::Good))
    }

    /// Pins what is seen for the first time, and notes what has changed. Returns the standing of
    /// each of the `tools`.
    pub(crate) fn add_list(&mut self, tools: &[Listed<'_>]) -> Result<Vec<Standing>, Failure> {
        let Self {
            store,
            had_pins,
            withheld,
        } = self;
        store.update(|pins| {
            // This comes first, so that a good definition doesn't excuse a bad one of its name.
            for tool in tools {
                withheld.remove(tool.name);
                pins.entry(tool.name.into()).or_default().pending = None;
            }
            let add = |tool: &Listed<'_>| {
                let pin = pins.entry(tool.name.into()).or_default();
                let seen = Pending {
                    definition: Definition::new(tool.json),
                    objections: tool.objections.clone(),
                };
                if pin.pinned.is_none() && seen.objections.is_empty() {
                    pin.pinned = Some(seen.definition);
                    return if *had_pins {
                        Standing::Added
                    } else {
                        Standing::Good
                    };
                }
                let Some(standing) = pin.objection_to(&seen) else {
                    return Standing::Good;
                };
                withheld.insert(tool.name.into(), seen.clone());
                pin.pending = Some(seen);
                standing
            };
            tools.iter().map(add).collect()
        })
    }
}

impl Pin {
    /// The standing of a definition, unless it is the pinned one and no rule objects.
    fn objection_to(&self, seen: &Pending) -> Option<Standing> {
        if !seen.objections.is_empty() {
            return Some(Standing::Flagged);
        }
        let pinned = self.pinned.as_ref().map(|pinned| &pinned.sha256);
        (pinned != Some(&seen.definition.sha256)).then_some(Standing::Changed)
    }
}
