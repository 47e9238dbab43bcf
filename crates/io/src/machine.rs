//! How much memory this process can count on.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The default limit where there is plenty, or where the system does not say.
const CEILING: u64 = 16 << 30;

/// The default of [`Limits::memory`](crate::Limits::memory). It depends on totals, not on what is free
/// just now, so that a model that fits once fits always.
pub(crate) fn default_memory_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| limit_within(installed(), address_space()));
    *LIMIT
}

/// Leaves room for the program and its pictures. Threads' stacks and heaps take far more addresses
/// than memory.
fn limit_within(installed: Option<u64>, address_space: Option<u64>) -> u64 {
    let shares = [installed.map(|bytes| bytes / 4 * 3), address_space.map(|bytes| bytes / 2)];
    shares.into_iter().flatten().fold(CEILING, u64::min)
}

/// The machine's memory, or that of the process's control group if it is less.
fn installed() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let physical = Some(system.total_memory()).filter(|&bytes| bytes > 0);

    let group = sysinfo::get_current_pid().ok().filter(|_| cfg!(target_os = "linux")).and_then(|id| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
        system.process(id)?.cgroup_limits()
    });
    physical.into_iter().chain(group.map(|limits| limits.total_memory)).min()
}

/// The lower of `ulimit -v` and `ulimit -d`.
#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_bound_decides() {
        let gibibytes = |count: u64| Some(count << 30);
        assert_eq!(limit_within(None, None), 16 << 30);
        assert_eq!(limit_within(gibibytes(256), None), 16 << 30);
        assert_eq!(limit_within(gibibytes(4), gibibytes(64)), 3 << 30);
        assert_eq!(limit_within(gibibytes(64), gibibytes(4)), 2 << 30);
    }
}
