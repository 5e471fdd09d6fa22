//! How a rule combines its conditions.

use std::ops::Range;

const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub(crate) enum Logic {
    Any,
    All,
    Condition(usize),
    Not(Box<Logic>),
    And(Vec<Logic>),
    Or(Vec<Logic>),
}

/// The cause, and its bytes in the expression.
type Fault = (String, Range<usize>);

impl Logic {
    pub(crate) fn keyword(word: &str) -> Option<Self> {
        match word.trim() {
            "any" | "or" | "any of *" => Some(Self::Any),
            "all" | "and" | "all of *" => Some(Self::All),
            _ => None,
        }
    }

    /// Parses an expression. `find` gives the index of a condition by its name.
    pub(crate) fn parse(text: &str, find: &dyn Fn(&str) -> Option<usize>) -> Result<Self, Fault> {
        if let Some(logic) = find(text.trim())
            .map(Self::Condition)
            .or_else(|| Self::keyword(text))
        {
            return Ok(logic);
        }
        let mut parser = Parser { text, at: 0, find };
        let logic = parser.either(0)?;
        match parser.peek() {
            ("", _) => Ok(logic),
            (token, span) => Err((format!("expected `AND` or `OR`, found `{token}`"), span)),
        }
    }

    pub(crate) fn mark_used(&self, used: &mut [bool]) {
        match self {
            Self::Any | Self::All => used.fill(true),
            Self::Condition(index) => used[*index] = true,
            Self::Not(inner) => inner.mark_used(used),
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().for_each(|part| part.mark_used(used))
            }
        }
    }

    /// `None` is a condition that could not be decided. It spreads only where it could change the result.
    pub(crate) fn holds(&self, conditions: &[Option<bool>]) -> Option<bool> {
        fn unless(decisive: bool, values: impl Iterator<Item = Option<bool>>) -> Option<bool> {
            let mut result = Some(!decisive);
            for value in values {
                match value {
                    Some(value) if value == decisive => return Some(decisive),
                    Some(_) => {}
                    None => result = None,
                }
            }
            result
        }
        match self {
            Self::Any => unless(true, conditions.iter().copied()),
            Self::All => unless(false, conditions.iter().copied()),
            Self::Condition(index) => conditions[*index],
            Self::Not(inner) => inner.holds(conditions).map(|value| !value),
            Self::Or(parts) => unless(true, parts.iter().map(|part| part.holds(conditions))),
            Self::And(parts) => unless(false, parts.iter().map(|part| part.holds(conditions))),
        }
    }
}

/// As in the reference, a `NOT` that opens an expression, or one side of an `OR`, covers all of it:
/// `NOT a AND b` is `NOT (a AND b)`.
struct Parser<'a> {
    text: &'a str,
    at: usize,
    find: &'a dyn Fn(&str) -> Option<usize>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> (&'a str, Range<usize>) {
        let rest = self.text[self.at..].trim_start();
        let length = rest
            .find(|c: char| c.is_whitespace() || "()".contains(c))
            .map_or(rest.len(), |at| at.max(1));
        let start = self.text.len() - rest.len();
        (&rest[..length], start..start + length)
    }

    fn eat(&mut self, word: &str) -> bool {
        let (token, span) = self.peek();
        let found = token.eq_ignore_ascii_case(word);
        self.at = if found { span.end } else { self.at };
        found
    }

    fn level(
        &mut self,
        depth: usize,
        same_level: fn(&mut Self, usize) -> Result<Logic, Fault>,
        parts: impl FnOnce(&mut Self) -> Result<Logic, Fault>,
    ) -> Result<Logic, Fault> {
        if depth > MAX_DEPTH {
            return Err((
                format!("the expression is nested more than {MAX_DEPTH} deep"),
                self.peek().1,
            ));
        }
        if self.eat("NOT") {
            Ok(Logic::Not(Box::new(same_level(self, depth + 1)?)))
        } else {
            parts(self)
        }
    }

    fn list(
        &mut self,
        separator: &str,
        mut part: impl FnMut(&mut Self) -> Result<Logic, Fault>,
    ) -> Result<Vec<Logic>, Fault> {
        let mut parts = vec![part(self)?];
        while self.eat(separator) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn either(&mut self, depth: usize) -> Result<Logic, Fault> {
        self.level(depth, Self::either, |parser| {
            parser
                .list("OR", |parser| parser.both(depth))
                .map(Logic::Or)
        })
    }

    fn both(&mut self, depth: usize) -> Result<Logic, Fault> {
        self.level(depth, Self::both, |parser| {
            parser
                .list("AND", |parser| parser.single(depth))
                .map(Logic::And)
        })
    }

    fn single(&mut self, depth: usize) -> Result<Logic, Fault> {
        self.level(depth, Self::single, |parser| {
            let (token, span) = parser.peek();
            parser.at = span.end;
            match token {
                "(" => match (parser.either(depth + 1)?, parser.eat(")")) {
                    (inner, true) => Ok(inner),
                    _ => Err(("this parenthesis is never closed".into(), span)),
                },
                "" | ")" => Err(("a condition's name is missing here".into(), span)),
                _ => (parser.find)(token)
                    .map(Logic::Condition)
                    .ok_or((format!("no condition is named `{token}`"), span)),
            }
        })
    }
}
