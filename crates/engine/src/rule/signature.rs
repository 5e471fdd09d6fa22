//! The signature method: exact hashes, names and URLs.

use atrx_source::yaml;
use serde::{Deserialize, Serialize};
use sha2::Digest;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum IndicatorKind {
    Hash(Algorithm),
    Name,
    Url,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Algorithm {
    Sha256,
    Sha512,
    Blake2b256,
}

/// One item of `indicators`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Indicator {
    kind: IndicatorKind,
    /// The value in its canonical form.
    value: String,
}

impl Algorithm {
    /// The hash of `bytes`, in hexadecimal.
    fn digest(self, bytes: &[u8]) -> String {
        match self {
            Self::Sha256 => hex::encode(sha2::Sha256::digest(bytes)),
            Self::Sha512 => hex::encode(sha2::Sha512::digest(bytes)),
            Self::Blake2b256 => hex::encode(blake2::Blake2b256::digest(bytes)),
        }
    }
}

impl Indicator {
    pub(crate) const TYPES: [&str; 6] = [
        "sha256",
        "sha512",
        "blake2b-256",
        "package_name",
        "registry_url",
        "skill_id",
    ];

    /// `kind` is one of [`Self::TYPES`].
    pub(crate) fn new(kind: &str, value: &str) -> Result<Self, String> {
        let kind = match kind {
            "sha256" => IndicatorKind::Hash(Algorithm::Sha256),
            "sha512" => IndicatorKind::Hash(Algorithm::Sha512),
            "blake2b-256" => IndicatorKind::Hash(Algorithm::Blake2b256),
            "registry_url" => IndicatorKind::Url,
            _ => IndicatorKind::Name,
        };
        let value = kind.canonical(value);
        if let IndicatorKind::Hash(algorithm) = kind {
            let digits = algorithm.digest(b"").len();
            if value.len() != digits || !value.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                return Err(format!("this type of hash is {digits} hexadecimal digits"));
            }
        }
        Ok(Self { kind, value })
    }

    /// A field may hold the artefact, as the spec has it, or the artefact's hash, as the reference
    /// has it.
    pub(crate) fn matches(&self, text: &str) -> bool {
        if self.is_hash_of(text.as_bytes()) {
            return true;
        }
        // A text this long is not a hash with separators, so it is not worth a copy.
        if matches!(self.kind, IndicatorKind::Hash(_)) && text.len() > 2 * self.value.len() {
            return false;
        }
        self.kind.canonical(text) == self.value
    }

    fn is_hash_of(&self, bytes: &[u8]) -> bool {
        match self.kind {
            IndicatorKind::Hash(algorithm) => algorithm.digest(bytes) == self.value,
            IndicatorKind::Name | IndicatorKind::Url => false,
        }
    }

    /// Tries what a skill has besides its text: the keys of its front matter, and the bytes of its
    /// `file`.
    pub(crate) fn matches_skill(&self, field: &str, document: &str, file: Option<&[u8]>) -> bool {
        match field.strip_prefix("skill.manifest.") {
            Some(path) => front_matter(document, path).is_some_and(|value| self.matches(&value)),
            None => file.is_some_and(|bytes| self.is_hash_of(bytes)),
        }
    }
}

/// The value at a dotted `path` of a document's front matter.
fn front_matter(document: &str, path: &str) -> Option<String> {
    let after_opening = document.trim_start().strip_prefix("---")?;
    let (manifest, _) = after_opening.split_once("\n---")?;
    if let Ok(root) = yaml::parse_as_text(manifest)
        && let Some(node) = root.at(path)
    {
        return Some(node.to_text().value);
    }
    // Agents load a skill whose lines are not all valid YAML, such as `name: @scope/tool`.
    let value = manifest
        .lines()
        .find_map(|line| line.strip_prefix(path)?.strip_prefix(':'))?;
    Some(value.trim().trim_matches(['"', '\'']).to_owned())
}

impl IndicatorKind {
    fn canonical(self, text: &str) -> String {
        match self {
            Self::Name => text.into(),
            Self::Hash(_) => text
                .to_ascii_lowercase()
                .trim_start_matches("0x")
                .replace([':', '-', ' ', '\n'], ""),
            Self::Url => canonical_url(text),
        }
    }
}

/// Puts the scheme and host in lower case, and drops a default port, trailing slash or fragment.
fn canonical_url(text: &str) -> String {
    let url = text.split('#').next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.trim_end_matches('/').into();
    };
    let (authority, rest) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (user, host) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let path = path.trim_end_matches('/');
    let scheme = scheme.to_ascii_lowercase();
    let host = host.to_ascii_lowercase();
    let host = match scheme.as_str() {
        "http" => host.trim_end_matches(":80"),
        "https" => host.trim_end_matches(":443"),
        _ => &host,
    };
    format!("{scheme}://{user}{host}{path}{query}")
}
