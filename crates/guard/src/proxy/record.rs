//! The proxy's log: a line for each message, in a wrapper that `scan` reads.

use std::fs::{File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use atrx_source::{Failure, words};
use atrx_traffic::Context;
use jiff::Timestamp;
use serde_json::json;

use crate::notice::Notice;

const FORMAT_VERSION: u32 = 1;
const OWNER_ONLY: u32 = 0o600;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    ToServer,
    ToClient,
}

/// What the proxy did with a message.
#[derive(Clone, Copy)]
pub(super) enum Handling {
    Forwarded,
    Refused,
    /// The proxy wrote the message itself, in place of one that it refused.
    Answered,
}

/// What every message of the run is marked with.
pub(super) struct Labels {
    pub(super) session: String,
    pub(super) server: String,
}

impl Labels {
    /// The context of a message that passes now. The rules and the record get the same one.
    pub(super) fn context(&self) -> Context<'_> {
        Context {
            time: Some(format!("{:.3}", Timestamp::now()).into()),
            session: Some(self.session.as_str().into()),
            server: Some(self.server.as_str().into()),
            ..Context::default()
        }
    }
}

pub(super) struct Record {
    file: File,
    path: PathBuf,
    lost: u64,
    /// The last write failed, and may have left part of a line.
    is_failing: bool,
    notify: fn(Notice),
}

impl Record {
    pub(super) fn open(path: PathBuf, notify: fn(Notice)) -> Result<Self, Failure> {
        let file = open_privately(&path).map_err(|error| {
            Failure::new(format!("cannot record to {}: {error}", path.display()))
                .with_advice("name a file of your own, in a folder that exists")
        })?;
        Ok(Self {
            file,
            path,
            lost: 0,
            is_failing: false,
            notify,
        })
    }

    /// Appends `message`, which is JSON.
    pub(super) fn append(
        &mut self,
        context: &Context<'_>,
        direction: Direction,
        message: &str,
        action: Handling,
    ) {
        let mut line = wrap(context, direction, message, action);
        if self.is_failing {
            line.insert(0, '\n');
        }
        // It is one write to a file that is open for appending, so that proxies can share the file.
        let Err(error) = self.file.write_all(line.as_bytes()) else {
            self.is_failing = false;
            return;
        };
        if !self.is_failing {
            let failure =
                Failure::new(format!("cannot record to {}: {error}", self.path.display()))
                    .with_advice("make room on the disk; until then, messages pass unrecorded");
            (self.notify)(Notice::Error(failure));
        }
        self.is_failing = true;
        self.lost += 1;
    }

    /// Returns whether it has every message.
    pub(super) fn close(self) -> bool {
        if self.lost > 0 {
            let lost = words::count(self.lost, "message");
            (self.notify)(Notice::Error(Failure::new(format!(
                "{} lacks {lost}",
                self.path.display()
            ))));
        }
        self.lost == 0
    }
}

fn open_privately(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new()
        .append(true)
        .create(true)
        .mode(OWNER_ONLY)
        .open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() && metadata.permissions().mode() & 0o777 != OWNER_ONLY {
        file.set_permissions(Permissions::from_mode(OWNER_ONLY))?;
    }
    Ok(file)
}

/// The message is written exactly as it came, so it is not parsed and serialised again.
fn wrap(context: &Context<'_>, direction: Direction, message: &str, action: Handling) -> String {
    let head = json!({
        "time": context.time,
        "session": context.session,
        "server": context.server,
        "direction": match direction {
            Direction::ToServer => "client_to_server",
            Direction::ToClient => "server_to_client",
        },
        "format_version": FORMAT_VERSION,
    })
    .to_string();
    let open_head = &head[..head.len() - 1];
    let action = match action {
        Handling::Forwarded => "",
        Handling::Refused => r#","action":"refused""#,
        Handling::Answered => r#","action":"answered""#,
    };
    format!("{open_head},\"message\":{message}{action}}}\n")
}
