//! `--benign`: reading the corpus, and saying what it holds and what was left out.

use std::path::PathBuf;

use atrx_engine::Level;
use atrx_logs::InputFilter;
use atrx_report::{Status, output, safe};
use atrx_runner::Corpus;
use atrx_source::words;

use crate::error::Error;
use crate::inputs;

/// How many faults, and how many warnings, are told one by one.
const TOLD: usize = 20;

#[derive(clap::Args)]
#[group(id = "corpus")]
pub(crate) struct Args {
    /// Harmless text to measure on: JSON Lines with `text`, a folder of documents, or logs; - is standard input
    #[arg(long, value_name = "CORPUS")]
    benign: Vec<PathBuf>,
}

pub(crate) struct Benign {
    pub(crate) corpus: Corpus,
    /// `Incomplete` if something could not be read.
    pub(crate) status: Status,
    /// What `--output` must not overwrite.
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
            .filter_map(|input| input.path().map(PathBuf::from))
            .collect();
        let (mut faults, mut warnings) = (0, 0);
        let corpus = Corpus::read(inputs, |level, remark| {
            let count = if level == Level::Error {
                &mut faults
            } else {
                &mut warnings
            };
            *count += 1;
            match level {
                _ if *count > TOLD => {}
                Level::Error => _ = Error::from(remark).report(),
                Level::Warning => output::note(format_args!(
                    "warning: {}",
                    safe::printable(&remark.message)
                )),
            }
        })?;
        for (count, noun) in [(faults, "more error"), (warnings, "more warning")] {
            if count > TOLD {
                output::note(format_args!(
                    "... and {} about the corpus",
                    words::count(count - TOLD, noun)
                ));
            }
        }
        let name = words::list(self.benign.iter().map(|path| path.to_string_lossy()), 3);
        if corpus.samples().is_empty() {
            let advice = r#"give --benign JSON Lines such as {"text": "..."}, a folder of documents, or MCP logs"#;
            return Err(
                Error::new(format!("no benign sample could be read from {name}"))
                    .with_advice(advice),
            );
        }
        let size = words::count(corpus.samples().len(), "benign sample");
        output::note(format_args!("Using {size} from {}", safe::printable(&name)));
        Ok(Benign {
            corpus,
            status: if faults == 0 {
                Status::Clean
            } else {
                Status::Incomplete
            },
            files,
        })
    }
}
