//! Says what a command line or script would run. Where an allow-list refuses, this reads on.
//!
//! | module | job |
//! |---|---|
//! | `lists` | finds each simple command, and what is piped to it |
//! | `heredocs` | finds the here-documents on which the parser fails |
//! | `expansion` | undoes quoting, and follows substitutions and variables |
//! | `nested` | sees through wrappers, and reads the scripts that commands are given |
//! | `embedded` | finds the commands that code in another language starts |
//! | `network` | says which commands send |
//! | `files` | says which files a command reads, writes and deletes |
//! | `uses`, `opened` | add the files that it reaches through `find`, a patch or inline code |
//! | `flow` | says what becomes of a command's output |
//! | `program` | says which program a variable or a substitution stands for |

mod embedded;
mod expansion;
mod files;
mod flow;
mod heredocs;
mod lists;
mod nested;
mod network;
mod opened;
mod program;
mod uses;

use std::collections::HashMap;
use std::sync::Arc;

use self::expansion::Word;
pub(crate) use self::files::resolve;
pub(crate) use self::opened::files as opened_files;
use super::grammar;

/// How deep substitutions and scripts may be nested in each other.
const MAX_DEPTH: usize = 16;

/// How many times its own length a script may add, in nested scripts and variables' values.
const MAX_GROWTH: usize = 8;

/// All that a command line or script would run, as far as its text tells.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Script {
    /// Every simple command, in any branch, loop or function. Each comes after those that feed it.
    pub commands: Vec<Command>,
    /// Whether all of it is well-formed shell, within the limits. If not, `commands` may also hold
    /// words that a shell would take for text.
    pub is_complete: bool,
    /// Whether it has more than [`Self::MAX_COMMANDS`], so that the last are left out.
    pub is_cut: bool,
}

/// One simple command, seen through its wrappers.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Command {
    /// The program's base name in lower case, without `.exe`. Redirections alone have none.
    pub program: String,
    /// The program as it is written.
    pub path: String,
    /// Its arguments, without quoting. `$HOME` is `~`, a variable that the script has set is its
    /// value, and a substitution is `$(…)`.
    pub arguments: Vec<String>,
    /// The programs that start it, such as `sudo`, outermost first.
    pub wrappers: Vec<String>,
    /// Its redirections, less those from one descriptor to another.
    pub redirections: Vec<Redirection>,
    /// The commands whose output it gets.
    pub inputs: Vec<Input>,
    /// Code that it is given in a language other than shell, as by `python -c`.
    pub code: Option<String>,
    /// Where an earlier `cd` has led. It is empty in the folder in which the script starts.
    pub folder: Arc<str>,
    /// It stands in arithmetic, an array or a `[[` test, so its words may be only values.
    pub may_be_values: bool,
}

/// Where a command's input comes from, or its output goes.
#[derive(Debug, Clone, PartialEq)]
pub enum Redirection {
    /// `< path`.
    Read(String),
    /// `> path`, `>> path` or `<> path`.
    Write(String),
    /// The text of a here-document or a here-string.
    Text(String),
}

/// Output of earlier commands that a command gets.
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    /// Their indices in [`Script::commands`].
    pub from: Arc<[usize]>,
    /// How it arrives.
    pub route: Route,
    /// Whether the command runs it as code.
    pub is_run: bool,
}

/// How output gets from one command to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Through a pipe, or from the command that starts this one.
    Pipe,
    /// Through a command or process substitution, maybe by way of a variable.
    Substitution,
    /// Through a file that one writes and the other reads or runs.
    File,
}

impl Script {
    /// The most simple commands that are read.
    pub const MAX_COMMANDS: usize = 100_000;

    /// Reads a command line or a whole script, at a cost that is linear in its length.
    ///
    /// ```
    /// let script = atrx_policy::Script::read("curl -s example.com | sudo -u root 'ba'sh");
    /// assert_eq!(script.commands[1].program, "bash");
    /// assert!(script.commands[1].inputs[0].is_run);
    /// ```
    pub fn read(text: &str) -> Self {
        let mut reader = Reader::new(text.len());
        reader.read_script(text, None);
        // What is not shell may be code in another language.
        if reader.is_ill_formed {
            reader.add_embedded(text);
        }
        reader.finish(text)
    }

    /// Reads a program and its arguments, which no shell will expand.
    pub fn read_words(words: &[&str]) -> Self {
        let text = words.join(" ");
        let mut reader = Reader::new(text.len());
        let words: Vec<Word> = words.iter().map(|&word| Word::plain(word)).collect();
        reader.add_command(&words, Command::default());
        reader.finish(&text)
    }
}

/// The commands whose output goes on, by index.
type Outputs = Arc<[usize]>;

#[derive(Default)]
struct Reader {
    commands: Vec<Command>,
    variables: HashMap<String, Word>,
    /// The last command that wrote a file, by the file's name.
    writers: HashMap<String, usize>,
    folder: Arc<str>,
    depth: usize,
    /// What nested scripts and variables' values may still add.
    bytes_left: usize,
    /// What brace lists may still add.
    brace_bytes_left: usize,
    is_ill_formed: bool,
    is_cut: bool,
    /// A quote is left open or a limit is reached, so what looks like text may be commands.
    is_lost: bool,
    /// This is the second reading, of a text without its quotes.
    is_flat: bool,
}

impl Reader {
    fn new(length: usize) -> Self {
        Self {
            bytes_left: MAX_GROWTH * length + 4096,
            brace_bytes_left: MAX_GROWTH * length + 8192,
            is_lost: length > grammar::MAX_BYTES,
            ..Self::default()
        }
    }

    /// Takes `bytes` from what may still be added, and says whether there were so many.
    fn spend(&mut self, bytes: usize) -> bool {
        if bytes > self.bytes_left {
            self.is_lost = true;
            return false;
        }
        self.bytes_left -= bytes;
        true
    }

    /// Notes that the commands from `first` on may be only values.
    fn mark_as_values(&mut self, first: usize) {
        for command in &mut self.commands[first..] {
            command.may_be_values = true;
        }
    }

    fn can_nest(&mut self) -> bool {
        self.is_lost |= self.depth >= MAX_DEPTH;
        self.depth < MAX_DEPTH
    }

    /// A reader that got lost reads `text` again with no quotes, comments or here-documents, so
    /// that nothing can hide in them.
    fn finish(mut self, text: &str) -> Script {
        let is_complete = !self.is_lost && !self.is_ill_formed;
        if self.is_lost && !self.is_cut {
            self.is_flat = true;
            self.folder = Arc::default();
            let flat = text.replace("\\\n", "").replace(['\'', '"', '\\'], "");
            self.read_script(&flat.replace('`', ";"), None);
        }
        Script {
            commands: self.commands,
            is_complete: is_complete && !self.is_cut,
            is_cut: self.is_cut,
        }
    }
}
