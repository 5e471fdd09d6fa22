//! A case that is traffic: `messages` written in the rule, or a `log` beside it.

use std::sync::Arc;

use atrx_source::yaml::Node;
use atrx_source::{Diagnostic, Spanned};

use crate::rule::Rule;

pub(super) const LOG_KEYS: [&str; 2] = ["messages", "log"];

/// What a case gives the scanner.
#[derive(Clone)]
pub struct CaseLog {
    /// The path under `log`. Without one, the bytes are its `messages`, each on a line.
    pub path: Option<String>,
    /// The log's bytes, as they would be in a file.
    pub bytes: Arc<[u8]>,
    /// Where the path, or each of the messages, is written.
    pub entries: Vec<Spanned<String>>,
}

impl CaseLog {
    /// Returns `None` if the case has neither key. An error's message follows the case's name in a
    /// sentence.
    pub(super) fn read(rule: &Rule, case: &Node) -> Result<Option<Self>, Diagnostic> {
        let error = |node: &Node, message: String, help: &str| {
            Diagnostic::error("case-log", &rule.source, node.span.clone(), message).with_help(help)
        };
        match (case.get("messages"), case.get("log")) {
            (None, None) => Ok(None),
            (Some(_), Some(path)) => {
                let message = "has both `messages` and `log`".into();
                Err(error(path, message, "keep one of them"))
            }
            (Some(messages), None) => match messages.as_list() {
                Some(items) if !items.is_empty() => Ok(Some(Self::from_messages(items))),
                _ => {
                    let message = "has no list of messages under `messages`".into();
                    let help =
                        "put `- ` before each message, as JSON or as a line of a log in quotes";
                    Err(error(messages, message, help))
                }
            },
            (None, Some(path)) => match Self::from_file(rule, path) {
                Ok(log) => Ok(Some(log)),
                Err(cause) => {
                    let message = format!("can't read the log {}: {cause}", path.to_json());
                    let help = "give the path from the rule's file to a log inside its pack";
                    Err(error(path, message, help))
                }
            },
        }
    }

    fn from_messages(items: &[Node]) -> Self {
        let entries: Vec<_> = items.iter().map(Node::to_text).collect();
        let mut lines = String::new();
        for entry in &entries {
            lines.push_str(entry.value.trim_end());
            lines.push('\n');
        }
        Self {
            path: None,
            bytes: lines.into_bytes().into(),
            entries,
        }
    }

    fn from_file(rule: &Rule, node: &Node) -> Result<Self, String> {
        let path = node.as_str().ok_or("that is not a path")?;
        let Some(folder) = &rule.folder else {
            return Err("the rule was not read from a file".into());
        };
        let bytes = folder
            .read(rule.source.name(), path)
            .map_err(|error| error.to_string())?;
        Ok(Self {
            path: Some(path.into()),
            bytes,
            entries: vec![node.to_text()],
        })
    }
}
