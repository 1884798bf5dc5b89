//! What each key does on the screen of a live game.

use snake_protocol::{Direction, Intent, MatchState};

use super::{
    lobby::{LobbyAction, change_side},
    overlay::{Choice, ItemAction, Overlay, OverlayMenu},
    screen::Playing,
};
use crate::{
    app::{choices::Step, game::action_replay::ActionReplay},
    input::key::{Key, Keymap},
};

/// This many frames pass between two signs that an owner is still pressing keys.
const FRAMES_BETWEEN_SIGNS: u32 = 10;

/// The player who steers with letters, when two share the keyboard.
const PARTNER: usize = 1;

pub enum PlayAction {
    /// The intent is from the local player who has this index.
    Send(usize, Intent),
    PlayBots,
    FindSeat,
    OfferNextAddress,
    Leave,
    Quit,
}

pub fn handle_key(screen: &mut Playing, key: Key, keymap: Keymap) -> Vec<PlayAction> {
    let mut actions = actions_for(screen, key, keymap);
    actions.retain(|action| match action {
        PlayAction::Send(player, intent) => screen.players[*player].sent.admit(intent),
        _ => true,
    });
    actions
}

fn actions_for(screen: &mut Playing, mut key: Key, keymap: Keymap) -> Vec<PlayAction> {
    // Someone who drops a line in order to steer does not wait between the two.
    if let Key::AfterEsc(letter) = key
        && screen.chat.draft.is_some()
    {
        screen.chat.handle_key(Key::Esc);
        key = Key::Char(letter);
        if !matches!(keymap.translate(key), Key::Arrow(_)) {
            return Vec::new();
        }
    }
    let takes_letters =
        screen.chat.draft.is_some() || matches!(screen.overlay, Some(Overlay::Menu(_)));
    let is_for_all = screen.players.len() > 1 && (screen.is_partner_in_play() || !takes_letters);
    if is_for_all && let Some(direction) = keymap.direction_of_letter(key) {
        screen.overlay.take_if(|_| !takes_letters);
        let intent = steer_partner(screen, direction);
        return Vec::from_iter(intent.map(|intent| PlayAction::Send(PARTNER, intent)));
    }

    // One key makes everyone ready, or brings back everyone who is out.
    let is_plain = !takes_letters
        && !matches!(
            screen.overlay,
            Some(Overlay::ConfirmLeaving | Overlay::ConfirmQuitting)
        );
    let first = handle_key_for_first(screen, key, keymap);
    let is_respawn = is_plain && matches!(keymap.translate(key), Key::Char('r' | ' ') | Key::Enter);
    let shown = screen.snapshot().filter(|shown| !shown.paused);
    let mut for_partners = Vec::new();
    for (index, partner) in (1..).zip(screen.partners()) {
        if let Some(PlayAction::Send(_, ready @ Intent::Ready(_))) = &first {
            for_partners.push(PlayAction::Send(index, ready.clone()));
        } else if is_respawn && shown.is_some_and(|shown| partner.can_respawn(shown)) {
            for_partners.push(PlayAction::Send(index, Intent::Respawn));
        }
    }
    first.into_iter().chain(for_partners).collect()
}

fn send(intent: Intent) -> PlayAction {
    PlayAction::Send(0, intent)
}

fn handle_key_for_first(screen: &mut Playing, key: Key, keymap: Keymap) -> Option<PlayAction> {
    screen.notices.on_key();
    let action = match key {
        Key::Suspend => pause_solo_game(screen).map(send),
        _ if screen.chat.draft.is_some() => type_chat(screen, key).map(send),
        Key::AfterEsc(_) | Key::Pasted(_) => None,
        _ => handle_command(screen, keymap.translate(key)),
    };
    let action = action.or_else(|| sign_of_activity(screen))?;
    screen.frames_since_sending = 0;
    Some(action)
}

/// A match starts without an owner who presses no key, and many keys send nothing else.
fn sign_of_activity(screen: &Playing) -> Option<PlayAction> {
    let is_owner = screen.snapshot()?.you_are_owner();
    let is_due = is_owner && screen.frames_since_sending >= FRAMES_BETWEEN_SIGNS;
    is_due.then_some(send(Intent::Active))
}

/// Letters are text here, even those that steer. The arrows still steer a snake that is in play,
/// and otherwise move the cursor.
fn type_chat(screen: &mut Playing, key: Key) -> Option<Intent> {
    let snapshot = &screen.game.as_ref()?.snapshot;
    let is_in_play = snapshot.your_snake().is_some() && !snapshot.paused;
    match key {
        Key::Arrow(direction) if is_in_play => screen.players[0].steer(direction, snapshot),
        _ => screen.chat.handle_key(key).map(Intent::Say),
    }
}

