//! The files in which a session outlives its process. Notes are appended to one, and the texts that
//! they refer to are appended to two others first. So whenever a writer is stopped, the whole notes
//! are still true.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::note::{Author, Content, Note};
use super::text::saved::TextFiles;

/// The journal starts with this, which gives its version. The notes follow in postcard's encoding.
const HEADER: &[u8] = b"atrx session 1\n";

/// The most that the notes and texts take. It is more than a model's context holds.
const MAX_BYTES: usize = 8 << 20;
/// What a note is taken to cost besides its text, so that there can't be too many to read quickly.
const NOTE_BYTES: usize = 256;

/// The files of one session, open for reading and writing. No other process may use them meanwhile.
pub struct SessionFiles {
    /// What each message added to the session.
    pub notes: File,
    /// What the messages said, without their credentials.
    pub texts: File,
    /// The hashes by which those texts are searched.
    pub sketches: File,
}

pub(super) struct Journal {
    notes: File,
    pub(super) texts: TextFiles,
}

impl Journal {
    /// Returns it with its notes. If it is full, the oldest are dropped first, so that even the
    /// largest result is whole when the next call comes.
    pub(super) fn open(files: SessionFiles) -> io::Result<(Self, Vec<Note>)> {
        let SessionFiles {
            notes,
            texts,
            sketches,
        } = files;
        let mut journal = Self {
            notes,
            texts: TextFiles { texts, sketches },
        };
        let mut bytes = Vec::new();
        journal.notes.rewind()?;
        journal.notes.read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            journal.notes.write_all(HEADER)?;
            return Ok((journal, Vec::new()));
        }
        let Some(mut rest) = bytes.strip_prefix(HEADER) else {
            return Err(io::Error::other("it is damaged, or is from a later atrx"));
        };
        // Room that is never used costs nothing, and growing would cost a copy.
        let mut notes = Vec::with_capacity(rest.len() / 32);
        while let Ok((note, after)) = postcard::take_from_bytes(rest) {
            notes.push(note);
            rest = after;
        }
        let latest = notes.last().map(|note: &Note| note.slot);
        let earlier = notes.iter().filter(|note| Some(note.slot) != latest);
        if earlier.map(cost).sum::<usize>() > MAX_BYTES {
            notes = journal.rewrite(thinned(notes))?;
        } else if !rest.is_empty() {
            notes = journal.rewrite(notes)?;
        }
        Ok((journal, notes))
    }

    pub(super) fn append(&mut self, notes: &[Note]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for note in notes {
            postcard::to_io(note, &mut bytes).map_err(io::Error::other)?;
        }
        self.notes.seek(SeekFrom::End(0))?;
        self.notes.write_all(&bytes)
    }

    /// Starts again with only these notes, after one which says that others are lost. Returns all.
    fn rewrite(&mut self, mut notes: Vec<Note>) -> io::Result<Vec<Note>> {
        notes.retain(|note| !matches!(note.content, Content::Forgotten));
        let mut texts = Vec::new();
        for note in &mut notes {
            if let Content::Text { layout, .. } = &mut note.content {
                texts.push((self.texts.read(layout.clone())?, layout));
            }
        }
        let mut all = vec![Note {
            slot: 0,
            tool: None,
            content: Content::Forgotten,
        }];
        self.notes.set_len(HEADER.len() as u64)?;
        self.append(&all)?;
        self.texts.clear()?;
        for (text, layout) in texts {
            *layout = self.texts.append(text)?;
        }
        self.append(&notes)?;
        all.extend(notes);
        Ok(all)
    }
}

fn cost(note: &Note) -> usize {
    match &note.content {
        Content::Text { layout, .. } => NOTE_BYTES.saturating_add(layout.length()),
        Content::Arguments { start, hashes } => start.len() + size_of_val(&**hashes),
        _ => NOTE_BYTES,
    }
}

/// The notes that are kept when there are too many: those of the latest message, and then the
/// latest secrets, flagged results and others. Each kind has its own share, so that none can flush
/// out another.
fn thinned(mut notes: Vec<Note>) -> Vec<Note> {
    let latest = notes.last().map(|note| note.slot);
    let [mut secrets, mut flagged, mut others] = [MAX_BYTES / 8, MAX_BYTES / 8, MAX_BYTES / 2];
    notes.reverse();
    notes.retain(|note| {
        if Some(note.slot) == latest {
            return true;
        }
        let room = match note.content {
            Content::Secret { .. } => &mut secrets,
            Content::Text {
                author: Author::Tool,
                is_flagged: true,
                ..
            }
            | Content::Linked { .. } => &mut flagged,
            _ => &mut others,
        };
        let Some(left) = room.checked_sub(cost(note)) else {
            return false;
        };
        *room = left;
        true
    });
    notes.reverse();
    notes
}
