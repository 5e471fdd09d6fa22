//! Text with positions: decoding, the YAML tree, diagnostics and their wording.

mod decode;
mod diagnostic;
pub mod escape;
mod file;
mod stamp;
pub mod words;
pub mod yaml;

pub use decode::{
    Chunk, DecodeError, ReadError, StreamError, TextReader, decode_base64, decode_lossy,
    encode_in_place_of, next_run, read_file, read_text,
};
pub use diagnostic::{Diagnostic, Failure, Level};
pub use file::{SourceFile, Spanned, first_line};
pub use stamp::{Stamp, Stamps};
