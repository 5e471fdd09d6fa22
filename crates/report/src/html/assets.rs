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
    pub(crate) fn new() -> Self {
        // A browser drops carriage returns before it takes the digest, and a checkout may have
        // added them.
        let style = include_str!("../../templates/html/style.css").replace('\r', "");
        let script = include_str!("../../templates/html/search.js").replace('\r', "");
        let source = |text: &str| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)));
        let policy = format!(
            "default-src 'none'; style-src {}; script-src {}; base-uri 'none'; \
             form-action 'none'; require-trusted-types-for 'script'",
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
