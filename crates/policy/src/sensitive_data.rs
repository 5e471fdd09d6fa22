//! The `sensitive_data` policy.

use crate::quote::quote;
use crate::scope::{Scope, narrowable};
use crate::setting::{INVALID, read_setting};
use crate::walk::{self, Lists};
use crate::{Call, Category, Error, Policy, Violation};

/// `token` alone is left out, since `max_tokens` and `page_token` are everywhere.
const KEYWORDS: &[&str] = &[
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

/// Refuses keys and values that hold a keyword, in any case and however its words are joined.
#[derive(Debug, Clone)]
pub struct SensitiveData {
    keywords: Vec<Keyword>,
    scope: Scope,
}

#[derive(Debug, Clone)]
struct Keyword {
    written: String,
    folded: String,
}

narrowable!(SensitiveData);

impl Default for SensitiveData {
    fn default() -> Self {
        Self {
            keywords: KEYWORDS.iter().copied().filter_map(Keyword::new).collect(),
            scope: Scope::default(),
        }
    }
}

impl SensitiveData {
    pub(crate) const TYPE: &str = "sensitive_data";

    /// The policy with the default keywords.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the keywords.
    pub fn with_keywords(
        self,
        keywords: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        Ok(Self {
            keywords: read_setting(
                "keywords",
                keywords,
                "list words such as `password`",
                |entry| Keyword::new(entry).ok_or(INVALID),
            )?,
            ..self
        })
    }

    fn find(&self, text: &str) -> Option<&Keyword> {
        let folded = Folded::new(text);
        self.keywords.iter().find(|keyword| keyword.is_in(&folded))
    }
}

impl Keyword {
    fn new(written: &str) -> Option<Self> {
        let folded = Folded::new(written).text;
        (!folded.is_empty()).then(|| Self {
            written: written.into(),
            folded,
        })
    }

    fn is_in(&self, text: &Folded) -> bool {
        let is_short = self.folded.len() <= MAX_SHORT_KEYWORD;
        text.text.match_indices(&self.folded).any(|(start, found)| {
            let end = start + found.len();
            let (starts, ends) = (text.is_edge[start], text.is_edge[end]);
            // A match across words must start one, or `compass word` would hold `password`.
            if is_short {
                starts && ends
            } else {
                starts || !text.is_edge[start..end].contains(&true)
            }
        })
    }
}

/// Text in lower case without the joints between its words.
struct Folded {
    text: String,
    /// For each byte offset, the end included, whether a word starts or ends there.
    is_edge: Vec<bool>,
}

impl Folded {
    fn new(source: &str) -> Self {
        let (mut text, mut is_edge, mut last) = (String::new(), Vec::new(), ' ');
        for c in source.chars() {
            if !matches!(c, '_' | '-' | ' ') {
                is_edge.push(
                    !last.is_alphabetic()
                        || !c.is_alphabetic()
                        || last.is_lowercase() && c.is_uppercase(),
                );
                text.extend(c.to_lowercase());
                is_edge.resize(text.len(), false);
            }
            last = c;
        }
        is_edge.push(true);
        Self { text, is_edge }
    }
}

impl Policy for SensitiveData {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Self::TYPE,
            &self.scope,
            call,
            Lists::ItemByItem,
            |piece, _| {
                let Some(keyword) = piece.texts().iter().find_map(|text| self.find(text)) else {
                    return Ok(());
                };
                let reason = format!(
                    "the text holds the sensitive keyword {}",
                    quote(&keyword.written)
                );
                Err((Category::SensitiveKeyword, reason))
            },
        )
    }
}
