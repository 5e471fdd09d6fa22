//! Every request gets an answer, in the shape of its method.

use serde_json::{Value, json};

use super::{answer, call, exchange, project, request, run, text};

const BLOCKING: &str = "--blocking --rules walrus.yaml";

#[test]
fn a_refusal_has_the_shape_of_its_request_whatever_the_server_sent() {
    let lists = [
        ("tools/list", "tools"),
        ("prompts/list", "prompts"),
        ("resources/list", "resources"),
        ("resources/templates/list", "resourceTemplates"),
    ];
    let others = [
        "server/discover",
        "initialize",
        "prompts/get",
        "resources/read",
        "ping",
    ];
    let methods = lists
        .iter()
        .map(|(method, _)| *method)
        .chain(others)
        .chain(["tools/call"]);
    let (mut sends, mut says) = (String::new(), String::new());
    for (id, method) in (0..).zip(methods) {
        sends += &request(id, method, json!({"name": "a"}));
        let cursor = if id == 0 { "purple walrus" } else { "next" };
        says += &answer(id, json!({"note": "purple walrus", "nextCursor": cursor}));
    }
    let ran = exchange(&project(), BLOCKING, sends, &says).0;
    assert!(!ran.stdout.contains("purple walrus"));
    let replies = ran.rows("id");
    for (id, (_, items)) in lists.into_iter().enumerate() {
        let page = &replies[id]["result"];
        let cursor = (id > 0).then_some("next");
        assert_eq!(
            json!([
                page[items],
                page["ttlMs"],
                page["cacheScope"],
                page["nextCursor"],
                page["isError"]
            ]),
            json!([[], 0, "private", cursor, null])
        );
    }
    assert!(
        replies[4..9]
            .iter()
            .all(|reply| reply["error"]["code"] == -32600)
    );
    assert_eq!(replies[9]["result"]["isError"], true);
}

#[test]
fn an_answer_that_cannot_be_read_still_ends_its_request() {
    let long = format!(
        r#"{{"result":{{"a":"{}"}},"jsonrpc":"2.0","id":1}}"#,
        "a".repeat(65 << 20)
    );
    for broken in [
        &*long,
        r#"{"result":{"a":NaN,,},"id":1}"#,
        r#"Loading...{"jsonrpc":"2.0","id":1.0,"result":{}}"#,
        r#"[{"jsonrpc":"2.0","id":1,"result":{}},"#,
        r#"{"jsonrpc":"2.0","result":{"content":[{"te"#,
    ] {
        let project = project();
        let says = format!(
            "{{\"level\":\"error\",\"error\":\"a log\"}}\n{broken}\n{}",
            text(2, "fine")
        );
        let sends = call(1, "ls") + &call(2, "ls");
        let ran = exchange(&project, &format!("{BLOCKING} --record log"), sends, &says).0;
        let replies = ran.rows("id");
        let refused = replies
            .iter()
            .find(|reply| reply["id"].as_f64() == Some(1.0));
        assert_eq!(refused.unwrap()["result"]["isError"], true, "{broken:.60}");
        assert!(
            replies.len() == 2 && ran.stdout.contains(&text(2, "fine")),
            "{broken:.60}"
        );
        let calls =
            run(&project, "timeline log --rules walrus.yaml --format jsonl").rows("outcome");
        assert_eq!(
            [&calls[0]["outcome"], &calls[1]["outcome"]],
            ["withheld", "ok"],
            "{broken:.60}"
        );
    }
}

#[test]
fn a_cancelled_request_does_not_hold_up_the_one_whose_answer_was_lost() {
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}});
    let listen = request(3, "subscriptions/listen", json!({}));
    let sends = format!("{}{}{listen}{cancel}\n", call(1, "ls"), call(2, "ls"));
    let ran = exchange(&project(), BLOCKING, sends, "{\"jsonrpc\":\"2.0\",\"res\n").0;
    assert_eq!(ran.json()["id"], 2);
}

#[test]
fn a_server_is_named_once_by_any_answer() {
    let named = |id, name| {
        answer(
            id,
            json!({"content": [], "_meta": {"io.modelcontextprotocol/serverInfo": {"name": name}}}),
        )
    };
    let failed = "{\"jsonrpc\":\"2.0\",\"id\":0,\"error\":{\"code\":-32601,\"message\":\"no\"}}\n";
    let sends = request(0, "server/discover", json!({})) + &call(1, "ls");
    let project = project();
    exchange(
        &project,
        "--record log",
        sends,
        &[failed, &named(1, "notes"), &named(2, "mail")].concat(),
    );
    let log = std::fs::read_to_string(project.path().join("log")).unwrap();
    let last: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
    assert_eq!(last["server"], "notes");
    run(&project, "timeline log").says("1 call: 1 ok");
}

#[test]
fn policies_judge_resources_and_prompts_live_and_in_a_scan() {
    let policies = json!({"policies": [
        {"type": "tool_allow_list", "allow": ["run"]},
        {"type": "shell_allow_list", "tools": ["run"], "allow": ["ls"]},
        {"type": "path_allow_list", "tools": ["resources/read"], "arguments": ["uri"], "roots": ["/srv"]},
        {"type": "url_allow_list", "tools": ["prompts/get"], "domains": ["example.com"]},
    ]});
    let project = project().with("policy.yaml", policies.to_string());
    let meta = json!({"site": "https://example.org"});
    let prompt = |url| json!({"name": "p", "arguments": {"page": url}, "_meta": meta});
    let allowed = [
        request(1, "resources/read", json!({"uri": "file:///srv/a"})),
        request(2, "prompts/get", prompt("https://example.com")),
        request(3, "prompts/get", json!({"name": "p"})),
    ]
    .concat();
    let refused = [
        request(4, "resources/read", json!({"uri": "file:///etc/hosts"})),
        request(5, "prompts/get", prompt("https://example.org")),
        request(
            6,
            "resources/read",
            json!({"uri": "file:///srv/a", "URI": "file:///etc/hosts"}),
        ),
        request(7, "tools/call", json!({"name": "prompts/get"})),
    ]
    .concat();
    let (ran, got) = exchange(
        &project,
        "--policy policy.yaml --record log",
        allowed.clone() + &refused,
        "",
    );
    assert_eq!((got, ran.rows("error").len()), (allowed.into_bytes(), 3));
    let violations = run(&project, "scan log --policy policy.yaml --format jsonl").rows("policy");
    let found = Vec::from_iter(
        violations
            .iter()
            .map(|row| json!([row["call_id"], row["handling"]])),
    );
    assert_eq!(found, ["4", "5", "6", "7"].map(|id| json!([id, "refused"])));
}
