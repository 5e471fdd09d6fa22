use atrx_policy::{
    BlockError, Call, Category, Credentials, DangerousShellPatterns, Error, Policy, PolicySet, SensitiveData,
    ShellAllowList, UrlAllowList, Value, Violation,
};
use serde_json::json;

use crate::text;

struct NoEmptyCalls;

impl Policy for NoEmptyCalls {
    fn check(&self, Call { tool, arguments }: &Call) -> Vec<Violation> {
        let violation =
            Violation::new("mine", tool).with_category(Category::Unparseable).with_argument("all");
        Vec::from_iter((*arguments == Value::Null).then_some(violation))
    }
}

#[test]
fn the_policy_file_gives_what_the_constructors_do() -> Result<(), Error> {
    let (read, mut built) = (PolicySet::from_yaml("policy.yaml", &text("policy.yaml"))?, PolicySet::new());
    built.push(ShellAllowList::new(["ls"])?.with_tools(["run"])?.with_arguments(["command"])?);
    built.push(UrlAllowList::new(["example.com"])?.with_schemes(["http", "https"])?);
    built.push(SensitiveData::new().with_keywords(["walnut"])?);
    built.push(Credentials::new());
    let call = Call::new("run", &json!({"command": "id", "note": "a walnut from https://a.example"}));
    assert_eq!((read.check(&call), read.len(), read.is_empty()), (built.check(&call), 4, false));

    let BlockError { policy, category, reason, violations, .. } = read.enforce(&call).unwrap_err();
    assert_eq!((&*policy, category, violations.len()), ("shell_allow_list", Category::NotAllowlisted, 3));
    assert_eq!((&violations[0].reason, &*violations[0].argument), (&reason, "command"));
    assert_eq!(Category::ALL[0].as_str().parse::<Category>()?, Category::Credential);
    Ok(())
}

#[test]
fn a_policy_of_ones_own_runs_beside_the_others() {
    let mut policies = PolicySet::default();
    policies.push(DangerousShellPatterns::new());
    policies.push(NoEmptyCalls);
    let names = |arguments| {
        Vec::from_iter(policies.check(&Call::new("run", arguments)).into_iter().map(|it| it.policy))
    };
    assert_eq!(names(Value::Null), ["mine"]);
    assert_eq!(names(Value::Text("rm -rf /".into())), ["dangerous_shell_patterns"]);
}

#[test]
fn categories_keep_their_spelling() {
    let released = "credential sensitive_keyword not_allowlisted invalid_url scheme_not_allowed userinfo_trick \
                    metacharacter interpreter destructive_command network_utility unparseable unspecified";
    for name in released.split(' ') {
        assert_eq!(name.parse::<Category>().unwrap().to_string(), name);
    }
}

#[test]
fn an_error_has_its_place() {
    let Error { name, line, column, span, cause, advice, .. } =
        PolicySet::from_yaml("p", "\u{feff}policies:\n- type: nope").unwrap_err();
    assert_eq!((&*name, line, column, span, &*cause), ("p", 2, 9, 21..25, "unknown policy type `nope`"));
    assert!(advice.contains("credentials"));
}
