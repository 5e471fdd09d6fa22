//! JSON Schemas, generated from the typed rows that are written. The files in `schema/` are copies.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

/// The schema of a row or a document, as it is written.
pub fn of<T: JsonSchema>() -> Schema {
    SchemaSettings::draft07()
        .for_serialize()
        .with_transform(RecursiveTransform(unwrap_description))
        .into_generator()
        .into_root_schema_for::<T>()
}

/// A description is a doc comment, whose line breaks mean nothing.
fn unwrap_description(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

/// Makes `keys` optional. They were added within one version of a format, whose earlier files lack
/// them.
pub(crate) fn added_later(keys: &'static [&'static str]) -> impl FnMut(&mut Schema) {
    move |schema| {
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|key| !keys.iter().any(|later| key == later));
        }
    }
}
