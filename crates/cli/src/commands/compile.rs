//! `atrx compile`: write a pack as one file that loads quickly.

use std::io;
use std::path::{Path, PathBuf};

use atrx_engine::pack_files;
use atrx_report::{Status, files, output, safe};

use crate::error::Error;
use crate::packs;
use crate::settings::flags;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rule files, folders or .tgz packs, or builtin; a later one's rules win [default: the default
    /// pack]
    #[arg(value_name = "PACK")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    rules: flags::Rules,

    /// The file to write, which any --rules takes; an earlier compiled pack there is replaced
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut named = [args.rules.packs, args.paths].concat();
    if named.is_empty() {
        named.extend(pack_files::default_packs().next());
    }
    let path = &args.output;
    let cannot_write =
        |cause: &str| Error::new(format!("cannot write {}: {cause}", path.display()));
    if !is_replaceable(path) {
        let error = cannot_write("it exists, and is not a compiled pack");
        return Err(error.with_advice("give --output another file"));
    }
    let loaded = packs::named_or_default(&named);
    packs::announce(&loaded, "Compiling", packs::NAME_RULES)?;
    // A later scan could not tell that these rules are missing.
    if !loaded.diagnostics.is_empty() {
        let error = cannot_write("some rules could not be read");
        return Err(error.with_advice("correct the errors above"));
    }
    let write = || files::replace(path, &loaded.pack.compile(&named)?[..]);
    write().map_err(|error: io::Error| cannot_write(&error.to_string()))?;
    let name = path.to_string_lossy();
    output::note(format_args!("Wrote {}", safe::printable(&name)));
    Ok(Status::Clean)
}

fn is_replaceable(path: &Path) -> bool {
    let is_empty = || {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.len() == 0)
    };
    !path.exists() || is_empty() || pack_files::is_compiled(path)
}
