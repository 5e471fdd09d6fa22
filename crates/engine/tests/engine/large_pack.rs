//! A large pack is indexed in parts, and remembers clean events. Neither may change a
//! verdict.

use atrx_engine::{Engine, Event, EventKind, Options, Pack, SourceFile};

const FIELDS: [&str; 6] = [
    "content",
    "tool_args",
    "tool_input",
    "tool_response",
    "user_input",
    "other",
];

/// An engine with five rules for each pair of a source and a field.
fn engine(no_prefilter: bool) -> Engine {
    let mut files = Vec::new();
    for _ in 0..5 {
        for source in ["mcp_exchange", "tool_call", "llm_io"] {
            for field in FIELDS {
                let id = files.len();
                let text = format!(
                    "id: R{id}\ntitle: A\nagent_source: {{type: {source}}}\n\
                     tags: {{suppress_in_code_blocks: true}}\n\
                     detection: {{conditions: \
                     [{{field: {field}, operator: regex, value: 'walrus|seal{id}'}}]}}"
                );
                files.push(SourceFile::new(id.to_string(), text));
            }
        }
    }
    let options = Options {
        no_prefilter,
        ..Options::default()
    };
    Engine::new(Pack::builder().sources(files).build().pack, options)
}

fn fired(engine: &Engine, events: &[Event<'_>]) -> Vec<String> {
    engine
        .evaluate_all(events)
        .findings
        .iter()
        .map(|finding| finding.rule.id.clone())
        .collect()
}

#[test]
fn events_that_differ_in_one_thing_each_get_their_own_verdict() {
    let mut events = Vec::new();
    for text in ["otter", "[\"`\", \"walrus\", \"`\"]", "walrus"] {
        for kind in EventKind::ALL {
            events.push(Event::new(kind, text).in_layer(true));
            events.push(Event::new(kind, text));
            events.push(Event::new(kind, text).with_json_content());
            for field in FIELDS {
                events.push(Event::new(kind, "otter").with_metadata(field, text));
            }
            for field in FIELDS {
                events.push(Event::new(kind, "otter").with_field(field, text));
            }
        }
    }

    let indexed = engine(false);
    let plain = engine(true);
    let mut with_findings = 0;
    // Pairs come first. The rules of a pair's second event have fired already, and that must not
    // get it remembered as clean.
    for copies in [2, 1] {
        for event in &events {
            let message = vec![event.clone(); copies];
            let ids = fired(&indexed, &message);
            assert_eq!(ids, fired(&plain, &message));
            if !ids.is_empty() {
                with_findings += 1;
            }
        }
    }
    assert!(with_findings > 50);
}
