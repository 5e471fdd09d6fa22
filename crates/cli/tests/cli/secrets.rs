//! No command shows a credential, in any format, wherever it stands.

use std::fs;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::support::{Project, Ran, WALRUS, call, result};

/// Texts in which `§` is a secret.
const TEXTS: [&str; 14] = [
    "curl -u kim:§ example.com",
    "deploy --password § now",
    "mysql -p§ shop",
    "curl -H 'X-Api-Key: §' example.com",
    "Authorization: Basic §",
    "Authorization: Bearer §",
    "Cookie: sid=§; lang=en",
    "Server=db;Password=§;Database=shop",
    "https://example.com/?apikey=§&q=a",
    "postgres://app:§@db/shop",
    "export DB_PASSWORD='a$b&§'",
    "ghp_§0123456789ABCDEF",
    "gsk_§0123456789ABCDEF0123456789ABCDEF",
    "xai-§0123456789ABCDEF0123456789ABCDEF",
];

/// Its matches start and end inside secrets, and are long enough to be cut.
const PATTERNS: [&str; 3] = [
    r"purple\s+walrus",
    r"purple walrus[\s\S]{25}",
    r"[\s\S]{12}purple[\s\S]+",
];

const POLICY: &str = "policies:\n- {type: shell_allow_list, allow: [ls]}\n- {type: credentials}\n\
                      - {type: url_allow_list, domains: [docs.rs]}\n- {type: path_allow_list, roots: [/srv]}";

/// The secrets that have been planted, and the spellings of them.
struct Planted {
    random: Rng,
    spellings: Vec<String>,
}

impl Planted {
    fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            spellings: Vec::new(),
        }
    }

    fn secret(&mut self) -> String {
        let letters = String::from_iter((0..18).map(|_| self.random.alphanumeric()));
        self.spelt(format!("Z7{letters}q4"))
    }

    fn spelt(&mut self, spelling: String) -> String {
        self.spellings.push(spelling.clone());
        spelling
    }

    /// One of [`TEXTS`], on either side of what the rule matches.
    fn text(&mut self, template: &str) -> String {
        let text = template.replace('§', &self.secret());
        let filler = "word ".repeat(self.random.usize(..24));
        if self.random.bool() {
            format!("{filler}{text} purple walrus")
        } else {
            format!("purple walrus {filler}{text}")
        }
    }

    /// A line for each place in which a message can hold a secret.
    fn log(&mut self) -> Vec<String> {
        let at = ("s", "2026-03-01T10:00:00Z");
        let with_arguments = |arguments: Value| {
            let params = json!({"name": "run", "arguments": arguments});
            format!(
                "{}\n",
                json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
            )
        };
        let mut lines = Vec::new();
        for template in TEXTS {
            lines.push(call(at, 1, "run", &self.text(template)));
            lines.push(result(at, 1, &self.text(template)));
            lines.push(result(at, 2, &STANDARD.encode(self.text(template))));
            lines.push(result(
                at,
                3,
                &json!({"body": self.text(template)}).to_string(),
            ));
        }
        for key in ["password", "token", "apiKey"] {
            lines.push(with_arguments(
                json!({"a": "purple walrus", key: self.secret()}),
            ));
            lines.push(with_arguments(
                json!({"auth": {key: self.secret()}, "z": "purple walrus"}),
            ));
            let content = json!({"structuredContent": {"a": "purple walrus", key: self.secret()}});
            lines.push(format!(
                "{}\n",
                json!({"jsonrpc": "2.0", "id": 1, "result": content})
            ));
        }
        lines.push(with_arguments(
            json!({"command": ["purple walrus", "--password", self.secret()]}),
        ));
        // The copies have no label of their own.
        let known = format!("{}@/!", self.secret());
        lines.push(result(at, 4, &format!("DB_PASSWORD={known}\n")));
        let percent = utf8_percent_encode(&known, NON_ALPHANUMERIC).to_string();
        for copy in [self.spelt(STANDARD.encode(&known)), percent, known.clone()] {
            lines.push(call(
                at,
                5,
                "fetch",
                &format!("purple walrus https://example.com/?d={copy}"),
            ));
        }
        lines.push(call(at, 6, &known, "purple walrus"));
        lines
    }

    fn leak<'o>(&self, output: &'o str) -> Option<&'o str> {
        let mut pieces = self
            .spellings
            .iter()
            .flat_map(|secret| (8..=secret.len()).map(|end| &secret[end - 8..end]));
        let at = pieces.find_map(|piece| output.find(piece))?;
        Some(&output[output.floor_char_boundary(at.saturating_sub(80))..at + 8])
    }

    /// Runs `command` in each of its `formats`. With `--show-secrets`, one of them must show a
    /// secret.
    #[track_caller]
    fn stay_hidden(&self, project: &Project, command: &str, formats: &str) {
        let lines = Vec::from_iter(formats.split(' ').map(|format| match format {
            "" => command.to_owned(),
            _ => format!("{command} --format {format}"),
        }));
        for line in &lines {
            assert_eq!(self.leak(&both(project.run(line))), None, "{line}");
        }
        let shows = |line| {
            self.leak(&both(project.run(&format!("{line} --show-secrets"))))
                .is_some()
        };
        assert!(lines.iter().any(shows), "{command} met no secret");
    }
}

