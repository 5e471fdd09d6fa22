//! The signature method: exact hashes, names and URLs.

use sha2::Digest;

use crate::yaml;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Hash {
        digest: fn(&[u8]) -> Vec<u8>,
        bytes: usize,
    },
    Name,
    Url,
}

#[derive(Debug)]
pub(crate) struct Indicator {
    kind: Kind,
    value: String,
}

fn digest<D: Digest>(bytes: &[u8]) -> Vec<u8> {
    D::digest(bytes).to_vec()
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
            "sha256" => Kind::Hash {
                digest: digest::<sha2::Sha256>,
                bytes: 32,
            },
            "sha512" => Kind::Hash {
                digest: digest::<sha2::Sha512>,
                bytes: 64,
            },
            "blake2b-256" => Kind::Hash {
                digest: digest::<blake2::Blake2b256>,
                bytes: 32,
            },
            "registry_url" => Kind::Url,
            _ => Kind::Name,
        };
        let value = kind.canonical(value);
        match kind {
            Kind::Hash { bytes, .. }
                if value.len() != 2 * bytes || !value.bytes().all(|b| b.is_ascii_hexdigit()) =>
            {
                Err(format!(
                    "this type of hash is {} hexadecimal digits",
                    2 * bytes
                ))
            }
            _ => Ok(Self { kind, value }),
        }
    }

    /// A field may hold the artefact, as the spec has it, or the artefact's hash, as the reference has it.
    pub(crate) fn matches(&self, field: &str) -> bool {
        match self.kind {
            Kind::Hash { digest, .. } if hex::encode(digest(field.as_bytes())) == self.value => {
                true
            }
            Kind::Hash { .. } if field.len() > 2 * self.value.len() => false,
            kind => kind.canonical(field) == self.value,
        }
    }

    /// What a skill has besides its text: the keys of its front matter, and the bytes of its `file`.
    pub(crate) fn matches_skill(&self, field: &str, document: &str, file: Option<&[u8]>) -> bool {
        match (field.strip_prefix("skill.manifest."), self.kind, file) {
            (Some(path), ..) => {
                front_matter(document, path).is_some_and(|value| self.matches(&value))
            }
            (None, Kind::Hash { digest, .. }, Some(file)) => {
                hex::encode(digest(file)) == self.value
            }
            _ => false,
        }
    }
}

/// The value at a dotted `path` of a document's front matter.
fn front_matter(document: &str, path: &str) -> Option<String> {
    let (manifest, _) = document
        .trim_start()
        .strip_prefix("---")?
        .split_once("\n---")?;
    let read = |text| Some(yaml::parse_as_text(text).ok()?.at(path)?.to_text().value);
    // Agents load a skill whose other lines are not valid YAML, such as `name: @scope/tool`.
    read(manifest).or_else(|| {
        let value = manifest
            .lines()
            .find_map(|line| line.strip_prefix(path)?.strip_prefix(':'))?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned())
    })
}

impl Kind {
    fn canonical(self, text: &str) -> String {
        match self {
            Self::Name => text.into(),
            Self::Hash { .. } => text
                .to_ascii_lowercase()
                .trim_start_matches("0x")
                .replace([':', '-', ' ', '\n'], ""),
            Self::Url => canonical_url(text),
        }
    }
}

/// Lower-case scheme and host, and no default port, trailing slash or fragment.
fn canonical_url(text: &str) -> String {
    let url = text.split('#').next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.trim_end_matches('/').into();
    };
    let (authority, rest) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (user, host) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let (scheme, host) = (scheme.to_ascii_lowercase(), host.to_ascii_lowercase());
    let host = match scheme.as_str() {
        "http" => host.trim_end_matches(":80"),
        "https" => host.trim_end_matches(":443"),
        _ => &host,
    };
    format!(
        "{scheme}://{user}{host}{}{query}",
        path.trim_end_matches('/')
    )
}
