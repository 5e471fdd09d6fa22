//! The Rust names that the manual shows.

use atrx_engine::{Engine, Event, EventKind, LoadError, Options, Pack};
use atrx_logs::Scanner;

use crate::{WALRUS, file};

#[test]
fn the_embedding_example_runs() -> Result<(), LoadError> {
    let engine = Engine::new(Pack::load(file("pack"))?, Options::default());
    let event = Event::new(EventKind::ToolResponse, "a purple walrus");
    let findings = engine.evaluate(&event).findings;
    assert_eq!(findings[0].rule.id, WALRUS);

    let report = Scanner::new(&engine)
        .with_jobs(4)
        .scan_path(file("log.jsonl"));
    assert!(report.summary.is_complete());
    assert_eq!(report.findings().count(), 3);
    Ok(())
}

#[test]
fn an_engine_can_be_shared_between_threads_and_takes_compat() {
    let options = Options {
        compat: true,
        ..Options::default()
    };
    let engine = Engine::new(Pack::load(file("pack")).unwrap(), options);
    let shared = std::sync::Arc::new(engine);
    assert!(
        std::thread::spawn(move || shared.options().compat)
            .join()
            .unwrap()
    );
}

#[test]
fn the_built_in_pack_judges_a_call() {
    let options = Options {
        show_secrets: true,
        ..Options::default()
    };
    let engine = Engine::new(Pack::builtin(), options);
    let event = Event::new(EventKind::ToolCall, r#"{"command": "cat ~/.ssh/id_rsa"}"#);
    let evaluation = engine.evaluate(&event);
    assert!(evaluation.undecided.is_empty());
    let rule = evaluation.findings[0].rule;
    assert!(rule.title.contains("credential"));
    assert_eq!(rule.severity.to_string(), "high");
}
