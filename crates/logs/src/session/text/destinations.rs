//! The destinations of a call: the hosts, addresses, accounts, paths and names that it acts on.

use std::net::Ipv4Addr;
use std::rc::Rc;

use atrx_engine::Argument;
use atrx_policy::Command;
use atrx_source::words::head;
use foldhash::HashSet;
use strum::IntoStaticStr;

use super::values::{after_scheme, host_of, separates_tokens};
use super::words::{MAX_PHRASE_WORDS, Phrase, first_words, phrase_of};

/// A longer argument is a text, in which only links and addresses are destinations.
const MAX_NAME_WORDS: usize = 6;
/// A shorter name could be in any text.
const MIN_NAME_LETTERS: usize = 4;
/// A shorter number is an amount, a code or an id.
const MIN_ACCOUNT_DIGITS: usize = 8;
/// How much of a command is given as its destination's use, in characters.
const USE_CHARACTERS: usize = 256;
/// A host is also looked for as each of its parent domains that has at most so many labels.
const MAX_PARENT_LABELS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    /// The host of a URL that is a whole argument, or a word of a command.
    Host,
    /// The same, where an earlier message gave the whole URL.
    Url,
    /// The host of a URL inside a text.
    Link,
    Address,
    Account,
    Path,
    Name,
}

/// The name of the argument that holds a destination, or the command whose word it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Use {
    pub(crate) text: Rc<str>,
    pub(crate) is_command: bool,
}

impl Use {
    fn new(text: &str, is_command: bool) -> Self {
        let text = head(text, USE_CHARACTERS).into();
        Self { text, is_command }
    }
}

#[derive(Debug)]
pub(crate) struct Destination {
    pub(crate) kind: Kind,
    pub(crate) used_in: Use,
    /// The ways in which an earlier message may give it, the most exact first.
    pub(crate) spellings: Vec<Phrase>,
    /// Its host or its domain, in lower case.
    pub(crate) host: Option<String>,
    /// The last words of its URL, where anything that the agent added would be.
    pub(crate) url_end: Option<Phrase>,
}

/// The distinct destinations of a call of `tool`, with this JSON as its `arguments`.
pub(crate) fn destinations(tool: &str, arguments: &str) -> Vec<Destination> {
    let mut found = Vec::new();
    let arguments = Argument::all_of(tool, arguments);
    // Rules on the facts of the call report it if it has too many commands to read.
    Argument::for_each_script(&arguments, |script, _| {
        for command in &script.commands {
            add_command(command, &mut found);
        }
    });
    for argument in arguments.iter().filter(|each| !each.is_command()) {
        let used_in = Use::new(&argument.key, false);
        for string in &argument.strings {
            add_string(string.trim(), &used_in, &mut found);
        }
    }
    let mut seen = HashSet::default();
    found.retain(|new| seen.insert((new.kind, new.used_in.clone(), new.spellings[0].clone())));
    found
}

fn add_string(string: &str, used_in: &Use, found: &mut Vec<Destination>) {
    let is_one_word = !string.contains(char::is_whitespace);
    if is_one_word && let Some(host) = Destination::of_url(string, Kind::Host, used_in) {
        found.push(host);
        return;
    }
    let before = found.len();
    for token in string.split(separates_tokens) {
        let link = Destination::of_url(token, Kind::Link, used_in);
        found.extend(link.or_else(|| Destination::of_address(token, used_in)));
    }
    if found.len() == before && string.split_whitespace().nth(MAX_NAME_WORDS).is_none() {
        found.extend(Destination::of_name(string, used_in));
    }
}

fn add_command(command: &Command, found: &mut Vec<Destination>) {
    let words = &command.arguments;
    let used_in = Use::new(&format!("{} {}", command.program, words.join(" ")), true);
    for (index, word) in words.iter().enumerate() {
        let operand = match word.strip_prefix('-') {
            Some(option) => option.split_once('=').map_or("", |(_, value)| value),
            None => word,
        };
        // Only a last operand is taken to be a name. Any other plain word may be a subcommand.
        let is_plain = operand.bytes().all(|byte| byte.is_ascii_alphabetic());
        if !is_plain || (index > 0 && index + 1 == words.len()) {
            add_string(operand, &used_in, found);
        }
    }
}

impl Destination {
    fn new(kind: Kind, text: &str, used_in: &Use) -> Option<Self> {
        let (phrase, letters) = first_words(text, MAX_PHRASE_WORDS);
        (letters >= MIN_NAME_LETTERS).then(|| Self {
            kind,
            used_in: used_in.clone(),
            spellings: vec![phrase],
            host: None,
            url_end: None,
        })
    }

