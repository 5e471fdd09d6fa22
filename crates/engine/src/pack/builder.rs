//! The one way to build a pack: layers of rule files, each laid over those before it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atrx_source::{Diagnostic, SourceFile, words};
use rayon::prelude::*;

use super::Pack;
use super::analysis::{self, SavedPrefilter};
use super::compiled::CompiledPack;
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
    compiled_builtin: Option<&'static [u8]>,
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
    /// The compiled packs that another version of atrx wrote, whose rules were compiled again.
    pub recompiled: Vec<PathBuf>,
    /// The rules that were refused only because another has their id, sorted by file name.
    duplicates: Vec<Arc<Rule>>,
    /// The rules of an archive or a compiled pack are named by paths that are not on disk.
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

/// The rules of one layer.
#[derive(Default)]
struct Layer {
    unread: Vec<UnreadRule>,
    ready: Vec<Arc<Rule>>,
    prefilter: Option<SavedPrefilter>,
}

impl Layer {
    /// Adds the rules of `files` from their `analysis`, or else leaves them to be read. Returns
    /// whether the analysis served.
    fn add_analysed(
        &mut self,
        files: Vec<(SourceFile, Option<Arc<PackFolder>>)>,
        analysis: Option<Cow<'static, [u8]>>,
    ) -> bool {
        let analysis = analysis.and_then(analysis::read);
        let Some((rules, indexes)) = analysis.filter(|(rules, _)| rules.len() == files.len())
        else {
            self.unread
                .extend(files.into_iter().map(|(source, folder)| UnreadRule {
                    file: RuleFile::InMemory(Ok(source)),
                    folder,
                }));
            return false;
        };
        let first = self.ready.len();
        for (rule, (source, folder)) in rules.into_iter().zip(files) {
            let source = Arc::new(source);
            self.ready.push(Arc::new(Rule {
                source,
                folder,
                ..rule
            }));
        }
        self.prefilter = Some(SavedPrefilter::new(&self.ready[first..], indexes));
        true
    }
}

impl Pack {
    /// The name that stands for the built-in pack in [`PackBuilder::packs`].
    pub const BUILTIN: &str = "builtin";

    /// A builder with no layer yet.
    pub fn builder<'a>() -> PackBuilder<'a> {
        PackBuilder::default()
    }

    /// Loads a folder, one rule's file, the `.tgz` of an npm package, or a compiled pack. Fails if
    /// anything in it is wrong.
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
        let Ok(pack) = Self::builder().builtin().build().into_result() else {
            return Vec::new();
        };
        let place = |rule: &Arc<Rule>| {
            BUILTIN_FILES
                .iter()
                .position(|(name, _)| *name == rule.source.name())
        };
        let places: Vec<_> = pack.rules.iter().filter_map(place).collect();
        let places = postcard::to_stdvec(&places).expect("numbers can be written");
        [places, analysis::write(&pack)].concat()
    }
}

impl<'a> PackBuilder<'a> {
    /// Adds one layer of all the rules at `paths`, which are files, folders, npm archives or
    /// compiled packs.
    pub fn paths(mut self, paths: &[impl AsRef<Path>]) -> Self {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let mut layer = Layer::default();
        let mut seen = HashSet::new();
        for &path in &paths {
            if files::is_compiled(path) {
                self.add_compiled(path, File::open(path), &mut layer);
                continue;
            }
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
                layer.unread.push(UnreadRule {
                    file,
                    folder: Some(folder.clone()),
                });
            }
        }
        let name = words::list(paths.iter().map(|path| path.to_string_lossy()), 3);
        self.add_layer(name, layer)
    }

    /// Adds a layer of the compiled pack that `reader` gives. It is named as if it lay at `path`.
    pub fn compiled(mut self, path: &Path, reader: impl Read) -> Self {
        let mut layer = Layer::default();
        self.add_compiled(path, Ok(reader), &mut layer);
        self.add_layer(path.display().to_string(), layer)
    }

    fn add_compiled(&mut self, path: &Path, reader: io::Result<impl Read>, layer: &mut Layer) {
        self.loaded.archives.push(path.into());
        let CompiledPack { files, analysis } =
            match reader.and_then(|reader| CompiledPack::read(path, reader)) {
                Ok(compiled) => compiled,
                Err(error) => {
                    let help = "write it again with `atrx compile`";
                    let name = path.display().to_string();
                    let error =
                        files::whole_file_error("unreadable-file", &name, error.to_string(), help);
                    return self.loaded.diagnostics.push(error);
                }
            };
        let files = files.into_iter().map(|(source, logs)| (source, Some(logs)));
        if !layer.add_analysed(files.collect(), analysis.map(Cow::Owned)) {
            self.loaded.recompiled.push(path.into());
        }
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
        let decode = |bytes| postcard::take_from_bytes::<Vec<usize>>(bytes).ok();
        let (places, analysis) = match self.compiled_builtin.and_then(decode) {
            Some((places, analysis)) => (places, Some(analysis.into())),
            None => ((0..BUILTIN_FILES.len()).collect(), None),
        };
        let files = places.into_iter().map(|place| {
            let (name, text) = BUILTIN_FILES[place];
            (SourceFile::embedded(name, text), None)
        });
        let mut layer = Layer::default();
        layer.add_analysed(files.collect(), analysis);
        self.add_layer("the built-in pack".into(), layer)
    }

    /// In the layers that follow, takes the built-in pack from what [`Pack::compile_builtin`] gave,
    /// which is many times faster than reading its files.
    pub fn with_compiled_builtin(mut self, compiled: &'static [u8]) -> Self {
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
        let mut layer = Layer::default();
        for file in files {
            layer.unread.push(UnreadRule {
                file: RuleFile::InMemory(file),
                folder: folder.clone(),
            });
        }
        self.add_layer(name.into(), layer)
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

    fn add_layer(mut self, name: String, layer: Layer) -> Self {
        let earlier = &self.earlier;
        let results: Vec<_> = layer
            .unread
            .into_par_iter()
            .map(|unread| unread.read(earlier))
            .collect();
        let mut rules = layer.ready;
        for result in results {
            match result {
                Ok(rule) => rules.push(rule),
                Err(errors) => self.loaded.diagnostics.extend(errors),
            }
        }
        let pack = Pack {
            saved_prefilter: layer.prefilter.map(Arc::new),
            ..self.loaded.refuse_duplicates(rules)
        };
        self.loaded.pack = self.loaded.pack.overlay(pack);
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
