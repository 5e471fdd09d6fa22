//! The engine through its public API.

mod conditions;
mod large_pack;
mod loading;
mod methods;
mod model;
mod text;

use atrx_engine::{Diagnostic, Engine, Event, EventKind, Options, Pack, SourceFile};

const WALRUS: &str =
    r"detection: {conditions: [{field: content, operator: regex, value: 'purple\s+walrus'}]}";

/// A rule for MCP traffic, of which `rest` is the detection and any other keys.
fn rule(rest: &str) -> String {
    format!("id: A\ntitle: A rule\nagent_source: {{type: mcp_exchange}}\n{rest}\n")
}

fn load(text: &str) -> (Pack, Vec<Diagnostic>) {
    let loaded = Pack::builder()
        .sources([SourceFile::new("rule.yaml", text)])
        .build();
    (loaded.pack, loaded.diagnostics)
}

fn engine_with(rest: &str, change: impl FnOnce(&mut Options)) -> Engine {
    let (pack, errors) = load(&rule(rest));
    assert!(errors.is_empty(), "{errors:?}");
    let mut options = Options::default();
    change(&mut options);
    Engine::new(pack, options)
}

/// Whether the rule fires, on which the tuned and the plain path must agree.
fn fires_with(rest: &str, event: &Event<'_>, compat: bool) -> bool {
    let [tuned, plain] = [false, true].map(|plain| {
        let engine = engine_with(rest, |options| {
            (options.compat, options.no_prefilter) = (compat, plain)
        });
        !engine.evaluate(event).findings.is_empty()
    });
    assert_eq!(tuned, plain, "{rest}");
    tuned
}

fn fires(rest: &str, event: &Event<'_>) -> bool {
    fires_with(rest, event, false)
}

fn response(text: &str) -> Event<'_> {
    Event::new(EventKind::ToolResponse, text)
}

#[test]
fn an_engine_can_be_shared_between_threads() {
    let engine = engine_with(WALRUS, |_| {});
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                assert_eq!(
                    engine.evaluate(&response("purple walrus")).findings.len(),
                    1
                )
            });
        }
    });
}
