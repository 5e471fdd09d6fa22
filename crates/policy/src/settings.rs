//! What each type of policy provides, and the reader that takes its settings from YAML.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use atrx_source::yaml::Node;
use atrx_source::{Diagnostic, SourceFile, Spanned};
use strum::VariantNames;

use crate::entries::{Entries, SettingError};
use crate::policy::Policy;
use crate::quote::quote;
use crate::scope::ScopeSettings;

/// A type of policy. The struct that holds its settings implements this.
pub(crate) trait PolicyType: Sized {
    /// The value of `type` in a policy file.
    const TYPE: &str;

    /// The keys that may stand beside `type`.
    const KEYS: &[&str];

    /// Reads the settings from a file. Only their shapes are checked here, so that settings which
    /// come from a program miss no validation.
    fn read(fields: &Fields) -> Result<Self, Diagnostic>;

    /// Validates the settings, and makes the policy.
    fn build(&self) -> Result<Box<dyn Policy>, SettingError>;

    /// Its `tools` and `arguments`, if the type has them. A scan reports those that no call had.
    fn scope(&self) -> Option<&ScopeSettings>;
}

/// A YAML map in a policy file.
pub(crate) struct Fields<'a> {
    source: &'a Arc<SourceFile>,
    map: &'a Node,
}

impl<'a> Fields<'a> {
    /// Returns `None` if `node` is not a map.
    pub(crate) fn new(source: &'a Arc<SourceFile>, node: &'a Node) -> Option<Self> {
        node.as_map()?;
        Some(Self { source, map: node })
    }

    /// Reads the map as a policy of the type `T`.
    pub(crate) fn settings<T: PolicyType>(&self) -> Result<T, Diagnostic> {
        self.allow_only(&[&["type"], T::KEYS].concat())?;
        T::read(self)
    }

    /// Fails at the first key that is not `known`.
    pub(crate) fn allow_only(&self, known: &[&str]) -> Result<(), Diagnostic> {
        for (key, _) in self.map.as_map().unwrap_or_default() {
            if !known.contains(&key.name.as_str()) {
                let cause = format!("unknown key {}", quote(&key.name));
                let advice = format!("the keys here are {}", known.join(", "));
                return Err(diagnostic(self.source, &key.span, &cause, &advice));
            }
        }
        Ok(())
    }

    /// Returns even a null value, since a setting that is left empty must not pass for one that is
    /// left out.
    pub(crate) fn get(&self, key: &str) -> Option<&'a Node> {
        self.map.entry(key).map(|(_, value)| value)
    }

    /// Reads a list of strings, if the key is there.
    pub(crate) fn list(&self, key: &str) -> Result<Option<Entries>, Diagnostic> {
        let Some(list) = self.get(key) else {
            return Ok(None);
        };
        let wrong_shape = |node: &Node| {
            let cause = format!("`{key}` must be a list of strings");
            diagnostic(self.source, &node.span, &cause, &list_advice(key))
        };
        let mut items = Vec::new();
        for item in list.as_list().ok_or_else(|| wrong_shape(list))? {
            let text = item.as_str().ok_or_else(|| wrong_shape(item))?;
            items.push(Spanned {
                value: text.to_owned(),
                span: item.span.clone(),
            });
        }
        Ok(Some(Entries::in_file(items, list.span.clone())))
    }

    /// Reads `true` or `false`, in any letter case. A switch that is left out is off.
    pub(crate) fn switch(&self, key: &str) -> Result<bool, Diagnostic> {
        let Some(node) = self.get(key) else {
            return Ok(false);
        };
        let word = node.as_str().unwrap_or_default().to_lowercase();
        word.parse().map_err(|_| {
            let cause = format!("`{key}` must be true or false");
            diagnostic(self.source, &node.span, &cause, "write one of those")
        })
    }

    /// Reads a required list of maps, each of which may have only the `known` keys.
    pub(crate) fn maps(&self, key: &str, known: &[&str]) -> Result<Vec<Self>, Diagnostic> {
        let advice = format!("list maps with the keys {}", known.join(", "));
        let wrong_shape = |node: &Node| {
            let cause = format!("`{key}` must be a list of at least one map");
            diagnostic(self.source, &node.span, &cause, &advice)
        };
        let list = self.get(key).ok_or_else(|| self.missing(key, &advice))?;
        let items = list.as_list().filter(|items| !items.is_empty());
        let mut maps = Vec::new();
        for item in items.ok_or_else(|| wrong_shape(list))? {
            let map = Self::new(self.source, item).ok_or_else(|| wrong_shape(item))?;
            map.allow_only(known)?;
            maps.push(map);
        }
        Ok(maps)
    }

    /// Reads a required text.
    pub(crate) fn text(&self, key: &str) -> Result<String, Diagnostic> {
        let advice = "write a short sentence";
        let node = self.get(key).ok_or_else(|| self.missing(key, advice))?;
        match node.as_str().map(str::trim) {
            Some(text) if !text.is_empty() => Ok(text.into()),
            _ => {
                let cause = format!("`{key}` must be text");
                Err(diagnostic(self.source, &node.span, &cause, advice))
            }
        }
    }

    /// Reads one of the names of `T`, if the key is there.
    pub(crate) fn choice<T: FromStr + VariantNames>(
        &self,
        key: &str,
    ) -> Result<Option<T>, Diagnostic> {
        self.get(key)
            .map(|node| self.variant(key, node))
            .transpose()
    }

    /// Reads a required list of the names of `T`.
    pub(crate) fn choices<T: FromStr + VariantNames>(
        &self,
        key: &str,
    ) -> Result<Vec<T>, Diagnostic> {
        let advice = || {
            format!(
                "write `{key}: [{}]`, or some of those",
                T::VARIANTS.join(", ")
            )
        };
        let list = self.get(key).ok_or_else(|| self.missing(key, &advice()))?;
        let Some(items) = list.as_list().filter(|items| !items.is_empty()) else {
            let cause = format!("`{key}` must be a list of at least one name");
            return Err(diagnostic(self.source, &list.span, &cause, &advice()));
        };
        items.iter().map(|item| self.variant(key, item)).collect()
    }

    fn variant<T: FromStr + VariantNames>(&self, key: &str, node: &Node) -> Result<T, Diagnostic> {
        let name = node.as_str().unwrap_or_default();
        name.parse().map_err(|_| {
            let cause = format!("{} can't be a value of `{key}`", quote(name));
            let advice = format!("write one of {}", T::VARIANTS.join(", "));
            diagnostic(self.source, &node.span, &cause, &advice)
        })
    }

    /// Reads `tools` and `arguments`.
    pub(crate) fn scope(&self) -> Result<ScopeSettings, Diagnostic> {
        Ok(ScopeSettings {
            tools: self.list("tools")?,
            arguments: self.list("arguments")?,
        })
    }

    /// The error for a required key that is not there.
    pub(crate) fn missing(&self, key: &str, advice: &str) -> Diagnostic {
        let cause = format!("the key `{key}` is missing");
        diagnostic(self.source, &self.map.span, &cause, advice)
    }

    /// The error for a required list that is not there.
    pub(crate) fn missing_list(&self, key: &str) -> Diagnostic {
        self.missing(key, &list_advice(key))
    }
}

fn list_advice(key: &str) -> String {
    format!("write `{key}: [first, second]`")
}

/// An error at `span` in a policy file.
pub(crate) fn diagnostic(
    source: &Arc<SourceFile>,
    span: &Range<usize>,
    cause: &str,
    advice: &str,
) -> Diagnostic {
    Diagnostic::error("policy", source, span.clone(), cause).with_help(advice)
}
