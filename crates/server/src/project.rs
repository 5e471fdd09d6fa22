//! What a buffer is checked with: the saved rules and the settings, read again when they change.
//!
//! The server looks for itself, since many editors report no change that another program made.

use std::path::{self, Path, PathBuf};

use atrx_engine::{LoadedPack, Options, Pack, Rule, pack_files};
use atrx_runner::LintLevels;
use atrx_source::Stamps;

use crate::settings::Settings;

pub(crate) struct Project<'s> {
    settings: &'s dyn Settings,
    pub(crate) levels: LintLevels,
    /// Why the settings could not be read.
    settings_error: Option<String>,
    settings_stamps: Stamps,
    loaded: LoadedPack,
    /// There are none before the first reading, which even a pack with no files needs.
    pack_stamps: Option<Stamps>,
}

impl<'s> Project<'s> {
    /// Nothing is read before the first [`Self::refresh`].
    pub(crate) fn new(settings: &'s dyn Settings) -> Self {
        Self {
            settings,
            levels: LintLevels::default(),
            settings_error: None,
            settings_stamps: Stamps::default(),
            loaded: LoadedPack::default(),
            pack_stamps: None,
        }
    }

    pub(crate) fn options(&self) -> Options {
        self.settings.options()
    }

    /// Reads what has changed on disk, and returns whether anything had.
    pub(crate) fn refresh(&mut self) -> bool {
        let has_new_settings = self.refresh_settings();
        let has_new_rules = self.refresh_pack();
        has_new_settings || has_new_rules
    }

    fn refresh_settings(&mut self) -> bool {
        let stamps = Stamps::of(self.settings.file());
        if stamps == self.settings_stamps {
            return false;
        }
        self.settings_stamps = stamps;
        let levels = self.settings.lint_levels();
        self.settings_error = levels.as_ref().err().map(ToString::to_string);
        self.levels = levels.unwrap_or_default();
        true
    }

    fn refresh_pack(&mut self) -> bool {
        let packs = self.settings.packs();
        let listed = packs.iter().flat_map(|pack| pack_files::listed(pack));
        let stamps = Some(Stamps::of(listed.map(|(file, _)| file)));
        if stamps == self.pack_stamps {
            return false;
        }
        self.pack_stamps = stamps;
        self.loaded = Pack::builder().packs(&packs).build();
        true
    }

    /// What makes the results less than they should be. The errors of the `open` files are left
    /// out, since their buffers show them.
    pub(crate) fn problems(&self, open: &[&Path]) -> Vec<String> {
        let mut problems = Vec::new();
        if let Some(error) = &self.settings_error {
            problems.push(format!("lints keep their default levels: {error}"));
        }
        let unseen = self.loaded.diagnostics.iter().find(|error| {
            let file = Path::new(error.source.name());
            !open.iter().any(|open| is_same_file(open, file))
        });
        if let Some(error) = unseen {
            problems.push(format!("not every rule of the pack could be read: {error}"));
        }
        problems
    }

    /// The saved rules, less the one in `file`, whose buffer may have given it another id.
    pub(crate) fn rules_besides(&self, file: &Path) -> Pack {
        let mut pack = self.loaded.pack.clone();
        pack.retain(|rule| !is_same_file(file, Path::new(rule.source.name())));
        pack
    }

    /// Whether `file` and the file of `rule` are in one pack, where no id may be used twice.
    pub(crate) fn shares_a_pack(&self, file: &Path, rule: &Rule) -> bool {
        let other = Path::new(rule.source.name());
        let packs = self.settings.packs();
        packs
            .iter()
            .any(|pack| holds(pack, file) && holds(pack, other))
    }

    /// Whether a file is meant as a rule. An editor sends every YAML file, most of which are not.
    pub(crate) fn is_rule(&self, file: &Path, text: &str) -> bool {
        looks_like_rule(text) || self.settings.packs().iter().any(|pack| holds(pack, file))
    }
}

/// It goes by lines, since the YAML may be half typed.
fn looks_like_rule(text: &str) -> bool {
    for line in text.lines() {
        match line.split_once(':') {
            Some(("id", id)) if id.contains("ATR-") => return true,
            Some(("detection" | "correlation", _)) => return pack_files::may_be_atr_rule(text),
            _ => {}
        }
    }
    false
}

/// Whether loading `pack` reads `file`, or will once that is saved.
fn holds(pack: &Path, file: &Path) -> bool {
    match resolved(file).strip_prefix(resolved(pack)) {
        Ok(inside) => pack_files::is_rule_file(file) && !inside.iter().any(pack_files::is_ignored),
        Err(_) => false,
    }
}

/// The names are compared first, since resolving the path of every rule would be slow.
fn is_same_file(a: &Path, b: &Path) -> bool {
    a.file_name() == b.file_name() && resolved(a) == resolved(b)
}

/// The absolute form of `path`, with links resolved as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    for folder in path.ancestors() {
        if let (Ok(real), Ok(rest)) = (folder.canonicalize(), path.strip_prefix(folder)) {
            return real.join(rest);
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_is_known_by_its_text_even_half_typed() {
        for text in [
            "id: 'ATR-2026-00001\ntitle: [",
            "id: mine\ndetection:\n  conditions:\n    - {field: ",
            "correlation:\n  id: ATR-COR-2026-00001",
        ] {
            assert!(looks_like_rule(text), "{text}");
        }
        for text in [
            "jobs:\n  test:\n    steps:\n      - run: atrx test --id ATR-2026-00001",
            "services: {web: [",
            "id: 1f0c\nlogsource: {product: linux}\ndetection:\n  condition: [",
            "ignored:\n  - id: ATR-2026-00001",
        ] {
            assert!(!looks_like_rule(text), "{text}");
        }
    }
}
