//! Formats that any command can write.

pub(crate) mod github;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod markdown;
pub(crate) mod plain;
pub(crate) mod sarif;
pub(crate) mod snippet;
