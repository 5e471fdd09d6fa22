//! The plain path, the prefiltered path and, where it can be asked, regress find the same matches.
//!
//! An input is a byte of flags (1 is `i`, 2 is `u`), a pattern, a line feed and a text.

#![no_main]

#[path = "../../crates/pattern/tests/pattern/oracle/mod.rs"]
mod oracle;

use std::sync::Arc;

use atrx_pattern::{Flags, Pattern, PatternSet, Text};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &[u8]| {
    let Some((bits, rest)) = input.split_first() else {
        return;
    };
    let Some((source, text)) = str::from_utf8(rest)
        .ok()
        .and_then(|rest| rest.split_once('\n'))
    else {
        return;
    };
    let flags = Flags {
        ignore_case: bits & 1 != 0,
        unicode: bits & 2 != 0,
    };
    let Ok(pattern) = Pattern::new(source, flags).map(Arc::new) else {
        return;
    };
    let set = PatternSet::new(vec![pattern.clone()]);
    let text = Text::new(text);
    oracle::Oracle::new(&pattern).check(&text, set.search(0, &text, &set.scan(&text)));
});
