//! A tool call.

use crate::value::Value;

/// One call of a tool.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// What the tool is given, usually a map.
    pub arguments: Value,
}

impl Call {
    /// A call of `tool`.
    pub fn new(tool: impl Into<String>, arguments: impl Into<Value>) -> Self {
        Self {
            tool: tool.into(),
            arguments: arguments.into(),
        }
    }
}
