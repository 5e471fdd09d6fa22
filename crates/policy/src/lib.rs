//! Allow-lists and tripwires for the arguments of an agent's tool calls.
//!
//! ```
//! use atrx_policy::{Call, Category, PolicySet};
//!
//! let yaml = "policies: [{type: shell_allow_list, allow: [ls]}]";
//! let policies = PolicySet::from_yaml("policy.yaml", yaml)?;
//! let call = Call::new("run", &serde_json::json!({"command": "git push"}));
//! assert_eq!(policies.check(&call)[0].category, Category::NotAllowlisted);
//! # Ok::<(), atrx_policy::Error>(())
//! ```
//!
//! | module | job |
//! |---|---|
//! | `call`, `policy`, `set` | a call, the check that a policy makes of it, and a set of policies |
//! | [`types`] | the built-in types, a file for each; start here to add one |
//! | `file`, `settings`, `entries`, `scope` | read a policy file, and validate its settings |
//! | `walk`, `quote` | show a policy the arguments, and keep secrets out of its reasons |
//! | `shell`, `paths`, `urls` | read commands, paths and URLs as the tool would |
//! | `tool_names` | knows the names that coding agents give one tool |
//! | `usage` | finds the names in a policy file that no call had |

mod call;
mod entries;
mod file;
mod paths;
mod policy;
mod quote;
mod scope;
mod set;
mod settings;
mod shell;
mod tool_names;
pub mod types;
mod urls;
mod usage;
mod walk;

pub use call::{Call, TreeNode, Value};
pub use entries::{Entries, SettingError};
pub use file::Error;
pub use policy::{Action, Category, Policy, Violation};
pub use scope::ScopeSettings;
pub use set::PolicySet;
pub use shell::{Command, Input, Redirection, Route, Script};
pub use tool_names::covers_tool;
pub use types::PolicySettings;
pub use types::tool_allow_list::ToolAllowList;
pub use usage::{SeenNames, UnusedName};
