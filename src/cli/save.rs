//! Writes a file that may be too large to finish within the budget.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use gamecert::files::write_atomically;
use gamecert::limits::Budget;
use gamecert::watched;

use super::output;

/// Replaces `path` by what `fill` writes, unless `budget` runs out first.
pub fn within(
    path: &Path,
    budget: &Budget,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    write_atomically(path, |out| watched::write(out, budget, fill))
        .with_context(|| output::cannot_write(path))
}
