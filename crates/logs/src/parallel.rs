//! Work shared between threads, with the results in order and a bound on how many wait.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

/// How far, for each thread, the others may run ahead of one slow item.
const MAX_AHEAD_PER_JOB: usize = 16;

/// Gives `work`'s result for each item to `deliver`, in order and on the calling thread, until that
/// fails.
///
/// The workers take turns to pull from `items`, so there is no reading thread, an item is worked on
/// by the core that read it, and a worker that waits for input holds back no finished result.
pub(crate) fn map_in_order<T, R: Send, E>(
    jobs: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut deliver: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    if jobs <= 1 {
        return items.map(work).try_for_each(deliver);
    }
    let items = Mutex::new(items.fuse());
    thread::scope(|scope| {
        // Each item gets a channel for its one result, and the channels queue in input order.
        let (queue, slots) = sync_channel(jobs * MAX_AHEAD_PER_JOB);
        let mut has_worker = false;
        for _ in 0..jobs {
            let queue = queue.clone();
            let worker = || run_worker(&items, &work, queue);
            if thread::Builder::new().spawn_scoped(scope, worker).is_ok() {
                has_worker = true;
            }
        }
        drop(queue);

        // If the system gave no thread, the calling one does the work.
        if !has_worker && let Ok(mut items) = items.lock() {
            return items.by_ref().map(&work).try_for_each(deliver);
        }
        // Leaving this loop drops `slots`, which stops the workers.
        for slot in slots {
            // A slot stays empty after the last item, or if its worker panicked. The scope passes
            // the panic on.
            let Ok(result) = slot.recv() else {
                break;
            };
            deliver(result)?;
        }
        Ok(())
    })
}

/// Works on items until there are no more, or until nothing reads the `queue`.
fn run_worker<T, R>(
    items: &Mutex<impl Iterator<Item = T>>,
    work: impl Fn(T) -> R,
    queue: SyncSender<Receiver<R>>,
) {
    while let Some((item, sender)) = next_item(items, &queue) {
        // Sending fails only once delivery has stopped, and then `next_item` ends the loop.
        let _ = sender.send(work(item));
    }
}

/// Takes the next item, with the sender for its result. Its slot is queued under the same lock, so
/// slots are in the order of their items.
fn next_item<T, R>(
    items: &Mutex<impl Iterator<Item = T>>,
    queue: &SyncSender<Receiver<R>>,
) -> Option<(T, SyncSender<R>)> {
    let mut items = items.lock().ok()?;
    let (sender, slot) = sync_channel(1);
    queue.send(slot).ok()?;
    Some((items.next()?, sender))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order() {
        let mut results = Vec::new();
        let deliver = |result| {
            results.push(result);
            Ok::<(), ()>(())
        };
        assert_eq!(map_in_order(4, 0..2000, |item| item * 2, deliver), Ok(()));
        assert!(results.into_iter().eq((0..4000).step_by(2)));
    }

    #[test]
    fn a_failed_delivery_stops_endless_input() {
        let deliver = |item| if item < 9 { Ok(()) } else { Err(item) };
        assert_eq!(map_in_order(3, 0_u64.., |item| item, deliver), Err(9));
    }

    #[test]
    fn two_jobs_work_at_once() {
        let both = std::sync::Barrier::new(2);
        let mut leaders = 0;
        let count = |is_leader| {
            leaders += usize::from(is_leader);
            Ok::<(), ()>(())
        };
        assert_eq!(
            map_in_order(2, 0..100, |_| both.wait().is_leader(), count),
            Ok(())
        );
        assert_eq!(leaders, 50);
    }

    #[test]
    fn one_job_uses_the_calling_thread() {
        let worker = map_in_order(1, 0..1, |_| thread::current().id(), Err);
        assert_eq!(worker, Err(thread::current().id()));
    }
}
