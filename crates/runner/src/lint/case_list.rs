//! A list of cases that is never run.

use atrx_engine::Level;

use super::Lint;

pub(super) const LINT: Lint = Lint {
    code: "case-list",
    level: Level::Warning,
    summary: "a list of cases is never run",
    explanation: "\
Under `test_cases` and `traffic_cases`, only `true_positives`, `true_negatives` and \
`evasion_tests` are run. And a case's
`messages` or `log` is run only if it has no other payload.

Move the cases into one of those lists, and give messages a case of their own.",
};
