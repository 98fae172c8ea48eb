//! What Ctrl-C and `SIGTERM` do: they stop a run in good order, or end it and leave no draft behind.

use std::sync::OnceLock;

use gamecert::limits::Budget;

/// The run that a first signal cancels.
static RUN: OnceLock<Budget> = OnceLock::new();

/// Lets a first signal cancel `budget`, so that the run saves what it has. A second ends it at once.
#[cfg(feature = "solve")]
pub fn cancel_first(budget: &Budget) {
    RUN.get_or_init(|| budget.clone());
    #[cfg(not(unix))]
    {
        use signal_hook::{consts::SIGINT, flag};
        // Without these, Ctrl-C just ends the run.
        let _ = flag::register_conditional_default(SIGINT, budget.cancel_flag());
        let _ = flag::register(SIGINT, budget.cancel_flag());
    }
}

/// Handles the signals from now on. `SIGHUP` is left alone, since a handler would undo `nohup`.
#[cfg(unix)]
pub fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Once `SIGXFSZ` is caught, a write past the limit on a file's size fails as on a full disk.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    let handle = |signal| match RUN.get() {
        _ if signal == SIGXFSZ => {}
        Some(budget) if !budget.is_cancelled() => budget.cancel(),
        _ => gamecert::files::abandon_writes(|| {
            // This fails only for a signal that it does not know.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }),
    };
    std::thread::Builder::new().spawn(move || signals.forever().for_each(handle)).map(drop)
}

/// Other systems have no way to wait for a signal, so a draft may stay behind there.
#[cfg(not(unix))]
pub fn listen() -> std::io::Result<()> {
    Ok(())
}
