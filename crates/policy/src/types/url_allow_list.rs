//! The `url_allow_list` policy, which refuses every URL but those of listed domains and schemes.

use atrx_source::Diagnostic;
use serde::Deserialize;
use url::{Host, ParseError, Url};

use crate::call::Call;
use crate::entries::{Entries, Fault, INVALID, SettingError};
use crate::policy::{Category, Policy, Refusal, Violation};
use crate::quote::quote;
use crate::scope::{Scope, ScopeSettings};
use crate::settings::{Fields, PolicyType};
use crate::urls;
use crate::walk::{self, Lists, Piece, Place};

/// The settings of `url_allow_list`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The tools and arguments to check.
    #[serde(flatten)]
    pub scope: ScopeSettings,
    /// The allowed hosts: domains, each with its subdomains, and IP addresses.
    pub domains: Entries,
    /// The allowed schemes, in place of http and https.
    pub schemes: Option<Entries>,
}

impl PolicyType for Settings {
    const TYPE: &str = "url_allow_list";
    const KEYS: &[&str] = &["tools", "arguments", "domains", "schemes"];

    fn read(fields: &Fields) -> Result<Self, Diagnostic> {
        let scope = fields.scope()?;
        let domains = fields.list("domains")?;
        let schemes = fields.list("schemes")?;
        Ok(Self {
            scope,
            domains: domains.ok_or_else(|| fields.missing_list("domains"))?,
            schemes,
        })
    }

    fn build(&self) -> Result<Box<dyn Policy>, SettingError> {
        let advice = "list hosts such as `example.com`, with no scheme, port, path or wildcard: \
            subdomains are included";
        let domains = self.domains.parse("domains", advice, parse_domain)?;
        let schemes = match &self.schemes {
            Some(schemes) => {
                let advice = "list schemes such as `https`, without `://`";
                schemes.parse("schemes", advice, parse_scheme)?
            }
            None => vec!["http".into(), "https".into()],
        };
        let scope = self.scope.build()?;
        Ok(Box::new(UrlAllowList {
            domains,
            schemes,
            scope,
        }))
    }

    fn scope(&self) -> Option<&ScopeSettings> {
        Some(&self.scope)
    }
}

fn parse_domain(entry: &str) -> Result<Host, Fault> {
    // An entry may leave out the brackets that an IPv6 address has in a URL.
    if let Ok(address) = entry.parse() {
        return Ok(Host::Ipv6(address));
    }
    canonical_host(entry).filter(is_well_formed).ok_or(INVALID)
}

fn parse_scheme(entry: &str) -> Result<String, Fault> {
    let starts_with_letter = entry.starts_with(|c: char| c.is_ascii_alphabetic());
    if !starts_with_letter || !entry.chars().all(urls::is_scheme_char) {
        return Err(INVALID);
    }
    Ok(entry.to_ascii_lowercase())
}

struct UrlAllowList {
    domains: Vec<Host>,
    schemes: Vec<String>,
    scope: Scope,
}

impl Policy for UrlAllowList {
    fn check(&self, call: &Call) -> Vec<Violation> {
        walk::check(
            Settings::TYPE,
            &self.scope,
            call,
            Lists::ItemByItem,
            |piece, place| self.check_piece(piece, place),
        )
    }
}

impl UrlAllowList {
    fn check_piece(&self, piece: &Piece<'_>, place: Place<'_>) -> Result<(), Refusal> {
        for text in piece.texts() {
            // An argument that the scope names must be a URL as a whole.
            if place.is_named {
                self.check_url(&parse_url(text)?)?;
            }
            self.check_urls_in(text)?;
        }
        Ok(())
    }

    fn check_urls_in(&self, text: &str) -> Result<(), Refusal> {
        let mut found_any = false;
        for found in urls::find(text) {
            found_any = true;
            self.check_scheme(&found.scheme)?;
            for authority in found.authorities() {
                let url = parse_url(&format!("{}://{authority}/", found.scheme))?;
                self.check_url(&url)?;
            }
        }
        if let Some(url) = urls::as_one_url(text, found_any) {
            self.check_url(&url)?;
        }
        Ok(())
    }

    fn check_url(&self, url: &Url) -> Result<(), Refusal> {
        self.check_scheme(url.scheme())?;
        check_userinfo(url)?;
        self.check_host(url)
    }

    fn check_scheme(&self, scheme: &str) -> Result<(), Refusal> {
        if self.schemes.iter().any(|allowed| allowed == scheme) {
            return Ok(());
        }
        let allowed = self.schemes.join(" or ");
        let reason = format!("the scheme {} is not allowed; use {allowed}", quote(scheme));
        Err(Refusal::new(Category::SchemeNotAllowed, reason))
    }

    fn check_host(&self, url: &Url) -> Result<(), Refusal> {
        let Some(written) = url.host_str() else {
            let reason = "a URL has no host, so it is not on the allow-list";
            return Err(Refusal::new(Category::NotAllowlisted, reason));
        };
        if let Some(host) = canonical_host(written)
            && self.domains.iter().any(|domain| covers(domain, &host))
        {
            return Ok(());
        }
        let reason = format!("the host {} is not on the allow-list", quote(written));
        Err(Refusal::new(Category::NotAllowlisted, reason))
    }
}

fn parse_url(text: &str) -> Result<Url, Refusal> {
    let cause = match Url::parse(text) {
        Ok(url) => return Ok(url),
        Err(ParseError::RelativeUrlWithoutBase) => "it has no scheme, such as https://".into(),
        Err(error) => error.to_string(),
    };
    let reason = format!("a URL can't be parsed: {cause}");
    Err(Refusal::new(Category::InvalidUrl, reason))
}

fn check_userinfo(url: &Url) -> Result<(), Refusal> {
    let name = url.username();
    // `ssh://git@host` has no other spelling, and a plain name can't pass for a host.
    let is_plain_login = !url.is_special() && name.chars().all(|c| c.is_ascii_alphanumeric());
    if url.password().is_none() && (name.is_empty() || is_plain_login) {
        return Ok(());
    }
    let reason = "a URL has a name or password before `@`, which can disguise its host";
    Err(Refusal::new(Category::UserinfoTrick, reason))
}

/// The host as a browser parses it, without a trailing dot.
fn canonical_host(text: &str) -> Option<Host> {
    let mut host = Host::parse(text).ok()?;
    if let Host::Domain(name) = &mut host
        && name.ends_with('.')
    {
        name.pop();
    }
    Some(host)
}

fn is_well_formed(host: &Host) -> bool {
    let Host::Domain(name) = host else {
        return true;
    };
    let is_label_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    name.split('.')
        .all(|label| !label.is_empty() && label.chars().all(is_label_char))
}

/// Whether `host` is `allowed`, or one of its subdomains.
fn covers(allowed: &Host, host: &Host) -> bool {
    let (Host::Domain(domain), Host::Domain(name)) = (allowed, host) else {
        return allowed == host;
    };
    let Some(subdomain) = name.strip_suffix(domain.as_str()) else {
        return false;
    };
    (subdomain.is_empty() || subdomain.ends_with('.')) && is_well_formed(host)
}
