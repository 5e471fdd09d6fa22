//! The `atrx` binary.

mod allocator;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> ExitCode {
    ExitCode::from(atrx::run_as_process(std::env::args_os()))
}
