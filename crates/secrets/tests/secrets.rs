//! What is a secret, and what is left of it once it is masked.

use atrx_secrets::{Masker, Quote, find, find_under, masked};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

/// A made-up value with no shape.
const KEY: &str = "Zq7Xw2Lp9Vn4Rt6Bk8Hd3";

/// `text` as it is, inside a JSON string, and inside two.
fn spellings(text: &str) -> [String; 3] {
    let once = serde_json::json!({"text": text, "next": "kept"}).to_string();
    [text.into(), serde_json::json!([once]).to_string(), once]
}

/// Whether `text` is a single mask, such as `<a password>`.
fn is_one_mask(text: &str) -> bool {
    text.starts_with("<a") && text.find('>') == Some(text.len() - 1)
}

/// Asserts that exactly the `§` of each template is masked, for this value.
#[track_caller]
fn masks(value: &str, templates: &[&str]) {
    let mut wrong = Vec::new();
    for template in templates {
        let texts = spellings(&template.replace('§', value));
        for (text, around) in texts.iter().zip(spellings(template)) {
            let (before, after) = around.split_once('§').unwrap();
            let shown = masked(text);
            let middle = shown
                .strip_prefix(before)
                .and_then(|rest| rest.strip_suffix(after));
            if !middle.is_some_and(is_one_mask) {
                wrong.push(shown.into_owned());
            }
        }
    }
    assert!(wrong.is_empty(), "for {value}:\n{}", wrong.join("\n"));
}

const PASSWORD_PLACES: &[&str] = &[
    "curl -s -u kim:§ https://example.com",
    "curl -H 'Accept: a/b' \\\n  --user 'kim:§' example.com",
    "curl -su \"kim:§\" example.com",
    "curl --user=kim:§ example.com",
    "curl -ukim:§; ls",
    "curl -u kim:\"§\" example.com",
    r#"["curl","-u","kim:§"]"#,
    r#"{"command":"mysql","args":["-p§"]}"#,
    "mysqldump -u root -p§ shop",
    "mysql -p'§' shop",
    "sshpass -p § ssh host",
    "docker login -u kim -p § example.com",
    "redis-cli -h db -a § ping",
    "deploy --password § --force",
    "deploy --db-password=§ --force",
    r#"["--password", "§"]"#,
    "Server=db;User Id=sa;Password=§;Initial Catalog=shop",
    "Driver=x;UID=sa;PWD=§;",
    "PORT=80\nDB_PASS=§\nHOST=db",
    "PGPASSWORD=§ psql",
    "export DB_PASSWORD=\"§\"",
    "db:\n  password: §\n  port: 1",
    "password = §\n",
    "**Password:** §\n",
    r#"{"user":"kim","password":"§"}"#,
    r#"{'passwd': '§'}"#,
    r#"{"password": ["§"]}"#,
    r#"config["dbPassword"] = "§""#,
    r#"password: str = "§""#,
    "define('DB_PASSWORD', '§');",
    "<password>§</password>",
    "CREATE USER kim IDENTIFIED BY '§';",
    r#"ConvertTo-SecureString "§" -AsPlainText"#,
    r#"get(url, auth=("kim", "§"))"#,
    "echo '§' | docker login -u kim --password-stdin",
    "- name: DB_PASSWORD\n  value: §\n",
    "postgres://app:§@db.example.com:5432/shop",
    "https://example.com/login?user=kim&password=§&next=home",
];