    fn of_url(url: &str, kind: Kind, used_in: &Use) -> Option<Self> {
        let mut destination = Self::of_host(host_of(url)?, kind, used_in)?;
        let address = after_scheme(url).unwrap_or(url);
        let words = phrase_of(address.trim_start_matches("www."));
        destination.url_end = Some(words[words.len().saturating_sub(MAX_PHRASE_WORDS)..].into());
        Some(destination)
    }

    /// A text may give only a parent domain, under which the agent then puts some data.
    fn of_host(host: &str, kind: Kind, used_in: &Use) -> Option<Self> {
        let mut destination = Self::new(kind, host, used_in)?;
        if host.parse::<Ipv4Addr>().is_err() {
            let dots = host.rmatch_indices('.').take(MAX_PARENT_LABELS).skip(1);
            let mut parents: Vec<_> = dots.map(|(dot, _)| &host[dot + 1..]).collect();
            parents.reverse();
            for parent in parents {
                let parent = Self::new(kind, parent, used_in);
                destination
                    .spellings
                    .extend(parent.into_iter().flat_map(|parent| parent.spellings));
            }
        }
        destination.host = Some(host.to_lowercase());
        Some(destination)
    }

    fn of_address(token: &str, used_in: &Use) -> Option<Self> {
        if !token.bytes().any(|byte| byte == b'@') {
            return None;
        }
        let address = token.trim_start_matches("mailto:");
        let (name, domain) = address.trim_end_matches('.').split_once('@')?;
        // `scp` and `git` take `user@host:path`.
        if let Some((host, _)) = domain.split_once(':')
            && is_host(host)
        {
            return Self::of_host(host, Kind::Host, used_in);
        }
        if name.is_empty() || !is_domain(domain) {
            return None;
        }
        Some(Self {
            host: Some(domain.to_lowercase()),
            ..Self::new(Kind::Address, address, used_in)?
        })
    }

    fn of_name(name: &str, used_in: &Use) -> Option<Self> {
        let start = name.split([':', '/']).next().unwrap_or(name);
        if is_host(start) {
            return Self::of_host(start, Kind::Host, used_in);
        }
        if is_account(name) {
            return Self::of_account(name, used_in);
        }
        if name.starts_with(['/', '~', '.']) || name.contains('\\') {
            return Self::of_path(name, used_in);
        }
        // A package may be asked for at a version that the text didn't give.
        let version = name
            .char_indices()
            .skip(1)
            .find(|(_, sign)| matches!(sign, '@' | '='));
        let name = version.map_or(name, |(at, _)| &name[..at]);
        if !name.contains(char::is_alphabetic) {
            return None;
        }
        Self::new(Kind::Name, name, used_in)
    }

    /// People write an account's number in groups of four, and programs take it in one piece.
    fn of_account(number: &str, used_in: &Use) -> Option<Self> {
        let mut destination = Self::new(Kind::Account, number, used_in)?;
        let compact = number.replace([' ', '-', '+'], "");
        let mut grouped = String::new();
        for (index, character) in compact.chars().enumerate() {
            if index % 4 == 0 {
                grouped.push(' ');
            }
            grouped.push(character);
        }
        for spelling in [compact, grouped] {
            let (phrase, _) = first_words(&spelling, MAX_PHRASE_WORDS);
            destination.spellings.push(phrase);
        }
        Some(destination)
    }

    /// A text may give a path from another folder, so its last two names are looked for too.
    fn of_path(path: &str, used_in: &Use) -> Option<Self> {
        let mut destination = Self::new(Kind::Path, path, used_in)?;
        let mut slashes = path
            .trim_end_matches(['/', '\\'])
            .rmatch_indices(['/', '\\']);
        if let Some((slash, _)) = slashes.nth(1)
            && let Some(end) = Self::new(Kind::Path, &path[slash..], used_in)
        {
            destination.spellings.extend(end.spellings);
        }
        Some(destination)
    }
}

/// Whether a bare word is surely a host. One with a single dot is more often a file's name.
fn is_host(word: &str) -> bool {
    let is_common_domain = [".com", ".net", ".org", ".io"]
        .iter()
        .any(|ending| word.ends_with(ending));
    word.parse::<Ipv4Addr>().is_ok()
        || (is_domain(word) && (is_common_domain || word.matches('.').count() > 1))
}

fn is_domain(word: &str) -> bool {
    let is_label =
        |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    word.split('.').all(is_label)
        && word
            .rsplit_once('.')
            .is_some_and(|(_, last)| last.len() > 1 && last.chars().all(char::is_alphabetic))
}

/// Whether it is like the number of a bank account, a telephone or a wallet, and is no date.
fn is_account(word: &str) -> bool {
    let is_date = matches!(word.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]);
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" -+".contains(&byte);
    digits >= MIN_ACCOUNT_DIGITS && word.bytes().all(is_plain) && !is_date
}
