//! The `url_allow_list` policy.

mod find;

use url::{Host, Url};

use crate::quote::quote;
use crate::scope::{Scope, narrowable};
use crate::setting::{INVALID, read_setting};
use crate::walk::{self, Lists, Verdict};
use crate::{Call, Category, Error, Policy, Violation};

/// Refuses every URL but those of the listed domains and schemes.
#[derive(Debug, Clone)]
pub struct UrlAllowList {
    domains: Vec<Host>,
    schemes: Vec<String>,
    scope: Scope,
}

narrowable!(UrlAllowList);

impl UrlAllowList {
    pub(crate) const TYPE: &str = "url_allow_list";

    /// Allows http and https to the domains, their subdomains, and any IP addresses among them.
    pub fn new(domains: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        let advice = "list hosts such as `example.com`, with no scheme, port, path or wildcard: subdomains are included";
        let domains = read_setting("domains", domains, advice, |entry| {
            entry
                .parse()
                .map(Host::Ipv6)
                .ok()
                .or_else(|| host(entry).filter(is_well_formed))
                .ok_or(INVALID)
        })?;
        Ok(Self {
            domains,
            schemes: vec!["http".into(), "https".into()],
            scope: Scope::default(),
        })
    }

    /// Replaces the schemes.
    pub fn with_schemes(
        self,
        schemes: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let schemes = read_setting(
            "schemes",
            schemes,
            "list schemes such as `https`, without `://`",
            |entry| {
                let valid = entry.starts_with(|c: char| c.is_ascii_alphabetic())
                    && entry.chars().all(find::in_scheme);
                valid.then(|| entry.to_ascii_lowercase()).ok_or(INVALID)
            },
        )?;
        Ok(Self { schemes, ..self })
    }

    fn judge_text(&self, text: &str, named: bool) -> Verdict {
        if named {
            self.judge(text)?;
        }
        let mut found_any = false;
        for found in find::urls(text) {
            found_any = true;
            self.judge_scheme(&found.scheme)?;
            for authority in found.authorities() {
                self.judge(&format!("{}://{authority}/", found.scheme))?;
            }
        }
        find::as_one_url(text, found_any).map_or(Ok(()), |url| self.judge_parsed(&url))
    }

    fn judge(&self, text: &str) -> Verdict {
        let url = Url::parse(text).map_err(|error| {
            let cause = match error {
                url::ParseError::RelativeUrlWithoutBase => {
                    "it has no scheme, such as https://".into()
                }
                _ => error.to_string(),
            };
            (
                Category::InvalidUrl,
                format!("a URL can't be parsed: {cause}"),
            )
        })?;
        self.judge_parsed(&url)
    }

    fn judge_scheme(&self, scheme: &str) -> Verdict {
        if self.schemes.iter().any(|allowed| allowed == scheme) {
            return Ok(());
        }
        let reason = format!(
            "the scheme {} is not allowed; use {}",
            quote(scheme),
            self.schemes.join(" or ")
        );
        Err((Category::SchemeNotAllowed, reason))
    }

    fn judge_parsed(&self, url: &Url) -> Verdict {
        self.judge_scheme(url.scheme())?;
        // `ssh://git@host` has no other spelling, and a plain name can't pass for a host.
        let is_login =
            !url.is_special() && url.username().chars().all(|c| c.is_ascii_alphanumeric());
        if url.password().is_some() || !url.username().is_empty() && !is_login {
            return Err((
                Category::UserinfoTrick,
                "a URL has a name or password before `@`, which can disguise its host".into(),
            ));
        }
        let Some(written) = url.host_str() else {
            return Err((
                Category::NotAllowlisted,
                "a URL has no host, so it is not on the allow-list".into(),
            ));
        };
        if host(written).is_some_and(|host| self.domains.iter().any(|domain| covers(domain, &host)))
        {
            return Ok(());
        }
        Err((
            Category::NotAllowlisted,
            format!("the host {} is not on the allow-list", quote(written)),
        ))
    }
}

/// The host in its one spelling, without a trailing dot.
fn host(text: &str) -> Option<Host> {
    Some(match Host::parse(text).ok()? {
        Host::Domain(name) => Host::Domain(name.strip_suffix('.').unwrap_or(&name).to_owned()),
        address => address,
    })
}

fn is_well_formed(host: &Host) -> bool {
    let Host::Domain(name) = host else {
        return true;
    };
    let is_label = |label: &str| {
        !label.is_empty()
            && label
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    name.split('.').all(is_label)
}

fn covers(domain: &Host, host: &Host) -> bool {
    match (domain, host) {
        (Host::Domain(domain), Host::Domain(name)) => {
            name.strip_suffix(domain.as_str())
                .is_some_and(|front| front.is_empty() || front.ends_with('.'))
                && is_well_formed(host)
        }
        _ => domain == host,
    }
}

impl Policy for UrlAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Self::TYPE,
            &self.scope,
            call,
            Lists::ItemByItem,
            |piece, place| {
                piece
                    .texts()
                    .iter()
                    .try_for_each(|text| self.judge_text(text, place.is_named))
            },
        )
    }
}
