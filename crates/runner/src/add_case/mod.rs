//! Turning a line of a log into one of a rule's cases.
//!
//! | module, in the order that they run | job |
//! |---|---|
//! | `read`, `convert` | the log's messages, as JSON-RPC whatever its format |
//! | `context` | the earlier messages that matter where nothing fired |
//! | `mask`, `stand_ins`, `encoding` | a kind, or a stand-in, in the place of each credential |
//! | `cut` | drops messages and text for as long as the verdict holds |
//! | `insert` | the rule's text with the case in it |
//!
//! `draft` leads the messages through the middle three steps, and `entry` is what they work on.

mod context;
mod convert;
mod cut;
mod draft;
mod encoding;
mod entry;
mod insert;
mod mask;
mod read;
mod stand_ins;

use atrx_engine::{Case, CaseKind, Engine, Failure, Options, Pack, Rule, SourceFile};
use atrx_logs::ExplainRules;
use atrx_source::words;
use serde_json::{Value, json};

use self::draft::Draft;
pub use self::read::CaseRequest;
use self::read::Log;
use crate::attempts::CaseAttempts;
use crate::cases::log_error;
use crate::digest::digest;
use crate::{Question, delivery, explain_line};

/// A case that is larger belongs in a log beside its rule.
const MAX_CASE_BYTES: usize = 256 << 10;
/// The reference engine refuses a rule's file that is larger.
const MAX_RULE_BYTES: usize = 1_000_000;

/// What became of a [`CaseRequest`].
pub enum Addition {
    /// The rule has a case with these messages and this label already.
    Present(Box<Case>),
    /// The case is new.
    New(Box<NewCase>),
}

/// A rule with one more case.
pub struct NewCase {
    /// The rule's new text, in which nothing else has changed.
    pub source: SourceFile,
    /// The case, as it is read from that text.
    pub case: Case,
    /// Whether the rule fires on it, as it does in the log.
    pub fires: bool,
    /// Whether its texts were cut. With no finding and no text to keep, nothing shows where to cut.
    pub is_cut: bool,
    /// The kind of each credential that was masked.
    pub masked: Vec<&'static str>,
    /// Whether made-up credentials stand in for those, and not the names of their kinds.
    pub has_stand_ins: bool,
}

/// Makes a case for `rule`, which is in the engine's pack, and writes nothing.
///
/// # Errors
/// Unless the case gives the log's verdict, and can be added with no other change to the rule.
pub fn add_case(
    engine: &Engine,
    rule: &Rule,
    request: &CaseRequest<'_>,
) -> Result<Addition, Failure> {
    if let Some(reason) = rule.unevaluable() {
        let failure = Failure::new(format!("atrx can't evaluate {}: {reason}", rule.id));
        return Err(failure.with_advice("write its cases by hand"));
    }
    // Matches are compared as they are, so this engine masks nothing.
    let options = Options {
        show_secrets: true,
        ignore_status: true,
        ..Options::default()
    };
    let own_engine = Engine::new(engine.pack().narrow([rule.id.as_str()]), options);
    let log = Log::new(rule, request);
    let fires_on_line = verdict_in_log(&own_engine, &log, request)?;

    let mut line = log.read_line(engine.options().show_secrets)?;
    let mut draft = Draft::gather(&own_engine, rule, &log, &mut line, fires_on_line)?;
    let masked = draft.mask(&mut line.masker)?;
    let is_cut = draft.cut(request.keep)?;

    let description = line.masker.mask(&description(request)).into_owned();
    let messages = entry::messages(&draft.entries);
    let (kind, text) = text_with_case(rule, request, &description, messages)?;
    let case = read_back(engine, rule, kind, &text, draft.fires())?;
    if let Some(twin) = twin_of(rule, &case)? {
        return Ok(Addition::Present(Box::new(twin)));
    }
    Ok(Addition::New(Box::new(NewCase {
        source: SourceFile::new(rule.source.name(), text),
        case,
        fires: draft.fires(),
        is_cut,
        masked: masked.kinds_in(&draft.entries),
        has_stand_ins: masked.has_stand_ins,
    })))
}

