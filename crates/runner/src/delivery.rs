//! A case as real traffic, sent through the scanner.

use atrx_engine::{Case, Engine, Options, Rule};
use atrx_logs::{ExcerptStyle, ExplainRequest, ExplainRules, Input, PayloadForm, Report, Scanner};
use serde_json::Value;
use serde_json::value::RawValue;
use strum::IntoStaticStr;

/// A message that can bring a text to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Delivery {
    /// The arguments of a tool call.
    Call,
    /// The description of a tool, in a list of tools.
    Definition,
    /// A tool's result.
    Result,
}

impl Delivery {
    pub(crate) const ALL: [Self; 3] = [Self::Call, Self::Definition, Self::Result];

    /// The name for programs and people, such as `call`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    fn of(form: PayloadForm) -> Option<Self> {
        match form {
            PayloadForm::Call => Some(Self::Call),
            PayloadForm::Definition => Some(Self::Definition),
            PayloadForm::Result => Some(Self::Result),
            PayloadForm::Skill | PayloadForm::Other(_) => None,
        }
    }

    /// A line of JSON-RPC that delivers the case's text.
    fn message(self, case: &Case) -> String {
        let tool = Value::from(case.tool().unwrap_or("sample"));
        let text = Value::from(case.text());
        let body = match self {
            Self::Call => {
                let arguments = match json_object(case.text()) {
                    // In JSON a line break is only ever spacing.
                    Some(object) => object.replace(['\n', '\r'], " "),
                    None => format!(r#"{{"input":{text}}}"#),
                };
                let params = format!(r#"{{"name":{tool},"arguments":{arguments}}}"#);
                format!(r#""method":"tools/call","params":{params}"#)
            }
            Self::Definition => {
                let schema = r#"{"type":"object"}"#;
                let definition =
                    format!(r#"{{"name":{tool},"description":{text},"inputSchema":{schema}}}"#);
                format!(r#""result":{{"tools":[{definition}]}}"#)
            }
            Self::Result => {
                format!(r#""result":{{"content":[{{"type":"text","text":{text}}}]}}"#)
            }
        };
        format!("{{\"jsonrpc\":\"2.0\",\"id\":1,{body}}}\n")
    }
}

/// The JSON object that `text` holds, as it is written there.
fn json_object(text: &str) -> Option<&str> {
    let json = serde_json::from_str::<&RawValue>(text).ok()?.get();
    if json.starts_with('{') {
        Some(json)
    } else {
        None
    }
}

/// An engine that reports one of `engine`'s rules, whatever its status and lane.
pub(crate) fn engine_for_rule(engine: &Engine, rule: &Rule) -> Engine {
    let options = Options {
        ignore_status: true,
        keep_suppressed: false,
        ..engine.options()
    };
    Engine::new(engine.pack().narrow([rule.id.as_str()]), options)
}

/// Scans the case's own messages, or else each delivery of its text in a session of its own.
pub(crate) fn scan(scanner: Scanner<'_>, case: &Case) -> Report {
    if let Some(log) = &case.log {
        let name = log.path.as_deref().unwrap_or("messages");
        return scanner.report([Input::reader(name, &*log.bytes)]);
    }
    let logs = Delivery::ALL.map(|delivery| (delivery.as_str(), delivery.message(case)));
    let inputs = logs
        .iter()
        .map(|(name, log)| Input::reader(name, log.as_bytes()));
    scanner.report(inputs)
}

/// As [`scan`], with an explanation of each rule that the engine reports.
pub(crate) fn scan_and_explain(engine: &Engine, case: &Case) -> Report {
    let request = ExplainRequest {
        rules: ExplainRules::All,
        line: None,
        style: ExcerptStyle::Case,
    };
    scan(Scanner::new(engine).with_explanations(request), case)
}

/// The deliveries on which anything fired, in order.
pub(crate) fn with_findings(report: &Report) -> Vec<Delivery> {
    Delivery::ALL
        .into_iter()
        .filter(|delivery| fired_on(report, *delivery).next().is_some())
        .collect()
}

/// The rules that fired on one delivery.
pub(crate) fn fired_on(report: &Report, delivery: Delivery) -> impl Iterator<Item = &Rule> {
    report
        .findings()
        .filter(|finding| !finding.suppressed)
        .filter(move |finding| Delivery::of(finding.subject.form) == Some(delivery))
        .map(|finding| &*finding.rule)
}
