//! How a rule combines its conditions.

use std::ops::Range;

use serde::{Deserialize, Serialize};

const MAX_DEPTH: usize = 64;

/// A rule's `detection.condition`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Logic {
    Any,
    All,
    /// The condition at this index.
    Condition(usize),
    Not(Box<Logic>),
    And(Vec<Logic>),
    Or(Vec<Logic>),
}

/// Why an expression can't be parsed.
pub(crate) struct ExpressionError {
    pub(crate) message: String,
    /// The bytes of the expression that are at fault.
    pub(crate) span: Range<usize>,
}

/// Gives the index of the condition that has a name.
pub(crate) type IndexOf<'a> = &'a dyn Fn(&str) -> Option<usize>;

impl Logic {
    pub(crate) fn from_keyword(word: &str) -> Option<Self> {
        match word.trim() {
            "any" | "or" | "any of *" => Some(Self::Any),
            "all" | "and" | "all of *" => Some(Self::All),
            _ => None,
        }
    }

    pub(crate) fn parse(text: &str, index_of: IndexOf<'_>) -> Result<Self, ExpressionError> {
        // A condition's name comes first, since it may be a keyword or have spaces in it.
        if let Some(index) = index_of(text.trim()) {
            return Ok(Self::Condition(index));
        }
        if let Some(logic) = Self::from_keyword(text) {
            return Ok(logic);
        }
        let mut parser = Parser {
            text,
            at: 0,
            index_of,
        };
        let logic = parser.disjunction(0)?;
        let (token, span) = parser.peek();
        if !token.is_empty() {
            let message = format!("expected `AND` or `OR`, found `{token}`");
            return Err(ExpressionError { message, span });
        }
        Ok(logic)
    }

    /// Sets `used` at the index of each condition that it reads.
    pub(crate) fn mark_used(&self, used: &mut [bool]) {
        match self {
            Self::Any | Self::All => used.fill(true),
            Self::Condition(index) => used[*index] = true,
            Self::Not(inner) => inner.mark_used(used),
            Self::And(parts) | Self::Or(parts) => {
                for part in parts {
                    part.mark_used(used);
                }
            }
        }
    }

    /// Whether it can come out as `value`, given which values the condition at each index can have.
    pub(crate) fn can_be(
        &self,
        value: bool,
        count: usize,
        condition_can_be: &impl Fn(usize, bool) -> bool,
    ) -> bool {
        let condition = |index| condition_can_be(index, value);
        let part = |part: &Self| part.can_be(value, count, condition_can_be);
        // One operand is enough to make an `OR` true, or an `AND` false.
        match (self, value) {
            (Self::Condition(index), _) => condition(*index),
            (Self::Not(inner), _) => inner.can_be(!value, count, condition_can_be),
            (Self::Any, true) | (Self::All, false) => (0..count).any(condition),
            (Self::Any, false) | (Self::All, true) => (0..count).all(condition),
            (Self::Or(parts), true) | (Self::And(parts), false) => parts.iter().any(part),
            (Self::Or(parts), false) | (Self::And(parts), true) => parts.iter().all(part),
        }
    }

    /// Evaluates in three-valued logic. `None` is undecided, and spreads only where it could change
    /// the result.
    pub(crate) fn holds(&self, conditions: &[Option<bool>]) -> Option<bool> {
        match self {
            Self::Any => any(conditions.iter().copied()),
            Self::All => all(conditions.iter().copied()),
            Self::Condition(index) => conditions[*index],
            Self::Not(inner) => not(inner.holds(conditions)),
            Self::Or(parts) => any(parts.iter().map(|part| part.holds(conditions))),
            Self::And(parts) => all(parts.iter().map(|part| part.holds(conditions))),
        }
    }
}

/// A lone operand stands for itself, which keeps the tree as shallow as its expression.
fn joined(parts: Vec<Logic>, join: fn(Vec<Logic>) -> Logic) -> Logic {
    match <[Logic; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => join(parts),
    }
}

fn not(value: Option<bool>) -> Option<bool> {
    value.map(|value| !value)
}

fn any(values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for value in values {
        match value {
            Some(true) => return Some(true),
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

fn all(values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    not(any(values.map(not)))
}

/// As in the reference engine, a `NOT` that opens an expression, or one side of an `OR`, covers all
/// of it: `NOT a AND b` is `NOT (a AND b)`.
struct Parser<'a> {
    text: &'a str,
    at: usize,
    index_of: IndexOf<'a>,
}

impl<'a> Parser<'a> {
    /// The next word or parenthesis, with its span. It is empty at the end of the text.
    fn peek(&self) -> (&'a str, Range<usize>) {
        let rest = self.text[self.at..].trim_start();
        let length = match rest.find(|c: char| c.is_whitespace() || "()".contains(c)) {
            Some(0) => 1,
            Some(end) => end,
            None => rest.len(),
        };
        let start = self.text.len() - rest.len();
        (&rest[..length], start..start + length)
    }

    /// Consumes the next token if it is `word`, in any letter case.
    fn eat(&mut self, word: &str) -> bool {
        let (token, span) = self.peek();
        let is_next = token.eq_ignore_ascii_case(word);
        if is_next {
            self.at = span.end;
        }
        is_next
    }

    fn check_depth(&self, depth: usize) -> Result<(), ExpressionError> {
        if depth > MAX_DEPTH {
            let message = format!("the expression is nested more than {MAX_DEPTH} deep");
            let (_, span) = self.peek();
            return Err(ExpressionError { message, span });
        }
        Ok(())
    }

    fn disjunction(&mut self, depth: usize) -> Result<Logic, ExpressionError> {
        self.check_depth(depth)?;
        if self.eat("NOT") {
            return Ok(Logic::Not(Box::new(self.disjunction(depth + 1)?)));
        }
        let mut parts = vec![self.conjunction(depth)?];
        while self.eat("OR") {
            parts.push(self.conjunction(depth)?);
        }
        Ok(joined(parts, Logic::Or))
    }

    fn conjunction(&mut self, depth: usize) -> Result<Logic, ExpressionError> {
        self.check_depth(depth)?;
        if self.eat("NOT") {
            return Ok(Logic::Not(Box::new(self.conjunction(depth + 1)?)));
        }
        let mut parts = vec![self.operand(depth)?];
        while self.eat("AND") {
            parts.push(self.operand(depth)?);
        }
        Ok(joined(parts, Logic::And))
    }

    fn operand(&mut self, depth: usize) -> Result<Logic, ExpressionError> {
        self.check_depth(depth)?;
        if self.eat("NOT") {
            return Ok(Logic::Not(Box::new(self.operand(depth + 1)?)));
        }
        let (token, span) = self.peek();
        self.at = span.end;
        let message = match token {
            "(" => {
                let inner = self.disjunction(depth + 1)?;
                if self.eat(")") {
                    return Ok(inner);
                }
                "this parenthesis is never closed".into()
            }
            "" | ")" => "a condition's name is missing here".into(),
            name => match (self.index_of)(name) {
                Some(index) => return Ok(Logic::Condition(index)),
                None => format!("no condition is named `{name}`"),
            },
        };
        Err(ExpressionError { message, span })
    }
}
