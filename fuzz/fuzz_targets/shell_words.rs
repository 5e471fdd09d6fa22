//! A line that an allow-list passes must also pass as the words that another splitter makes of it.
//! Any line must be read as a script, with each command after those that feed it.

#![no_main]

use std::sync::LazyLock;

use atrx_policy::types::shell_allow_list;
use atrx_policy::{Call, Entries, Policy, PolicySettings, Script};
use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};

/// Beside plain programs there are wrappers and interpreters, whose arguments are checked too.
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

static PLAIN: LazyLock<Box<dyn Policy>> = LazyLock::new(|| allow_list(false));
static COMPOUND: LazyLock<Box<dyn Policy>> = LazyLock::new(|| allow_list(true));

fn allow_list(compound: bool) -> Box<dyn Policy> {
    let settings = shell_allow_list::Settings {
        allow: Entries::from(ENTRIES.map(String::from).to_vec()),
        compound,
        ..Default::default()
    };
    PolicySettings::ShellAllowList(settings)
        .build()
        .expect("the entries are valid")
}

fn allows(policy: &dyn Policy, command: Value) -> bool {
    let call = Call::new("run", &json!({"command": command}));
    policy.check(&call).is_empty()
}

fn check_line(line: &str) {
    // This comes first so that the reader of compound commands sees every line.
    let passes_as_compound = allows(COMPOUND.as_ref(), json!(line));
    if !allows(PLAIN.as_ref(), json!(line)) {
        return;
    }
    assert!(
        passes_as_compound,
        "`compound` refuses the plain command {line:?}"
    );
    // The other splitter makes an empty word of a backslash that only continues the line.
    if line.contains("\\\n") {
        return;
    }
    let words = shlex::split(line).unwrap_or_else(|| panic!("{line:?} has an open quote"));
    // A line can start with an assignment, and a list of words can't.
    if words.first().is_some_and(|word| !word.contains('=')) {
        assert!(
            allows(PLAIN.as_ref(), json!(words)),
            "{line:?} is {words:?}"
        );
    }
}

fn check_script(line: &str) {
    for (index, command) in Script::read(line).commands.iter().enumerate() {
        let mut sources = command.inputs.iter().flat_map(|input| input.from.iter());
        assert!(sources.all(|&source| source < index), "{line:?}");
        let _ = (command.reads(), command.sends());
    }
}

fuzz_target!(|arguments: &str| {
    check_script(arguments);
    for entry in ENTRIES {
        check_line(&format!("{entry} {arguments}"));
    }
    check_line(arguments);
});
