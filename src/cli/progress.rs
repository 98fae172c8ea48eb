//! Shows on a terminal that a long run is getting on.

use gamecert::limits::Budget;

/// Runs `work`, with a spinner that says `doing` and counts the steps of `budget`.
#[cfg(feature = "solve")]
pub fn watch<T>(doing: &str, budget: &Budget, work: impl FnOnce() -> T) -> T {
    use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
    use std::time::Duration;

    use indicatif::{FormattedDuration, HumanCount, ProgressBar};

    /// A run that ends sooner than this shows nothing.
    const TICK: Duration = Duration::from_millis(250);

    let spinner = ProgressBar::new_spinner();
    // The log would write across the spinner, and shows progress itself.
    if spinner.is_hidden() || log::log_enabled!(log::Level::Info) {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(TICK) == Err(Timeout) {
                let steps = Some(budget.steps()).filter(|&steps| steps > 0);
                let steps = steps.map(|steps| format!(", {} steps", HumanCount(steps)));
                let time = FormattedDuration(budget.elapsed());
                spinner.tick();
                spinner.set_message(format!("{doing}: {time}{}", steps.unwrap_or_default()));
            }
            spinner.finish_and_clear();
        });
        work()
    })
}

/// Runs `work`. The build without solvers keeps its dependencies few, and has no spinner.
#[cfg(not(feature = "solve"))]
pub fn watch<T>(_: &str, _: &Budget, work: impl FnOnce() -> T) -> T {
    work()
}