/// By now, any key that steers has been made an arrow.
fn handle_command(screen: &mut Playing, key: Key) -> Option<PlayAction> {
    let is_way_out = matches!(key, Key::Char('q') | Key::Esc);
    match screen.overlay.take() {
        Some(Overlay::Menu(menu)) => return use_menu(screen, menu, key).map(send),
        Some(Overlay::ConfirmLeaving) if matches!(key, Key::Char('y') | Key::Enter) => {
            return Some(PlayAction::Leave);
        }
        Some(Overlay::ConfirmQuitting) if matches!(key, Key::Char('y') | Key::Enter) => {
            return Some(PlayAction::Quit);
        }
        Some(Overlay::Invitation) if key == Key::Tab && screen.is_hosting() => {
            screen.overlay = Some(Overlay::Invitation);
            return Some(PlayAction::OfferNextAddress);
        }
        // Any other key closes these, and goes on to do what it does.
        Some(Overlay::ConfirmLeaving | Overlay::ConfirmQuitting) if is_way_out => return None,
        Some(Overlay::Help) if is_way_out || key == Key::Char('?') => return None,
        Some(Overlay::Invitation) if is_way_out || matches!(key, Key::Char('i') | Key::Enter) => {
            return None;
        }
        _ => {}
    }
    if key == Key::Char('b') && screen.offers_bots() {
        return Some(PlayAction::PlayBots);
    }
    if key == Key::Char('f') && screen.offers_another_room() {
        return Some(PlayAction::FindSeat);
    }
    if !is_way_out {
        return intent_for(screen, key).map(send);
    }
    let is_in_mid_match = screen.snapshot().is_some_and(|snapshot| {
        snapshot.you.is_some() && snapshot.match_state() == Some(MatchState::Playing)
    });
    // The second player's keys are beside `q`.
    let is_running = screen.snapshot().is_some_and(|snapshot| !snapshot.paused);
    let may_be_a_slip = is_running && !screen.partners().is_empty();
    if is_in_mid_match || screen.is_hosting() || may_be_a_slip {
        screen.overlay = Some(Overlay::ConfirmLeaving);
        return pause_solo_game(screen).map(send);
    }
    Some(PlayAction::Leave)
}

fn use_menu(screen: &mut Playing, mut menu: OverlayMenu, key: Key) -> Option<Intent> {
    match menu.handle_key(key) {
        None => screen.overlay = Some(Overlay::Menu(menu)),
        Some(ItemAction::Send(intent)) => return Some(intent),
        Some(ItemAction::Choose(choice)) => choose(screen, choice, menu.has_paused),
        Some(ItemAction::ToggleSpeaker(name)) => screen.game.as_mut()?.toggle_speaker(name),
        Some(ItemAction::Close) if menu.has_paused => {
            return Some(Intent::Pause(false));
        }
        Some(ItemAction::Close) => {}
    }
    None
}

fn choose(screen: &mut Playing, choice: Choice, has_paused: bool) {
    let menu = screen.game.as_ref().map(match choice {
        Choice::WhomToRemove => OverlayMenu::for_removing,
        Choice::NewOwner => OverlayMenu::for_handing_over,
    });
    screen.overlay = menu.map(|menu| Overlay::Menu(OverlayMenu { has_paused, ..menu }));
}

fn intent_for(screen: &mut Playing, key: Key) -> Option<Intent> {
    let game = screen.game.as_mut()?;
    match key {
        Key::Char('?') => {
            screen.overlay = Some(Overlay::Help);
            pause_solo_game(screen)
        }
        Key::Char('i') if !game.snapshot.solo && screen.invitation.is_some() => {
            screen.overlay = Some(Overlay::Invitation);
            None
        }
        Key::Char('t') if !game.snapshot.solo => {
            open_chat(screen);
            None
        }
        Key::Char('m') if !game.snapshot.solo => {
            game.hides_chat = !game.hides_chat;
            let text = if game.hides_chat {
                "Chat is hidden; m shows it again"
            } else {
                "Chat is shown"
            };
            screen.show_notice(text.into());
            None
        }
        Key::Char('x') if !game.snapshot.solo => {
            screen.overlay = OverlayMenu::for_hiding(game).map(Overlay::Menu);
            if screen.overlay.is_none() {
                screen.show_notice("Nobody has said anything to hide".into());
            }
            None
        }
        _ if game.snapshot.match_state() == Some(MatchState::Lobby) => use_lobby(screen, key),
        _ => play(screen, key),
    }
}

