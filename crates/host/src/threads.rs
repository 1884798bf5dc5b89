//! The threads for doors other than the game's port, which leave the ticks' thread to its work.

use tokio::runtime::{Builder, Runtime};

/// A runtime that can be dropped from within another. It is None only then.
pub struct DoorThreads(Option<Runtime>);

impl Drop for DoorThreads {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl DoorThreads {
    /// One core is left for the ticks.
    pub fn start() -> std::io::Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let runtime = Builder::new_multi_thread()
            .worker_threads((cores - 1).clamp(1, 8))
            .thread_name("doors")
            .enable_all()
            .build()?;
        Ok(Self(Some(runtime)))
    }

    /// Sockets and tasks that are made meanwhile belong to these threads.
    pub fn enter<T>(&self, make: impl FnOnce() -> T) -> T {
        let _context = self.0.as_ref().map(Runtime::enter);
        make()
    }
}
