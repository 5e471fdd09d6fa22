//! The calls of the sessions on the page. Which those are is known only at the end, so all calls
//! wait on disk.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use crate::scan::call_rows::{CallRow, CallRows, Place};
use crate::scan::ranking::RankedSession;

/// A timeline of no more rows than this is shown whole.
const SHORT_TIMELINE: usize = 30;
/// A longer one shows this many rows on each side of an alert or of its evidence.
const CONTEXT_ROWS: usize = 2;
/// The most rows that one timeline shows.
const MAX_ROWS: usize = 500;
/// How many rows the timelines share between them, though each gets at least [`SHORT_TIMELINE`].
const SHARED_ROWS: usize = 10_000;

pub(super) struct Timelines {
    pub(super) rows: CallRows,
    /// It holds a line for each row: its session's key, a space, and its JSON. The file has no
    /// name, so nothing is left of it however the run ends.
    file: BufWriter<File>,
}

/// The rows of one session that are shown, each with its index among them all.
#[derive(Default)]
pub(super) struct Timeline {
    pub(super) rows: Vec<(usize, CallRow)>,
    pub(super) length: usize,
}

/// Chooses which rows of a session's timeline to show: those of its alerts and of their evidence,
/// and their neighbours.
#[derive(Default)]
struct RowSelector {
    /// For each line that matters, the rank in the session of the worst message that refers to it.
    rank_by_line: HashMap<Place, usize>,
    /// The same for each call number.
    rank_by_call: HashMap<u64, usize>,
    /// The priority and the index of each row that matters. The least matters most.
    marked: BTreeSet<(usize, usize)>,
    rows_seen: usize,
}

impl RowSelector {
    fn new(session: &RankedSession) -> Self {
        let mut selector = Self::default();
        // The worst message is visited last, so that its rank is the one that stays.
        for (rank, message) in session.messages.iter().enumerate().rev() {
            for alert in &message.alerts {
                let own = (alert.origin.file.clone(), alert.origin.line);
                selector.rank_by_line.insert(own, rank);
                for evidence in alert.evidence() {
                    let place = (evidence.file.clone(), evidence.line);
                    selector.rank_by_line.insert(place, rank);
                }
                if let Some(number) = alert.origin.call_number {
                    selector.rank_by_call.insert(number, rank);
                }
            }
        }
        selector
    }

    /// Takes note of the session's next row.
    fn add(&mut self, row: &CallRow) {
        if let Some(priority) = self.priority(row) {
            self.marked.insert((priority, self.rows_seen));
            if self.marked.len() > MAX_ROWS {
                self.marked.pop_last();
            }
        }
        self.rows_seen += 1;
    }

    /// A whole log may be on one line, so within a rank, a row that is found by its call number
    /// goes before one that is found by its line.
    fn priority(&self, row: &CallRow) -> Option<usize> {
        let mut priorities = Vec::new();
        if row.outcome.is_some()
            && let Some(number) = row.origin.call_number
            && let Some(rank) = self.rank_by_call.get(&number)
        {
            priorities.push(2 * rank);
        }
        for line in row.result.iter().chain([&row.place()]) {
            if let Some(rank) = self.rank_by_line.get(line) {
                priorities.push(2 * rank + 1);
            }
        }
        priorities.into_iter().min()
    }

    /// The indices of at most `limit` rows: the marked ones first, and then their neighbours.
    fn select(&self, limit: usize) -> HashSet<usize> {
        let mut candidates: Vec<_> = self.marked.iter().map(|(_, index)| *index).collect();
        for &(_, index) in &self.marked {
            candidates.extend(index.saturating_sub(CONTEXT_ROWS)..=index + CONTEXT_ROWS);
        }
        if self.rows_seen <= SHORT_TIMELINE {
            candidates.extend(0..self.rows_seen);
        }
        let mut selected = HashSet::new();
        for index in candidates {
            if index < self.rows_seen && selected.len() < limit {
                selected.insert(index);
            }
        }
        selected
    }
}

impl Timelines {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            rows: CallRows::default(),
            file: BufWriter::new(tempfile::tempfile()?),
        })
    }

    /// Moves the rows that need wait no longer to the file.
    pub(super) fn spill(&mut self, has_ended: bool) -> io::Result<()> {
        while let Some(row) = self.rows.pop_ready(has_ended) {
            let json = serde_json::to_string(&row)?;
            writeln!(self.file, "{} {json}", row.origin.session_key)?;
        }
        Ok(())
    }

    /// The timeline of each of the `sessions`. One pass over the file chooses the rows, and a
    /// second collects them.
    pub(super) fn read_back(&mut self, sessions: &[RankedSession]) -> io::Result<Vec<Timeline>> {
        self.spill(true)?;
        let mut index_by_key = HashMap::new();
        for (index, session) in sessions.iter().enumerate() {
            index_by_key.insert(session.worst().origin.session_key.to_string(), index);
        }

        let mut selectors: Vec<_> = sessions.iter().map(RowSelector::new).collect();
        self.each_row(&index_by_key, |session, row| selectors[session].add(&row))?;
        let limit = (SHARED_ROWS / sessions.len().max(1)).clamp(SHORT_TIMELINE, MAX_ROWS);
        let selected: Vec<_> = selectors
            .iter()
            .map(|selector| selector.select(limit))
            .collect();

        let mut timelines = Vec::new();
        timelines.resize_with(sessions.len(), Timeline::default);
        self.each_row(&index_by_key, |session, row| {
            let timeline = &mut timelines[session];
            if selected[session].contains(&timeline.length) {
                timeline.rows.push((timeline.length, row));
            }
            timeline.length += 1;
        })?;
        Ok(timelines)
    }

    /// Visits each row of the sessions in `index_by_key`, with the index of its session.
    fn each_row(
        &mut self,
        index_by_key: &HashMap<String, usize>,
        mut visit: impl FnMut(usize, CallRow),
    ) -> io::Result<()> {
        self.file.rewind()?;
        for line in BufReader::new(self.file.get_ref()).lines() {
            if let Some((key, row)) = line?.split_once(' ')
                && let Some(index) = index_by_key.get(key)
            {
                visit(*index, serde_json::from_str(row)?);
            }
        }
        Ok(())
    }
}
