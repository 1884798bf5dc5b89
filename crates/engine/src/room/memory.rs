//! Keeps a room's record up to date, and rebuilds a room from its record.

use std::{sync::Arc, time::Duration};

use snake_protocol::{Name, PlayerId, RoomOptions, Text};

use super::{
    members::{
        client::Client,
        ownership::{self, Ownership},
        player::{Pilot, Player},
        presence::Presence,
    },
    play::{bots::Bot, match_room::MatchRoom},
    record::{MatchRecord, Place, PlayerRecord, RoomRecord, Setup, Stored},
    requests::{MatchResult, Receipt, RecordChange, RoomSave, StoreRequest},
    scorers::Scorers,
    state::Room,
};

/// A room compares itself with its record this often, and whenever a round ends.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Memory {
    /// This is the record that the store was last given. A room that is not stored has none.
    saved: Option<RoomRecord>,
    next_check_at: Duration,
    record_receipt: Arc<Receipt>,
    result_receipt: Arc<Receipt>,
    pub scorers: Scorers,
}

pub fn on_beat(room: &mut Room) {
    let now = room.clock.now();
    if now < room.memory.next_check_at {
        return;
    }
    room.memory.next_check_at = now + CHECK_INTERVAL;
    room.memory.scorers.expire(now);
    save(room);
    if let Some(problem) = room.memory.result_receipt.take_news() {
        room.members.mail.tell_all(problem);
    }
    if let Some(id) = person_in_charge(room)
        && let Some(problem) = room.memory.record_receipt.take_news()
    {
        room.members.tell(id, problem);
    }
}

fn person_in_charge(room: &Room) -> Option<PlayerId> {
    let members = &room.members;
    let is_owner = |player: &&Player| {
        let identity = player.identity();
        identity.is_some_and(|identity| members.ownership.belongs_to(identity))
    };
    let player = ownership::controller(members).or_else(|| members.all().find(is_owner))?;
    Some(player.id)
}

pub fn save_any_result(room: &mut Room) {
    if room.play.matches().is_some_and(MatchRoom::has_new_result) {
        save(room);
    }
}

/// Hands the store whatever it lacks.
pub fn save(room: &mut Room) {
    let result = take_result(room);
    let record = take_record_change(room);
    if record.is_some() || result.is_some() {
        let save = RoomSave {
            name: room.name.clone(),
            settings: room.settings().clone(),
            record,
            result,
        };
        let request = StoreRequest::SaveRoom(Box::new(save));
        room.members.mail.for_store.push(request);
    }
}

fn take_result(room: &mut Room) -> Option<MatchResult> {
    let result = room.play.matches_mut().ok()?.take_new_result()?;
    for scorer in &result.scorers {
        room.memory.scorers.add(scorer, room.clock.now());
    }
    room.memory.result_receipt = result.receipt.clone();
    Some(result)
}

fn take_record_change(room: &mut Room) -> Option<RecordChange> {
    let saved = room.memory.saved.as_ref()?;
    let record = record_of(room);
    // A last save tells the store that the room was in use until now.
    let is_closing = !room.is_open() && record.setup.is_some();
    if record == *saved && !is_closing {
        return None;
    }
    let has_new_setup = record.setup != saved.setup;
    room.memory.saved = Some(record.clone());
    Some(RecordChange {
        record,
        has_new_setup,
        receipt: room.memory.record_receipt.clone(),
    })
}

pub fn record_of(room: &Room) -> RoomRecord {
    let options = RoomOptions::from(room.settings().clone());
    let matches = room.play.matches().filter(|_| room.members.has_players());
    let game = matches.map(|matches| MatchRecord {
        options: options.clone(),
        hosts_options: room.quota.hosts_settings.clone().map(RoomOptions::from),
        players: record_players(room),
        is_locked: matches.is_locked,
        paused_by: room.clock.paused_by().cloned(),
        has_had_a_match: matches.lobby.has_had_a_match,
        last_results: matches.results.clone(),
        progress: matches.progress(),
    });
    let setup = match room.members.ownership {
        Ownership::Owned(owner) => Some(Setup {
            options,
            private: room.settings().private,
            owner,
        }),
        Ownership::Server | Ownership::Unclaimed { .. } => None,
    };
    RoomRecord { setup, game }
}

fn record_players(room: &Room) -> Vec<PlayerRecord> {
    let mut records = Vec::new();
    for player in room.members.seats.players() {
        let order = player.seating_order;
        records.push(record_player(player, Place::Seated { order }));
    }
    for player in room.members.line.iter() {
        records.push(record_player(player, Place::InLine));
    }
    for player in room.members.former.iter().filter(|one| one.has_stake()) {
        records.push(record_player(player, Place::Left));
    }
    records
}

fn record_player(player: &Player, place: Place) -> PlayerRecord {
    PlayerRecord {
        id: player.id,
        name: player.name.clone(),
        profile: player.client().map(|client| client.profile.clone()),
        place,
        colour: player.colour,
        team: player.team,
        score: player.score,
        has_played: player.has_played,
        may_pass_lock: player.may_pass_lock,
    }
}

/// The room must be new, and have the settings that were stored.
pub fn restore(room: &mut Room, stored: Stored) {
    let receipt = &room.memory.record_receipt;
    if let Some(why) = stored.read_error {
        let problem = format!("this room's record cannot be read, so it starts afresh: {why}");
        receipt.set_problem(Some(Text::new(problem)));
        return;
    }
    if let Some(setup) = &stored.setup {
        receipt.is_allowed(|| true);
        room.members.ownership = Ownership::Owned(setup.owner);
    }
    for scorer in &stored.scorers {
        room.memory.scorers.add(scorer, room.clock.now());
    }
    if let Some(game) = stored.game {
        restore_match(room, game, stored.stopped_for);
    }
    // A game is left out, so that it is saved again as this server's.
    let setup = record_of(room).setup;
    room.memory.saved = Some(RoomRecord { setup, game: None });
}

fn restore_match(room: &mut Room, record: MatchRecord, stopped_for: Duration) {
    let news = match record.progress {
        Some(_) => "the server has restarted; the match goes on from the start of its round",
        None => "the server has restarted",
    };
    for player in &record.players {
        let pilot = match &player.profile {
            Some(profile) => {
                let mut client = Client::new(profile.clone(), Presence::away_for(stopped_for));
                client.tell(news);
                Pilot::Client(Box::new(client))
            }
            None => Pilot::Bot(Bot::new(&room.game, player.id)),
        };
        let restored = Player::from_record(player, pilot);
        room.members.put_back(restored, player.place);
    }
    match (&record.progress, &record.paused_by) {
        (None, _) => room.members.start_afresh(),
        (Some(_), Some(name)) => room.clock.pause(name.clone()),
        (Some(_), None) => {}
    }
    if let Ok(matches) = room.play.matches_mut() {
        *matches = MatchRoom::from_record(record);
    }
}

pub fn forget(room: &mut Room, name: &Name) {
    room.memory.scorers.forget(name);
    room.members.former.forget(name, &mut room.members.names);
    if let Ok(matches) = room.play.matches_mut() {
        let key = name.key();
        matches.results.retain(|result| result.name.key() != key);
    }
    save(room);
}
