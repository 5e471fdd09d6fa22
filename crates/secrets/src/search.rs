//! Searches a text for credentials in each of the three ways: by shape, by option and by label.

use std::sync::LazyLock;

use crate::markers::Markers;
use crate::secret::Secret;
use crate::{commands, labels, shapes};

/// What a marker is the start of.
#[derive(Clone, Copy)]
enum Lead {
    Shape(shapes::Form),
    /// The program at this index.
    Program(usize),
    Label,
}

static MARKERS: LazyLock<Markers<Lead>> = LazyLock::new(|| {
    let shapes = shapes::markers().map(|(marker, form)| (marker.into(), Lead::Shape(form)));
    let programs = commands::names().enumerate();
    let programs = programs.map(|(index, name)| (name.into(), Lead::Program(index)));
    let labels = labels::stems().map(|stem| (stem, Lead::Label));
    Markers::new(shapes.chain(programs).chain(labels))
});

/// Every credential in `text`. One value may be found as several kinds, the most specific first.
pub fn find(text: &str) -> Vec<Secret<'_>> {
    find_by(text).into_iter().flatten().collect()
}

/// The credentials that each way finds. Each goes on from where it last stopped reading.
fn find_by(text: &str) -> [Vec<Secret<'_>>; 3] {
    let [mut by_shape, mut by_option, mut by_label] = Default::default();
    let [mut shapes_from, mut programs_from, mut labels_from] = [0; 3];
    let mut programs = commands::Search::default();
    MARKERS.for_each(text, |start, end, lead| match lead {
        Lead::Shape(form) if start >= shapes_from => {
            shapes_from = form.read(text, start, end, &mut by_shape);
        }
        Lead::Program(index) if start >= programs_from => {
            programs.read(text, index, start..end, &mut by_option);
            programs_from = end;
        }
        Lead::Label if start >= labels_from => {
            labels_from = labels::read(text, start, &mut by_label);
        }
        _ => {}
    });
    [by_shape, by_option, by_label]
}

/// As [`find`], for a `value` that is stored under `name`, as in a call's arguments.
pub fn find_under<'t>(name: &str, value: &'t str) -> Vec<Secret<'t>> {
    let mut found = find(value);
    labels::find_under(name, value, &mut found);
    found
}

/// Whether `text` holds a credential, even one that a shell would join from quoted pieces.
pub fn holds_secret(text: &str) -> bool {
    !find(text).is_empty() || pieces_hold_secret(text)
}

/// Whether a key appears once a shell has joined the quoted pieces of `text`.
pub fn pieces_hold_secret(text: &str) -> bool {
    let joined = text.replace(['\'', '"', '\\', '\t', '\r', '\n'], "");
    let [by_shape, _, _] = find_by(&joined);
    !by_shape.is_empty()
}
