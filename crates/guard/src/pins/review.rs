//! The tools that proxies withhold, for the user to look at and approve.

use atrx_source::{Failure, words};

use super::definition::Difference;
use super::store::{Pending, Store};
use crate::notice::shortened;

/// What all servers' pins hold.
#[derive(Default)]
pub struct Review {
    /// How many servers have pins.
    pub servers: usize,
    /// How many tools are pinned.
    pub pinned: usize,
    /// The tools that are withheld, by server and by name.
    pub withheld: Vec<WithheldTool>,
    /// Why each file that is left out could not be read.
    pub failures: Vec<Failure>,
}

/// A tool whose latest definition is not pinned.
pub struct WithheldTool {
    /// A short name for its server.
    pub server: String,
    /// The server's command, with credentials masked.
    pub command: String,
    /// The working folder, if the command is another server elsewhere.
    pub folder: Option<String>,
    /// Its name, which is hostile.
    pub tool: String,
    /// How it differs from the pinned definition. With no pin, that is all of it.
    pub differences: Vec<Difference>,
    /// What rules have against it. With any, it can't be approved.
    pub objections: Vec<String>,
    store: Store,
    seen: Pending,
}

impl Review {
    /// Reads the pins of each server, or only of the one with this id.
    pub fn read(server: Option<&str>) -> Result<Self, Failure> {
        let mut stores = Store::all()?;
        if let Some(id) = server {
            stores.retain(|store| store.id() == id);
            if stores.is_empty() {
                return Err(Failure::new(format!("no server has the id {id}"))
                    .with_advice("run `atrx pins` to see the ids"));
            }
        }
        let mut review = Self::default();
        for store in stores {
            if let Err(failure) = review.add(&store) {
                review.failures.push(failure);
            }
        }
        Ok(review)
    }

    fn add(&mut self, store: &Store) -> Result<(), Failure> {
        let file = store.read()?;
        self.servers += 1;
        for (tool, pin) in file.tools {
            self.pinned += usize::from(pin.pinned.is_some());
            let Some(seen) = pin.pending else {
                continue;
            };
            self.withheld.push(WithheldTool {
                server: store.id(),
                command: file.server.command.clone(),
                folder: file.server.folder.clone(),
                tool,
                differences: seen.definition.differences_from(pin.pinned.as_ref()),
                objections: seen.objections.clone(),
                store: store.clone(),
                seen,
            });
        }
        Ok(())
    }

    /// Pins the latest definition of the one withheld tool of this name, and returns that tool.
    pub fn approve(&mut self, tool: &str) -> Result<WithheldTool, Failure> {
        let index = self.index_of(tool)?;
        let withheld = &self.withheld[index];
        if let Some(objection) = withheld.objections.first() {
            return Err(Failure::new(format!(
                "`{}` is withheld by a rule, which approval doesn't override: {objection}",
                shortened(tool, 100)
            ))
            .with_advice("if you trust the tool, give the proxy --exclude with the rule's id"));
        }
        let is_approved = withheld.store.update(|pins| match pins.get_mut(tool) {
            Some(pin) if pin.pending.as_ref() == Some(&withheld.seen) => {
                pin.pinned = pin.pending.take().map(|seen| seen.definition);
                true
            }
            _ => false,
        })?;
        if !is_approved {
            return Err(Failure::new("the definition has just changed again")
                .with_advice("run `atrx pins` to see it"));
        }
        Ok(self.withheld.remove(index))
    }

    fn index_of(&self, tool: &str) -> Result<usize, Failure> {
        let all = self.withheld.iter().enumerate();
        let named = Vec::from_iter(all.filter(|(_, withheld)| withheld.tool == tool));
        let tool = shortened(tool, 100);
        match named[..] {
            [(index, _)] => Ok(index),
            [] => Err(
                Failure::new(format!("no tool called `{tool}` waits for approval"))
                    .with_advice("run `atrx pins` to see those that do"),
            ),
            _ => {
                let servers = words::count(named.len(), "server");
                let options = named.iter().map(|(_, withheld)| {
                    format!(
                        "--server {} for {}",
                        withheld.server,
                        shortened(&withheld.command, 100)
                    )
                });
                Err(
                    Failure::new(format!("{servers} have a withheld tool called `{tool}`"))
                        .with_advice(format!("add {}", Vec::from_iter(options).join(", or "))),
                )
            }
        }
    }
}
