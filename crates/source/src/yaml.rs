//! A YAML 1.2 document as a tree in which everything knows its place in the file.

mod build;
mod error;
mod node;
mod surrogates;

pub use build::{parse, parse_as_text};
pub use error::Error;
pub use node::{Key, Node, Value};
