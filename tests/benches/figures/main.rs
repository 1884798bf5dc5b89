//! Every figure in `docs/performance.md`, from release binaries on loopback. It reads `/proc`, so
//! it runs on Linux. `cargo bench --bench figures -- PART...` runs only those parts.
#![allow(clippy::unwrap_used)]

mod arena;
mod bursts;
mod bystander;
mod crowd;
mod floor;
mod history;
mod lag;
mod limits;
mod probe;
mod rules;
mod screens;
mod server;
mod ssh;
mod stored_rooms;
mod web;

fn main() {
    if std::env::args().any(|argument| argument == arena::BE_A_BOT) {
        return arena::answer_at_once();
    }
    let parts: [(&str, fn()); 14] = [
        ("rules", rules::run),
        ("load", server::load),
        ("boards", server::boards),
        ("bursts", bursts::run),
        ("history", history::run),
        ("rooms", stored_rooms::run),
        ("limits", limits::run),
        ("idle", server::idle),
        ("client", screens::client),
        ("ssh", ssh::run),
        ("lag", lag::run),
        ("web", web::run),
        ("arena", arena::run),
        ("churn", server::churn),
    ];
    let requested: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let names = parts.map(|(name, _)| name);
    for name in &requested {
        assert!(names.contains(&name.as_str()), "the parts are {names:?}");
    }
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    for (name, run_part) in parts {
        if requested.is_empty() || requested.contains(&name.to_owned()) {
            println!("\n{name}");
            run_part();
        }
    }
}

fn runtime(virtual_time: bool) -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .start_paused(virtual_time)
        .build()
        .unwrap()
}
