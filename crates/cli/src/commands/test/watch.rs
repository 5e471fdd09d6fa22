//! `--watch`: run again whenever a rule file, or the log of a case, changes.
//!
//! It compares listings of the files instead of asking the system for events. A listing follows
//! names, so it can't lose a file or folder that was replaced, and it works on mounts that send no
//! events.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use atrx_engine::pack_files;
use atrx_report::Status;
use atrx_report::output::{self, Palette};
use atrx_source::Stamps;

use super::args::Args;
use super::retest::Retester;
use crate::error::Error;
use crate::tested_packs::TestedPacks;

const IDLE_PAUSE: Duration = Duration::from_millis(100);
/// This is long enough for an editor to finish the steps of one save.
const SAVING_PAUSE: Duration = Duration::from_millis(50);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Tests now, and after each change to the rules or to their logs. Ends only when the results have
/// no reader.
pub(super) fn repeat(args: &Args) -> Result<Status, Error> {
    let mut retester = Retester::default();
    let look = || listing(&TestedPacks::places(&args.paths, &args.rules.packs));
    let mut seen = look();
    loop {
        // The files are listed before the run, so that a save during the run starts another.
        seen = once_steady(seen, look, || thread::sleep(SAVING_PAUSE));
        let status = match retester.run(args) {
            Err(Error::ClosedPipe) => return Ok(Status::Clean),
            ended => ended.unwrap_or_else(Error::report),
        };
        announce(status);
        loop {
            let now = look();
            if now != seen || retester.has_log_changed() {
                seen = now;
                break;
            }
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

/// The files that a run would read. What can't be listed has no stamp, and the run reports it.
fn listing(places: &[PathBuf]) -> Stamps {
    let files = places.iter().flat_map(|place| pack_files::listed(place));
    Stamps::of(files.map(|(file, _)| file))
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
        let rules = ["a.yaml", "b.yml"].map(|name| folder.path().join(name));
        assert_eq!(listing(&[folder.path().into()]), Stamps::of(rules));
    }
}
