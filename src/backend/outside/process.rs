//! Runs a solver so that it stays within the budget, and never outlives this process.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use super::answer::{MAX_OUTPUT, too_long};
use super::memory::Family;
use super::{OutsideError, OutsideSolver};
use crate::limits::{Budget, Limit};
use crate::watched;

/// Most calls are short, so the pauses between looks at the solver only grow to this.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// A solver's last words are sought in this many bytes.
const TAIL: u64 = 4096;

/// A solver that has ended.
pub struct Ended {
    pub status: ExitStatus,
    pub output: File,
    errors: File,
}

impl Ended {
    /// The last line of its standard error, to end a message with.
    pub fn last_words(&self) -> io::Result<String> {
        let (mut errors, mut tail) = (&self.errors, vec![]);
        errors.seek(SeekFrom::Start(errors.metadata()?.len().saturating_sub(TAIL)))?;
        errors.take(TAIL).read_to_end(&mut tail)?;
        let tail = String::from_utf8_lossy(&tail);
        let last = tail.trim().lines().last().map(|line| line.escape_debug().to_string());
        Ok(last.map_or_else(String::new, |line| format!("; it said: {line:.300}")))
    }
}

pub fn run(
    solver: &OutsideSolver,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    budget: &Budget,
) -> Result<Ended, OutsideError> {
    budget.check()?;
    let folder = tempfile::Builder::new().prefix("gamecert-").tempdir()?;
    let [formula, output, errors] = ["formula", "output", "errors"].map(|f| folder.path().join(f));
    let mut command = Command::new(&solver.program);
    let guard = guard(&mut command, folder.path())?;
    watched::write(File::create(&formula)?, budget, write)?;
    // Unlike a pipe, a file never blocks the solver, nor keeps us waiting for its children.
    command.stdin(Stdio::null()).stdout(File::create(&output)?).stderr(File::create(&errors)?);
    let (output, errors) = (File::open(output)?, File::open(errors)?);
    let child = command.args(&solver.arguments).arg(&formula).spawn();
    let mut child = Owned(child.map_err(|error| OutsideError::Start(solver.to_string(), error))?);
    if let Some(mut pipe) = guard.as_ref().and_then(|guard| guard.0.stdin.as_ref()) {
        // This fails only if the solver has killed its whole group already.
        let _ = writeln!(pipe, "{}", child.0.id());
    }
    let (mut pause, mut family) = (Duration::from_micros(100), None);
    loop {
        let status = child.0.try_wait()?;
        if output.metadata()?.len().max(errors.metadata()?.len()) > MAX_OUTPUT {
            return Err(OutsideError::Failed(solver.to_string(), too_long()));
        } else if let Some(status) = status {
            return Ok(Ended { status, output, errors });
        }
        budget.check()?;
        let memory = |family: &mut Option<Family>| {
            family.get_or_insert_with(|| Family::of(child.0.id())).resident_memory()
        };
        if pause == LONGEST_PAUSE && memory(&mut family) > budget.spare_memory() {
            return Err(Limit::Memory(budget.limits().memory).into());
        }
        std::thread::sleep(pause);
        pause = (pause + pause / 4).min(LONGEST_PAUSE);
    }
}

/// A child that is ended and reaped with its handle. One that has a pipe for its input ends itself
/// when `wait` closes that.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        // Either call fails only if the child is gone already.
        if self.0.stdin.is_none() {
            let _ = self.0.kill();
        }
        let _ = self.0.wait();
    }
}

/// Starts a shell that waits for the end of a pipe from this process, then removes `folder` and kills
/// its own process group, which `command` will join. The system closes the pipe however this process
/// ends, so that works after a signal that cannot be caught, and reaches a solver's own children.
///
/// The pipe carries the solver's id, because a wrapper such as `timeout` leaves to lead a group of its own.
#[cfg(unix)]
fn guard(command: &mut Command, folder: &Path) -> io::Result<Option<Owned>> {
    use std::os::unix::process::CommandExt;
    const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r id && read -r _
        command -p rm -rf -- "$1"; [ -n "$id" ] && kill -s KILL -- "-$id"; kill -s KILL 0"#;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "gamecert-guard"]).arg(folder).process_group(0);
    let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(shell.id() as i32);
    Ok(Some(Owned(shell)))
}

#[cfg(not(unix))]
fn guard(_: &mut Command, _: &Path) -> io::Result<Option<Owned>> {
    Ok(None)
}
