//! The trace method: shapes of spans that must not appear, must come first, or must not change.

use std::collections::HashMap;
use std::slice;

use atrx_pattern::{OutOfBudget, Pattern, Text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::trace::{Trace, TraceSpan, as_text};

/// One item of a trace rule's `forbid`, `require` or `invariant` list.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Primitive {
    /// No span of `shape` may follow one of `preceded_by`. If that is empty, none may appear at
    /// all.
    Forbid {
        shape: Shape,
        preceded_by: Vec<Shape>,
    },
    /// Every span of `shape` must follow one of `preceded_by`.
    Require {
        shape: Shape,
        preceded_by: Vec<Shape>,
    },
    /// All spans of a group must agree on `attribute`. A span's group is its value for the first of
    /// `group_by` that it has. If `group_by` is empty, the whole trace is one group.
    Invariant {
        attribute: String,
        group_by: Vec<String>,
    },
}

/// What a span must look like: its kind, and a predicate for each of some attribute paths.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub(crate) kind: Option<String>,
    pub(crate) predicates: Vec<(String, Predicate)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Predicate {
    OneOf {
        #[serde(with = "as_json")]
        values: Vec<Value>,
        negated: bool,
    },
    Exists(bool),
    Regex(Pattern),
}

/// The spans that break a primitive, and so make its condition match.
pub(crate) struct TraceMatch<'a> {
    span: &'a TraceSpan,
    /// The span that it must not follow, or the first of its group.
    earlier: Option<&'a TraceSpan>,
    /// The attribute that changed.
    invariant: Option<&'a str>,
}

impl Primitive {
    /// Adds the paths of the attributes that it reads.
    pub(crate) fn collect_attributes<'a>(&'a self, paths: &mut Vec<&'a str>) {
        match self {
            Self::Forbid { shape, preceded_by } | Self::Require { shape, preceded_by } => {
                paths.extend(preceded_by.iter().flat_map(Shape::attributes));
                paths.extend(shape.attributes());
            }
            Self::Invariant {
                attribute,
                group_by,
            } => {
                paths.extend(group_by.iter().map(String::as_str));
                paths.push(attribute);
            }
        }
    }

    /// Finds the first place where `trace` breaks the primitive.
    pub(crate) fn find<'a>(
        &'a self,
        trace: &'a Trace,
    ) -> Result<Option<TraceMatch<'a>>, OutOfBudget> {
        let spans = trace.spans.as_slice();
        match self {
            Self::Forbid { shape, preceded_by } => {
                if preceded_by.is_empty() {
                    return find_shape(spans, shape, None);
                }
                match position_of_any(spans, preceded_by)? {
                    Some(at) => find_shape(&spans[at + 1..], shape, Some(&spans[at])),
                    None => Ok(None),
                }
            }
            Self::Require { shape, preceded_by } => match position_of_any(spans, preceded_by)? {
                // A span doesn't precede itself, so the required span is searched too.
                Some(at) => find_shape(&spans[..=at], shape, None),
                None => find_shape(spans, shape, None),
            },
            Self::Invariant {
                attribute,
                group_by,
            } => Ok(find_drift(spans, attribute, group_by)),
        }
    }
}

fn find_shape<'a>(
    spans: &'a [TraceSpan],
    shape: &Shape,
    earlier: Option<&'a TraceSpan>,
) -> Result<Option<TraceMatch<'a>>, OutOfBudget> {
    let position = position_of_any(spans, slice::from_ref(shape))?;
    Ok(position.map(|at| TraceMatch {
        span: &spans[at],
        earlier,
        invariant: None,
    }))
}

/// Finds the first span whose `attribute` differs from that of the first span of its group.
fn find_drift<'a>(
    spans: &'a [TraceSpan],
    attribute: &'a str,
    group_by: &[String],
) -> Option<TraceMatch<'a>> {
    let mut first_of_group = HashMap::new();
    for span in spans {
        let group = match group_by.iter().find_map(|key| span.attribute(key)) {
            Some(value) => value.to_string(),
            None if group_by.is_empty() => String::new(),
            None => continue,
        };
        let first = *first_of_group.entry(group).or_insert(span);
        if !same_value(first.attribute(attribute), span.attribute(attribute)) {
            return Some(TraceMatch {
                span,
                earlier: Some(first),
                invariant: Some(attribute),
            });
        }
    }
    None
}

