//! The `atrx` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(atrx::run(std::env::args_os()))
}
