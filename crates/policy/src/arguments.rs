//! Finds the strings in a call's arguments, and what the name of each says that it is.
//!
//! Only strings, keys and brackets are looked at. A strict reader would give up on what a tool may
//! accept: repeated keys, lone surrogates, any depth, and a text that a log has cut short.

use std::str::Chars;

use crate::shell::Script;

/// A longer command is read in pieces, which bounds the memory that its reading takes.
const MAX_PIECE_BYTES: usize = 1 << 20;

/// A number of so many digits may be an account's or a telephone's. A shorter one is an amount.
const MIN_NAMING_DIGITS: usize = 8;

/// What an argument's name says of its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// A command line, or the words of a command.
    Command,
    /// It may be code in any language, or plain text.
    Code,
    /// A file or a folder.
    Path,
    /// A path that is written to.
    Destination,
    /// The text that a file is to have.
    NewText,
    /// A URL or a host.
    Url,
    /// A query, for a database or a search.
    Query,
    /// The name says nothing.
    #[default]
    Other,
}

/// A string or a list of strings in a call's arguments. A command has the words of the `args`
/// beside it too.
pub struct Argument {
    /// Its key, as the call writes it. It is empty where there is none.
    pub key: String,
    /// Its strings, with any number that is long enough to name something.
    pub strings: Vec<String>,
    /// What its name says that it is.
    pub meaning: Meaning,
    /// It is a command, under a name that code in another language would not have.
    pub(crate) is_surely_shell: bool,
}

impl Argument {
    fn new(key: &str, meaning: Meaning, strings: Vec<String>) -> Self {
        Self {
            key: key.into(),
            strings,
            meaning,
            is_surely_shell: false,
        }
    }

    /// The arguments of a call of `tool`, from `json`, which may be cut short, or from plain text.
    pub fn all_of(tool: &str, json: &str) -> Vec<Self> {
        read(ToolKind::of(tool), json)
    }

    /// Whether it is read as shell.
    pub fn is_command(&self) -> bool {
        self.meaning == Meaning::Command
    }

    /// Gives `visit` each reading of the commands among `arguments`, with its text. It stops, and
    /// returns `false`, once they have more than [`Script::MAX_COMMANDS`] simple commands.
    pub fn for_each_script(arguments: &[Self], mut visit: impl FnMut(&Script, &str)) -> bool {
        let mut count = 0;
        let mut take = |script: Script, text: &str| {
            visit(&script, text);
            count += script.commands.len();
            !script.is_cut && count <= Script::MAX_COMMANDS
        };
        let mut commands = arguments.iter().filter(|each| each.is_command());
        commands.all(|command| read_command(&command.strings, &mut take))
    }
}

/// A list may be a program and its arguments, or a command line in each string, so it may be read
/// in several ways. `take` says whether to go on.
pub(crate) fn read_command(words: &[String], take: &mut impl FnMut(Script, &str) -> bool) -> bool {
    if let [line] = words {
        return read_in_pieces(line, take);
    }
    let line = words.join(" ");
    let is_long = line.len() > MAX_PIECE_BYTES;
    let is_operator = |word: &String| matches!(word.as_str(), "|" | "&&" | ";" | ">" | ">>");
    if (is_long || words.iter().any(is_operator)) && !read_in_pieces(&line, take) {
        return false;
    }
    let has_lines = words.first().is_some_and(|first| first.contains(' '));
    if has_lines && !read_in_pieces(&words.join("\n"), take) {
        return false;
    }
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    is_long || take(Script::read_words(&words), &line)
}

fn read_in_pieces(line: &str, take: &mut impl FnMut(Script, &str) -> bool) -> bool {
    let mut rest = line.trim_start_matches('\u{FEFF}');
    while !rest.is_empty() {
        let mut end = rest.floor_char_boundary(MAX_PIECE_BYTES);
        if end < rest.len() {
            end = rest[..end].rfind(['\n', ';']).map_or(end, |at| at + 1);
        }
        if !take(Script::read(&rest[..end]), &rest[..end]) {
            return false;
        }
        rest = &rest[end..];
    }
    true
}