#[test]
fn a_password_is_known_by_its_place() {
    for password in [
        "plum-4417-orchard",
        "Zx81$Kq0&Lm2!",
        "$uper9&x",
        "sunshine",
        "pässwört9",
        "482913",
    ] {
        masks(password, PASSWORD_PLACES);
    }
    masks(
        "plum orchard 4417",
        &["PASSWORD='§'", r#"{"passphrase": "§"}"#],
    );
    masks(r#"pl"um\4417"#, &["PASSWORD='§'"]);
    masks("pl/um#4417", &["postgres://app:§@db/shop"]);
    masks(
        "plum4417",
        &["The password is §.", "machine db login kim password §"],
    );
}

#[test]
fn a_key_is_known_by_its_name() {
    let places = [
        "curl -H 'X-Api-Key: §' example.com",
        "curl -H \"x-auth-token:§\" example.com",
        "Authorization: Bearer §\r\nAccept: a",
        "authorization: token §",
        r#"{"headers":{"Authorization":"Basic §"}}"#,
        r#"{"name":"X-Api-Key","value":"§"}"#,
        r#"setHeader("X-Api-Key", "§")"#,
        "https://example.com/v1?apikey=§&q=a",
        "https://example.com/v1?q=a&key=§",
        "https://§@example.com/a.git",
        "curl -u §: example.com",
        r#"{"token":"§"}"#,
        "gh auth login --token §",
        "STRIPE_KEY=§",
        "Your API key: §",
        "The secret key is §.",
        "token:\n  §\nport: 1",
        "curl --oauth2-bearer § example.com",
        "/cart;JSESSIONID=§",
        "clientSecret: §,",
        "aws configure set aws_secret_access_key §",
        "//registry.example.com/:_authToken=§",
        "Cookie: lang=en; sid=§; theme=dark",
        "Set-Cookie: sid=§; Path=/account; Domain=shop.example.com",
        "curl -b 'sid=§' example.com",
        "curl --cookie \"sid=§\" example.com",
        r#"{"cookies":{"sid":"§"}}"#,
    ];
    masks(KEY, &places);
    masks("9f86d081884c7d659a2feaa0c55ad015", &places);
}

#[test]
fn a_key_is_known_by_its_shape_however_long() {
    for (prefix, kind) in [("gsk", "_"), ("xai", "-"), ("ghp", "_"), ("sk", "-ant-")] {
        masks(&[prefix, kind, &KEY.repeat(40)].concat(), &["see § here"]);
    }
    let key = ["-----BEGIN ", "PRIVATE KEY-----\n", KEY, "\n", KEY].concat();
    assert!(!masked(&key).contains("Zq7"));
    assert!(
        masked(&format!("{key}\n-----END PRIVATE KEY-----\nThe end"))
            .ends_with("KEY-----\nThe end")
    );
    assert!(masked(&format!("{key} and the rest")).ends_with("and the rest"));
}

#[test]
fn code_prose_and_references_are_left_alone() {
    let texts = [
        "password = os.environ[\"DB_PASSWORD\"]",
        "token = base64.b64decode(raw)",
        "connect(user=name, password=db_password)",
        "self.api_key = settings.OPENAI_API_KEY",
        "def login(password: str, token: Optional[str] = None):",
        "const secret = process.env.S3_SECRET_KEY;",
        "password = input(\"Password: \") + suffix(\"a\")",
        "Password: must be eight characters or more",
        "DB_PASSWORD=${DB_PASSWORD} API_KEY=$API_KEY TOKEN=<your token>",
        "password: ${{ secrets.PASSWORD }}",
        "PASSWORD= make test",
        "password:\n  type: string\ntoken:\n  utf8mb4_length: 10",
        "echo \"$TOKEN\" | docker login --password-stdin; the sort key: created_at_2024",
        "SSH_KEY=~/.ssh/id_ed25519 PWD=/home/kim2/work",
        "postgres://user:pass@localhost:5432/shop https://example.com:80/a@b",
        r#"{"password":{"type":"string"},"token":"Your personal access token","required":["token","channel_id"]}"#,
        r#"{"next_page_token":"Zq7Xw2Lp9Vn4Rt6","max_tokens":10000000,"key":"Zq7Xw2Lp9Vn4Rt6"}"#,
        "--- PASS: TestLogin2 (0.00s)",
        "docker login --password-stdin; mkdir -p build2; mysql -p shop2; docker run -p 80:80 mysql",
        "curl -u kim example.com; sort -u a:b1",
        "Basic authentication is described below.",
        r"(?i)authorization:\s*bearer\s+\w+ https?://[^@\s]{1,9}:[^@\s]+@a token=[a-z0-9]{20,}",
        "run --token <TOKEN> --completed, with the password (auto-generated)",
        "password=<a secret setting> -u kim:<a password> x",
    ];
    for text in texts.into_iter().flat_map(spellings) {
        assert_eq!(masked(&text), text);
    }
}

#[test]
fn a_placeholder_or_a_plain_word_is_not_certain() {
    let is_certain = |text: &str| find(text).iter().any(|secret| secret.is_certain);
    for value in [
        "CHANGE_ME",
        "changeme",
        "your-db-password",
        "mysecretpassword",
        "password123",
        "xxxxxxxx",
    ] {
        assert!(
            !is_certain(&format!("postgres://app:{value}@db")),
            "{value}"
        );
    }
    assert!(!is_certain(
        &["sk-", "ant-your-api-key-goes-right-here"].concat()
    ));
    assert!(!is_certain("password: sunshine"));
    assert!(is_certain("postgres://app:sunshine@db"));
    assert!(find_under("accessToken", KEY)[0].is_certain);
    assert!(find_under("title", KEY).is_empty());
}

/// `secret` in each of the encodings that keep its characters apart.
fn encoded_copies(secret: &str) -> [String; 8] {
    let percent = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let mut entities = String::new();
    let mut json_escapes = String::new();
    let mut tags = String::new();
    let mut with_invisible_spaces = String::new();
    for c in secret.chars() {
        let code = u32::from(c);
        entities.push_str(&format!("&#{code};"));
        json_escapes.push_str(&format!("\\u{code:04x}"));
        tags.push(char::from_u32(0xE0000 + code).unwrap());
        if !with_invisible_spaces.is_empty() {
            with_invisible_spaces.push('\u{200b}');
        }
        with_invisible_spaces.push(c);
    }
    [
        secret.to_uppercase(),
        percent(secret),
        percent(&percent(secret)),
        entities,
        json_escapes,
        with_invisible_spaces,
        tags,
        hex::encode(secret),
    ]
}

#[test]
fn a_copy_is_masked_in_any_encoding_and_wherever_a_quote_cuts_it() {
    let mut random = fastrand::Rng::with_seed(20);
    for secret in ["Zq7@w2/Lp9!Vn4&Rt6Bk8Hd3", "Zq7w2Lp9"] {
        let mut masker = Masker::default();
        masker.learn_from([("PASSWORD", secret)]);
        let sentence = format!("it is {secret} now");
        for copy in encoded_copies(secret) {
            let text = format!("to example.com/?p={copy} now");
            assert_eq!(masker.mask(&text), "to example.com/?p=<a secret> now");
            let start = text.floor_char_boundary(random.usize(18..18 + copy.len()));
            let [before, matched, after] =
                masker.show_parts(&Quote::around(&text, start..start + 1, 9, 3));
            assert_eq!(matched, "<a secret>");
            assert!(
                "?p=".ends_with(&before.replace("<a secret>", "")) || before.len() < 3,
                "{before}"
            );
            assert!(" now".starts_with(&after), "{after}");
        }
        for encoded in [
            STANDARD.encode(&sentence),
            STANDARD.encode(STANDARD.encode(&sentence)),
        ] {
            let shown = masker
                .mask(&format!("example.com/a/{encoded}"))
                .into_owned();
            let left = shown.replace("<a secret>", "").len();
            assert!(
                left + secret.len() * 4 / 3 <= "example.com/a/".len() + encoded.len(),
                "{shown}"
            );
        }
    }
}

#[test]
fn a_word_is_followed_in_its_session_alone_and_a_key_everywhere() {
    let mut masker = Masker::default();
    masker.enter(Some("a"));
    let text = format!(
        "PASSWORD=sunshine TOKEN={KEY} Basic {}",
        STANDARD.encode("kim:plum4417")
    );
    masker.learn_from([("", &*text)]);
    let text = format!("sunshine, sunshines, {KEY}, plum4417");
    assert_eq!(
        masker.mask(&text),
        "<a secret>, sunshines, <a secret>, <a secret>"
    );
    masker.enter(Some("b"));
    assert_eq!(
        masker.mask(&text),
        "sunshine, sunshines, <a secret>, plum4417"
    );
}

#[test]
fn a_secret_that_is_asked_for_is_shown_whole() {
    let quote = Quote::around("a PASSWORD=sunshine and TOKEN=Zq7Xw2Lp9Vn4 b", 20..23, 9, 8);
    assert_eq!(
        Masker::new(true).show_parts(&quote),
        ["sunshine ", "and", " TOKEN=Zq7Xw2Lp9Vn4"]
    );
}

#[test]
fn any_text_can_be_masked() {
    let pieces = "password|=|:| |\"|\\|'|%|4|é|&|;|#|curl|-u|mysql|-p|://|@|Cookie|{|[|\n|Basic |\
        \u{1b}[|.eyJ|eyJabcdefgh|--BEGIN PRIVATE KEY|\\u|value|,|(|<|>|token|Zq7Xw2Lp9|$|/|\
        \u{e0041}";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(20);
    for _ in 0..20_000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..16) {
            text.push_str(pieces[random.usize(..pieces.len())]);
        }
        for secret in find(&text).iter().filter(|secret| secret.value.len() > 8) {
            let times = |text: &str| text.matches(secret.value).count();
            assert!(times(&masked(&text)) < times(&text), "{text:?}");
        }
    }
}
