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
mod credentials;
mod error;
mod file;
mod path_allow_list;
mod quote;
mod scope;
mod sensitive_data;
mod set;
mod setting;
mod shell;
mod shell_allow_list;
mod tool_allow_list;
mod tripwire;
mod types;
mod url_allow_list;
mod usage;
mod value;
mod violation;
mod walk;

pub use call::Call;
pub use credentials::Credentials;
pub use error::Error;
pub use path_allow_list::PathAllowList;
pub use sensitive_data::SensitiveData;
pub use set::{Policy, PolicySet};
pub use shell_allow_list::ShellAllowList;
pub use tool_allow_list::ToolAllowList;
pub use tripwire::DangerousShellPatterns;
#[doc(hidden)]
pub use types::build_policy;
pub use url_allow_list::UrlAllowList;
#[doc(hidden)]
pub use usage::{Unused, Usage};
#[doc(hidden)]
pub use value::TreeNode;
pub use value::Value;
pub use violation::{Category, Violation};
