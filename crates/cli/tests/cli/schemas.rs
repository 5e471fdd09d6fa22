//! The output schemas in `schema/` are those of the typed rows.
//! `ATRX_BLESS=1 cargo test -p atrx schemas` writes them anew.

use std::{env, fs};

use atrx_report::{scan, schema, test};

use crate::support::repository;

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
        let path = repository(&format!("schema/{name}.schema.json"));
        let text = format!("{:#}\n", generated.as_value());
        if env::var_os("ATRX_BLESS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert_eq!(
            fs::read_to_string(&path).unwrap(),
            text,
            "{name} is out of date"
        );
    }
}
