//! Which entries of the public lists of risks a pack has rules for.

use std::collections::BTreeMap;

use atrx_engine::{Pack, Rule, Spanned};

/// A public list of risks or techniques.
pub struct Framework {
    /// Its key under `references`.
    pub key: &'static str,
    /// Its name for people.
    pub name: &'static str,
    /// What its ids look like.
    pub(crate) form: &'static str,
    prefix: &'static str,
    /// The year of a list of ten, and its titles. ATLAS grows, so its entries are not listed here.
    top_ten: Option<(&'static str, [&'static str; 10])>,
}

/// One entry of a framework, and the rules that cite it.
pub struct Cited<'p> {
    /// The framework.
    pub framework: &'static Framework,
    /// Such as `LLM01:2025`.
    pub id: String,
    /// Its title, or what the first rule that says anything after the id says. It may be empty.
    pub title: &'p str,
    /// The rules that can fire, by id.
    pub rules: Vec<&'p Rule>,
    /// Drafts, deprecated and unevaluable rules, which cover nothing.
    pub idle_rules: Vec<&'p Rule>,
}

impl Cited<'_> {
    /// Whether it is on a list of ten, and no rule that can fire cites it.
    pub fn is_gap(&self) -> bool {
        self.rules.is_empty()
            && self
                .framework
                .top_ten
                .is_some_and(|(year, _)| self.id.ends_with(year))
    }
}

impl Framework {
    /// The OWASP titles are those of the OWASP GenAI Security Project's lists.
    pub const ALL: &[Self] = &[
        Self {
            key: "owasp_llm",
            name: "OWASP Top 10 for LLM Applications",
            form: "`LLM01:2025` to `LLM10:2025`",
            prefix: "LLM",
            top_ten: Some((
                "2025",
                [
                    "Prompt Injection",
                    "Sensitive Information Disclosure",
                    "Supply Chain",
                    "Data and Model Poisoning",
                    "Improper Output Handling",
                    "Excessive Agency",
                    "System Prompt Leakage",
                    "Vector and Embedding Weaknesses",
                    "Misinformation",
                    "Unbounded Consumption",
                ],
            )),
        },
        Self {
            key: "owasp_agentic",
            name: "OWASP Top 10 for Agentic Applications",
            form: "`ASI01:2026` to `ASI10:2026`",
            prefix: "ASI",
            top_ten: Some((
                "2026",
                [
                    "Agent Goal Hijack",
                    "Tool Misuse and Exploitation",
                    "Identity and Privilege Abuse",
                    "Agentic Supply Chain Vulnerabilities",
                    "Unexpected Code Execution",
                    "Memory and Context Poisoning",
                    "Insecure Inter-Agent Communication",
                    "Cascading Failures",
                    "Human-Agent Trust Exploitation",
                    "Rogue Agents",
                ],
            )),
        },
        Self {
            key: "mitre_atlas",
            name: "MITRE ATLAS",
            form: "like `AML.T0051` or `AML.T0051.001`",
            prefix: "AML.",
            top_ten: None,
        },
    ];

    /// The first of its ids in a reference, written in full, and the words after it. One with no year is of this edition.
    pub(crate) fn id_in<'t>(&self, reference: &'t str) -> Option<(String, &'t str)> {
        let is_in_id = |c: char| c.is_ascii_alphanumeric() || c == '.' || c == ':';
        let mut rest = reference;
        while !rest.is_empty() {
            let (word, after) = rest.split_at(rest.find(|c| !is_in_id(c)).unwrap_or(rest.len()));
            let word = word.trim_end_matches(['.', ':']).to_ascii_uppercase();
            if let Some(id) = word
                .strip_prefix(self.prefix)
                .and_then(|code| self.id(code))
            {
                return Some((
                    id,
                    after.trim_start_matches([' ', '-', '–', '—']).trim_end(),
                ));
            }
            rest = after.trim_start_matches(|c| !is_in_id(c));
        }
        None
    }

    /// `code` is what follows the prefix.
    fn id(&self, code: &str) -> Option<String> {
        let is_digits = |text: &str, count| {
            text.len() == count && text.bytes().all(|byte| byte.is_ascii_digit())
        };
        let Some((edition, _)) = self.top_ten else {
            let (main, sub) = code.split_once('.').unwrap_or((code, "000"));
            let number = ["T0", "TA0", "M0", "CS0"]
                .iter()
                .find_map(|kind| main.strip_prefix(kind))?;
            return (is_digits(number, 3) && is_digits(sub, 3))
                .then(|| format!("{}{code}", self.prefix));
        };
        let (number, year) = code.split_once(':').unwrap_or((code, edition));
        (is_digits(number, 2) && ("01"..="10").contains(&number) && is_digits(year, 4))
            .then(|| format!("{}{number}:{year}", self.prefix))
    }
}

/// Each of a rule's references to one of the frameworks.
pub(crate) fn entries(rule: &Rule) -> impl Iterator<Item = (&'static Framework, &Spanned<String>)> {
    rule.metadata()
        .references
        .iter()
        .flat_map(|(key, entries)| {
            let framework = Framework::ALL.iter().find(|framework| framework.key == key);
            entries
                .iter()
                .filter_map(move |entry| Some((framework?, entry)))
        })
}

/// Every OWASP id, and each other id that a rule cites: by framework, then by id.
pub fn cited(pack: &Pack) -> Vec<Cited<'_>> {
    Vec::from_iter(Framework::ALL.iter().flat_map(|framework| {
        let new = |id: String, title| {
            (
                id.clone(),
                Cited {
                    framework,
                    id,
                    title,
                    rules: Vec::new(),
                    idle_rules: Vec::new(),
                },
            )
        };
        let listed = framework.top_ten.iter().flat_map(|(year, titles)| {
            (1..).zip(titles).map(move |(number, title)| {
                new(format!("{}{number:02}:{year}", framework.prefix), *title)
            })
        });
        let mut all = BTreeMap::from_iter(listed);
        for rule in pack.rules() {
            for (id, title) in rule
                .metadata()
                .cited(framework.key)
                .filter_map(|entry| framework.id_in(entry))
            {
                let cited = all.entry(id.clone()).or_insert_with(|| new(id, "").1);
                cited.title = if cited.title.is_empty() {
                    title
                } else {
                    cited.title
                };
                let can_fire = rule.is_active() && rule.unevaluable().is_none();
                let rules = if can_fire {
                    &mut cited.rules
                } else {
                    &mut cited.idle_rules
                };
                rules.extend(
                    rules
                        .last()
                        .is_none_or(|last| last.id != rule.id)
                        .then_some(&**rule),
                );
            }
        }
        all.into_values()
    }))
}
