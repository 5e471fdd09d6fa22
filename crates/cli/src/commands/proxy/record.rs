//! The proxy's log: a line for each message, in a wrapper that `scan` reads.

use std::fs::{File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::PathBuf;

use atrx_source::words;
use jiff::Timestamp;
use serde_json::json;

use super::relay::Direction;
use crate::status::Error;

const FORMAT_VERSION: u32 = 1;
const OWNER_ONLY: u32 = 0o600;

pub(super) struct Labels {
    pub(super) session: String,
    pub(super) server: String,
}

impl Labels {
    /// The line for `message`, which is JSON.
    pub(super) fn wrap(&self, direction: Direction, message: &str) -> String {
        let (time, [session, server]) =
            (Timestamp::now(), [&self.session, &self.server].map(|text| json!(text)));
        let direction = match direction {
            Direction::ToServer => "client_to_server",
            Direction::ToClient => "server_to_client",
        };
        format!(
            r#"{{"time":"{time:.3}","session":{session},"server":{server},"direction":"{direction}","format_version":{FORMAT_VERSION},"message":{message}}}"#
        )
    }
}

pub(super) struct Record {
    file: File,
    path: PathBuf,
    lost: u64,
    /// The last write failed, and may have left part of a line.
    is_failing: bool,
}

impl Record {
    pub(super) fn open(path: PathBuf) -> Result<Self, Error> {
        let open = || {
            let file = OpenOptions::new().append(true).create(true).mode(OWNER_ONLY).open(&path)?;
            let metadata = file.metadata()?;
            if metadata.is_file() && metadata.permissions().mode() & 0o777 != OWNER_ONLY {
                file.set_permissions(Permissions::from_mode(OWNER_ONLY))?;
            }
            io::Result::Ok(file)
        };
        let file = open().map_err(|error| {
            Error::new(format!("cannot record to {}: {error}", path.display()))
                .with_advice("name a file of your own, in a folder that exists")
        })?;
        Ok(Self { file, path, lost: 0, is_failing: false })
    }

    /// `action` is what the proxy did, unless it only forwarded the message.
    pub(super) fn append(&mut self, mut line: String, action: Option<&str>) {
        if let Some(action) = action {
            line.insert_str(line.len() - 1, &format!(r#","action":"{action}""#));
        }
        if self.is_failing {
            line.insert(0, '\n');
        }
        line.push('\n');
        // One write to a file that is open for appending, so that proxies can share it.
        let written = self.file.write_all(line.as_bytes());
        if let Some(error) = written.as_ref().err().filter(|_| !self.is_failing) {
            Error::new(format!("cannot record to {}: {error}", self.path.display()))
                .with_advice("make room on the disk; until then, messages pass unrecorded")
                .report();
        }
        self.is_failing = written.is_err();
        self.lost += u64::from(self.is_failing);
    }

    /// Whether it has every message.
    pub(super) fn close(self) -> bool {
        if self.lost > 0 {
            Error::new(format!("{} lacks {}", self.path.display(), words::count(self.lost, "message")))
                .report();
        }
        self.lost == 0
    }
}
