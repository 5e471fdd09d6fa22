//! Compressed streams of several members, with the zeros that fill a tape's block or a file's
//! reserved room after any of them.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;

/// The largest zstd window is 128 MiB, as with the `zstd` command.
pub(crate) const WINDOW_LOG: u32 = 27;

/// A decoder that stops at the end of one gzip member or zstd frame.
pub(crate) trait Member<R>: Read + Sized {
    fn start(input: R) -> io::Result<Self>;
    fn rest(self) -> R;
}

impl<R: BufRead> Member<R> for GzDecoder<R> {
    fn start(input: R) -> io::Result<Self> {
        Ok(Self::new(input))
    }

    fn rest(self) -> R {
        self.into_inner()
    }
}

impl<R: BufRead> Member<R> for zstd::Decoder<'static, R> {
    fn start(input: R) -> io::Result<Self> {
        let mut decoder = Self::with_buffer(input)?.single_frame();
        decoder.window_log_max(WINDOW_LOG)?;
        Ok(decoder)
    }

    fn rest(self) -> R {
        self.finish()
    }
}

/// What all the members of a stream unpack to.
pub(crate) struct Members<R, M> {
    /// The input, while it is between two members.
    between: Option<R>,
    member: Option<M>,
}

impl<R, M> Members<R, M> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            between: Some(input),
            member: None,
        }
    }
}

impl<R: BufRead, M: Member<R>> Read for Members<R, M> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(member) = &mut self.member {
                match member.read(buffer)? {
                    0 if !buffer.is_empty() => self.between = self.member.take().map(M::rest),
                    length => return Ok(length),
                }
            }
            let has_more = self.between.as_mut().map_or(Ok(false), skip_zeros)?;
            match self.between.take() {
                Some(input) if has_more => self.member = Some(M::start(input)?),
                _ => return Ok(0),
            }
        }
    }
}

/// Returns whether anything follows them.
fn skip_zeros(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = input.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => input.consume(zeros),
        }
    }
}
