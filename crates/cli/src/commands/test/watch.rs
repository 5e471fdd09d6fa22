//! `--watch`: run again whenever a rule file, or the log of a case, changes.
//!
//! It compares listings of the files instead of asking the system for events. A listing follows
//! names, so it can't lose a file or folder that was replaced, and it works on mounts that send no
//! events.

use std::fs::Metadata;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use atrx_engine::pack_files;
use atrx_report::Status;
use atrx_report::output::{self, Palette};

use crate::error::Error;

const IDLE_PAUSE: Duration = Duration::from_millis(200);
/// This is long enough for an editor to finish the steps of one save.
const SAVING_PAUSE: Duration = Duration::from_millis(50);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Calls `run` now, and after each change under `places` or to the logs that it last listed. Ends
/// only when the results have no reader.
pub(super) fn repeat(
    places: impl Fn() -> Vec<PathBuf>,
    run: impl Fn(&mut Vec<PathBuf>) -> Result<Status, Error>,
) -> Result<Status, Error> {
    let look = || listing(&places());
    let mut seen = look();
    loop {
        // The files are listed before the run, so that a save during the run starts another.
        seen = once_steady(seen, look, || thread::sleep(SAVING_PAUSE));
        let mut logs = Vec::new();
        let status = match run(&mut logs) {
            Err(Error::ClosedPipe) => return Ok(Status::Clean),
            ended => ended.unwrap_or_else(Error::report),
        };
        let stamps = || Vec::from_iter(logs.iter().map(|log| log.metadata().ok().map(Stamp::from)));
        let logs_seen = stamps();
        announce(status);
        while look() == seen && stamps() == logs_seen {
            thread::sleep(IDLE_PAUSE);
        }
        if io::stdout().is_terminal() && Palette::for_stderr().has_colour() {
            write!(anstream::stdout(), "{CLEAR_SCREEN}").and_then(|()| io::stdout().flush())?;
        }
    }
}

/// The first state that lasts through a `pause`.
fn once_steady<T: PartialEq>(mut state: T, mut look: impl FnMut() -> T, pause: impl Fn()) -> T {
    loop {
        pause();
        let next = look();
        if next == state {
            return state;
        }
        state = next;
    }
}

fn announce(status: Status) {
    let Palette { good, bad, .. } = Palette::for_stderr();
    let (style, verdict) = match status {
        Status::Clean => (good, "Passed"),
        Status::Failed => (bad, "Failed"),
        Status::Incomplete => (bad, "Could not finish"),
    };
    output::note(format_args!(
        "\n{style}{verdict}{style:#}. Watching for changes; press Ctrl-C to stop."
    ));
}

#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode and its time of change, which show a replacement that kept the length and date.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl From<Metadata> for Stamp {
    fn from(file: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            #[cfg(unix)]
            inode: (file.ino(), file.ctime(), file.ctime_nsec()),
        }
    }
}

/// The files that a run would read. What can't be listed has no stamp, and the run reports it.
fn listing(places: &[PathBuf]) -> Vec<(Option<Stamp>, PathBuf)> {
    let files = places.iter().flat_map(|place| pack_files::listed(place));
    files
        .map(|(file, _)| (file.metadata().ok().map(Stamp::from), file))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_save_in_several_steps_is_waited_out() {
        let mut states = ["gone", "half", "whole", "whole", "later"].into_iter();
        assert_eq!(
            once_steady("old", || states.next().unwrap(), || ()),
            "whole"
        );
    }

    #[test]
    fn only_rule_files_are_listed() {
        let folder = tempfile::tempdir().unwrap();
        for name in [
            "a.yaml",
            "b.yml",
            "a.yaml~",
            ".a.yaml.swp",
            ".#a.yaml",
            "results.json",
        ] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        let listed: Vec<_> = listing(&[folder.path().into()])
            .into_iter()
            .map(|(_, path)| path)
            .collect();
        assert_eq!(
            listed,
            ["a.yaml", "b.yml"].map(|name| folder.path().join(name))
        );
    }
}
