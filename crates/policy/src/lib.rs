//! Allow-lists and tripwires for the arguments of an agent's tool calls.
//!
//! ```
//! use atrx_policy::{Call, Category, PolicySet};
//!
//! let policies = PolicySet::from_yaml("policy.yaml", "policies: [{type: shell_allow_list, allow: [ls]}]")?;
//! let call = Call::new("run", &serde_json::json!({"command": "git push"}));
//! assert_eq!(policies.check(&call)[0].category, Category::NotAllowlisted);
//! # Ok::<(), atrx_policy::Error>(())
//! ```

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
pub mod types;
mod urls;
mod usage;
mod value;
mod walk;

pub use call::Call;
pub use entries::{Entries, SettingError};
pub use file::Error;
pub use policy::{Category, Policy, Violation};
pub use scope::ScopeSettings;
pub use set::PolicySet;
pub use types::PolicySettings;
pub use types::tool_allow_list::ToolAllowList;
pub use usage::{Unused, Usage};
pub use value::{TreeNode, Value};
