//! A case that is traffic: `messages` written in the rule, or a `log` beside it.

use std::sync::Arc;

use super::fault;
use crate::yaml::Node;
use crate::{Diagnostic, Rule, Spanned};

pub(super) const LOG_KEYS: [&str; 2] = ["messages", "log"];

/// What a case gives the scanner.
#[derive(Clone)]
pub struct CaseLog {
    /// The path under `log`. Without one, the bytes are its `messages`, each on a line.
    pub path: Option<String>,
    /// As they would be in a file.
    pub bytes: Arc<[u8]>,
    /// Where the path, or each of the messages, is written.
    pub entries: Vec<Spanned<String>>,
}

impl CaseLog {
    /// Nothing if the case has neither key.
    pub(super) fn read(rule: &Rule, case: &Node) -> Option<Result<Self, Diagnostic>> {
        let fault =
            |node: &Node, cause: String, help| fault(rule, "case-log", &node.span, cause, help);
        Some(match LOG_KEYS.map(|key| case.get(key)) {
            [None, None] => return None,
            [Some(_), Some(log)] => Err(fault(
                log,
                "has both `messages` and `log`".into(),
                "keep one of them",
            )),
            [Some(messages), None] => Self::of_messages(messages).ok_or_else(|| {
                let help = "put `- ` before each message, as JSON or as a line of a log in quotes";
                fault(
                    messages,
                    "has no list of messages under `messages`".into(),
                    help,
                )
            }),
            [None, Some(path)] => Self::of_file(rule, path).map_err(|cause| {
                let help = "give the path from the rule's file to a log inside its pack";
                fault(
                    path,
                    format!("can't read the log {}: {cause}", path.to_json()),
                    help,
                )
            }),
        })
    }

    fn of_messages(list: &Node) -> Option<Self> {
        let entries = Vec::from_iter(
            list.as_list()
                .filter(|items| !items.is_empty())?
                .iter()
                .map(Node::to_text),
        );
        let lines = String::from_iter(
            entries
                .iter()
                .flat_map(|entry| [entry.value.trim_end(), "\n"]),
        );
        Some(Self {
            path: None,
            bytes: lines.into_bytes().into(),
            entries,
        })
    }

    fn of_file(rule: &Rule, node: &Node) -> Result<Self, String> {
        let path = node.as_str().ok_or("that is not a path")?;
        let folder = rule
            .folder
            .as_ref()
            .ok_or("the rule was not read from a file")?;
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
