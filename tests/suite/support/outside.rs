//! Outside programs that some tests need, and what happens when one is missing.

use std::env;
use std::io::{self, Write};

/// Set to 1, this makes a missing program fail the test that needs it.
const REQUIRE: &str = "GAMECERT_REQUIRE_OUTSIDE";

/// Whether `program` is on the search path. If not, says what was left out; the test then returns.
pub fn available(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|folder| folder.join(&file).is_file()) {
        return true;
    }
    let required = env::var_os(REQUIRE).is_some_and(|value| value == "1");
    assert!(!required, "{program} is not installed, and {REQUIRE}=1 requires it");
    // The harness hides what `eprintln!` writes in a test that passes.
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    let note = format!("LEFT OUT: {test} needs {program}, which is not installed\n");
    io::stderr().write_all(note.as_bytes()).unwrap();
    false
}
