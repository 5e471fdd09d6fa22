//! Allow-lists and deny-lists for the arguments of an agent's tool calls.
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
//! | `arguments`, `call_reading` | say which arguments are commands, paths or queries |
//! | `tool_files`, `patch`, `access` | say what a tool or a patch does to which files |
//! | `command_pattern`, `path_pattern`, `wildcard` | match the entries of the deny-lists |
//! | `places` | finds the project, the home and the temporary folder in a path |
//! | `usage` | finds the names in a policy file that no call had |

mod access;
mod arguments;
mod call;
mod call_reading;
mod command_pattern;
mod entries;
mod file;
mod patch;
mod path_pattern;
mod paths;
mod places;
mod policy;
mod quote;
mod scope;
mod set;
mod settings;
mod shell;
mod tool_files;
mod tool_names;
pub mod types;
mod urls;
mod usage;
mod walk;
mod wildcard;

pub use arguments::{Argument, Meaning};
pub use call::{Call, TreeNode, Value};
pub use entries::{Entries, SettingError};
pub use file::Error;
pub use patch::PatchedFile;
pub use policy::{Action, Category, Policy, Violation};
pub use scope::ScopeSettings;
pub use set::PolicySet;
pub use shell::{Command, Input, Redirection, Route, Script};
pub use tool_names::covers_tool;
pub use types::PolicySettings;
pub use types::tool_allow_list::ToolAllowList;
pub use usage::{SeenNames, UnusedName};
