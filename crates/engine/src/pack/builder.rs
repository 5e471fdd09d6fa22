//! The one way to build a pack: layers of rule files, each laid over those before it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atrx_source::{Diagnostic, SourceFile, words};
use rayon::prelude::*;

use super::Pack;
use super::files::{self, RuleFile};
use super::folder::PackFolder;
use crate::read;
use crate::rule::Rule;
use crate::rule::correlation::RuleSelector;

const BUILTIN_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

/// Builds a pack from layers. An id may appear once in a layer, and a later layer's rule replaces
/// an earlier one of the same id.
///
/// ```
/// # use atrx_engine::Pack;
/// let loaded = Pack::builder().builtin().paths(&["my-rules"]).build();
/// for error in &loaded.diagnostics {
///     eprintln!("{error}");
/// }
/// ```
#[derive(Default)]
#[must_use]
pub struct PackBuilder<'a> {
    names: Vec<String>,
    loaded: LoadedPack,
    beside: Option<Box<dyn FnOnce() -> Pack + 'a>>,
    /// Rules of an earlier load, by the names of their files.
    earlier: HashMap<&'a str, &'a Arc<Rule>>,
    compiled_builtin: Option<&'a [u8]>,
}

/// The rules that could be read, and what was wrong with the rest.
#[derive(Clone, Debug, Default)]
pub struct LoadedPack {
    /// The rules that are sound.
    pub pack: Pack,
    /// Where they came from, for people.
    pub name: String,
    /// Every error in the rules that did not load.
    pub diagnostics: Vec<Diagnostic>,
    /// The rules that were refused only because another has their id, sorted by file name.
    duplicates: Vec<Arc<Rule>>,
    /// The rules of an archive are named by paths that are not on disk.
    archives: Vec<PathBuf>,
}

/// Every reason why a pack did not load.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
pub struct LoadError {
    /// There is at least one.
    pub diagnostics: Vec<Diagnostic>,
}

/// A rule's file, and the folder in which the logs of its cases lie.
struct UnreadRule {
    file: RuleFile,
    folder: Option<Arc<PackFolder>>,
}

impl UnreadRule {
    fn read(self, earlier: &HashMap<&str, &Arc<Rule>>) -> Result<Arc<Rule>, Vec<Diagnostic>> {
        let source = self.file.read().map_err(|error| vec![error])?;
        if let Some(&rule) = earlier.get(source.name())
            && rule.source.text() == source.text()
        {
            return Ok(rule.clone());
        }
        let mut rule = read::rule(source)?;
        rule.folder = self.folder;
        Ok(Arc::new(rule))
    }
}

impl Pack {
    /// The name that stands for the built-in pack in [`PackBuilder::packs`].
    pub const BUILTIN: &str = "builtin";

    /// A builder with no layer yet.
    pub fn builder<'a>() -> PackBuilder<'a> {
        PackBuilder::default()
    }

    /// Loads a folder, one rule's file, or the `.tgz` of an npm package. Fails if anything in it is
    /// wrong.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::builder().paths(&[path]).build().into_result()
    }

    /// The pack that is built in.
    pub fn builtin() -> Self {
        Self::builder().builtin().build().pack
    }

    /// The built-in pack, parsed and analysed, for a build script to embed. Only the same version
    /// of this crate can read it, through [`PackBuilder::with_compiled_builtin`].
    pub fn compile_builtin() -> Vec<u8> {
        // A faulty rule must not stop the build. The files are then read, which reports it.
        let rules: Option<Vec<Rule>> = builtin_sources()
            .map(|source| read::rule(source).ok())
            .collect();
        postcard::to_stdvec(&rules).expect("every part of a rule can be written")
    }
}

impl<'a> PackBuilder<'a> {
    /// Adds one layer of all the rules at `paths`, which are files, folders or npm archives.
    pub fn paths(mut self, paths: &[impl AsRef<Path>]) -> Self {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let mut rule_files = Vec::new();
        let mut seen = HashSet::new();
        for &path in &paths {
            let folder = if files::is_archive(path) {
                self.loaded.archives.push(path.into());
                Arc::new(PackFolder::in_archive(path))
            } else {
                Arc::new(PackFolder::on_disk(path))
            };
            for file in files::rule_files(path) {
                // A file that two of the paths lead to is no duplicate of itself.
                if let RuleFile::OnDisk(on_disk) = &file
                    && paths.len() > 1
                    && !seen.insert(on_disk.canonicalize().unwrap_or_else(|_| on_disk.clone()))
                {
                    continue;
                }
                rule_files.push(UnreadRule {
                    file,
                    folder: Some(folder.clone()),
                });
            }
        }
        let name = words::list(paths.iter().map(|path| path.to_string_lossy()), 3);
        self.read_layer(name, rule_files)
    }

