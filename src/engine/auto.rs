//! The default engine: a race between search and the discovery of pairings.
//!
//! Neither can be told in advance to be the faster, and each is often so by orders of magnitude. The
//! `qbf` engine and the complete `sat` instance stay out, since search beats them wherever they finish.

use std::time::Duration;

use super::{Engine, SolveError, Task, sat, search};
use crate::certificate::Strategy;

/// Search alone settles small games in less than this, and then always gives the same certificate.
const HEAD_START: Duration = Duration::from_millis(5);

pub(super) fn decide(task: &Task) -> Result<(Strategy, Engine), SolveError> {
    let [for_search, for_pairings] = &task.budget.rivals();
    let (searched, paired) = std::thread::scope(|scope| {
        let pairing = scope.spawn(|| {
            std::thread::park_timeout(HEAD_START);
            // A limit that ends this ends the search too, which then names it.
            let discover = |()| sat::by_pairing(&Task { budget: for_pairings, ..*task }).ok()?;
            let found =
                for_pairings.check().ok().and_then(discover).inspect(|_| for_search.cancel());
            for_pairings.retire();
            found
        });
        let searched = search::decide(&Task { budget: for_search, ..*task });
        if searched.is_ok() {
            for_pairings.cancel();
        }
        for_search.retire();
        pairing.thread().unpark();
        (searched, pairing.join().expect("the discovery of pairings panicked"))
    });
    match paired {
        Some(strategy) => Ok((strategy, Engine::Sat)),
        None => Ok((searched?, Engine::Search)),
    }
}
