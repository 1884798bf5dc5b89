//! What a member of a room can ask for.

use snake_protocol::{Intent, Invalid, MatchState, PlayerId, Team, Turn, Update, require};

use super::{
    absence, controls::Controls, format::Format, matches::Input, pause::Pause, play,
    player::Player, state::RoomState,
};

/// An error is for the client, and means that nothing has changed.
pub fn obey(room: &mut RoomState, id: PlayerId, intent: Intent) -> Result<(), Invalid> {
    absence::on_heard(room, id);
    if matches!(intent, Intent::Ack(_) | Intent::Leave | Intent::Unknown) {
        return Ok(());
    }
    if let Some(client) = room.members.client_mut(id) {
        client.last_active = room.clock;
    }
    match intent {
        Intent::Ack(_) | Intent::Leave | Intent::Unknown | Intent::Active => return Ok(()),
        Intent::Turn(turn) => {
            steer(room, id, turn);
            return Ok(());
        }
        Intent::Respawn => respawn(room, id)?,
        Intent::Pause(paused) if room.is_at_one_keyboard() => pause_at_once(room, id, paused)?,
        Intent::Say(typed) => say(room, id, &typed)?,
        Intent::Ready(ready) => set_ready(room, id, ready)?,
        Intent::Team(team) => change_team(room, id, team)?,
        Intent::Colour(colour) => {
            room.format.evening_mut()?.require_lobby("colours")?;
            room.members.seats.change_colour(id, colour)?;
        }
        Intent::Pause(paused) => Controls::take(room, id)?.set_paused(paused)?,
        Intent::Start => Controls::take(room, id)?.start_match()?,
        Intent::End => Controls::take(room, id)?.end_match()?,
        Intent::Kick(name) => Controls::take(room, id)?.kick(&name)?,
        Intent::KickSpectator(name) => Controls::take(room, id)?.kick_spectator(&name)?,
        Intent::Set(changes) => Controls::take(room, id)?.change_settings(&changes)?,
        Intent::Lock(locked) => Controls::take(room, id)?.set_locked(locked)?,
        Intent::HandOver(name) => Controls::take(room, id)?.hand_over(&name)?,
    }
    room.outbox.is_frame_owed = true;
    Ok(())
}

fn steer(room: &mut RoomState, id: PlayerId, turn: Turn) {
    let Some(player) = room.members.get_mut(id) else {
        return;
    };
    player.count_turn();
    if let Some(seat) = player.seat() {
        room.game.steer(seat, turn);
    }
}

fn respawn(room: &mut RoomState, id: PlayerId) -> Result<(), Invalid> {
    let is_solo = room.is_solo();
    let are_all_out = !room.members.seats.clients().any(Player::is_on_board);
    let may_skip = room.is_at_one_keyboard() && are_all_out;
    let has_rounds = room.settings().has_rounds();
    let Some(player) = room.members.seats.get_mut(id) else {
        return Ok(());
    };
    player.reset_idleness();
    match room.format.evening() {
        Some(evening) if evening.is_in_lobby() => set_ready(room, id, true)?,
        Some(_) if may_skip => play::step(room, Input::SkipRound),
        // A match gives out snakes unasked.
        Some(_) => {}
        None if is_solo || (may_skip && has_rounds) => restart(room),
        None => player.ask_for_snake(),
    }
    Ok(())
}

fn restart(room: &mut RoomState) {
    // Clearing costs as much as the board is large, so it is not done twice between ticks.
    let is_clear = room.game.snakes().is_empty() && room.game.fruit().is_empty();
    if !is_clear {
        room.members.end_runs(room.game.clear());
    }
    for player in room.members.seats.players_mut() {
        player.ask_for_snake();
    }
    // The wins stand, as they do from one round to the next.
    if let Format::Rounds(rounds) = &mut room.format {
        rounds.state = Default::default();
    }
    room.pause = Pause::Off;
}

fn pause_at_once(room: &mut RoomState, id: PlayerId, paused: bool) -> Result<(), Invalid> {
    let name = room.members.seats.require(id)?.name.clone();
    if paused {
        room.pause.start(name, room.clock);
    } else {
        room.pause = Pause::Off;
    }
    Ok(())
}

fn say(room: &mut RoomState, id: PlayerId, typed: &str) -> Result<(), Invalid> {
    let Some(chat) = &mut room.chat else {
        return Err(Invalid("the host has turned chat off".into()));
    };
    let lock = room.format.evening().and_then(|one| one.lock.as_ref());
    let line = chat.say(id, typed, &room.members, lock, room.clock)?;
    room.outbox.events.push(Update::Chat(line));
    Ok(())
}

fn set_ready(room: &mut RoomState, id: PlayerId, ready: bool) -> Result<(), Invalid> {
    let state = room.format.evening_mut()?.current.state();
    let player = room.members.seats.require(id)?;
    // One that crosses with the start of a match is not for the next.
    if let Some(client) = &mut player.client
        && state != MatchState::Playing
    {
        client.ready = ready;
    }
    Ok(())
}

fn change_team(room: &mut RoomState, id: PlayerId, team: Team) -> Result<(), Invalid> {
    let teams = room.settings().teams;
    let evening = room.format.evening_mut()?;
    require!(teams > 0, "this room has no teams");
    require!((1..=teams).contains(&team.0), "the teams are 1 to {teams}");
    evening.require_lobby("teams")?;
    room.members.seats.require(id)?.team = Some(team);
    room.members.seats.deal_into_teams(Player::is_server_bot);
    Ok(())
}