/// Names are compared in lower case, without `_`, `-` or a last `s`.
const COMMAND_ENDINGS: &[&str] = &["command", "cmd", "commandline", "cmdline"];
const COMMAND_NAMES: &[&str] = &[
    "script",
    "shellscript",
    "code",
    "bash",
    "powershell",
    "program",
    "executable",
    "char",
];
const ANY_LANGUAGE_NAMES: &[&str] = &["script", "code"];
const WORD_LISTS: &[&str] = &["arg", "argv", "argument"];
const DESTINATION_ENDINGS: &[&str] = &[
    "dest",
    "destination",
    "destinationpath",
    "outputpath",
    "outputfile",
    "savepath",
];
const PATH_ENDINGS: &[&str] = &[
    "path",
    "dir",
    "directory",
    "folder",
    "file",
    "filename",
    "cwd",
    "attachment",
];
const NEW_TEXT_NAMES: &[&str] = &[
    "content",
    "text",
    "filetext",
    "new",
    "newstring",
    "newstr",
    "newtext",
    "newcontent",
    "inserttext",
    "codeedit",
    "replacement",
    "diff",
    "patch",
    "data",
];
const URL_ENDINGS: &[&str] = &["url", "uri", "host", "hostname", "endpoint"];
const QUERY_NAMES: &[&str] = &[
    "sql",
    "query",
    "querie",
    "sqlquery",
    "statement",
    "stmt",
    "q",
];

/// Under these names a single line is a path, and more lines are a program's text.
const SOURCE_ENDINGS: &[&str] = &["source", "src", "glob"];

/// In a tool with one of these words in its name, an argument with a vague name is the command.
const SHELL_TOOLS: &[&str] = &[
    "bash",
    "sh",
    "zsh",
    "shell",
    "terminal",
    "powershell",
    "command",
    "cmd",
];
const VAGUE_NAMES: &[&str] = &["input", "line", "text"];

/// What a tool's name says of its arguments.
#[derive(Clone, Copy)]
pub(crate) struct ToolKind {
    is_shell: bool,
    /// Such a tool may take the patch as its `command`.
    applies_patches: bool,
}

impl ToolKind {
    pub(crate) fn of(tool: &str) -> Self {
        let lower = tool.to_ascii_lowercase();
        let mut words = lower.split(|c: char| !c.is_ascii_alphabetic());
        Self {
            is_shell: words.any(|word| SHELL_TOOLS.contains(&word)),
            applies_patches: tool.contains("patch")
                && tool.replace("dispatch", "").contains("patch"),
        }
    }
}

/// An object that is still open.
#[derive(Default)]
pub(crate) struct Object {
    /// Each key so far, with the strings under it.
    members: Vec<(String, Vec<String>)>,
    /// The last key is that of a list of a command's words.
    pub(crate) is_in_word_list: bool,
}

fn read(tool: ToolKind, json: &str) -> Vec<Argument> {
    let json = json.trim_start_matches('\u{FEFF}');
    let mut arguments = Vec::new();
    let mut outer = Vec::new();
    let mut object = Object::default();
    if !json.trim_start().starts_with(['{', '[', '"']) {
        object.add(json.into());
        object.close(tool, &mut arguments);
        return arguments;
    }
    let mut chars = json.chars();
    while let Some(c) = chars.next() {
        match c {
            '{' => outer.push(std::mem::take(&mut object)),
            '}' => {
                object.close(tool, &mut arguments);
                object = outer.pop().unwrap_or_default();
            }
            '"' => {
                let text = read_string(&mut chars);
                if chars.as_str().trim_start().starts_with(':') {
                    object.add_key(&text);
                    // A key may be data too, as in a map from paths to their texts.
                    if text.contains(['/', '\\', '%', ' ']) {
                        arguments.push(Argument::new("", Meaning::Other, vec![text]));
                    }
                } else {
                    object.add(text);
                }
            }
            '0'..='9' => {
                let rest = chars.as_str();
                let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
                let later_digits = &rest[..rest.len() - after.len()];
                let is_long = later_digits.len() + 1 >= MIN_NAMING_DIGITS;
                // A port or a count may be one of a command's words.
                if object.is_in_word_list || (is_long && !later_digits.contains('.')) {
                    object.add(format!("{c}{later_digits}"));
                }
                chars = after.chars();
            }
            _ => {}
        }
    }
    for open in outer.into_iter().chain([object]) {
        open.close(tool, &mut arguments);
    }
    arguments
}

impl Object {
    pub(crate) fn add_key(&mut self, key: &str) {
        self.is_in_word_list = is_word_list(key);
        self.members.push((key.into(), Vec::new()));
    }

