//! The calls of the sessions on the page. Which those are is known only at the end, so all calls wait on disk.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use crate::scan::call_rows::{CallRow, CallRows};
use crate::scan::ranking::Session;

/// A timeline of no more rows than this is shown whole.
const WHOLE: usize = 30;
/// A longer one has this many on each side of an alert or of its evidence.
const AROUND: usize = 2;
/// The most rows that one timeline shows.
const MOST: usize = 500;
/// The most that they share between them, though each may have a whole timeline's worth.
const SHARED: usize = 10_000;

pub(super) struct Timelines {
    pub(super) rows: CallRows,
    /// It has no name, so nothing is left of it however the run ends.
    file: BufWriter<File>,
}

/// The rows of one session that are shown, each with its place among them all.
#[derive(Default)]
pub(super) struct Timeline {
    pub(super) rows: Vec<(usize, CallRow)>,
    pub(super) length: usize,
}

/// Finds the rows of a session's alerts and of their evidence. Each has the rank of its worst message.
#[derive(Default)]
struct Picker {
    lines: HashMap<u64, usize>,
    calls: HashMap<u64, usize>,
    /// The ranks and the places of those rows.
    marked: BTreeSet<(usize, usize)>,
    timeline: Timeline,
}

impl Picker {
    fn new(session: &Session) -> Self {
        let mut picker = Self::default();
        for (rank, item) in session.items.iter().enumerate().rev() {
            for alert in &item.alerts {
                let evidence = alert
                    .evidence()
                    .iter()
                    .filter(|it| it.file == alert.origin.file);
                picker.lines.extend(
                    evidence
                        .map(|it| it.line)
                        .chain([alert.origin.line])
                        .map(|line| (line, rank)),
                );
                picker
                    .calls
                    .extend(alert.origin.call_number.map(|number| (number, rank)));
            }
        }
        picker
    }

    fn mark(&mut self, row: &CallRow) {
        let by_call = row
            .outcome
            .and(row.origin.call_number)
            .and_then(|number| self.calls.get(&number))
            .map(|rank| 2 * rank);
        // A whole log may be on one line, so a line says less than a number.
        let lines = row.result_line.iter().chain([&row.origin.line]);
        let by_line = lines
            .filter_map(|line| self.lines.get(line))
            .map(|rank| 2 * rank + 1);
        self.marked.extend(
            by_line
                .chain(by_call)
                .min()
                .map(|rank| (rank, self.timeline.length)),
        );
        if self.marked.len() > MOST {
            self.marked.pop_last();
        }
        self.timeline.length += 1;
    }

    /// The places of at most `most` rows: the marked ones first, and then their neighbours.
    fn wanted(&self, most: usize) -> HashSet<usize> {
        let marked = || self.marked.iter().map(|(_, place)| *place);
        let around = marked().flat_map(|place| place.saturating_sub(AROUND)..=place + AROUND);
        let whole = if self.timeline.length <= WHOLE {
            0..WHOLE
        } else {
            0..0
        };
        let mut seen = HashSet::new();
        let places = marked().chain(around).chain(whole);
        places
            .filter(|place| *place < self.timeline.length && seen.insert(*place))
            .take(most)
            .collect()
    }
}

impl Timelines {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            rows: CallRows::default(),
            file: BufWriter::new(tempfile::tempfile()?),
        })
    }

    pub(super) fn spill(&mut self, has_ended: bool) -> io::Result<()> {
        while let Some(row) = self.rows.next(has_ended) {
            writeln!(
                self.file,
                "{} {}",
                row.origin.session_key,
                serde_json::to_string(&row)?
            )?;
        }
        Ok(())
    }

    pub(super) fn of(&mut self, sessions: &[Session]) -> io::Result<Vec<Timeline>> {
        self.spill(true)?;
        let mut pickers = Vec::from_iter(sessions.iter().map(Picker::new));
        let keys = sessions
            .iter()
            .map(|session| session.worst().origin.session_key.to_string());
        let places: HashMap<String, usize> = keys.zip(0..).collect();
        self.each_row(&places, |place, row| pickers[place].mark(&row))?;
        let most = (SHARED / sessions.len().max(1)).clamp(WHOLE, MOST);
        let wanted = Vec::from_iter(pickers.iter().map(|picker| picker.wanted(most)));
        let mut met = vec![0; sessions.len()];
        self.each_row(&places, |place, row| {
            pickers[place].timeline.rows.extend(
                wanted[place]
                    .contains(&met[place])
                    .then_some((met[place], row)),
            );
            met[place] += 1;
        })?;
        Ok(pickers.into_iter().map(|picker| picker.timeline).collect())
    }

    fn each_row(
        &mut self,
        places: &HashMap<String, usize>,
        mut visit: impl FnMut(usize, CallRow),
    ) -> io::Result<()> {
        self.file.rewind()?;
        for line in BufReader::new(self.file.get_ref()).lines() {
            if let Some((key, row)) = line?.split_once(' ')
                && let Some(place) = places.get(key)
            {
                visit(*place, serde_json::from_str(row)?);
            }
        }
        Ok(())
    }
}
