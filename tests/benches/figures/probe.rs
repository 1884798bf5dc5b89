//! What a process costs, according to Linux.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

pub fn thread_cpu(task: &Path) -> Duration {
    let stat = fs::read_to_string(task.join("schedstat")).unwrap_or_default();
    Duration::from_nanos(
        stat.split(' ')
            .next()
            .and_then(|ns| ns.parse().ok())
            .unwrap_or(0),
    )
}

/// The share of one core that all of a process's threads take while `work` runs.
pub fn cpu_share(pid: u32, work: impl FnOnce()) -> f64 {
    let total = || {
        fs::read_dir(format!("/proc/{pid}/task"))
            .unwrap()
            .map(|it| thread_cpu(&it.unwrap().path()))
            .sum::<Duration>()
    };
    let (start, before) = (Instant::now(), total());
    work();
    (total() - before).div_duration_f64(start.elapsed())
}

pub fn resident_kib(pid: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status
        .split("VmRSS:")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap()
}