    pub(crate) fn add(&mut self, text: String) {
        match self.members.last_mut() {
            Some((_, strings)) => strings.push(text),
            None => self.members.push((String::new(), vec![text])),
        }
    }

    pub(crate) fn close(self, tool: ToolKind, arguments: &mut Vec<Argument>) {
        let is_shell = tool.is_shell;
        let first = arguments.len();
        let (lists, others): (Vec<_>, Vec<_>) = self
            .members
            .into_iter()
            .partition(|(key, _)| is_word_list(key));
        let mut words: Vec<String> = lists.into_iter().flat_map(|(_, words)| words).collect();
        for (key, mut strings) in others {
            let name = plain_name(&key);
            let is_vague = name.is_empty() || VAGUE_NAMES.contains(&&*name);
            let meaning = if is_shell && is_vague {
                Meaning::Command
            } else {
                meaning_of(&name, &strings)
            };
            if meaning == Meaning::Command && !strings.is_empty() {
                // One string of arguments is the rest of a line, and not a single word.
                if let ([program], [line]) = (&strings[..], &words[..]) {
                    strings = vec![format!("{program} {line}")];
                    words.clear();
                }
                strings.append(&mut words);
            }
            if !is_shell && ANY_LANGUAGE_NAMES.contains(&&*name) {
                arguments.push(Argument::new(&key, Meaning::Code, strings.clone()));
            }
            arguments.push(Argument {
                is_surely_shell: is_shell || ends_with_any(&name, COMMAND_ENDINGS),
                ..Argument::new(&key, meaning, strings)
            });
        }
        // With no program beside them, the words may be a command or only a tool's options.
        if !words.is_empty() {
            arguments.push(Argument::new("args", Meaning::Command, words.clone()));
            arguments.push(Argument::new("args", Meaning::Code, words));
        }
        if tool.applies_patches {
            for argument in arguments[first..]
                .iter_mut()
                .filter(|each| each.is_command())
            {
                argument.meaning = Meaning::Other;
            }
        }
    }
}

/// A key in lower case, without `_`, `-` or a last `s`.
pub(crate) fn plain_name(key: &str) -> String {
    let mut name = key.to_ascii_lowercase();
    name.retain(|c| !matches!(c, '_' | '-'));
    if name.ends_with('s') {
        name.pop();
    }
    name
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}

fn is_word_list(key: &str) -> bool {
    WORD_LISTS.contains(&&*plain_name(key))
}

fn meaning_of(name: &str, strings: &[String]) -> Meaning {
    let ends_with_any = |endings| ends_with_any(name, endings);
    let has_lines = || strings.iter().any(|text| text.contains('\n'));
    if ends_with_any(COMMAND_ENDINGS) || COMMAND_NAMES.contains(&name) {
        Meaning::Command
    } else if ends_with_any(DESTINATION_ENDINGS) {
        Meaning::Destination
    } else if ends_with_any(PATH_ENDINGS) || (ends_with_any(SOURCE_ENDINGS) && !has_lines()) {
        Meaning::Path
    } else if ends_with_any(URL_ENDINGS) {
        Meaning::Url
    } else if QUERY_NAMES.contains(&name) {
        Meaning::Query
    } else if NEW_TEXT_NAMES.contains(&name) {
        Meaning::NewText
    } else {
        Meaning::Other
    }
}

/// Reads on from an opening quote, to just past the closing one or to the end.
fn read_string(chars: &mut Chars<'_>) -> String {
    let mut text = String::new();
    let mut units = Vec::new();
    loop {
        let rest = chars.as_str();
        if let Some(digits) = rest.strip_prefix("\\u").and_then(|after| after.get(..4))
            && let Ok(unit) = u16::from_str_radix(digits, 16)
        {
            units.push(unit);
            *chars = rest[6..].chars();
            continue;
        }
        if !units.is_empty() {
            text.push_str(&String::from_utf16_lossy(&units));
            units.clear();
        }
        let length = memchr::memchr2(b'"', b'\\', rest.as_bytes()).unwrap_or(rest.len());
        if length > 0 {
            text.push_str(&rest[..length]);
            *chars = rest[length..].chars();
            continue;
        }
        if chars.next() != Some('\\') {
            return text;
        }
        text.extend(chars.next().map(|escaped| match escaped {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'b' => '\u{8}',
            'f' => '\u{C}',
            other => other,
        }));
    }
}
