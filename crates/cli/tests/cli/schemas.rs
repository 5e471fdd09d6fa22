//! The output schemas in `schema/` are those of the typed rows.

use atrx_report::{scan, schema, test};

use crate::support::assert_current;

#[test]
fn the_output_schemas_are_current() {
    for (name, generated) in [
        ("guard-row", schema::of::<atrx_guard::Row<'_>>()),
        ("scan", scan::document_schema()),
        ("scan-row", scan::row_schema()),
        ("test", test::document_schema()),
        ("test-row", test::row_schema()),
        ("timeline", scan::timeline::document_schema()),
        ("timeline-row", scan::timeline::row_schema()),
    ] {
        let text = format!("{:#}\n", generated.as_value());
        assert_current(&format!("schema/{name}.schema.json"), &text);
    }
}