    /// Adds a layer for each of `packs`. [`Pack::BUILTIN`] always names the built-in pack, so that
    /// no folder of that name can stand in for it.
    pub fn packs(mut self, packs: &[PathBuf]) -> Self {
        for pack in packs {
            self = if pack.as_os_str() == Pack::BUILTIN {
                self.builtin()
            } else {
                self.paths(&[pack])
            };
        }
        self
    }

    /// Adds the built-in pack as a layer.
    pub fn builtin(self) -> Self {
        const NAME: &str = "the built-in pack";
        let decode = |bytes| postcard::from_bytes::<Option<Vec<Rule>>>(bytes).ok()?;
        let Some(rules) = self.compiled_builtin.and_then(decode) else {
            return self.files(NAME, builtin_sources().map(Ok), None);
        };
        let with_source = |(rule, source)| {
            let source = Arc::new(source);
            Arc::new(Rule { source, ..rule })
        };
        let rules = rules.into_iter().zip(builtin_sources()).map(with_source);
        self.add_layer(NAME.into(), rules.collect())
    }

    /// In the layers that follow, takes the built-in pack from what [`Pack::compile_builtin`] gave,
    /// which is many times faster than reading its files.
    pub fn with_compiled_builtin(mut self, compiled: &'a [u8]) -> Self {
        self.compiled_builtin = Some(compiled);
        self
    }

    /// Adds a layer of rules that are in memory.
    pub fn sources(self, sources: impl IntoIterator<Item = SourceFile>) -> Self {
        self.files("memory", sources.into_iter().map(Ok), None)
    }

    /// Adds a layer of files that the caller has read, or failed to read, from a store of its own.
    pub fn files(
        self,
        name: impl Into<String>,
        files: impl IntoIterator<Item = Result<SourceFile, Diagnostic>>,
        folder: Option<PackFolder>,
    ) -> Self {
        let folder = folder.map(Arc::new);
        let mut rule_files = Vec::new();
        for file in files {
            rule_files.push(UnreadRule {
                file: RuleFile::InMemory(file),
                folder: folder.clone(),
            });
        }
        self.read_layer(name.into(), rule_files)
    }

    /// Lets a correlation's sources be in another pack, which is loaded only if there is a
    /// correlation.
    pub fn beside(mut self, other: impl FnOnce() -> Pack + 'a) -> Self {
        self.beside = Some(Box::new(other));
        self
    }

    /// In the layers that follow, takes a rule from `earlier` if its file has the same name and
    /// text. That rule is not parsed again, and keeps the logs that its cases have read.
    pub fn reusing(mut self, earlier: &'a Pack) -> Self {
        for rule in earlier.rules() {
            self.earlier.insert(rule.source.name(), rule);
        }
        self
    }

    /// The pack of all the layers.
    pub fn build(self) -> LoadedPack {
        let mut loaded = self.loaded;
        loaded.name = self.names.join(", ");
        let rules = loaded.pack.rules();
        if rules.iter().any(|rule| rule.correlation().is_some()) {
            let beside = self.beside.map(|load| load()).unwrap_or_default();
            loaded.refuse_missing_sources(&beside);
        }
        loaded
    }

    fn read_layer(mut self, name: String, rule_files: Vec<UnreadRule>) -> Self {
        let earlier = &self.earlier;
        let results: Vec<_> = rule_files
            .into_par_iter()
            .map(|unread| unread.read(earlier))
            .collect();
        let mut rules = Vec::new();
        for result in results {
            match result {
                Ok(rule) => rules.push(rule),
                Err(errors) => self.loaded.diagnostics.extend(errors),
            }
        }
        self.add_layer(name, rules)
    }

