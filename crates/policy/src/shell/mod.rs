//! Reads a shell command, and checks it against an allow-list.
//!
//! | module | job |
//! |---|---|
//! | `words` | splits a plain command into words, and refuses all other syntax |
//! | `compound`, `heredoc` | split lists, pipelines and substitutions into simple commands |
//! | `command`, `options` | say what is known of a command's program, options and arguments |
//! | `allow_list` | checks one command against the entries, and asks the five modules below |
//! | `assignments` | refuses variables that change what runs |
//! | `builtins`, `interpreters` | refuse commands that run text |
//! | `wrappers` | finds the command that `sudo`, `xargs` or `find` would run |
//! | `refused_arguments` | applies the `refuse` setting |
//! | `script`, `grammar` | say what any line would run, for rules and deny-lists |
//! | `reasons` | words the refusals |

mod allow_list;
mod assignments;
mod builtins;
mod command;
mod compound;
#[cfg(all(test, unix))]
mod differential;
mod grammar;
mod heredoc;
mod interpreters;
mod options;
mod reasons;
mod refused_arguments;
mod script;
#[cfg(test)]
mod tests;
mod words;
mod wrappers;

pub(crate) use allow_list::{AllowList, parse_entry};
pub(crate) use refused_arguments::RefusedArgument;
pub use script::{Command, Input, Redirection, Route, Script};
pub(crate) use script::{opened_files, resolve};
pub(crate) use words::is_listed;
