//! The patterns of a deny-list, such as `git push -f|--force !--dry-run`.
//!
//! | word | matches |
//! |---|---|
//! | the first | the program |
//! | `a\|b*` | the next operand, if that is either |
//! | `...` | any number of operands |
//! | `-f\|--force`, `-X=delete` | an option anywhere, also in a cluster, and its value |
//! | `!word` | if no argument matches `word` |

use crate::entries::Fault;
use crate::wildcard;

/// A set of positions in a pattern is the bits of one number.
const MAX_WORDS: usize = 60;

const ANY_OPERANDS: &str = "...";

/// An argument of a command, or a word of a statement.
pub(crate) struct Word<'a> {
    written: &'a str,
    lower: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Option,
    /// It follows an option, so it may be that option's value or an operand.
    MaybeValue,
    Operand,
}

impl<'a> Word<'a> {
    pub(crate) fn operand(written: &'a str) -> Self {
        Self {
            written,
            lower: written.to_lowercase(),
            kind: Kind::Operand,
        }
    }

    /// The arguments of a command.
    pub(crate) fn all_of(arguments: &'a [String]) -> Vec<Self> {
        let mut words = Vec::new();
        let mut next = Kind::Operand;
        let mut has_options = true;
        for argument in arguments {
            let mut word = Self::operand(argument);
            word.kind = next;
            next = Kind::Operand;
            // A toolchain is chosen as in `cargo +nightly`.
            if words.is_empty() && argument.starts_with('+') {
                word.kind = Kind::MaybeValue;
            } else if has_options && argument.len() > 1 && argument.starts_with('-') {
                word.kind = Kind::Option;
                has_options = argument != "--";
                if has_options && !argument.contains('=') {
                    next = Kind::MaybeValue;
                }
            }
            words.push(word);
        }
        words
    }
}

/// What the words after a program, or those of a statement, must be.
pub(crate) struct WordPattern {
    /// Each string has the choices for one word, with `|` between them.
    operands: Vec<String>,
    options: Vec<String>,
    absent: Vec<String>,
}

