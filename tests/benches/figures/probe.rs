//! What a process costs, according to Linux.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

/// The CPU time of the thread with this `/proc` directory, or zero if the thread has ended.
pub fn thread_cpu(task: &Path) -> Duration {
    let schedstat = fs::read_to_string(task.join("schedstat")).unwrap_or_default();
    let first_field = schedstat.split(' ').next().unwrap_or_default();
    let nanoseconds = first_field.parse().unwrap_or(0);
    Duration::from_nanos(nanoseconds)
}

fn process_cpu(pid: u32) -> Duration {
    let mut total = Duration::ZERO;
    for task in fs::read_dir(format!("/proc/{pid}/task")).unwrap() {
        total += thread_cpu(&task.unwrap().path());
    }
    total
}

/// The share of one core that all of a process's threads take while `work` runs.
pub fn cpu_share(pid: u32, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    let cpu_before = process_cpu(pid);
    work();
    let cpu_used = process_cpu(pid) - cpu_before;
    cpu_used.div_duration_f64(start.elapsed())
}

pub fn resident_kib(pid: u32) -> f64 {
    status_kib(pid, "VmRSS:").unwrap()
}

/// None once the process has ended.
pub fn peak_kib(pid: u32) -> Option<f64> {
    status_kib(pid, "VmHWM:")
}

fn status_kib(pid: u32, label: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let (_, after_label) = status.split_once(label)?;
    after_label.split_whitespace().next()?.parse().ok()
}

/// For each open connection of the server on this port, the bytes that the kernel holds for its peer.
pub fn send_queues(port: u16) -> Vec<u64> {
    const ESTABLISHED: &str = "01";
    let local_end = format!(":{port:04X}");
    let mut queues = Vec::new();
    for line in fs::read_to_string("/proc/net/tcp").unwrap().lines() {
        let fields: Vec<&str> = line.split_whitespace().collect();
        if let [_, local, _, ESTABLISHED, queued, ..] = fields[..]
            && local.ends_with(&local_end)
        {
            let (to_send, _to_read) = queued.split_once(':').unwrap();
            queues.push(u64::from_str_radix(to_send, 16).unwrap());
        }
    }
    queues
}
