//! What a member of a room can ask for.

use snake_protocol::{Intent, Invalid, MatchState, PlayerId, Team, Turn, Update, require};

use super::{arrival, controls::Controls, members::player::Player, play::Play, state::Room};
use crate::game::TIME_TO_AIM;

/// An error is for the client, and means that nothing has changed.
pub fn obey(room: &mut Room, id: PlayerId, intent: Intent) -> Result<(), Invalid> {
    arrival::on_heard(room, id);
    if let Some(client) = room.members.client_mut(id) {
        match intent {
            Intent::Ack(_) | Intent::Leave | Intent::Unknown => {}
            Intent::TurnsSent(tick) => client.stall_guard.on_turns_sent(tick, &room.game),
            _ => client.presence.last_input = room.clock.now(),
        }
    }
    match intent {
        Intent::Ack(_)
        | Intent::TurnsSent(_)
        | Intent::Leave
        | Intent::Unknown
        | Intent::Active => return Ok(()),
        Intent::Turn(turn) => {
            steer(room, id, turn);
            return Ok(());
        }
        Intent::Respawn => respawn(room, id)?,
        Intent::Pause(paused) if room.is_at_one_keyboard() => pause_own_game(room, id, paused)?,
        Intent::Say(typed) => say(room, id, &typed)?,
        Intent::Ready(ready) => set_ready(room, id, ready)?,
        Intent::Team(team) => change_team(room, id, team)?,
        Intent::Colour(colour) => {
            room.play.matches_mut()?.require_lobby("colours")?;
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
    room.members.mail.is_frame_owed = true;
    Ok(())
}

fn steer(room: &mut Room, id: PlayerId, turn: Turn) {
    if let Some(client) = room.members.client_mut(id) {
        client.turns_received = client.turns_received.wrapping_add(1);
    }
    if let Some(seat) = room.members.get(id).and_then(Player::seat) {
        room.game.steer(seat, turn);
    }
}

fn respawn(room: &mut Room, id: PlayerId) -> Result<(), Invalid> {
    let are_all_out = !room.members.seats.clients().any(Player::is_on_board);
    let may_skip = room.is_at_one_keyboard() && are_all_out;
    let may_restart = room.settings().solo || (may_skip && room.settings().has_rounds());
    let Some(player) = room.members.seats.get_mut(id) else {
        return Ok(());
    };
    match &mut room.play {
        Play::Matches(matches) if matches.state() == MatchState::Lobby => {
            set_ready(room, id, true)?;
        }
        Play::Matches(matches) if may_skip => matches.skip_break(&room.game),
        // A match gives out snakes unasked.
        Play::Matches(_) => {}
        Play::Open | Play::Rounds(_) if may_restart => restart(room),
        Play::Open | Play::Rounds(_) => player.ask_for_snake(),
    }
    Ok(())
}

/// The wins stand, as they do from one round to the next.
fn restart(room: &mut Room) {
    // Clearing costs as much as the board is large, so it is not done twice between ticks.
    let is_clear = room.game.snakes().is_empty() && room.game.fruit().is_empty();
    if !is_clear {
        room.members.end_runs(room.game.clear());
    }
    for player in room.members.seats.players_mut() {
        player.ask_for_snake();
    }
    room.play = Play::new(&room.game);
    room.clock.resume_at_once();
}

fn pause_own_game(room: &mut Room, id: PlayerId, paused: bool) -> Result<(), Invalid> {
    let player = room.members.seats.require(id)?;
    if paused {
        room.clock.pause(player.name.clone());
    } else if player.is_person() {
        room.clock.resume_after(TIME_TO_AIM);
    } else {
        room.clock.resume_at_once();
    }
    Ok(())
}

fn say(room: &mut Room, id: PlayerId, typed: &str) -> Result<(), Invalid> {
    let Some(chat) = &mut room.chat else {
        return Err(Invalid("the host has turned chat off".into()));
    };
    // Anyone may watch a locked room, so that a wall screen can reconnect, but only in silence.
    let spectator = room.members.spectators.get(id);
    require!(
        !room.play.is_locked() || spectator.is_none_or(|one| one.may_pass_lock),
        "the room is locked, so you can only watch"
    );
    let line = chat.say(id, typed, &room.members, room.clock.now())?;
    room.members.mail.send_to_all(Update::Chat(line));
    Ok(())
}

fn set_ready(room: &mut Room, id: PlayerId, ready: bool) -> Result<(), Invalid> {
    let state = room.play.matches_mut()?.state();
    // One that crosses with the start of a match is not for the next.
    if let Some(client) = room.members.seats.require(id)?.client_mut()
        && state != MatchState::Playing
    {
        client.is_ready = ready;
    }
    Ok(())
}

fn change_team(room: &mut Room, id: PlayerId, team: Team) -> Result<(), Invalid> {
    let teams = room.settings().teams;
    let matches = room.play.matches_mut()?;
    require!(teams > 0, "this room has no teams");
    require!((1..=teams).contains(&team.0), "the teams are 1 to {teams}");
    matches.require_lobby("teams")?;
    room.members.seats.require(id)?.team = Some(team);
    room.members.seats.deal_into_teams(Player::is_server_bot);
    Ok(())
}
