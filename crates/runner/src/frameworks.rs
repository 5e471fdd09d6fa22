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
pub struct FrameworkEntry<'p> {
    /// The framework.
    pub framework: &'static Framework,
    /// Its id, such as `LLM01:2025`.
    pub id: String,
    /// Its title, or what the first rule that says anything after the id says. It may be empty.
    pub title: &'p str,
    /// The rules that can fire, by id.
    pub rules: Vec<&'p Rule>,
    /// Drafts, deprecated and unevaluable rules, which cover nothing.
    pub idle_rules: Vec<&'p Rule>,
}

impl<'p> FrameworkEntry<'p> {
    fn new(framework: &'static Framework, id: String, title: &'p str) -> Self {
        Self {
            framework,
            id,
            title,
            rules: Vec::new(),
            idle_rules: Vec::new(),
        }
    }

    /// Counts a rule that cites this entry with `title` after the id.
    fn add(&mut self, rule: &'p Rule, title: &'p str) {
        if self.title.is_empty() {
            self.title = title;
        }
        let can_fire = rule.is_active() && rule.unevaluable().is_none();
        let rules = if can_fire {
            &mut self.rules
        } else {
            &mut self.idle_rules
        };
        // A rule may cite one entry twice.
        if rules.last().is_none_or(|last| last.id != rule.id) {
            rules.push(rule);
        }
    }

    /// Whether it is on a list of ten, and no rule that can fire cites it.
    pub fn is_gap(&self) -> bool {
        match self.framework.top_ten {
            Some((year, _)) => self.rules.is_empty() && self.id.ends_with(year),
            None => false,
        }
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

    /// Finds the first of its ids in a reference. Returns the id written in full, and the words
    /// after it.
    pub(crate) fn id_in<'t>(&self, reference: &'t str) -> Option<(String, &'t str)> {
        let is_in_id = |c: char| c.is_ascii_alphanumeric() || c == '.' || c == ':';
        let mut rest = reference;
        while !rest.is_empty() {
            let end = rest.find(|c| !is_in_id(c)).unwrap_or(rest.len());
            let (word, after) = rest.split_at(end);
            let word = word.trim_end_matches(['.', ':']).to_ascii_uppercase();
            if let Some(id) = self.full_id(&word) {
                let title = after.trim_start_matches([' ', '-', '–', '—']).trim_end();
                return Some((id, title));
            }
            rest = after.trim_start_matches(|c| !is_in_id(c));
        }
        None
    }

    /// Writes `word` in full, if it is one of its ids. An id with no year is taken to be of this
    /// edition.
    fn full_id(&self, word: &str) -> Option<String> {
        let code = word.strip_prefix(self.prefix)?;
        match self.top_ten {
            Some((edition, _)) => {
                let (number, year) = code.split_once(':').unwrap_or((code, edition));
                let is_on_list = is_digits(number, 2) && ("01"..="10").contains(&number);
                if !is_on_list || !is_digits(year, 4) {
                    return None;
                }
                Some(format!("{}{number}:{year}", self.prefix))
            }
            None if is_atlas_code(code) => Some(word.to_owned()),
            None => None,
        }
    }

    /// Its listed entries, and any others that the pack cites, by id.
    fn cited_in<'p>(&'static self, pack: &'p Pack) -> BTreeMap<String, FrameworkEntry<'p>> {
        let mut by_id = BTreeMap::new();
        if let Some((year, titles)) = self.top_ten {
            for (index, title) in titles.into_iter().enumerate() {
                let id = format!("{}{:02}:{year}", self.prefix, index + 1);
                by_id.insert(id.clone(), FrameworkEntry::new(self, id, title));
            }
        }
        for rule in pack.rules() {
            for reference in rule.metadata().cited(self.key) {
                let Some((id, title)) = self.id_in(reference) else {
                    continue;
                };
                let entry = by_id.entry(id.clone());
                entry
                    .or_insert_with(|| FrameworkEntry::new(self, id, ""))
                    .add(rule, title);
            }
        }
        by_id
    }
}

/// Whether `code` is like `T0051` or `T0051.001`.
fn is_atlas_code(code: &str) -> bool {
    let (main, sub) = code.split_once('.').unwrap_or((code, "000"));
    let kinds = ["T0", "TA0", "M0", "CS0"];
    let Some(number) = kinds.iter().find_map(|kind| main.strip_prefix(kind)) else {
        return false;
    };
    is_digits(number, 3) && is_digits(sub, 3)
}

fn is_digits(text: &str, count: usize) -> bool {
    text.len() == count && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each of a rule's references to one of the frameworks.
pub(crate) fn references(rule: &Rule) -> Vec<(&'static Framework, &Spanned<String>)> {
    let mut references = Vec::new();
    for (key, entries) in &rule.metadata().references {
        if let Some(framework) = Framework::ALL.iter().find(|framework| framework.key == key) {
            references.extend(entries.iter().map(|entry| (framework, entry)));
        }
    }
    references
}

/// Every OWASP id, and each other id that a rule cites: by framework, then by id.
pub fn cited(pack: &Pack) -> Vec<FrameworkEntry<'_>> {
    let mut all = Vec::new();
    for framework in Framework::ALL {
        all.extend(framework.cited_in(pack).into_values());
    }
    all
}
