//! Signals, for a command that has something to say before it stops.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{process, thread};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

/// A handler can't be taken back, so a program that only calls atrx gets none.
static MAY_HANDLE: AtomicBool = AtomicBool::new(false);

const POLL: Duration = Duration::from_millis(50);

pub(crate) fn allow_handling() {
    MAY_HANDLE.store(true, Ordering::Relaxed);
}

pub(crate) fn may_handle() -> bool {
    MAY_HANDLE.load(Ordering::Relaxed)
}

/// Makes a write past the limit on a file's size an error, like a full disk, and not the end.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    if may_handle() {
        let unread = Arc::new(AtomicBool::new(false));
        let _ = flag::register(signal_hook::consts::SIGXFSZ, unread);
    }
}

/// Runs `work`, with a flag that Ctrl-C sets. It then runs `on_interrupt` on another thread, as
/// `work` may be waiting for input, and dies of the signal, so that a shell's loop stops too. A
/// second Ctrl-C doesn't wait for that.
pub(crate) fn during<T>(
    work: impl FnOnce(&AtomicBool) -> T,
    on_interrupt: impl FnOnce() + Send,
) -> T {
    let is_fatal = Arc::new(AtomicBool::new(false));
    let is_handled = may_handle()
        && flag::register_conditional_default(SIGINT, is_fatal.clone()).is_ok()
        && flag::register(SIGINT, is_fatal.clone()).is_ok();
    if !is_handled {
        return work(&is_fatal);
    }
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let is_fatal = &*is_fatal;
        scope.spawn(move || {
            let is_working = || done.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout);
            while !is_fatal.load(Ordering::SeqCst) && is_working() {}
            // The same key may have ended the input, by stopping its writer.
            if is_fatal.swap(true, Ordering::SeqCst) {
                on_interrupt();
                let _ = low_level::emulate_default_handler(SIGINT);
                process::exit(128 + SIGINT);
            }
        });
        // The watcher ends when this is dropped, even by a panic.
        let _working = working;
        work(is_fatal)
    })
}
