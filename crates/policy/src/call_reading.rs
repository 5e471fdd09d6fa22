//! A call as the deny-lists read it: each argument with its meaning, and its place in the call.

use std::collections::HashSet;

use crate::arguments::{self, Argument, Meaning, Object, ToolKind};
use crate::call::{Call, Value};
use crate::policy::{Action, Category, Violation};
use crate::shell::Script;
use crate::tool_names;
use crate::walk::{self, MAX_PATH_STEPS, MAX_VIOLATIONS, Step};

/// The arguments of one call.
pub(crate) struct CallReading<'a> {
    /// The words of the tool's own name, in lower case.
    tool_words: HashSet<String>,
    pub(crate) arguments: Vec<Argument>,
    /// For each argument, the place of the map that holds it.
    holders: Vec<Option<usize>>,
    /// Each place as the place of its parent, and the step from there.
    places: Vec<(Option<usize>, Step<'a>)>,
}

impl<'a> CallReading<'a> {
    pub(crate) fn new(call: &'a Call) -> Self {
        let mut reading = Self {
            tool_words: tool_words(&call.tool),
            arguments: Vec::new(),
            holders: Vec::new(),
            places: Vec::new(),
        };
        let tool = ToolKind::of(&call.tool);
        let mut pending = vec![(&call.arguments, None)];
        while let Some((value, place)) = pending.pop() {
            let mut object = Object::default();
            let mut maps = Vec::new();
            if let Value::Map(entries) = value {
                for (key, member) in entries {
                    object.add_key(key);
                    let inner = reading.add_place(place, Step::Key(key));
                    reading.add_strings(member, inner, &mut object, &mut maps);
                }
            } else {
                reading.add_strings(value, place, &mut object, &mut maps);
            }
            object.close(tool, &mut reading.arguments);
            reading.holders.resize(reading.arguments.len(), place);
            pending.extend(maps.into_iter().rev());
        }
        reading
    }

    fn add_place(&mut self, parent: Option<usize>, step: Step<'a>) -> Option<usize> {
        self.places.push((parent, step));
        Some(self.places.len() - 1)
    }

    /// Adds the strings of `value` to `object`, and leaves the maps in it for later.
    fn add_strings(
        &mut self,
        value: &'a Value,
        place: Option<usize>,
        object: &mut Object,
        maps: &mut Vec<(&'a Value, Option<usize>)>,
    ) {
        let mut pending = vec![(value, place)];
        while let Some((value, place)) = pending.pop() {
            match value {
                Value::Text(text) => object.add(text.clone()),
                Value::Scalar(text) if object.is_in_word_list => object.add(text.clone()),
                Value::Scalar(_) | Value::Null => {}
                Value::Map(_) => maps.push((value, place)),
                Value::List(items) => {
                    for (index, item) in items.iter().enumerate().rev() {
                        pending.push((item, self.add_place(place, Step::Index(index))));
                    }
                }
            }
        }
    }

    /// Whether one of `words` is in the tool's own name.
    pub(crate) fn tool_is_named(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.tool_words.contains(word))
    }

    /// Gives `visit` each reading of each command, with the index of its argument. Returns the
    /// index at which the call has more commands than are read, if it does.
    pub(crate) fn for_each_script(&self, mut visit: impl FnMut(usize, &Script)) -> Option<usize> {
        let mut count = 0;
        self.arguments
            .iter()
            .enumerate()
            .position(|(index, argument)| {
                let mut take = |script: Script, _: &str| {
                    visit(index, &script);
                    count += script.commands.len();
                    !script.is_cut && count <= Script::MAX_COMMANDS
                };
                argument.meaning == Meaning::Command
                    && !arguments::read_command(&argument.strings, &mut take)
            })
    }

    /// The violations for what was found, the strictest first.
    pub(crate) fn violations(&self, policy: &str, found: Objections) -> Vec<Violation> {
        let mut violations = Vec::new();
        for objection in found
            .denied
            .into_iter()
            .chain(found.asked)
            .take(MAX_VIOLATIONS)
        {
            let reason = atrx_secrets::masked(&objection.reason);
            let violation = Violation::new(policy, reason)
                .with_category(objection.category)
                .with_action(objection.action)
                .with_argument(self.path_of(objection.argument));
            violations.push(violation);
        }
        violations
    }

    fn path_of(&self, argument: usize) -> String {
        let key = &self.arguments[argument].key;
        let mut steps = Vec::new();
        if !key.is_empty() {
            steps.push(Step::Key(key));
        }
        let mut place = self.holders[argument];
        while let Some(index) = place
            && steps.len() <= MAX_PATH_STEPS
        {
            let (parent, step) = self.places[index];
            steps.push(step);
            place = parent;
        }
        steps.reverse();
        walk::safe_path(&steps)
    }
}

/// The words of `ReadFile` or `mcp__files__read_file`, without the name of the server.
fn tool_words(tool: &str) -> HashSet<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in tool_names::without_server(tool).chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(c.to_ascii_lowercase());
        previous = c;
    }
    spaced
        .split(|c: char| !c.is_ascii_alphabetic())
        .map(String::from)
        .collect()
}

/// What is wrong with one argument of a [`CallReading`].
#[derive(PartialEq)]
pub(crate) struct Objection {
    /// The argument's index.
    pub(crate) argument: usize,
    pub(crate) action: Action,
    pub(crate) category: Category,
    pub(crate) reason: String,
}

/// Distinct objections. Each action has its own bound, so that no number of questions can crowd
/// out a denial.
#[derive(Default)]
pub(crate) struct Objections {
    denied: Vec<Objection>,
    asked: Vec<Objection>,
}

impl Objections {
    pub(crate) fn add(&mut self, objection: Objection) {
        let list = match objection.action {
            Action::Deny => &mut self.denied,
            Action::Ask => &mut self.asked,
        };
        if list.len() < MAX_VIOLATIONS && !list.contains(&objection) {
            list.push(objection);
        }
    }

    /// Asks about an argument that could not be checked.
    pub(crate) fn add_unchecked(&mut self, argument: usize, reason: impl Into<String>) {
        self.add(Objection {
            argument,
            action: Action::Ask,
            category: Category::Unparseable,
            reason: reason.into(),
        });
    }
}
