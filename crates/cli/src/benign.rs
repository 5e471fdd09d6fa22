//! `--benign`: reading the corpus, and saying what it holds and what was left out.

use std::path::PathBuf;

use atrx_engine::Level;
use atrx_logs::{Input, InputFilter};
use atrx_report::{Status, output, safe};
use atrx_runner::Corpus;
use atrx_source::words;

use crate::error::{self, Error};
use crate::inputs;

/// How many errors are printed one by one, and how many warnings.
const MAX_SHOWN: usize = 20;

#[derive(clap::Args)]
#[group(id = "corpus")]
pub(crate) struct Args {
    /// Harmless text to measure on: JSON Lines with `text`, a folder of documents, or logs; - is
    /// standard input
    #[arg(long, value_name = "CORPUS")]
    benign: Vec<PathBuf>,
}

pub(crate) struct Benign {
    pub(crate) corpus: Corpus,
    /// It is `Incomplete` if something could not be read.
    pub(crate) status: Status,
    /// The files that `--output` must not overwrite.
    pub(crate) files: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn is_given(&self) -> bool {
        !self.benign.is_empty()
    }

    /// A corpus of no samples is an error.
    pub(crate) fn load(&self) -> Result<Benign, Error> {
        let inputs = inputs::find(&self.benign, InputFilter::EveryFile)?;
        let files = inputs
            .iter()
            .filter_map(Input::path)
            .map(PathBuf::from)
            .collect();
        let mut errors = 0;
        let mut warnings = 0;
        let corpus = Corpus::read(inputs, |level, failure| match level {
            Level::Error => {
                errors += 1;
                if errors <= MAX_SHOWN {
                    Error::from(failure).report();
                }
            }
            Level::Warning => {
                warnings += 1;
                if warnings <= MAX_SHOWN {
                    let message = safe::printable(&failure.message);
                    output::note(format_args!("warning: {message}"));
                }
            }
        })?;
        for (count, noun) in [(errors, "more error"), (warnings, "more warning")] {
            if count > MAX_SHOWN {
                let rest = words::count(count - MAX_SHOWN, noun);
                output::note(format_args!("... and {rest} about the corpus"));
            }
        }

        let name = words::list(self.benign.iter().map(|path| path.to_string_lossy()), 3);
        if corpus.samples().is_empty() {
            let message = format!("no benign sample could be read from {name}");
            let advice = "give --benign JSON Lines such as {\"text\": \"...\"}, a folder of \
                          documents, or MCP logs";
            return Err(Error::new(message).with_advice(advice));
        }
        let size = words::count(corpus.samples().len(), "benign sample");
        output::note(format_args!("Using {size} from {}", safe::printable(&name)));
        Ok(Benign {
            corpus,
            status: error::clean_if(errors == 0),
            files,
        })
    }
}
