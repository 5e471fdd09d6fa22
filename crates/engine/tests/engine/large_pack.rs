//! A large pack is indexed in parts, and remembers clean_events events. Neither may change a verdict.

use atrx_engine::{Engine, Event, EventKind, Options, Pack, SourceFile};

const FIELDS: [&str; 6] = [
    "content",
    "tool_args",
    "tool_input",
    "tool_response",
    "user_input",
    "other",
];

fn engine(plain: bool) -> Engine {
    let kinds = ["mcp_exchange", "tool_call", "llm_io"]
        .into_iter()
        .flat_map(|it| FIELDS.map(|field| (it, field)));
    let sources = kinds.cycle().take(90).enumerate().map(|(id, (source, field))| {
        let text = format!(
            "id: R{id}\ntitle: A\nagent_source: {{type: {source}}}\ntags: {{suppress_in_code_blocks: true}}\n\
             detection: {{conditions: [{{field: {field}, operator: regex, value: 'walrus|seal{id}'}}]}}"
        );
        SourceFile::new(id.to_string(), text)
    });
    let options = Options {
        no_prefilter: plain,
        ..Options::default()
    };
    Engine::new(Pack::builder().sources(sources).build().pack, options)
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
    let (tuned, plain) = (engine(false), engine(true));
    let mut events = Vec::new();
    for (kind, text) in ["otter", "[\"`\", \"walrus\", \"`\"]", "walrus"]
        .iter()
        .flat_map(|it| EventKind::ALL.map(|kind| (kind, *it)))
    {
        let (whole, clean_events) = (Event::new(kind, text), Event::new(kind, "otter"));
        events.extend([
            whole.clone().in_layer(true),
            whole.clone(),
            whole.as_json_view(),
        ]);
        events.extend(FIELDS.map(|field| clean_events.clone().with_metadata(field, text)));
        events.extend(FIELDS.map(|field| clean_events.clone().with_field(field, text)));
    }
    // In a pair, the second's rules have fired already. It must not be taken for clean_events.
    let pairs = Vec::from_iter(events.iter().map(|event| [event.clone(), event.clone()]));
    let messages = pairs.iter().map(|pair| &pair[..]).chain(events.chunks(1));
    let verdicts =
        Vec::from_iter(messages.map(|events| (fired(&tuned, events), fired(&plain, events))));
    verdicts
        .iter()
        .for_each(|(tuned, plain)| assert_eq!(tuned, plain));
    assert!(verdicts.iter().filter(|it| !it.0.is_empty()).count() > 50);
}
