//! The calls of the sessions on the page. Which those are is known only at the end, so all calls
//! wait on disk.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use atrx_logs::{Evidence, Origin, PayloadForm};

use super::findings::PageFinding;
use crate::scan::call_rows::{CallRow, CallRows, Place};

/// A timeline of no more rows than this is shown whole.
const SHORT_TIMELINE: usize = 30;
/// A longer one shows this many rows on each side of an alert or of its evidence.
const CONTEXT_ROWS: usize = 2;
/// The most rows that one timeline shows.
const MAX_ROWS: usize = 500;
/// The most sessions that have a timeline.
const MAX_SESSIONS: usize = 2000;
/// Once the worse sessions have taken this many rows, the others have no timeline.
const SHARED_ROWS: usize = 20_000;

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

impl Timeline {
    /// The index in `rows` of the call that a finding is on, or else of the finding's own row.
    pub(super) fn row_of(&self, finding: &Origin) -> Option<usize> {
        self.find(|row| match row.outcome {
            Some(_) => row.origin.call_number == finding.call_number,
            None => {
                let own = &row.origin;
                own.line == finding.line && own.file == finding.file && own.tool == finding.tool
            }
        })
    }

    /// The index in `rows` of the one that holds a piece of evidence.
    pub(super) fn row_with(&self, evidence: &Evidence) -> Option<usize> {
        self.find(|row| {
            let (file, line) = match &row.result {
                Some((file, line)) if evidence.form == PayloadForm::Result => (file, *line),
                _ => (&row.origin.file, row.origin.line),
            };
            evidence.line == line
                && evidence.file == *file
                && (evidence.tool.is_none() || evidence.tool == row.origin.tool)
        })
    }

    fn find(&self, is_wanted: impl Fn(&CallRow) -> bool) -> Option<usize> {
        self.rows.iter().position(|(_, row)| is_wanted(row))
    }
}

/// Chooses which rows of a session's timeline to show: those of its alerts and of their evidence,
/// and their neighbours.
#[derive(Default)]
struct RowSelector {
    /// For each line that matters, the rank of the worst finding that refers to it.
    rank_by_line: HashMap<Place, usize>,
    /// The same for each call number.
    rank_by_call: HashMap<u64, usize>,
    /// The priority and the index of each row that matters. The least matters most.
    marked: BTreeSet<(usize, usize)>,
    rows_seen: usize,
}

impl RowSelector {
    /// Takes note of a finding. The worst come first, so an earlier rank stays.
    fn add_finding(&mut self, finding: &PageFinding, rank: usize) {
        let own = (finding.origin.file.clone(), finding.origin.line);
        let evidence = finding.evidence.iter();
        let places = evidence.map(|evidence| (evidence.file.clone(), evidence.line));
        for place in places.chain([own]) {
            self.rank_by_line.entry(place).or_insert(rank);
        }
        if let Some(number) = finding.origin.call_number {
            self.rank_by_call.entry(number).or_insert(rank);
        }
    }

    /// Takes note of the session's next row.
    fn add_row(&mut self, row: &CallRow) {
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

    /// The indices of the rows to show: the marked ones first, and then their neighbours.
    fn select(&self) -> HashSet<usize> {
        let mut candidates: Vec<_> = self.marked.iter().map(|(_, index)| *index).collect();
        for &(_, index) in &self.marked {
            candidates.extend(index.saturating_sub(CONTEXT_ROWS)..=index + CONTEXT_ROWS);
        }
        if self.rows_seen <= SHORT_TIMELINE {
            candidates.extend(0..self.rows_seen);
        }
        let mut selected = HashSet::new();
        for index in candidates {
            if index < self.rows_seen && selected.len() < MAX_ROWS {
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

    /// The timelines of the worst sessions, by their keys. `findings` has the worst first. One pass
    /// over the file chooses the rows, and a second collects them.
    pub(super) fn read_back(
        &mut self,
        findings: &[&PageFinding],
    ) -> io::Result<HashMap<u64, Timeline>> {
        self.spill(true)?;
        let mut worst_first = Vec::new();
        let mut selectors = HashMap::<u64, RowSelector>::new();
        for (rank, finding) in findings.iter().enumerate() {
            let key = finding.origin.session_key;
            if selectors.len() < MAX_SESSIONS && !selectors.contains_key(&key) {
                worst_first.push(key);
                selectors.insert(key, RowSelector::default());
            }
            if let Some(selector) = selectors.get_mut(&key) {
                selector.add_finding(finding, rank);
            }
        }
        self.each_row(&mut selectors, |selector, row| selector.add_row(&row))?;

        let mut drafts = HashMap::new();
        let mut rows_taken = 0;
        for key in worst_first {
            if rows_taken >= SHARED_ROWS {
                break;
            }
            let selected = selectors[&key].select();
            rows_taken += selected.len();
            drafts.insert(key, (selected, Timeline::default()));
        }
        self.each_row(&mut drafts, |(selected, timeline), row| {
            if selected.contains(&timeline.length) {
                timeline.rows.push((timeline.length, row));
            }
            timeline.length += 1;
        })?;
        let timelines = drafts.into_iter();
        Ok(timelines
            .map(|(key, (_, timeline))| (key, timeline))
            .collect())
    }

    /// Visits each row of the `sessions`, with what is held for its session's key.
    fn each_row<T>(
        &mut self,
        sessions: &mut HashMap<u64, T>,
        mut visit: impl FnMut(&mut T, CallRow),
    ) -> io::Result<()> {
        self.file.rewind()?;
        for line in BufReader::new(self.file.get_ref()).lines() {
            if let Some((key, row)) = line?.split_once(' ')
                && let Ok(key) = key.parse()
                && let Some(session) = sessions.get_mut(&key)
            {
                visit(session, serde_json::from_str(row)?);
            }
        }
        Ok(())
    }
}
