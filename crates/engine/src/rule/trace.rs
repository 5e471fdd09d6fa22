//! The trace method: shapes of spans that must not appear, must come first, or must not change.

use std::collections::HashMap;

use atrx_pattern::{OutOfBudget, Pattern, Text};
use serde_json::Value;

use super::{Rule, Test};
use crate::trace::{Span, Trace, as_text};

#[derive(Debug)]
pub(crate) enum Primitive {
    /// `after` is empty where the shape is forbidden outright.
    Forbid {
        shape: Shape,
        after: Vec<Shape>,
    },
    Require {
        shape: Shape,
        after: Vec<Shape>,
    },
    Invariant {
        attribute: String,
        across: Scope,
    },
}

/// The attributes, of which the first that a span has says which group it is in. None for the whole trace.
pub(crate) type Scope = &'static [&'static str];

#[derive(Debug, Default)]
pub(crate) struct Shape {
    pub(crate) kind: Option<String>,
    pub(crate) predicates: Vec<(String, Predicate)>,
}

#[derive(Debug)]
pub(crate) enum Predicate {
    OneOf { values: Vec<Value>, negated: bool },
    Exists(bool),
    Regex(Pattern),
}

/// The spans that break a primitive.
pub(crate) struct Violation<'a> {
    span: &'a Span,
    earlier: Option<&'a Span>,
    invariant: Option<&'a str>,
}

impl Rule {
    /// The dotted paths of the span attributes that a trace rule, or its message, reads.
    pub fn span_attributes(&self) -> Vec<&str> {
        let names = placeholders(self.message_template.as_deref().unwrap_or_default());
        let mut paths =
            Vec::from_iter(names.filter_map(|name| Some(name.split_once("attributes.")?.1)));
        for condition in &self.conditions {
            let Test::Trace(primitives) = &condition.test else {
                continue;
            };
            for primitive in primitives {
                match primitive {
                    Primitive::Forbid { shape, after } | Primitive::Require { shape, after } => {
                        paths.extend(after.iter().chain([shape]).flat_map(Shape::attributes));
                    }
                    Primitive::Invariant { attribute, across } => {
                        paths.extend(across.iter().chain([&&**attribute]))
                    }
                }
            }
        }
        paths
    }
}

impl Primitive {
    pub(crate) fn violation<'a>(
        &'a self,
        trace: &'a Trace,
    ) -> Result<Option<Violation<'a>>, OutOfBudget> {
        let (spans, first) = (&trace.spans[..], first_match);
        let found = |span, earlier| Violation {
            span,
            earlier,
            invariant: None,
        };
        Ok(match self {
            Self::Forbid { shape, after } if after.is_empty() => {
                first(spans, std::slice::from_ref(shape))?.map(|at| found(&spans[at], None))
            }
            Self::Forbid { shape, after } => {
                let Some(cause) = first(spans, after)? else {
                    return Ok(None);
                };
                let later = &spans[cause + 1..];
                first(later, std::slice::from_ref(shape))?
                    .map(|at| found(&later[at], Some(&spans[cause])))
            }
            Self::Require { shape, after } => {
                let unguarded =
                    &spans[..first(spans, after)?.map_or(spans.len(), |guard| guard + 1)];
                first(unguarded, std::slice::from_ref(shape))?.map(|at| found(&spans[at], None))
            }
            Self::Invariant { attribute, across } => {
                let mut firsts = HashMap::new();
                spans.iter().find_map(|span| {
                    let group = across.iter().find_map(|key| span.attribute(key));
                    let group = if across.is_empty() {
                        String::new()
                    } else {
                        group?.to_string()
                    };
                    let first: &Span = firsts.entry(group).or_insert(span);
                    let drifted = !same(first.attribute(attribute), span.attribute(attribute));
                    drifted.then_some(Violation {
                        span,
                        earlier: Some(first),
                        invariant: Some(attribute),
                    })
                })
            }
        })
    }
}

fn first_match(spans: &[Span], shapes: &[Shape]) -> Result<Option<usize>, OutOfBudget> {
    for (index, span) in spans.iter().enumerate() {
        for shape in shapes {
            if shape.matches(span)? {
                return Ok(Some(index));
            }
        }
    }
    Ok(None)
}

fn same(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(Value::Number(a)), Some(Value::Number(b))) => a.as_f64() == b.as_f64(),
        _ => a == b,
    }
}

impl Shape {
    pub(crate) fn attributes(&self) -> impl Iterator<Item = &str> {
        self.predicates.iter().flat_map(|(path, predicate)| {
            let values = if let Predicate::OneOf { values, .. } = predicate {
                &values[..]
            } else {
                &[]
            };
            values
                .iter()
                .filter_map(referenced_path)
                .chain([path.as_str()])
        })
    }

    pub(crate) fn matches(&self, span: &Span) -> Result<bool, OutOfBudget> {
        if self.kind.is_some() && self.kind != span.kind {
            return Ok(false);
        }
        for (path, predicate) in &self.predicates {
            if !predicate.holds(path, span)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Predicate {
    pub(crate) fn holds(&self, path: &str, span: &Span) -> Result<bool, OutOfBudget> {
        let actual = span.attribute(path);
        Ok(match self {
            Self::Exists(wanted) => actual.is_some() == *wanted,
            Self::OneOf { values, negated } => {
                let wanted =
                    |value| referenced_path(value).map_or(Some(value), |path| span.attribute(path));
                values.iter().any(|value| same(wanted(value), actual)) != *negated
            }
            Self::Regex(pattern) => match actual {
                Some(actual) => pattern.search(&Text::new(as_text(actual)))?.is_some(),
                None => false,
            },
        })
    }
}

/// `${span.attributes.PATH}` is another attribute of the same span.
fn referenced_path(value: &Value) -> Option<&str> {
    value
        .as_str()?
        .strip_prefix("${span.attributes.")?
        .strip_suffix('}')
}

fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    let rests = template.split("{{").skip(1);
    rests.filter_map(|rest| Some(rest.split_once("}}")?.0.trim_start_matches("#if").trim()))
}

impl Violation<'_> {
    /// Values for the `{{trace.…}}` placeholders of a message template.
    pub(crate) fn details(&self, template: &str) -> Vec<(String, String)> {
        let mut details: Vec<(String, String)> = Vec::new();
        for name in std::iter::once("trace.matched_span.id").chain(placeholders(template)) {
            if let Some(value) = self
                .detail(name)
                .filter(|_| details.iter().all(|known| known.0 != name))
            {
                details.push((name.into(), value));
            }
        }
        details
    }

    fn detail(&self, name: &str) -> Option<String> {
        let name = name.strip_prefix("trace.")?;
        if name == "violated_invariant" {
            return self.invariant.map(Into::into);
        }
        let (role, part) = name.split_once('.').or_else(|| name.rsplit_once('_'))?;
        let span = match role {
            "matched_span" | "first_drifted_span" | "drift_span" => self.span,
            "preceded_by_span" | "root_span" | "pressure_span" => self.earlier?,
            _ => return None,
        };
        match part {
            "id" => span.id.clone(),
            "kind" => span.kind.clone(),
            _ => Some(as_text(span.attribute(part.strip_prefix("attributes.")?)?).into_owned()),
        }
    }
}
