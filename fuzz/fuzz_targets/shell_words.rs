//! A line that an allow-list passes is, to another splitter of shell words, a command that it passes too.

#![no_main]

use std::sync::LazyLock;

use atrx_policy::{Call, Policy, ShellAllowList};
use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};

/// Wrappers and interpreters, whose own arguments are judged, beside plain programs.
const ENTRIES: [&str; 8] = [
    "ls",
    "git status",
    "env",
    "timeout",
    "xargs",
    "find",
    "sh",
    "python3",
];

static LIST: LazyLock<ShellAllowList> =
    LazyLock::new(|| ShellAllowList::new(ENTRIES).expect("they are valid"));

static COMPOUND: LazyLock<ShellAllowList> = LazyLock::new(|| {
    ShellAllowList::new(ENTRIES)
        .expect("they are valid")
        .with_compound(true)
});

fn allows(command: Value) -> bool {
    LIST.check(&Call::new("run", &json!({"command": command})))
        .is_empty()
}

fuzz_target!(|arguments: &str| {
    for line in ENTRIES
        .iter()
        .map(|entry| format!("{entry} {arguments}"))
        .chain([arguments.to_owned()])
    {
        let passes_as_compound = COMPOUND
            .check(&Call::new("run", &json!({"command": line})))
            .is_empty();
        if allows(json!(line)) {
            assert!(
                passes_as_compound,
                "`compound` refuses the plain command {line:?}"
            );
            let words = shlex::split(&line).unwrap_or_else(|| panic!("{line:?} has an open quote"));
            // Only a line can start with an assignment.
            let assigns = words.first().is_some_and(|word| word.contains('='));
            assert!(
                words.is_empty() || assigns || allows(json!(words)),
                "{line:?} is {words:?}"
            );
        }
    }
});
