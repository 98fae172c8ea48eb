//! Runs two methods at once, where neither can be told in advance to be the faster.

use std::time::Duration;

use crate::limits::{Budget, Limit};
use crate::threads::spawn;

/// The sure method settles small games in less than this, and then always with the same certificate.
const HEAD_START: Duration = Duration::from_millis(5);

/// The result of whichever finishes first. The `sure` method fails only at a limit, while the `hopeful`
/// one may give up. A limit that ends it ends the other too, which then names the limit.
pub fn race<T: Send, E: From<Limit>>(
    budget: &Budget,
    sure: impl FnOnce(&Budget) -> Result<T, E>,
    hopeful: impl FnOnce(&Budget) -> Option<T> + Send,
) -> Result<T, E> {
    let [for_sure, for_hopeful] = &budget.rivals();
    std::thread::scope(|scope| {
        let rival = spawn(scope, || {
            std::thread::park_timeout(HEAD_START);
            let found = for_hopeful.check().ok().and_then(|()| hopeful(for_hopeful));
            for_hopeful.retire();
            found.inspect(|_| for_sure.cancel())
        })?;
        let result = sure(for_sure).inspect(|_| for_hopeful.cancel());
        for_sure.retire();
        rival.finish().map_or(result, Ok)
    })
}
