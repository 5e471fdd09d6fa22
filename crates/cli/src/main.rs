//! The `atrx` binary.

use std::process::ExitCode;

/// Loading a pack makes a million small allocations. It asks for no huge pages: they take half as
/// much memory again, and are slow to get in a virtual machine.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(atrx::run_as_process(std::env::args_os()))
}
