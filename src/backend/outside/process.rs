//! Runs a solver so that it stays within the budget, and never outlives this process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{OutsideError, OutsideSolver};
use crate::limits::{Budget, Limit};

/// Most calls are short, so the pauses between looks at the solver only grow to this.
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// A solver that has ended.
pub struct Ended {
    pub status: ExitStatus,
    pub output: BufReader<File>,
    errors: File,
}

impl Ended {
    /// The last line of its standard error, to end a message with.
    pub fn last_words(&self) -> String {
        let lines = BufReader::new(&self.errors).split(b'\n').map_while(Result::ok);
        let last = lines.filter(|line| !line.trim_ascii().is_empty()).last();
        let quote = |line: Vec<u8>| {
            let text = String::from_utf8_lossy(line.trim_ascii()).escape_debug().to_string();
            format!("; it said: {text:.300}")
        };
        last.map_or_else(String::new, quote)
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
    let _guard = guard(&mut command, folder.path())?;
    let mut file = BufWriter::new(File::create(&formula)?);
    write(&mut file).and_then(|()| file.flush())?;
    // Unlike a pipe, a file never blocks the solver, nor keeps us waiting for its children.
    command.stdin(Stdio::null()).stdout(File::create(&output)?).stderr(File::create(&errors)?);
    let child = command.args(&solver.arguments).arg(&formula).spawn();
    let mut child = Owned(child.map_err(|error| OutsideError::Start(solver.to_string(), error))?);
    let mut pause = Duration::from_micros(100);
    let status = loop {
        if let Some(status) = child.0.try_wait()? {
            break status;
        }
        budget.check()?;
        if pause == LONGEST_PAUSE && resident_memory(&child.0) > budget.spare_memory() {
            return Err(Limit::Memory(budget.limits().memory).into());
        }
        std::thread::sleep(pause);
        pause = (pause + pause / 4).min(LONGEST_PAUSE);
    };
    Ok(Ended { status, output: BufReader::new(File::open(output)?), errors: File::open(errors)? })
}

fn resident_memory(child: &Child) -> u64 {
    let (pid, memory) = (Pid::from_u32(child.id()), ProcessRefreshKind::nothing().with_memory());
    let Ok(mut system) = System::new() else { return 0 };
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map_or(0, sysinfo::Process::memory)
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
#[cfg(unix)]
fn guard(command: &mut Command, folder: &Path) -> io::Result<Owned> {
    use std::os::unix::process::CommandExt;
    const SCRIPT: &str = r#"read -r _; command -p rm -rf -- "$1"; kill -s KILL 0"#;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "gamecert-guard"]).arg(folder).process_group(0);
    let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(shell.id() as i32);
    Ok(Owned(shell))
}

#[cfg(not(unix))]
fn guard(_: &mut Command, _: &Path) -> io::Result<()> {
    Ok(())
}
