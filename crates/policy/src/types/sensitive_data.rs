//! The `sensitive_data` policy, which refuses keys and values that hold a keyword.
//!
//! A keyword is found in any letter case, and however its words are joined.

use atrx_source::Diagnostic;
use serde::Deserialize;

use crate::call::Call;
use crate::entries::{Entries, INVALID, SettingError};
use crate::policy::{Category, Policy, Refusal, Violation};
use crate::quote::quote;
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::walk::{self, Lists, Piece};

/// `token` alone is left out, since `max_tokens` and `page_token` are everywhere.
const DEFAULT_KEYWORDS: [&str; 15] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "api_key",
    "private_key",
    "access_key",
    "access_token",
    "auth_token",
    "refresh_token",
    "credential",
    "credit_card",
    "card_number",
    "social_security",
    "ssn",
];

/// Keywords this short turn up inside other words, as `ssn` does in `className`.
const MAX_SHORT_KEYWORD: usize = 4;

/// The settings of `sensitive_data`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools and arguments to check.
    #[serde(flatten)]
    pub scope: ScopeSettings,
    /// The keywords, in place of the defaults such as `password`.
    pub keywords: Option<Entries>,
}

impl PolicyType for Settings {
    const TYPE: &str = "sensitive_data";
    const KEYS: &[&str] = &["tools", "arguments", "keywords"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        Ok(Self {
            scope: fields.scope()?,
            keywords: fields.list("keywords")?,
        })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        let keywords = match &self.keywords {
            Some(entries) => {
                let advice = "list words such as `password`";
                entries.parse("keywords", advice, |entry| {
                    Keyword::new(entry).ok_or(INVALID)
                })?
            }
            None => DEFAULT_KEYWORDS
                .into_iter()
                .filter_map(Keyword::new)
                .collect(),
        };
        let scope = self.scope.build()?;
        Ok(Box::new(SensitiveData { keywords, scope }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

struct SensitiveData {
    keywords: Vec<Keyword>,
    scope: Scope,
}

impl Policy for SensitiveData {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Settings::TYPE,
            &self.scope,
            call,
            Lists::ItemByItem,
            |piece, _| self.check_piece(piece),
        )
    }
}

impl SensitiveData {
    fn check_piece(&self, piece: &Piece<'_>) -> Result<(), Refusal> {
        for text in piece.texts() {
            let folded = Folded::new(text);
            if let Some(keyword) = self.keywords.iter().find(|keyword| keyword.is_in(&folded)) {
                let quoted = quote(&keyword.written);
                let reason = format!("the text holds the sensitive keyword {quoted}");
                return Err(Refusal::new(Category::SensitiveKeyword, reason));
            }
        }
        Ok(())
    }
}

struct Keyword {
    written: String,
    folded: String,
}

impl Keyword {
    /// Returns `None` for a keyword of nothing but separators.
    fn new(written: &str) -> Option<Self> {
        let folded = Folded::new(written).text;
        if folded.is_empty() {
            return None;
        }
        Some(Self {
            written: written.into(),
            folded,
        })
    }

    fn is_in(&self, haystack: &Folded) -> bool {
        let is_boundary = &haystack.is_boundary;
        haystack
            .text
            .match_indices(&self.folded)
            .any(|(start, found)| {
                let end = start + found.len();
                if self.folded.len() <= MAX_SHORT_KEYWORD {
                    return is_boundary[start] && is_boundary[end];
                }
                // A match across words must start one, or `compass word` would hold `password`.
                is_boundary[start] || !is_boundary[start..end].contains(&true)
            })
    }
}

/// Text in lower case, without the separators between its words.
struct Folded {
    text: String,
    /// For each byte offset, the end included, whether a word starts or ends there.
    is_boundary: Vec<bool>,
}

impl Folded {
    fn new(written: &str) -> Self {
        let mut text = String::new();
        let mut is_boundary = Vec::new();
        let mut previous = ' ';
        for c in written.chars() {
            if !matches!(c, '_' | '-' | ' ') {
                let is_camel_case = previous.is_lowercase() && c.is_uppercase();
                is_boundary.push(!previous.is_alphabetic() || !c.is_alphabetic() || is_camel_case);
                text.extend(c.to_lowercase());
                is_boundary.resize(text.len(), false);
            }
            previous = c;
        }
        is_boundary.push(true);
        Self { text, is_boundary }
    }
}
