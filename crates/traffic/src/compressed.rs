//! Compressed input, unpacked as a stream.

use std::io::{self, BufReader, Cursor, Read};

use atrx_source::Decoder;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use crate::{Cause, Contents, Limit, Skip, unread};

/// How many times a stream may be compressed. An archive can be made to hold itself.
const LAYERS: usize = 2;

/// The largest zstd window is 128 MiB, as with the `zstd` command.
const WINDOW_LOG: u32 = 27;

/// A decoder drops the output of the step that meets damage, so steps are short.
const STEP_BYTES: usize = 4 << 10;

type Reader<'a> = Box<dyn Read + Send + 'a>;

/// A stream with any compression taken off.
pub(crate) struct Unpacked<'a> {
    reader: Reader<'a>,
    format: Option<&'static str>,
}

impl<'a> Unpacked<'a> {
    pub(crate) fn new(reader: Reader<'a>) -> Result<Self, Cause> {
        let mut stream = Self {
            reader,
            format: None,
        };
        for layer in 0.. {
            let mut head = Vec::new();
            stream
                .reader
                .by_ref()
                .take(4)
                .read_to_end(&mut head)
                .map_err(|error| stream.cause(&error))?;
            let format = compression(&head);
            let reader = Cursor::new(head).chain(stream.reader);
            stream.reader = match format {
                None => {
                    return Ok(Self {
                        reader: Box::new(reader),
                        ..stream
                    });
                }
                Some(_) if layer == LAYERS => break,
                Some("gzip") => Box::new(MultiGzDecoder::new(BufReader::with_capacity(
                    STEP_BYTES, reader,
                ))),
                Some("zstd") => {
                    zstd_frames(reader).map_err(|error| Cause::Unreadable(error.to_string()))?
                }
                Some(other) => return Err(Cause::Skipped(Skip::Archive(other))),
            };
            stream.format = format;
        }
        Err(Cause::Damaged(format!(
            "it is compressed more than {LAYERS} times"
        )))
    }

    /// Fills the start of `chunk`, and returns how much: 0 at the end.
    pub(crate) fn read(&mut self, chunk: &mut [u8]) -> Result<usize, Cause> {
        loop {
            match self.reader.read(chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.map_err(|error| self.cause(&error)),
            }
        }
    }

    /// Decodes the rest into `contents`, which keeps what came before any error but that of
    /// `max_bytes`.
    pub(crate) fn read_text(
        mut self,
        max_bytes: usize,
        contents: &mut Contents,
    ) -> Result<(), Cause> {
        let (mut decoder, mut chunk) = (Decoder::default(), [0; 8 << 10]);
        loop {
            let length = self.read(&mut chunk)?;
            contents.bad_bytes += decoder.push(&chunk[..length], &mut contents.text);
            if contents.text.len() > max_bytes {
                *contents = Contents::default();
                return Err(Cause::Refused(Limit::Size(max_bytes)));
            } else if length == 0 {
                return Ok(());
            }
        }
    }

    fn cause(&self, error: &io::Error) -> Cause {
        let text = error.to_string();
        match self.format.filter(|_| error.raw_os_error().is_none()) {
            None => Cause::Unreadable(text),
            Some(format) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Cause::Damaged(format!("its {format} stream is cut short"))
            }
            Some(_) if text.contains("too much memory") => Cause::Damaged(format!(
                "its zstd window is larger than {} MiB",
                1 << (WINDOW_LOG - 20)
            )),
            Some(format) => Cause::Damaged(format!("its {format} stream is corrupt ({text})")),
        }
    }
}

/// The text of an HTTP body, which a proxy may have saved still packed, and what kept it from being
/// read to its end. Deflate and Brotli have no mark, and a `Content-Encoding` header may outlive
/// the packing, so each is tried.
pub(crate) fn unpack_body(bytes: &[u8], max_bytes: usize) -> (String, Option<Cause>) {
    let read = |stream: Result<Unpacked<'_>, Cause>| {
        let mut contents = Contents::default();
        let cause = stream
            .and_then(|stream| stream.read_text(max_bytes, &mut contents))
            .err();
        (contents.text, cause)
    };
    let plain = read(Unpacked::new(Box::new(bytes)));
    if compression(bytes.get(..4).unwrap_or_default()).is_some() || !unread::is_binary(&plain.0) {
        return plain;
    }
    let formats: [(_, Reader<'_>); 3] = [
        ("deflate", Box::new(ZlibDecoder::new(bytes))),
        ("deflate", Box::new(DeflateDecoder::new(bytes))),
        (
            "Brotli",
            Box::new(brotli_decompressor::Decompressor::new(bytes, STEP_BYTES)),
        ),
    ];
    let mut tries = formats.into_iter().map(|(format, reader)| {
        read(Ok(Unpacked {
            reader,
            format: Some(format),
        }))
    });
    let is_text = |text: &str| !text.is_empty() && !unread::is_binary(text);
    tries
        .find(|(text, cause)| is_text(text) || matches!(cause, Some(Cause::Refused(_))))
        .unwrap_or(plain)
}

fn compression(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        [0x1F, 0x8B, ..] => "gzip",
        // The second is a skippable frame, with which `pzstd` starts.
        [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => "zstd",
        b"PK\x03\x04" => "zip",
        b"\xFD7zX" => "xz",
        b"7z\xBC\xAF" => "7z",
        [b'B', b'Z', b'h', b'1'..=b'9'] => "bzip2",
        [0x04, 0x22, 0x4D, 0x18] => "lz4",
        _ => return None,
    })
}

fn zstd_frames<'a>(reader: impl Read + Send + 'a) -> io::Result<Reader<'a>> {
    let mut decoder = zstd::Decoder::with_buffer(BufReader::with_capacity(STEP_BYTES, reader))?;
    decoder.window_log_max(WINDOW_LOG)?;
    Ok(Box::new(decoder))
}
