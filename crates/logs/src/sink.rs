//! Where a scan's results go.

use std::convert::Infallible;

use atrx_traffic::Problem;

use crate::alert::Alert;
use crate::call::{ListedAnswer, ListedCall};
use crate::explain::ExplainedMessage;
use crate::finding::Finding;
use crate::summary::Summary;

/// Takes the results of a scan, on the thread that started it.
///
/// They come in input order, except that each session's are in order of time, and those of trace
/// rules are last. Problems with reading come as they are met.
///
/// Everything that a sink is given has been masked, and redacted if the scanner says so.
pub trait Sink {
    /// An error stops the scan.
    type Error;

    /// An alert that is in the period, and is neither ignored nor in the baseline.
    fn alert(&mut self, alert: Alert) -> Result<(), Self::Error>;

    /// Something could not be scanned. The summary counts it too.
    fn problem(&mut self, _problem: Problem) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A tool call, if the scanner [lists calls](crate::Scanner::with_calls).
    fn call(&mut self, _call: ListedCall) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A call's result, if the scanner lists calls.
    fn answer(&mut self, _answer: ListedAnswer) -> Result<(), Self::Error> {
        Ok(())
    }

    /// What the rules made of a message, if the scanner
    /// [explains](crate::Scanner::with_explanations).
    fn explanation(&mut self, _message: ExplainedMessage) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The totals of one input alone, if the scanner
    /// [counts each](crate::Scanner::with_file_totals). They come just before the end.
    fn file_totals(&mut self, _file: &str, _totals: &Summary) {}

    /// The totals so far. All that they count has been handed over, so this is a time to flush.
    fn progress(&mut self, _summary: &Summary) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The scan has ended.
    fn finish(&mut self, summary: Summary) -> Result<(), Self::Error>;
}

/// The sink that collects, for callers who don't need results as they come.
#[derive(Debug, Default, Clone)]
pub struct Report {
    /// They are in a [`Sink`]'s order. Within a message the worst finding is first, and violations
    /// are last.
    pub alerts: Vec<Alert>,
    /// They are in the order that they were met.
    pub problems: Vec<Problem>,
    /// It is empty unless the scanner explains.
    pub explanations: Vec<ExplainedMessage>,
    /// The totals.
    pub summary: Summary,
}

impl Report {
    /// What rules found, of all the alerts.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.alerts.iter().filter_map(Alert::finding)
    }
}

impl Sink for Report {
    type Error = Infallible;

    fn alert(&mut self, alert: Alert) -> Result<(), Infallible> {
        self.alerts.push(alert);
        Ok(())
    }

    fn problem(&mut self, problem: Problem) -> Result<(), Infallible> {
        self.problems.push(problem);
        Ok(())
    }

    fn explanation(&mut self, message: ExplainedMessage) -> Result<(), Infallible> {
        self.explanations.push(message);
        Ok(())
    }

    fn finish(&mut self, summary: Summary) -> Result<(), Infallible> {
        self.summary = summary;
        Ok(())
    }
}
