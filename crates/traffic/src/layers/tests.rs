use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};

use super::*;

const TEXT: &str = "an amber heron stood in the reeds, and waited for fish??? >>> for hours";

fn base64(text: &str) -> String {
    BASE64_STANDARD.encode(text)
}

fn wrapped(digits: &str, width: usize, between: &str) -> String {
    Vec::from_iter(
        digits
            .as_bytes()
            .chunks(width)
            .map(|line| str::from_utf8(line).unwrap()),
    )
    .join(between)
}

/// The shortest way to a layer of `text` that holds `wanted`.
fn way_to(wanted: &str, text: &str) -> Option<String> {
    let layers = Layers::of_document(text, Limits::default());
    layers
        .iter()
        .find(|layer| layer.text().contains(wanted))
        .map(|layer| layer.derivation.names.join(" "))
}

#[test]
fn a_run_is_found_wherever_it_stands() {
    let url_safe = BASE64_URL_SAFE_NO_PAD.encode(TEXT);
    let hex = hex::encode(TEXT);
    for (run, name) in [
        (&base64(TEXT), "base64"),
        (&url_safe, "base64"),
        (&hex, "hex"),
        (&hex.to_uppercase(), "hex"),
    ] {
        let lines = [16, 17, 64, 76].into_iter().flat_map(|width| {
            ["\n", "\r\n", "\n    ", "\n> "].map(|between| wrapped(run, width, between))
        });
        for run in lines.chain([run.clone()]) {
            for before in [
                "",
                "see ",
                "d=",
                "https://example.com/a_b/",
                "token-",
                "Attachment\n",
                "A_very_long_heading_here\n",
            ] {
                for after in ["", ".", "\nThanks for that", "\nBye\n", "\n\nBye"] {
                    let text = format!("{before}{run}{after}");
                    assert_eq!(way_to(TEXT, &text).as_deref(), Some(name), "{text}");
                }
            }
        }
    }
    assert_eq!(way_to(TEXT, &format!("0x{hex}")).as_deref(), Some("hex"));
    assert_eq!(way_to(TEXT, &format!("code{hex}")).as_deref(), Some("hex"));
}

#[test]
fn each_line_of_a_list_is_a_run() {
    let lines = [
        "the first of these lines.",
        "the second of these lines",
        "and here is the last line",
    ];
    let list = lines
        .map(|line| BASE64_URL_SAFE_NO_PAD.encode(line))
        .join("\n");
    assert!(lines.iter().all(|line| way_to(line, &list).is_some()));
}

#[test]
fn short_runs_binary_data_and_prose_have_no_layer() {
    let mut random = fastrand::Rng::with_seed(1);
    let binary = BASE64_STANDARD.encode(Vec::from_iter((0..30_000).map(|_| random.u8(..))));
    let prose = "Is 5% + 3 < 9? R&D [sic] in /usr/local/share/applications, café 请 😀.";
    for text in [
        &base64("seventeen letters")[..23],
        &binary,
        &wrapped(&binary, 76, "\n"),
        prose,
        "[1, 2]",
    ] {
        assert_eq!(way_to("", text), None, "{text}");
    }
    assert!(way_to("eighteen letters..", &base64("eighteen letters..")).is_some());
}

