//! The built-in types of policy, a file for each.
//!
//! A type's file has its settings, how they are read and validated, and its check of a call. To add
//! a type, copy `tool_allow_list.rs`, declare the module here, and give it a line in
//! `policy_types!`. Policy files and the native half of the Python package then know it. Users
//! learn of it from `docs/reference/policies.md`, `schema/policy.schema.json` and a class in
//! `_policies.py`.

// These are not declared by the macro, since rustfmt would then skip their files.
pub mod credentials;
pub mod dangerous_shell_patterns;
pub mod path_allow_list;
pub mod protected_paths;
pub mod sensitive_data;
pub mod shell_allow_list;
pub mod shell_deny_list;
pub mod tool_allow_list;
pub mod url_allow_list;

use atrx_source::Diagnostic;
use serde::{Deserialize, Deserializer};

use crate::entries::SettingError;
use crate::policy::Policy;
use crate::scope::ScopeSettings;
use crate::settings::{Fields, PolicyType};

/// Defines the enum of all types, and the methods that hand over to the type in question.
macro_rules! policy_types {
    ($($variant:ident($settings:ty),)*) => {
        /// The settings of one built-in policy, as a file or a program gives them.
        ///
        /// ```
        /// use atrx_policy::types::tool_allow_list;
        /// use atrx_policy::{Call, Entries, PolicySettings, Value};
        ///
        /// let allow = Entries::from(vec!["Read".to_owned()]);
        /// let settings = PolicySettings::ToolAllowList(tool_allow_list::Settings { allow });
        /// let policy = settings.build()?;
        /// assert_eq!(policy.check(&Call::new("Bash", Value::Null)).len(), 1);
        /// # Ok::<(), atrx_policy::SettingError>(())
        /// ```
        #[derive(Debug, Clone)]
        pub enum PolicySettings {
            $(
                #[doc = concat!("See [`", stringify!($settings), "`].")]
                $variant($settings),
            )*
        }

        impl PolicySettings {
            /// The name of each type, as `type` has it in a policy file.
            pub const TYPES: &[&str] = &[$(<$settings>::TYPE),*];

            /// Takes the settings of the type `name` from a program's own values, such as a Python
            /// dictionary. Returns `None` if there is no such type.
            pub fn deserialize_as<'de, D: Deserializer<'de>>(
                name: &str,
                values: D,
            ) -> Result<Option<Self>, D::Error> {
                let settings = match name {
                    $(<$settings>::TYPE => Self::$variant(Deserialize::deserialize(values)?),)*
                    _ => return Ok(None),
                };
                Ok(Some(settings))
            }

            /// Reads the settings of the type `name` from a policy file. Returns `None` if there is
            /// no such type.
            pub(crate) fn read_as(name: &str, fields: &Fields) -> Result<Option<Self>, Diagnostic> {
                let settings = match name {
                    $(<$settings>::TYPE => Self::$variant(fields.settings()?),)*
                    _ => return Ok(None),
                };
                Ok(Some(settings))
            }

            /// The name of this policy's type.
            pub fn type_name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => <$settings>::TYPE,)*
                }
            }

            /// Validates the settings, and makes the policy.
            pub fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
                match self {
                    $(Self::$variant(settings) => settings.build(),)*
                }
            }

            pub(crate) fn scope(&self) -> Option<&ScopeSettings> {
                match self {
                    $(Self::$variant(settings) => settings.scope(),)*
                }
            }
        }
    };
}

// The error for an unknown type lists the types in this order.
policy_types! {
    ShellAllowList(shell_allow_list::Settings),
    DangerousShellPatterns(dangerous_shell_patterns::Settings),
    UrlAllowList(url_allow_list::Settings),
    SensitiveData(sensitive_data::Settings),
    Credentials(credentials::Settings),
    ToolAllowList(tool_allow_list::Settings),
    PathAllowList(path_allow_list::Settings),
    ShellDenyList(shell_deny_list::Settings),
    ProtectedPaths(protected_paths::Settings),
}
