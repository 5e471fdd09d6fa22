//! What stops a command, and the status that it ends with.

use std::io;

use atrx_logs::Problem;
use atrx_report::output::{self, Output, Palette};
use atrx_report::{Status, safe};
use atrx_source::Failure;

/// Closes the results that were `written`, and returns `status` unless that failed.
pub(crate) fn close(
    mut out: Output,
    written: io::Result<()>,
    status: Status,
) -> Result<Status, Error> {
    status_after_writing(written.and_then(|()| out.close()), status)
}

/// A reader that leaves early, as `head` does, doesn't change the verdict.
pub(crate) fn status_after_writing(
    written: io::Result<()>,
    status: Status,
) -> Result<Status, Error> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(status),
    }
}

/// The status of a command that has no verdict of its own.
pub(crate) fn clean_if(is_complete: bool) -> Status {
    if is_complete {
        Status::Clean
    } else {
        Status::Incomplete
    }
}

/// What stops a command.
#[derive(Debug)]
pub(crate) enum Error {
    /// The reader of standard output has gone, as `head` does.
    ClosedPipe,
    /// Its words are made printable when they are shown.
    Stopped(Failure),
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::Stopped(Failure::new(message))
    }

    pub(crate) fn with_advice(self, advice: impl Into<String>) -> Self {
        if let Self::Stopped(failure) = self {
            Self::Stopped(failure.with_advice(advice))
        } else {
            self
        }
    }

    /// Prints the error to standard error, and gives the status that it calls for.
    pub(crate) fn report(self) -> Status {
        let Self::Stopped(failure) = self else {
            return Status::Clean;
        };
        let Palette { bad, bold, .. } = Palette::for_stderr();
        let message = safe::printable(&failure.message);
        output::note(format_args!("{bad}error{bad:#}: {message}"));
        if let Some(advice) = &failure.advice {
            let advice = safe::printable(advice);
            output::note(format_args!("  {bold}help{bold:#}: {advice}"));
        }
        Status::Incomplete
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Stopped(failure)
    }
}

impl From<&Problem> for Error {
    fn from(problem: &Problem) -> Self {
        Self::new(problem.to_string()).with_advice(problem.cause.advice())
    }
}

/// For errors in writing results. An error in reading needs the file's name: use [`Error::new`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format!("cannot write the results: {error}"))
                .with_advice("check that the disk has room, or send them elsewhere"),
        }
    }
}
