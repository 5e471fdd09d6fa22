//! Finds credentials in text, and masks them.
//!
//! ```
//! let masked = atrx_secrets::masked("curl -u kim:plum-4417 example.com");
//! assert_eq!(masked, "curl -u kim:<a password> example.com");
//! ```
//!
//! | module | job |
//! |---|---|
//! | `search`, `markers` | run the three searches below, in one pass |
//! | `shapes` | finds a key by its own form, such as `ghp_…` |
//! | `commands` | finds a password by its option, such as `mysql -p…` |
//! | `labels` | finds a value by its name, such as `DB_PASSWORD=…` |
//! | `text` | tells where a word or a quoted value ends |
//! | `secret` | tells a real value from a placeholder, a variable or code |
//! | `masker`, `encodings` | mask secrets and their copies, plain or encoded |
//!
//! Every search is linear in the text, and reads it both plain and as it stands inside JSON.

mod commands;
mod encodings;
mod labels;
mod markers;
mod masker;
mod search;
mod secret;
mod shapes;
mod text;

pub use labels::{COOKIE, SETTING};
pub use masker::{Masker, Quote, masked};
pub use search::{find, find_under, holds_secret, pieces_hold_secret};
pub use secret::Secret;
