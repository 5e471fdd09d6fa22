//! The built-in policies by the names that files and bindings use.

use std::collections::HashMap;

use crate::{
    Credentials, DangerousShellPatterns, Error, PathAllowList, Policy, SensitiveData,
    ShellAllowList, ToolAllowList, UrlAllowList,
};

/// The entries of each setting that is given. A switch has the one entry `true` or `false`.
type Settings<'a> = HashMap<&'a str, Vec<String>>;
type Built = Result<Box<dyn Policy>, Error>;
type Type = (
    &'static str,
    &'static [&'static str],
    fn(&Settings<'_>) -> Built,
);

/// Applies the settings that are given: the type's own, then the two that narrow it.
macro_rules! with {
    ($settings:expr, $policy:expr $(, $key:literal => $method:ident)*) => {{
        let mut policy = $policy;
        $(if let Some(entries) = $settings.get($key) { policy = policy.$method(entries)?; })*
        if let Some(names) = $settings.get("tools") { policy = policy.with_tools(names)?; }
        if let Some(names) = $settings.get("arguments") { policy = policy.with_arguments(names)?; }
        Ok(Box::new(policy))
    }};
}

pub(crate) const SWITCHES: &[&str] = &["compound"];

/// Each type, its settings, and how to build it.
pub(crate) const TYPES: &[Type] = &[
    (
        ShellAllowList::TYPE,
        &["tools", "arguments", "allow", "compound", "refuse"],
        |it| {
            let is_compound = entries(it, "compound").any(|switch| switch == "true");
            with!(it, ShellAllowList::new(entries(it, "allow"))?.with_compound(is_compound), "refuse" => with_refuse)
        },
    ),
    (
        DangerousShellPatterns::TYPE,
        &["tools", "arguments"],
        |it| with!(it, DangerousShellPatterns::new()),
    ),
    (
        UrlAllowList::TYPE,
        &["tools", "arguments", "domains", "schemes"],
        |it| with!(it, UrlAllowList::new(entries(it, "domains"))?, "schemes" => with_schemes),
    ),
    (
        SensitiveData::TYPE,
        &["tools", "arguments", "keywords"],
        |it| with!(it, SensitiveData::new(), "keywords" => with_keywords),
    ),
    (Credentials::TYPE, &["tools", "arguments"], |it| {
        with!(it, Credentials::new())
    }),
    (ToolAllowList::TYPE, &["allow"], |it| {
        Ok(Box::new(ToolAllowList::new(entries(it, "allow"))?))
    }),
    (
        PathAllowList::TYPE,
        &["tools", "arguments", "roots", "refuse"],
        |it| with!(it, PathAllowList::new(entries(it, "roots"))?, "refuse" => with_refuse),
    ),
];

fn entries<'a>(
    settings: &'a Settings<'_>,
    key: &str,
) -> impl Iterator<Item = &'a String> + use<'a> {
    settings.get(key).map_or(&[][..], Vec::as_slice).iter()
}

/// Builds a policy of the type `kind`.
pub fn build_policy(kind: &str, settings: &Settings<'_>) -> Built {
    let unknown = || {
        Error::in_setting(
            "type",
            None,
            format!("{kind} is not a type of policy"),
            "update atrx",
        )
    };
    TYPES
        .iter()
        .find(|row| row.0 == kind)
        .ok_or_else(unknown)?
        .2(settings)
}
