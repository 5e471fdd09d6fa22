//! The `atrx` binary.

use std::process::ExitCode;

/// Loading a pack makes a million small allocations, and this one also asks for huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(atrx::run_as_process(std::env::args_os()))
}
