//! The style sheet and the script, and the content security policy that allows nothing else.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

/// The style sheet and the script are inline and allowed by digest, since browsers disagree on what
/// `'self'` means on disk.
pub(crate) struct Assets {
    pub(crate) style: String,
    pub(crate) script: String,
    pub(crate) policy: String,
}

impl Assets {
    /// `own_style` follows the style that all pages share, and the `scripts` run as one.
    pub(crate) fn new(own_style: &str, scripts: &[&str]) -> Self {
        let shared_style = include_str!("../../templates/html/style.css");
        // A browser drops carriage returns before it takes the digest, and a checkout may have
        // added them.
        let style = [shared_style, own_style].concat().replace('\r', "");
        let script = scripts.concat().replace('\r', "");
        let source = |text: &str| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)));
        let policy = format!(
            "default-src 'none'; style-src {}; script-src {}; img-src data:; \
             base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
            source(&style),
            source(&script)
        );
        Self {
            style,
            script,
            policy,
        }
    }
}