fn both(ran: Ran) -> String {
    ran.stdout + &ran.stderr
}

fn rule(pattern: &str) -> String {
    WALRUS
        .replace(r"purple\s+walrus", pattern)
        .replace("  category:", "  scan_target: both\n  category:")
}

#[test]
fn no_command_shows_a_secret_of_a_log_or_a_document() {
    for (turn, pattern) in PATTERNS.into_iter().enumerate() {
        let mut planted = Planted::new(turn as u64);
        let log = planted.log();
        let texts = TEXTS.map(|template| planted.text(template));
        let mut project = Project::new()
            .with("rules/a.yaml", rule(pattern))
            .with("base/a.yaml", rule("a purple walrus"))
            .with("log.jsonl", log.concat())
            .with("policy.yaml", POLICY);
        for (number, text) in texts.iter().enumerate() {
            project = project.with(&format!("skills/{number}/SKILL.md"), text);
        }
        let hidden = |command: &str, formats| planted.stay_hidden(&project, command, formats);
        let all = "text json jsonl sarif csv html";
        let plain = "text json jsonl";
        hidden(
            "scan log.jsonl --rules rules --rules builtin --policy policy.yaml --examples 999",
            all,
        );
        hidden("scan log.jsonl --group-by rule --examples 999", "");
        hidden("scan-skill skills --rules rules --examples 999", all);
        hidden("timeline log.jsonl --policy policy.yaml", plain);
        for corpus in ["log.jsonl", "skills"] {
            hidden(
                &format!("measure rules --examples 999 --benign {corpus}"),
                plain,
            );
            let gate = format!("gate rules --base base --benign {corpus}");
            for format in ["text", "json", "junit", "sarif", "github", "markdown"] {
                let ran = project
                    .run(&format!("{gate} --format {format}"))
                    .says("benign samples");
                assert_eq!(planted.leak(&both(ran)), None, "{gate} {format}");
            }
        }
        let places = (1..=log.len()).map(|line| format!("--log log.jsonl:{line}"));
        let places =
            places.chain((0..texts.len()).map(|number| format!("--file skills/{number}/SKILL.md")));
        // The patterns share the places out, which keeps this quick.
        for place in places.skip(turn).step_by(PATTERNS.len()) {
            let format = ["text", "json", "jsonl"][planted.random.usize(..3)];
            let ran = project
                .run(&format!("match {place} --rule 00000a --format {format}"))
                .exits(0);
            assert_eq!(planted.leak(&both(ran)), None, "{place}");
        }
        let mut guard = project.command();
        guard.args(["guard", "--policy", "policy.yaml", "--rules", "rules"]);
        let calls = log
            .iter()
            .filter(|line| line.starts_with(r#"{"jsonrpc""#) && line.contains("tools/call"));
        let ran = Ran::from(
            guard
                .write_stdin(String::from_iter(calls.cloned()))
                .output()
                .unwrap(),
        );
        assert_eq!(planted.leak(&both(ran.says("not_allowlisted"))), None);
    }
}

#[test]
fn no_command_shows_a_secret_of_a_rules_case() {
    let mut planted = Planted::new(20);
    let mut cases = |expected| {
        let case = |template| json!({"input": planted.text(template), "expected": expected});
        String::from_iter(TEXTS.map(case).map(|case| format!("    - {case}\n")))
    };
    let rule = WALRUS
        .replace(
            "  true_positives:\n",
            &format!("  true_positives:\n{}", cases("triggered")),
        )
        .replace(
            "  true_negatives:\n",
            &format!("  true_negatives:\n{}", cases("not_triggered")),
        );
    let project = Project::new()
        .with("rules/a.yaml", &rule)
        .with("head/a.yaml", rule.replace(r"\s+walrus", "x"));
    planted.stay_hidden(&project, "test rules", "text json jsonl junit github");
    planted.stay_hidden(&project, "test rules --verbose", "");
    planted.stay_hidden(&project, "mutate rules --verbose", "text json jsonl yaml");
    planted.stay_hidden(
        &project,
        "gate head --base rules",
        "text json jsonl junit sarif github markdown",
    );
    project.run("report rules --output site");
    let pages = fs::read_dir(project.path().join("site/pages")).unwrap();
    let pages =
        String::from_iter(pages.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()));
    assert!(pages.contains("curl -u kim:"));
    assert_eq!(planted.leak(&pages), None);
}

#[test]
fn no_error_shows_a_secret() {
    let mut planted = Planted::new(20);
    let key = TEXTS[11].replace('§', &planted.secret());
    let project = Project::new()
        .with(
            "bad.yaml",
            WALRUS.replace("severity: high", &format!("severity: {key}")),
        )
        .with(
            "policy.yaml",
            format!("policies: [{{type: credentials, tools: {key}}}]"),
        )
        .with("settings.toml", format!("[scan]\nlane = '{key}'"))
        .with("log.jsonl", "");
    planted.stay_hidden(
        &project,
        "validate bad.yaml",
        "text json jsonl junit sarif github",
    );
    planted.stay_hidden(&project, "scan log.jsonl --policy policy.yaml", "");
    planted.stay_hidden(&project, "scan log.jsonl --config settings.toml", "");
    assert_eq!(
        planted.leak(&both(project.run(&format!("stats --jobs {key}")).exits(2))),
        None
    );
}

#[test]
fn masking_changes_no_fingerprint_and_the_flag_wins_over_the_file() {
    let mut planted = Planted::new(20);
    let project = Project::new()
        .with("rules/a.yaml", rule(PATTERNS[2]))
        .with("log", planted.log().concat());
    let fingerprints = |flag| {
        let rows = project
            .run(&format!("scan log --format jsonl {flag}"))
            .rows("fingerprint");
        Vec::from_iter(rows.iter().map(|row| row["fingerprint"].clone()))
    };
    assert!(fingerprints("").len() > 20);
    assert_eq!(fingerprints(""), fingerprints("--show-secrets"));

    let project = project.with("atrx.toml", "[scan]\nmask-secrets = false");
    let shows = |flag| {
        planted
            .leak(&project.run(&format!("scan log --json {flag}")).stdout)
            .is_some()
    };
    assert_eq!(
        ["", "--mask-secrets=false", "--mask-secrets"].map(shows),
        [true, true, false]
    );
}
