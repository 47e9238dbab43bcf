//! How much memory this process can count on.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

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
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let physical = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let container = physical.and_then(|_| system.cgroup_limits()).map(|limits| limits.total_memory);
    [physical, container, nested_group()].into_iter().flatten().min()
}

/// `sysinfo` reads only the topmost control group. A service or a cluster's job is limited further down.
fn nested_group() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/"))?;
    least_limit(Path::new("/sys/fs/cgroup"), Path::new(own))
}

/// The least `memory.max` of a group and those above it. One without a limit says `max`.
fn least_limit(root: &Path, group: &Path) -> Option<u64> {
    let limit_of = |group| fs::read_to_string(root.join(group).join("memory.max")).ok()?.trim().parse().ok();
    group.ancestors().filter_map(limit_of).min()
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
    fn a_group_is_bound_by_those_above_it() {
        let root = tempfile::tempdir().unwrap();
        for (group, limit) in [("a", "4096\n"), ("a/b", "max\n"), ("a/b/c", "8192\n"), ("d", "max\n")] {
            fs::create_dir(root.path().join(group)).unwrap();
            fs::write(root.path().join(group).join("memory.max"), limit).unwrap();
        }
        assert_eq!(least_limit(root.path(), "a/b/c".as_ref()), Some(4096));
        assert_eq!(least_limit(root.path(), "d".as_ref()), None);
    }

    #[test]
    fn the_tightest_bound_decides() {
        let gibibytes = |count: u64| Some(count << 30);
        assert_eq!(limit_within(None, None), 16 << 30);
        assert_eq!(limit_within(gibibytes(256), None), 16 << 30);
        assert_eq!(limit_within(gibibytes(4), gibibytes(64)), 3 << 30);
        assert_eq!(limit_within(gibibytes(64), gibibytes(4)), 2 << 30);
    }
}
