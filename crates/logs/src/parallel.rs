//! Work shared between threads, with the results in order and a bound on how many wait.

use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

/// How far, for each thread, the others may run ahead of one slow item.
const AHEAD: usize = 16;

/// Gives `work`'s result for each item to `deliver`, in order and on the calling thread, until that fails.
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
        let (queue, slots) = sync_channel(jobs * AHEAD);
        let (items, work) = (&items, &work);
        let mut started = 0;
        for _ in 0..jobs {
            let queue = queue.clone();
            let next = move || {
                let mut items = items.lock().ok()?;
                let (result, slot) = sync_channel(1);
                queue.send(slot).ok()?;
                Some((items.next()?, result))
            };
            let worker = move || {
                while let Some((item, result)) = next() {
                    let _ = result.send(work(item));
                }
            };
            started += usize::from(thread::Builder::new().spawn_scoped(scope, worker).is_ok());
        }
        drop(queue);
        // A slot stays empty after the last item, or if its worker panicked, which the scope passes on.
        slots
            .into_iter()
            .map_while(|slot| slot.recv().ok())
            .try_for_each(&mut deliver)?;
        // If the system gave no thread, the work is still all to do.
        match items.lock() {
            Ok(mut items) if started == 0 => items.by_ref().map(work).try_for_each(deliver),
            _ => Ok(()),
        }
    })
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
        assert_eq!(
            map_in_order(
                3,
                0_u64..,
                |item| item,
                |item| if item < 9 { Ok(()) } else { Err(item) }
            ),
            Err(9)
        );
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