/// Whether the rule fires on the line, in a scan of the log itself.
fn verdict_in_log(
    engine: &Engine,
    log: &Log<'_>,
    request: &CaseRequest<'_>,
) -> Result<bool, Failure> {
    // A span with no payload is no message, so only the scan of a whole trace can judge it.
    if log.reads_spans() {
        return log.has_finding(engine);
    }
    let question = Question {
        rules: ExplainRules::All,
        lists_fields: false,
    };
    let explained = explain_line(
        engine,
        log.open()?,
        request.line,
        request.reads_conversation,
        question,
    )?;
    if explained.rules.iter().any(|rule| rule.has_fired()) {
        return Ok(true);
    }
    if let Some(problem) = explained.problems.first() {
        return Err(Failure::new(problem.to_string()).with_advice(problem.cause.advice()));
    }
    if explained.rules.iter().any(|rule| rule.is_undecided()) {
        let failure = Failure::new(format!("{log}: the rule ran out of budget"));
        return Err(failure.with_advice("simplify its pattern"));
    }
    Ok(false)
}

/// The folders in the log's path may be private, so only its name is given.
fn description(request: &CaseRequest<'_>) -> String {
    if let Some(description) = request.description {
        return description.to_owned();
    }
    let name = request.log.file_name().unwrap_or_default();
    format!("From {}:{}", name.to_string_lossy(), request.line)
}

fn text_with_case(
    rule: &Rule,
    request: &CaseRequest<'_>,
    description: &str,
    messages: Vec<Value>,
) -> Result<(CaseKind, String), Failure> {
    let (kind, label) = if request.is_attack {
        (CaseKind::TruePositive, "triggered")
    } else {
        (CaseKind::TrueNegative, "not_triggered")
    };
    let messages: Vec<_> = messages.into_iter().map(insert::as_yaml_reads_it).collect();
    let case = json!({"description": description, "expected": label, "messages": messages});
    let bytes = case.to_string().len();
    let advice = "name the part that matters with --keep, or give a case a `log` beside the rule";
    if bytes > MAX_CASE_BYTES {
        let bytes = words::number(bytes);
        let message = format!("the case would take {bytes} bytes, and the most is 256 KiB");
        return Err(Failure::new(message).with_advice(advice));
    }
    let text = insert::append_case(rule, kind, &case)?;
    if text.len() > MAX_RULE_BYTES {
        let name = rule.source.name();
        let message = format!("{name} would be over 1 MB, which other engines refuse");
        return Err(Failure::new(message).with_advice(advice));
    }
    Ok((kind, text))
}

/// Loads the new text, and runs its last case of this kind as `atrx test` would.
fn read_back(
    engine: &Engine,
    old: &Rule,
    kind: CaseKind,
    text: &str,
    fires: bool,
) -> Result<Case, Failure> {
    let refuse = |cause: &str| {
        Failure::new(format!("the case would not run as it should: {cause}"))
            .with_advice("write it by hand")
    };
    let builder = Pack::builder().sources([SourceFile::new(old.source.name(), text)]);
    let loaded = builder.beside(|| engine.pack().clone()).build();
    let pack = loaded
        .into_result()
        .map_err(|error| refuse(&error.to_string()))?;
    let rule = &pack.rules()[0];
    let (cases, _) = rule.cases(&[kind]);
    let index = kind.count_in(old);
    let Some(case) = cases.into_iter().find(|case| case.index == index) else {
        return Err(refuse("it can't be read"));
    };
    if let Some(error) = log_error(rule, &case) {
        return Err(refuse(&error.message));
    }
    let rule_engine = delivery::engine_for_rule(engine, old);
    if CaseAttempts::new(&rule_engine, old, &case).triggered() != Some(fires) {
        return Err(refuse("it doesn't give the log's verdict"));
    }
    Ok(case)
}

/// The rule's case that has the same messages. It is an error if that has the opposite label.
fn twin_of(rule: &Rule, case: &Case) -> Result<Option<Case>, Failure> {
    let own = digest(case);
    let (cases, _) = rule.cases(&CaseKind::ALL);
    let Some(twin) = cases.into_iter().find(|other| digest(other) == own) else {
        return Ok(None);
    };
    if twin.expected == case.expected {
        return Ok(Some(twin));
    }
    let (line, _) = rule.source.position(twin.span.start);
    let message = format!(
        "{}:{line}: {} has these messages, with the opposite label",
        rule.source.name(),
        twin.name()
    );
    Err(Failure::new(message).with_advice("remove that case if its label is wrong"))
}
