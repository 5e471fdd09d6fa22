//! The `atrx` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(atrx::run_as_process(std::env::args_os()))
}
