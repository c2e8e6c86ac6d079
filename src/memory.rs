//! Whether work can fit in memory. Running out ends a process without a word, so it has to be known beforehand.

use std::fmt;

use pcgkit_core::words;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Less than this is not worth asking the system about.
const TRIFLE: f64 = 32e6;
/// The rest is for the allocator's own needs, and for all that an estimate leaves out.
const USABLE_SHARE: f64 = 0.9;

/// Work that does not fit. It reads "about 9 GB of memory, and this machine has only 4 GB to spare".
#[derive(Debug)]
pub(crate) struct Shortfall {
    needed: f64,
    room: Room,
}

/// What one limit leaves to this process, beyond what it has now.
#[derive(Debug, Clone, Copy)]
struct Room {
    limit: Limit,
    bytes: f64,
}

#[derive(Debug, Clone, Copy)]
enum Limit {
    Machine,
    ControlGroup,
    AddressSpace,
}

/// Refuses to set aside so many more bytes, if a limit leaves no room for them.
pub(crate) fn check(needed: f64) -> Result<(), Shortfall> {
    if needed < TRIFLE {
        return Ok(());
    }
    match rooms().into_iter().min_by(|a, b| a.bytes.total_cmp(&b.bytes)) {
        Some(room) if needed > room.bytes => Err(Shortfall { needed, room }),
        _ => Ok(()),
    }
}

fn rooms() -> Vec<Room> {
    let Ok(id) = sysinfo::get_current_pid() else { return Vec::new() };
    let Ok(mut system) = System::new() else { return Vec::new() };
    system.refresh_memory();
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory_only);
    let Some(process) = system.process(id) else { return Vec::new() };

    let room = |limit, total: u64, used: u64| Room { limit, bytes: USABLE_SHARE * total.saturating_sub(used) as f64 };
    let mut rooms = vec![room(Limit::Machine, system.total_memory() + system.total_swap(), process.memory())];
    if let Some(group) = process.cgroup_limits()
        && group.total_memory < system.total_memory()
    {
        rooms.push(room(Limit::ControlGroup, group.total_memory, group.rss));
    }
    if let Some(total) = address_space_limit() {
        rooms.push(room(Limit::AddressSpace, total, process.virtual_memory()));
    }
    rooms
}

#[cfg(target_os = "linux")]
fn address_space_limit() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok()
}

/// Other systems have no such limit, or count mappings in a way of their own.
#[cfg(not(target_os = "linux"))]
fn address_space_limit() -> Option<u64> {
    None
}

impl Shortfall {
    /// A round number that would fit, where `count` things do not.
    pub fn fitting(&self, count: usize) -> usize {
        let most = (USABLE_SHARE * count as f64 * self.room.bytes / self.needed) as usize;
        let unit = 10_usize.pow(most.max(1).ilog10().saturating_sub(1));
        most / unit * unit
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needed = size(self.needed);
        let room = size(self.room.bytes);
        write!(f, "about {needed} of memory, and ")?;
        match self.room.limit {
            Limit::Machine => write!(f, "this machine has only {room} to spare"),
            Limit::ControlGroup => write!(f, "the limit of this container or job (its cgroup) leaves {room}"),
            Limit::AddressSpace => write!(f, "the limit on the address space (ulimit -v) leaves {room}"),
        }
    }
}

fn size(bytes: f64) -> String {
    if bytes < 1e9 {
        format!("{} MB", words::rounded(bytes / 1e6, 2))
    } else {
        format!("{} GB", words::rounded(bytes / 1e9, 2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_little_fits_and_an_exabyte_does_not() {
        assert!(check(2.0 * TRIFLE).is_ok() && check(1e18).is_err());
    }

    #[test]
    fn a_shortfall_names_its_limit_and_what_would_fit() {
        let shortfall = Shortfall { needed: 8.5e9, room: Room { limit: Limit::ControlGroup, bytes: 4.2e8 } };
        let expected = "about 8.5 GB of memory, and the limit of this container or job (its cgroup) leaves 420 MB";
        assert_eq!(shortfall.to_string(), expected);
        assert_eq!(shortfall.fitting(500_000_000), 22_000_000);
    }
}
