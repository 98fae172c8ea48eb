//! The memory of a solver together with its children, since the command may be only a wrapper.

use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// Finding new children means reading every process of the machine, so it is done only this often.
const CENSUS: Duration = Duration::from_millis(250);

/// A process and its descendants.
pub struct Family {
    head: Pid,
    members: Vec<Pid>,
    counted: Option<Instant>,
    /// There is none on a system that does not tell.
    system: Option<System>,
}

impl Family {
    pub fn of(id: u32) -> Self {
        Self { head: Pid::from_u32(id), members: vec![], counted: None, system: System::new().ok() }
    }

    pub fn resident_memory(&mut self) -> u64 {
        let Some(system) = &mut self.system else { return 0 };
        let bare = ProcessRefreshKind::nothing().without_tasks();
        if self.counted.is_none_or(|then| then.elapsed() >= CENSUS) {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, bare);
            let all = system.processes();
            // Ids that were reused between two readings could close a cycle.
            let descends = |&id: &Pid| {
                let line = std::iter::successors(Some(id), |id| all.get(id)?.parent());
                line.take(all.len()).any(|ancestor| ancestor == self.head)
            };
            self.members = all.keys().copied().filter(descends).collect();
            self.counted = Some(Instant::now());
        }
        let members = ProcessesToUpdate::Some(&self.members);
        system.refresh_processes_specifics(members, true, bare.with_memory());
        self.members.iter().filter_map(|&id| system.process(id)).map(Process::memory).sum()
    }
}