    fn add_layer(mut self, name: String, rules: Vec<Arc<Rule>>) -> Self {
        let layer = self.loaded.refuse_duplicates(rules);
        self.loaded.pack = self.loaded.pack.overlay(layer);
        self.names.push(name);
        self
    }
}

impl LoadedPack {
    /// The pack, unless any file had an error.
    pub fn into_result(self) -> Result<Pack, LoadError> {
        if self.diagnostics.is_empty() {
            Ok(self.pack)
        } else {
            Err(LoadError {
                diagnostics: self.diagnostics,
            })
        }
    }

    /// The files that were read, whether or not their rules loaded.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let read = self.pack.rules().iter().map(|rule| &rule.source);
        let refused = self.diagnostics.iter().map(|diagnostic| &diagnostic.source);
        read.chain(refused)
            .map(|source| Path::new(source.name()))
            .chain(self.archives.iter().map(PathBuf::as_path))
    }

    /// The rule in `source`, if it was refused only because another has its id.
    pub fn duplicate_in(&self, source: &Arc<SourceFile>) -> Option<&Rule> {
        let first = self
            .duplicates
            .partition_point(|rule| rule.source.name() < source.name());
        self.duplicates[first..]
            .iter()
            .map(|rule| &**rule)
            .find(|rule| Arc::ptr_eq(&rule.source, source))
    }

    /// Where several files of one layer have the same id, keeps the rule with the greatest `key`
    /// in place of the first.
    pub fn resolve_duplicates_by_key<K: Ord>(&mut self, key: impl Fn(&Rule) -> K) {
        if self.duplicates.is_empty() {
            return;
        }
        let mut rules = std::mem::take(&mut self.pack.rules);
        rules.append(&mut self.duplicates);
        rules.sort_by_cached_key(|rule| Reverse(key(rule)));
        self.diagnostics
            .retain(|diagnostic| diagnostic.code != "duplicate-id");
        self.pack = self.refuse_duplicates(rules);
    }

    /// The pack of the first of the `rules` with each id. The others become errors.
    fn refuse_duplicates(&mut self, mut rules: Vec<Arc<Rule>>) -> Pack {
        rules.sort_by(|a, b| a.id.cmp(&b.id));
        let mut pack = Pack::default();
        for rule in rules {
            match pack.rules.last() {
                Some(first) if first.id == rule.id => {
                    self.diagnostics.push(duplicate_error(&rule, first));
                    self.duplicates.push(rule);
                }
                _ => pack.rules.push(rule),
            }
        }
        self.duplicates
            .sort_by(|a, b| a.source.name().cmp(b.source.name()));
        pack
    }

    /// Drops each correlation with a source that picks no rule, here or `beside`. That is an error.
    fn refuse_missing_sources(&mut self, beside: &Pack) {
        let all = [self.pack.rules(), beside.rules()].concat();
        let errors = &mut self.diagnostics;
        self.pack.retain(|rule| {
            let mut has_all_sources = true;
            for selector in rule.selectors() {
                if !all.iter().any(|other| other.is_picked_by(selector)) {
                    errors.push(missing_source_error(rule, selector));
                    has_all_sources = false;
                }
            }
            has_all_sources
        });
    }
}

fn builtin_sources() -> impl Iterator<Item = SourceFile> {
    BUILTIN_FILES
        .iter()
        .map(|(name, text)| SourceFile::embedded(name, text))
}

fn duplicate_error(duplicate: &Rule, first: &Rule) -> Diagnostic {
    let (line, _) = first.source.position(first.metadata().spans.id.start);
    let message = format!(
        "duplicate id `{}`, which {}:{line} already has",
        duplicate.id,
        first.source.name()
    );
    let span = duplicate.metadata().spans.id.clone();
    Diagnostic::error("duplicate-id", &duplicate.source, span, message)
        .with_help("give one of them another id")
}

fn missing_source_error(rule: &Rule, selector: &RuleSelector) -> Diagnostic {
    let span = selector.name.span.clone();
    let message = format!("the source `{}` picks no rule", selector.name.value);
    let help = format!(
        "it needs the findings of {selector}: load the pack that has it too, with `--rules PACK`, \
         or correct the name\na trace rule or a correlation can't be a source"
    );
    Diagnostic::error("unknown-value", &rule.source, span, message).with_help(help)
}
