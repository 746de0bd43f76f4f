//! Shares a list of work out among the cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, iter, panic, thread};

/// Enough to walk the deepest folders that a test can make.
const STACK_BYTES: usize = 32 << 20;

/// How many threads [`share_out`] uses for so many items.
pub(crate) fn threads_for(items: usize) -> usize {
    rayon::current_num_threads().min(items)
}

/// Does `work` for each item, on as many threads as rayon has, and returns the results in order. Each thread works with
/// what `start` makes of its number. The first error stops them all.
///
/// These are threads of their own, since they mostly wait for other processes, and may keep to a core.
pub fn share_out<'a, I: Sync, S, T: Send, E: Send + From<io::Error>>(
    items: &'a [I],
    start: impl Fn(usize) -> Result<S, E> + Sync,
    work: impl Fn(&mut S, &'a I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let serve = |number| {
        let results = start(number).and_then(|mut state| {
            let places = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let claimed = places.map_while(|at| Some((at, items.get(at)?)));
            claimed.map(|(at, item)| Ok((at, work(&mut state, item)?))).collect::<Result<Vec<_>, E>>()
        });
        results.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let shares = thread::scope(|scope| {
        let spawn = |number| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || serve(number));
        let threads = (0..threads_for(items.len())).map(spawn).collect::<io::Result<Vec<_>>>()?;
        let joined = threads.into_iter().map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        joined.collect::<Result<Vec<_>, E>>()
    })?;
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(at, _)| at);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
