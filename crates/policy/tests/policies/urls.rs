//! The allow-list of URLs.

use atrx_policy::Call;
use serde_json::json;

use crate::{check, expect, set};

const POLICY: &str =
    "url_allow_list, domains: [Example.com., bücher.example, 192.0.2.1, '2001:db8::1']";

#[test]
fn allowed_hosts_pass_in_any_spelling_and_in_prose() {
    expect(
        POLICY,
        "",
        &[
            "HTTPS://API.EXAMPLE.COM:8443/a@b?c=d@e",
            "https://example.com./",
            "https://xn--bcher-kva.example",
            "https://BÜCHER.example/",
            "http://0xc0.0.2.1/",
            "http://3221225985",
            "http://[2001:db8:0::1]:80/",
            "See https://example.com.",
            "(https://example.com), or <https://example.com>!",
            "Is it https://example.com?",
            "[https://example.com](https://example.com)",
            "wait...https://example.com...",
            "**https://example.com**",
            "See https://example.com\nThanks",
            "https://example.com\nhttps://example.com/b",
            "https://example.com\n",
            "https://example.com is down",
            r#"{"u":"https://example.com","to":"a@example.org"}"#,
            r"https:\/\/example.com\/a",
            r"a\nhttps://example.com",
            r"https://example.com\a.txt",
            r"C:\\Users",
            "a :// b",
            "note: plain text",
            "https://example.com/?next=https://api.example.com&a=b.c",
        ],
    );
}

#[test]
fn other_hosts_are_refused_however_they_hide() {
    expect(
        POLICY,
        "not_allowlisted",
        &[
            "https://notexample.com",
            "https://example.com.example.org",
            "https://example.com../",
            "https://example.com..",
            "https://example.org/example.com",
            "https://example.org#@example.com",
            r"https://example.org\.example.com",
            r"go https:\\example.org",
            "https:///example.org",
            "https:example.org",
            "https://exаmple.com",
            "https://example.com/?next=https://example.org",
            "https://example.com,https://example.org",
            "https://example.com\t.example.org",
            "get https://example.com\n.example.org/",
            "https://example.com\npany.example",
            "go https:/\n/example.org",
            "go https\t://example.org",
            "curl 'https://example.com'.example.org",
            "https://example.com,a.example.org",
            "https://example.com。example.org",
            "http://192.0.2.2",
            "http://[2001:db8::2]",
        ],
    );
    expect(
        POLICY,
        "not_allowlisted",
        &[json!({"https://example.org": 1})],
    );
}

#[test]
fn each_fault_has_its_category() {
    expect(
        POLICY,
        "userinfo_trick",
        &[
            "https://example.com@example.org/",
            "https://a:b@example.com",
            r"https://example.com\@example.org",
            "https://example.com\n@example.org",
            "https://example.com @example.org",
            "https://example.com)@example.org",
            "curl 'https://example.com':a@example.org",
        ],
    );
    expect(
        POLICY,
        "scheme_not_allowed",
        &[
            "ftp://example.com",
            "file:///etc/hosts",
            "git+https://example.com",
        ],
    );
    expect(
        POLICY,
        "invalid_url",
        &["https://[oops/", "https://", "https://example.com:99999/"],
    );
}

#[test]
fn a_named_argument_is_a_url_as_a_whole() {
    let policy = "url_allow_list, domains: [example.com], schemes: [HTTPS, ssh], arguments: [x]";
    expect(
        policy,
        "",
        &["https://example.com/a b", "ssh://git@EXAMPLE.com/a"],
    );
    expect(
        policy,
        "invalid_url",
        &[
            json!("example.com"),
            json!("//example.org"),
            json!(7),
            json!(["a"]),
        ],
    );
    expect(
        policy,
        "scheme_not_allowed",
        &["http://example.com", "javascript:alert(1)"],
    );
    expect(policy, "", &[json!({"method": "GET"})]);
}

#[test]
fn the_last_of_many_nested_urls_is_read() {
    let text = "https://example.com/?u=".repeat(5_000) + "https://example.org";
    assert_eq!(
        check(POLICY, json!(text))[0].reason,
        "the host `example.org` is not on the allow-list"
    );
}

#[test]
fn what_passes_leads_a_parser_to_no_other_host() {
    let parts = [
        "example.com",
        "example.org",
        ".",
        "@",
        "\\",
        "/",
        "\n",
        "\t",
        " ",
        ":",
        "\"",
        ",",
        ")",
        "#",
        "é",
        "a",
        "https://",
    ];
    let policies = set(POLICY);
    let mut random = fastrand::Rng::with_seed(1);
    let mut passed = 0;
    for _ in 0..20_000 {
        let tail: String = (0..random.usize(..5))
            .map(|_| parts[random.usize(..parts.len())])
            .collect();
        let text = format!("https://example.com{tail}");
        if policies.check(&Call::new("run", &json!(text))).is_empty()
            && let Ok(url) = url::Url::parse(&text)
        {
            passed += 1;
            assert!(!url.host_str().unwrap().ends_with(".org"), "{text:?}");
        }
    }
    assert!(passed > 1_000);
}
