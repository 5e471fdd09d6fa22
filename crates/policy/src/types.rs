//! The built-in policies by the names that files and bindings use.

use std::collections::HashMap;

use crate::{
    Credentials, DangerousShellPatterns, Error, Policy, SensitiveData, ShellAllowList, UrlAllowList,
};

/// The entries of each setting that is given.
type Settings<'a> = HashMap<&'a str, Vec<String>>;
type Built = Result<Box<dyn Policy>, Error>;
type Type = (&'static str, &'static [&'static str], fn(&Settings<'_>) -> Built);

/// Applies the settings that are given: the type's own, then the two that every type has.
macro_rules! with {
    ($settings:expr, $policy:expr $(, $key:literal => $method:ident)*) => {{
        let mut policy = $policy;
        $(if let Some(entries) = $settings.get($key) { policy = policy.$method(entries)?; })*
        if let Some(names) = $settings.get("tools") { policy = policy.with_tools(names)?; }
        if let Some(names) = $settings.get("arguments") { policy = policy.with_arguments(names)?; }
        Ok(Box::new(policy))
    }};
}

/// Each type, its own settings, and how to build it.
pub(crate) const TYPES: &[Type] = &[
    (ShellAllowList::TYPE, &["allow"], |it| {
        with!(it, ShellAllowList::new(it.get("allow").into_iter().flatten())?)
    }),
    (DangerousShellPatterns::TYPE, &[], |it| with!(it, DangerousShellPatterns::new())),
    (
        UrlAllowList::TYPE,
        &["domains", "schemes"],
        |it| with!(it, UrlAllowList::new(it.get("domains").into_iter().flatten())?, "schemes" => with_schemes),
    ),
    (SensitiveData::TYPE, &["keywords"], |it| with!(it, SensitiveData::new(), "keywords" => with_keywords)),
    (Credentials::TYPE, &[], |it| with!(it, Credentials::new())),
];

/// Builds a policy of the type `kind`.
pub fn build_policy(kind: &str, settings: &Settings<'_>) -> Built {
    let unknown =
        || Error::in_setting("type", None, format!("{kind} is not a type of policy"), "update atrx");
    TYPES.iter().find(|row| row.0 == kind).ok_or_else(unknown)?.2(settings)
}
