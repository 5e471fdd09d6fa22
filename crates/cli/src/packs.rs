//! Saying which packs a command uses, and what is wrong with them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use atrx_engine::{Diagnostic, LoadedPack, Pack, PackBuilder, SelectBy, pack_files};
use atrx_report::diagnostics::snippet;
use atrx_report::output::{self, Palette};
use atrx_report::{Status, describe_pack};

use crate::error::{self, Error};
use crate::settings::flags;

/// Advice for a command that is given its rules as paths.
pub(crate) const NAME_RULES: &str = "name a rule file, a folder of them, or a pack's .tgz";

const COMPILED_BUILTIN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/builtin.bin"));

/// Loads the packs named with `--rules`, or else the default one, and says which. The caller goes
/// on with the good rules, and ends with at least their [`status`].
pub(crate) fn load(named: &[PathBuf]) -> Result<LoadedPack, Error> {
    let loaded = named_or_default(named);
    announce(
        &loaded,
        "Using",
        "give --rules a rule file, a folder of them, or a pack's .tgz",
    )?;
    Ok(loaded)
}

/// Layers the `named` packs, or else reads the default one, or else the built-in one.
pub(crate) fn named_or_default(named: &[PathBuf]) -> LoadedPack {
    named_or_default_with(Pack::builder(), named)
}

/// As [`named_or_default`], with a `builder` that has no layer yet.
pub(crate) fn named_or_default_with(builder: PackBuilder<'_>, named: &[PathBuf]) -> LoadedPack {
    let builder = builder.with_compiled_builtin(COMPILED_BUILTIN);
    if !named.is_empty() {
        return builder.packs(named).build();
    }
    match pack_files::default_packs().next() {
        Some(path) => builder.paths(&[path]).build(),
        None => builder.builtin().build(),
    }
}

/// Reads `paths` as one pack, or with none does as [`named_or_default`].
pub(crate) fn at_paths_or(paths: &[PathBuf], named: &[PathBuf]) -> LoadedPack {
    if paths.is_empty() {
        named_or_default(named)
    } else {
        Pack::builder().paths(paths).build()
    }
}

/// Prints every load error, then `verb` and the pack. Fails with `advice` if no rule could be read.
pub(crate) fn announce(loaded: &LoadedPack, verb: &str, advice: &str) -> Result<(), Error> {
    print_diagnostics(&loaded.diagnostics);
    if loaded.pack.rules().is_empty() {
        return Err(
            Error::new(format!("no rule could be read from {}", loaded.name)).with_advice(advice),
        );
    }
    output::note(format_args!("{verb} {}", describe_pack(loaded)));
    Ok(())
}

/// Returns `Incomplete` if a rule could not be read.
pub(crate) fn status(loaded: &LoadedPack) -> Status {
    error::clean_if(loaded.diagnostics.is_empty())
}

/// The ids of the rules that the `names` of an `option` pick.
pub(crate) fn select(
    pack: &Pack,
    option: &str,
    names: &[String],
    by: SelectBy,
) -> Result<BTreeSet<String>, Error> {
    pack.select(names, by).map_err(|mut failure| {
        failure.message = format!("{option} {failure}");
        failure.into()
    })
}

/// The rules that are included, not excluded, and severe enough. Only an excluded rule no longer
/// feeds the others.
pub(crate) fn narrow(
    mut pack: Pack,
    include: &flags::Include,
    exclude: &flags::Exclude,
    least: flags::AtLeast,
) -> Result<Pack, Error> {
    let included = select(&pack, "include", &include.names, SelectBy::IdOrCategory)?;
    let excluded = select(&pack, "exclude", &exclude.names, SelectBy::IdOrCategory)?;
    pack.retain(|rule| !excluded.contains(&rule.id));
    let reported = pack.rules().iter().filter(|rule| {
        let is_included = include.names.is_empty() || included.contains(&rule.id);
        is_included && least.severity.is_none_or(|least| rule.severity >= least)
    });
    Ok(pack.narrow(reported.map(|rule| rule.id.as_str())))
}

/// Prints each diagnostic to standard error, with its line of source.
pub(crate) fn print_diagnostics<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let palette = Palette::for_stderr();
    for diagnostic in diagnostics {
        output::note(format_args!("{}\n", snippet::render(diagnostic, palette)));
    }
}
