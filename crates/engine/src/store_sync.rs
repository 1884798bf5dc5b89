//! Keeps a running server in step with `scores.db`, which other servers may share, and which may be
//! locked or full for a while.

use std::{sync::Arc, time::Duration};

use snake_protocol::Text;

use crate::{room::Room, services::Services, store::Database};

const INTERVAL: Duration = Duration::from_secs(2);
/// The store is told that the server is still running once in this many intervals.
const INTERVALS_PER_HEARTBEAT: u64 = 10;

/// Reads what is needed before the first connection, and then goes on in the background. Returns
/// what the host must be warned of.
pub async fn start(services: Arc<Services>) -> Result<(), Text> {
    let readable = read_rules(&services).await;
    let writable = services.scores.read(Database::check_writable).await;
    let shutdown = services.shutdown.clone();
    tokio::spawn(shutdown.run_until_cancelled_owned(repeat(services)));
    if let Err(why) = readable {
        return Err(Text::new(format!(
            "for now nothing can be saved, no bans apply and no names are protected: {why}"
        )));
    }
    writable.map_err(|why| Text::new(format!("for now nothing can be saved: {why}")))
}

async fn repeat(services: Arc<Services>) {
    let mut last_state = state_of_results(&services).await;
    for interval in 1.. {
        tokio::time::sleep(INTERVAL).await;
        if interval % INTERVALS_PER_HEARTBEAT == 0 {
            services.rooms.store.note_still_running().await;
        }
        // What was known stays in force.
        let _ = read_rules(&services).await;
        let state = state_of_results(&services).await;
        if state == last_state {
            continue;
        }
        last_state = state;
        for room in services.rooms.all() {
            services.slots.wait().await;
            room.with(Room::reread_store);
        }
    }
}

/// It differs after a name has been forgotten, and after results have been saved late.
async fn state_of_results(services: &Services) -> (Option<u32>, Option<Text>) {
    let why_unsaved = services.scores.flush().await;
    let times_forgotten = services.scores.read(|file| file.times_forgotten()).await;
    (times_forgotten.ok(), why_unsaved)
}

async fn read_rules(services: &Arc<Services>) -> Result<(), Text> {
    sync_sanctions(services).await?;
    services.protected_names.load().await
}

/// Saves the host's changes, takes in any other server's, and removes whoever those have banned.
pub async fn sync_sanctions(services: &Arc<Services>) -> Result<(), Text> {
    let sanctions = &services.admission.sanctions;
    let shared = services.clone();
    let sync = move |file: &mut Database| {
        let changes = shared.admission.sanctions.unsaved();
        if !changes.is_empty() {
            file.change_sanctions(&changes)?;
        }
        Ok(shared
            .admission
            .sanctions
            .on_read(file.sanctions()?, &changes))
    };
    // Only writing makes the file.
    let has_new = if sanctions.unsaved().is_empty() {
        services.scores.read(sync).await?
    } else {
        services.scores.write(sync).await?
    };
    if has_new {
        dismiss_banned(services);
    }
    Ok(())
}

fn dismiss_banned(services: &Services) {
    for entry in services.sessions.all() {
        if let Some(ban) = services.admission.sanctions.ban_on(entry.origin.address) {
            entry.dismiss(&ban.refusal());
        }
    }
}
