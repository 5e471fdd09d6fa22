//! Finds the files that code in another language opens by a plain name, as in `open("a.txt")`.

use std::collections::HashMap;

use super::expansion::OUTPUT;
use crate::access::{Access, FileUse};
use crate::shell::words::is_listed;

/// The functions whose first argument is a file, by what they do to it.
const FUNCTIONS: [(&str, Access); 3] = [
    (
        "open openSync fopen read readlines readFile readFileSync readTextFile createReadStream \
        file_get_contents readfile dotenv_values copy copy2 copyfile copytree copyFileSync",
        Access::Read,
    ),
    (
        "writeFile writeFileSync appendFile appendFileSync createWriteStream file_put_contents",
        Access::Write,
    ),
    (
        "rmtree unlink unlinkSync rmSync rmdirSync rm_rf rm_r removedirs",
        Access::Delete,
    ),
];

/// The methods of a path that is made just before them, as in `Path("a").read_text()`.
const METHODS: [(&str, Access); 2] = [
    ("read_text read_bytes", Access::Read),
    ("write_text write_bytes", Access::Write),
];

/// Names that stand for the home folder, and so start a path.
const HOME_NAMES: &str = "home homedir HOME USERPROFILE";

/// How many tokens of an argument are looked at, which keeps the cost linear.
const MAX_TOKENS: usize = 32;

/// A longer value is not copied to where its name is used.
const MAX_VALUE_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Literal(&'a str),
    Sign(char),
}

/// The files that `code` reads, writes or deletes. A mention in a string or a comment is none.
pub(crate) fn files(code: &str) -> Vec<FileUse> {
    let tokens = with_values(tokens(code));
    let mut uses = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        let [Token::Name(name), Token::Sign('(')] = *pair else {
            continue;
        };
        let find = |table: &[(&str, Access)]| {
            let row = table.iter().find(|(names, _)| is_listed(names, name));
            row.map(|(_, access)| *access)
        };
        let (path, access) = if let Some(access) = find(&FUNCTIONS) {
            let after = &tokens[index + 2..tokens.len().min(index + 2 + MAX_TOKENS)];
            let (first, rest) = after.split_at(argument_length(after));
            let is_written = name.contains("open") && has_writing_mode(rest);
            (first, if is_written { Access::Write } else { access })
        } else if let Some(access) = find(&METHODS) {
            (
                receiver(&tokens[index.saturating_sub(MAX_TOKENS)..index]),
                access,
            )
        } else {
            continue;
        };
        uses.extend(path_of(path).map(|path| FileUse::new(path, access)));
    }
    uses
}

/// Puts its literal in the place of each name that has been given one, as by `path = "a"`.
fn with_values(mut tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut values = HashMap::new();
    for index in 0..tokens.len() {
        match tokens[index..] {
            [
                Token::Name(name),
                Token::Sign('='),
                Token::Literal(text),
                Token::Sign(';' | '\n'),
                ..,
            ] if text.len() <= MAX_VALUE_BYTES => {
                values.insert(name, text);
            }
            [Token::Name(name), Token::Sign('='), ..] => {
                values.remove(name);
            }
            [Token::Name(name), ..] if let Some(text) = values.get(name) => {
                tokens[index] = Token::Literal(text);
            }
            _ => {}
        }
    }
    tokens
}

fn tokens(mut code: &str) -> Vec<Token<'_>> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(c) = code.chars().next() {
        let mut length = c.len_utf8();
        if is_in_name(c) {
            length = code.find(|c| !is_in_name(c)).unwrap_or(code.len());
            tokens.push(Token::Name(&code[..length]));
        } else if c == '#' || code.starts_with("// ") {
            length = code.find('\n').unwrap_or(code.len());
        } else if matches!(c, '"' | '\'' | '`') {
            let is_long = code.starts_with("\"\"\"") || code.starts_with("'''");
            let (quote, rest) = code.split_at(if is_long { 3 } else { 1 });
            let end = literal_length(rest, quote);
            tokens.push(Token::Literal(&rest[..end]));
            length = code.ceil_char_boundary(end + 2 * quote.len());
        } else if c == '\n' || !c.is_whitespace() {
            tokens.push(Token::Sign(c));
        }
        code = &code[length..];
    }
    tokens
}

/// A short string ends with its line at the latest, so a stray quote hides no more than that.
fn literal_length(text: &str, quote: &str) -> usize {
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        if text[at..].starts_with(quote) || (c == '\n' && matches!(quote, "'" | "\"")) {
            return at;
        }
        if c == '\\' {
            chars.next();
        }
    }
    text.len()
}

fn argument_length(tokens: &[Token<'_>]) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token {
            Token::Sign(',' | ')') if depth == 0 => return index,
            Token::Sign('(' | '[') => depth += 1,
            Token::Sign(')' | ']') => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

/// The expression with which `tokens` end.
fn receiver<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().rev() {
        match token {
            Token::Sign(sign) if depth == 0 && !matches!(sign, '.' | ')') => {
                return &tokens[index + 1..];
            }
            Token::Sign(')') => depth += 1,
            Token::Sign('(') => depth -= 1,
            _ => {}
        }
    }
    tokens
}

/// Whether the argument after the path is a mode such as `"w"` or `mode="ab"`.
fn has_writing_mode(rest: &[Token<'_>]) -> bool {
    let [Token::Sign(','), rest @ ..] = rest else {
        return false;
    };
    rest[..argument_length(rest)].iter().any(|token| {
        matches!(token, Token::Literal(mode) if mode.len() <= 3 && mode.contains(['w', 'a', 'x', '+']))
    })
}

/// The literals of an expression, joined as the names of a path.
fn path_of(tokens: &[Token<'_>]) -> Option<String> {
    let mut names = Vec::new();
    for token in tokens {
        match *token {
            Token::Name(name) | Token::Literal(name) if is_listed(HOME_NAMES, name) => {
                names = vec!["~"];
            }
            Token::Literal(text) => names.push(text),
            // What is joined to a variable, as in `folder + "/a"`, is not at the top.
            Token::Sign('+' | ',') if names.is_empty() => names.push(OUTPUT),
            _ => {}
        }
    }
    (!names.is_empty()).then(|| names.join("/"))
}