fn open_chat(screen: &mut Playing) {
    if screen.is_partner_in_play() {
        screen.show_notice("Chat would take player 2's keys".into());
    } else if screen.has_chat() {
        screen.notices.clear();
        screen.chat.open();
    } else {
        screen.show_notice("This server has no chat".into());
    }
}

fn use_lobby(screen: &mut Playing, key: Key) -> Option<Intent> {
    if screen.frames_to_notice > 0 && matches!(key, Key::Arrow(_)) {
        return None;
    }
    let snapshot = &screen.game.as_ref()?.snapshot;
    let settings = &screen.room.as_ref()?.settings;
    screen.notices.clear();
    let action = screen.lobby.handle_key(key, snapshot, settings)?;
    if let Some(note) = screen.lobby.note.take() {
        screen.show_notice(note);
    }
    match action {
        LobbyAction::Send(intent) => Some(intent),
        LobbyAction::Choose(choice) => {
            choose(screen, choice, false);
            None
        }
    }
}

fn play(screen: &mut Playing, key: Key) -> Option<Intent> {
    let game = screen.game.as_mut()?;
    let snapshot = &game.snapshot;
    let is_dead = snapshot.you.is_some() && snapshot.your_snake().is_none();
    let can_respawn = is_dead && snapshot.round.is_none();
    let can_skip = snapshot.can_skip();
    let is_champion_shown = snapshot.match_state() == Some(MatchState::Done) && !snapshot.paused;
    let can_restart = snapshot.can_restart();
    let is_owner = snapshot.you_are_owner();
    if can_restart && key == Key::Char('r') {
        game.news.clear();
    }
    match key {
        Key::Arrow(direction) => screen.players[0].steer(direction, snapshot),
        // It only ever makes you ready, since an eager player presses it twice.
        Key::Char('r' | ' ') | Key::Enter if is_champion_shown && snapshot.you.is_some() => {
            game.decided_at = None;
            screen.replay = ActionReplay::default();
            Some(Intent::Ready(true))
        }
        Key::Char('r' | ' ') | Key::Enter if can_respawn || can_skip => {
            screen.awaits_snake = true;
            Some(Intent::Respawn)
        }
        Key::Char('r') if can_restart => Some(Intent::Respawn),
        Key::Char('p' | ' ') | Key::Enter if snapshot.paused && (snapshot.solo || is_owner) => {
            Some(Intent::Pause(false))
        }
        Key::Char('p') if is_owner => Some(Intent::Pause(true)),
        Key::Char('p') => pause_solo_game(screen),
        Key::Char('o') if is_owner => open_owners_menu(screen),
        _ => {
            game.handle_key(key);
            None
        }
    }
}

/// In a lobby, the partner's left and right choose a team or a colour.
fn steer_partner(screen: &mut Playing, direction: Direction) -> Option<Intent> {
    let player = &mut screen.players[PARTNER];
    let snapshot = &screen.game.as_ref()?.snapshot;
    if snapshot.match_state() != Some(MatchState::Lobby) {
        return player.steer(direction, snapshot);
    }
    let step = match direction {
        Direction::Left => Step::Previous,
        Direction::Right => Step::Next,
        Direction::Up | Direction::Down => return None,
    };
    let settings = &screen.room.as_ref()?.settings;
    Some(change_side(
        snapshot.player(player.id?)?,
        step,
        snapshot,
        settings,
    ))
}

/// The menu takes the arrows, so the match waits for it.
fn open_owners_menu(screen: &mut Playing) -> Option<Intent> {
    let game = screen.game.as_ref()?;
    let must_pause = game.snapshot.match_state() == Some(MatchState::Playing);
    let menu = OverlayMenu::for_owner(game, must_pause || game.snapshot.paused)?;
    let has_paused = must_pause && !game.snapshot.paused;
    screen.overlay = Some(Overlay::Menu(OverlayMenu { has_paused, ..menu }));
    must_pause.then_some(Intent::Pause(true))
}

fn pause_solo_game(screen: &Playing) -> Option<Intent> {
    let snapshot = &screen.game.as_ref()?.snapshot;
    let can_pause = snapshot.solo && !snapshot.snakes.is_empty();
    can_pause.then_some(Intent::Pause(true))
}