impl WordPattern {
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let mut pattern = Self {
            operands: Vec::new(),
            options: Vec::new(),
            absent: Vec::new(),
        };
        for word in text.split_whitespace() {
            let negated = word.strip_prefix('!');
            let choices = negated.unwrap_or(word);
            check_choices(choices)?;
            let is_option = choices.starts_with('-');
            if choices
                .split('|')
                .any(|choice| choice.starts_with('-') != is_option)
            {
                return Err("has an option and an operand as choices for one word");
            }
            let choices = if is_option {
                fold_options(choices)
            } else {
                choices.to_lowercase()
            };
            match negated {
                Some(_) => pattern.absent.push(choices),
                None if is_option => pattern.options.push(choices),
                None => pattern.operands.push(choices),
            }
        }
        if pattern.operands.len() > MAX_WORDS {
            return Err("has too many words");
        }
        Ok(pattern)
    }

    pub(crate) fn matches(&self, words: &[Word<'_>]) -> bool {
        self.has_operands(words)
            && self.options.iter().all(|choices| has(choices, words))
            && !self.absent.iter().any(|choices| has(choices, words))
    }

    /// Whether the operands start as the pattern says. It isn't known which options take a value,
    /// so both are tried.
    fn has_operands(&self, words: &[Word<'_>]) -> bool {
        let end = 1 << self.operands.len();
        let mut positions = self.with_skips(1);
        for word in words.iter().filter(|word| word.kind != Kind::Option) {
            if positions & end != 0 || positions == 0 {
                break;
            }
            let mut next = if word.kind == Kind::MaybeValue {
                positions
            } else {
                0
            };
            for (position, choices) in self.operands.iter().enumerate() {
                if positions & (1 << position) == 0 {
                    continue;
                }
                if choices == ANY_OPERANDS {
                    next |= 1 << position;
                } else if is_one_of(choices, &word.lower) {
                    next |= 2 << position;
                }
            }
            positions = self.with_skips(next);
        }
        positions & end != 0
    }

    fn with_skips(&self, mut positions: u64) -> u64 {
        for (position, choices) in self.operands.iter().enumerate() {
            if positions & (1 << position) != 0 && choices == ANY_OPERANDS {
                positions |= 2 << position;
            }
        }
        positions
    }
}

/// A program, and what its arguments must be.
pub(crate) struct CommandPattern {
    programs: String,
    arguments: WordPattern,
}

impl CommandPattern {
    pub(crate) fn parse(text: &str) -> Result<Self, Fault> {
        let text = text.trim();
        let (programs, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        check_choices(programs)?;
        if programs.starts_with(['-', '!']) || programs == ANY_OPERANDS {
            return Err("doesn't start with a program");
        }
        if programs.contains('/') {
            return Err("has a folder, and a program is known by its name alone");
        }
        Ok(Self {
            programs: programs.to_lowercase(),
            arguments: WordPattern::parse(rest)?,
        })
    }

    pub(crate) fn matches(&self, program: &str, arguments: &[Word<'_>]) -> bool {
        is_one_of(&self.programs, program) && self.arguments.matches(arguments)
    }
}

fn check_choices(choices: &str) -> Result<(), Fault> {
    if choices.split('|').any(str::is_empty) {
        Err("has an empty choice; `|` stands between choices, with no space")
    } else if choices.starts_with(['"', '\'']) {
        Err("has quotes, and is split at every space")
    } else if matches!(choices, "&&" | ";" | ">" | ">>" | "<") {
        Err("has an operator, and is matched with one simple command")
    } else {
        Ok(())
    }
}

/// Only an option of one letter keeps its case, as `-d` is not `-D`.
fn fold_options(choices: &str) -> String {
    let fold = |choice: &str| {
        let name = choice.split('=').next().unwrap_or(choice);
        let kept = if name.len() == 2 { 2 } else { 0 };
        format!("{}{}", &choice[..kept], choice[kept..].to_lowercase())
    };
    let folded: Vec<String> = choices.split('|').map(fold).collect();
    folded.join("|")
}

fn is_one_of(choices: &str, text: &str) -> bool {
    choices
        .split('|')
        .any(|choice| wildcard::matches(choice, text))
}

/// Whether any of `words` is one of these options, or of these operands.
fn has(choices: &str, words: &[Word<'_>]) -> bool {
    if !choices.starts_with('-') {
        let mut operands = words.iter().filter(|word| word.kind != Kind::Option);
        return operands.any(|word| is_one_of(choices, &word.lower));
    }
    let mut options = words
        .iter()
        .enumerate()
        .filter(|(_, word)| word.kind == Kind::Option);
    options.any(|(index, word)| {
        let next = words.get(index + 1).map_or("", |next| &next.lower);
        choices
            .split('|')
            .any(|choice| is_option(choice, word, next))
    })
}

/// Whether `word`, which `next` follows, is the option `choice`.
fn is_option(choice: &str, word: &Word<'_>, next: &str) -> bool {
    let (name, value) = choice.split_once('=').unwrap_or((choice, "*"));
    let attached = if let [b'-', letter] = *name.as_bytes()
        && letter.is_ascii_alphanumeric()
    {
        let letters = word.written.bytes().skip(1);
        let mut cluster = letters.take_while(u8::is_ascii_alphanumeric);
        let Some(at) = cluster.position(|each| each == letter) else {
            return false;
        };
        word.lower[at + 2..].trim_start_matches('=')
    } else {
        let (own, attached) = word.lower.split_once('=').unwrap_or((&word.lower, ""));
        if !wildcard::matches(name, own) {
            return false;
        }
        attached
    };
    wildcard::matches(value, if attached.is_empty() { next } else { attached })
}