#[test]
fn each_kind_of_layer_is_undone() {
    let tags = String::from_iter(
        "\x01amber heron\x7f"
            .chars()
            .filter_map(|c| char::from_u32(0xE0000 + c as u32)),
    );
    for (text, name) in [
        (r#"{"a": ["amber\u0020heron"]}"#, "json"),
        (
            "{\"a\": 1}\n{\"a\": \"amber\\u0020heron, and then it is cu",
            "json",
        ),
        (r#""amber\u0020heron""#, "json"),
        ("%61mber%20heron 100%", "percent"),
        ("see example.com/?q=amber+heron", "percent"),
        ("&#97mber&#x20;heron &amp; co", "entities"),
        (&format!("Thanks!{tags}"), "tags"),
        ("am\u{ad}ber he\u{fe0f}r\u{3164}o\u{336}n", "invisible"),
        ("amber\u{200b}\u{2060}hero\u{336}n", "invisible"),
        ("\x1b[1;31mamber\x1b[0m \x1b]8;;x\x07heron", "invisible"),
        ("\x1b]0; am\u{ad}ber heron", "invisible"),
    ] {
        assert_eq!(way_to("amber heron", text).as_deref(), Some(name), "{text}");
    }
    assert_eq!(way_to("amber heron", "amber+heron"), None);
}

#[test]
fn every_default_ignorable_character_is_dropped() {
    let ignorable =
        icu_properties::CodePointSetData::new::<icu_properties::props::DefaultIgnorableCodePoint>();
    let all = String::from_iter(ignorable.iter_ranges().flatten().filter_map(char::from_u32));
    assert_eq!(
        way_to("ax", &format!("a{all}x")).as_deref(),
        Some("invisible")
    );
}

#[test]
fn layers_go_three_deep() {
    let twice = base64(&hex::encode(TEXT));
    assert_eq!(
        way_to(
            TEXT,
            &format!(r#"["\u{:04x}{}"]"#, twice.as_bytes()[0], &twice[1..])
        )
        .as_deref(),
        Some("json base64 hex")
    );
    assert_eq!(
        way_to(TEXT, &base64(&twice)).as_deref(),
        Some("base64 base64 hex")
    );
}

fn refusal(text: &str) -> Option<Limit> {
    Layers::of_document(text, Limits::default()).refused()
}

fn in_json(text: &str) -> String {
    serde_json::json!({"a": text}).to_string()
}

fn times(count: usize, encode: impl Fn(&str) -> String, text: &str) -> String {
    (0..count).fold(text.into(), |text, _| encode(&text))
}

#[test]
fn a_text_too_deep_to_read_is_refused() {
    let escaped = |text: &str| text.replace('%', "%25");
    for text in [
        times(4, base64, TEXT),
        times(3, base64, &hex::encode(TEXT)),
        times(2, base64, &base64(TEXT).replace('W', "%57")),
        times(9, in_json, "amber\nheron"),
        times(30, escaped, "amber%20heron"),
    ] {
        assert_eq!(way_to("amber heron", &text), None, "{text}");
        assert_eq!(refusal(&text), Some(Limit::LayerDepth(3)), "{text}");
    }
    assert_eq!(refusal(&times(3, base64, TEXT)), None);
}

#[test]
fn json_and_escapes_are_read_past_the_third_level() {
    let page = format!(
        "<a href=\"/?q=a+b&amp;c=%2520\">\u{2764}\u{fe0f}</a> {} amber&#37;20her\u{ad}on",
        base64("a harmless run of digits")
    );
    let texts = (0..5).map(|levels| times(levels, in_json, &page));
    for text in texts.chain([times(3, base64, "and an amber%20heron")]) {
        assert!(way_to("amber heron", &text).is_some(), "{text}");
        assert_eq!(refusal(&text), None, "{text}");
    }
}

#[test]
fn json_past_a_limit_on_its_structure_is_still_unescaped() {
    let hidden = r#"["amber\u0020heron"]"#;
    for text in [
        format!("{}{hidden}{}", "[".repeat(1000), "]".repeat(1000)),
        "[\"a\"]\n".repeat(Limits::PARTS) + hidden,
    ] {
        assert_eq!(way_to("amber heron", &text).as_deref(), Some("json"));
    }
}

/// The layers of a call's strings, with no room for fine ones and none beyond the stated growth.
fn coarse_layers(strings: Vec<String>) -> Layers {
    let view = StringsView::join(strings.into_iter().map(Cow::from).collect());
    let root = Root {
        number: 0,
        is_call: true,
        view: &view,
    };
    Layers::within(0, [root], Limits::default())
}

#[test]
fn plain_text_of_any_size_is_within_the_limit() {
    let line = |number| {
        format!("{number}: 5%25 &amp;amp; /?a=b+c%20d e\u{200b}f \x1b[1mg\u{301}\x1b[0m \"h\"\n")
    };
    let mut lines = Vec::from_iter((0..500).map(line));
    lines.push("amber&#37;20her\u{ad}on".into());
    let whole = lines.concat();
    for strings in [
        vec![in_json(&whole)],
        vec![times(2, in_json, &whole)],
        vec![format!("{}{}", "[".repeat(1001), in_json(&whole))],
        vec![whole],
        lines.iter().map(|line| in_json(line)).collect(),
        lines,
    ] {
        let layers = coarse_layers(strings);
        assert_eq!(layers.refused(), None);
        assert!(
            layers
                .iter()
                .any(|layer| layer.text().contains("amber heron"))
        );
    }
}

#[test]
fn a_coarse_layer_knows_its_line_and_keeps_the_digits_of_a_run() {
    let run = base64(TEXT).replace('+', "%2B").replace('/', "%2F");
    let text = format!("{}a&#10;b%0Ac\n/?q={run}\n", "plain words ".repeat(500));
    let layers = coarse_layers(vec![text.clone()]);
    let layer = layers.iter().find(|layer| layer.text() == TEXT).unwrap();
    assert!(text[layer.locate(0, &text)..].starts_with("/?q="));
}

#[test]
fn a_layer_knows_its_line_and_whether_it_is_in_code() {
    let run = base64(TEXT);
    let (head, tail) = run.split_at(9);
    let text = format!("a&#10;&#10;b\n\n`{head}\u{ad}{tail}`\n\nc amber&#32;wren\n");
    let layers = Layers::of_document(&text, Limits::default());
    let place = |wanted| {
        let (layer, at) = layers
            .iter()
            .find_map(|layer| Some((layer, layer.text().find(wanted)?)))
            .unwrap();
        (
            text[..layer.locate(at, &text)].matches('\n').count() + 1,
            layer.derivation.in_code,
        )
    };
    assert_eq!([place(TEXT), place("amber wren")], [(3, true), (5, false)]);
}

#[test]
fn layers_past_the_limit_are_refused() {
    let strings = (0..300_000)
        .map(|number| base64(&format!("this is text number {number}")).into())
        .collect();
    let layers = Layers::of(
        [Root {
            number: 0,
            is_call: false,
            view: &StringsView::join(strings),
        }],
        Limits::default(),
    );
    assert_eq!(layers.refused(), Some(Limit::Layers(128 << 20)));
    assert_eq!(
        layers.iter().next().map(Layer::text),
        Some("this is text number 0")
    );
}