fn position_of_any(spans: &[TraceSpan], shapes: &[Shape]) -> Result<Option<usize>, OutOfBudget> {
    for (index, span) in spans.iter().enumerate() {
        for shape in shapes {
            if shape.matches(span)? {
                return Ok(Some(index));
            }
        }
    }
    Ok(None)
}

/// Numbers are compared by value, so that `42` equals `42.0`.
fn same_value(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(Value::Number(a)), Some(Value::Number(b))) => a.as_f64() == b.as_f64(),
        _ => a == b,
    }
}

impl Shape {
    /// The paths of the attributes that it reads.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = &str> {
        self.predicates.iter().flat_map(|(path, predicate)| {
            let referenced = predicate.values().iter().filter_map(referenced_path);
            referenced.chain([path.as_str()])
        })
    }

    pub(crate) fn matches(&self, span: &TraceSpan) -> Result<bool, OutOfBudget> {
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
    fn values(&self) -> &[Value] {
        match self {
            Self::OneOf { values, .. } => values,
            Self::Exists(_) | Self::Regex(_) => &[],
        }
    }

    /// Whether it can hold only if the attribute is there.
    pub(crate) fn needs_value(&self) -> bool {
        !matches!(
            self,
            Self::OneOf { negated: true, .. } | Self::Exists(false)
        )
    }

    pub(crate) fn holds(&self, path: &str, span: &TraceSpan) -> Result<bool, OutOfBudget> {
        let actual = span.attribute(path);
        match self {
            Self::Exists(wanted) => Ok(actual.is_some() == *wanted),
            Self::OneOf { values, negated } => {
                let is_listed = values.iter().any(|value| match referenced_path(value) {
                    Some(other) => same_value(span.attribute(other), actual),
                    None => same_value(Some(value), actual),
                });
                Ok(is_listed != *negated)
            }
            Self::Regex(pattern) => match actual {
                Some(actual) => Ok(pattern.search(&Text::new(as_text(actual)))?.is_some()),
                None => Ok(false),
            },
        }
    }
}

/// `${span.attributes.PATH}` is another attribute of the same span.
fn referenced_path(value: &Value) -> Option<&str> {
    value
        .as_str()?
        .strip_prefix("${span.attributes.")?
        .strip_suffix('}')
}

/// The names in a message template's `{{name}}` and `{{#if name}}`.
pub(super) fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split("{{").skip(1).filter_map(|rest| {
        let (inside, _) = rest.split_once("}}")?;
        Some(inside.trim_start_matches("#if").trim())
    })
}

impl TraceMatch<'_> {
    /// Values for the `{{trace.…}}` placeholders of a message template.
    pub(crate) fn details(&self, template: &str) -> Vec<(String, String)> {
        let mut details: Vec<(String, String)> = Vec::new();
        for name in std::iter::once("trace.matched_span.id").chain(placeholders(template)) {
            let is_new = details.iter().all(|(known, _)| known != name);
            if is_new && let Some(value) = self.detail(name) {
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
        // Rules write both `matched_span.id` and `matched_span_id`.
        let (role, part) = name.split_once('.').or_else(|| name.rsplit_once('_'))?;
        let span = match role {
            "matched_span" | "first_drifted_span" | "drift_span" => self.span,
            "preceded_by_span" | "root_span" | "pressure_span" => self.earlier?,
            _ => return None,
        };
        match part {
            "id" => span.id.clone(),
            "kind" => span.kind.clone(),
            _ => {
                let path = part.strip_prefix("attributes.")?;
                Some(as_text(span.attribute(path)?).into_owned())
            }
        }
    }
}

/// A compiled pack doesn't mark the types of its values, so JSON is stored there as text.
mod as_json {
    use serde::de::{Deserialize, Deserializer, Error};
    use serde::ser::Serializer;
    use serde_json::Value;

    pub(super) fn serialize<S: Serializer>(values: &[Value], to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&Value::from(values))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Value>, D::Error> {
        serde_json::from_str(<&str>::deserialize(from)?).map_err(Error::custom)
    }
}
