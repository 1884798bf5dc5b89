//! What each key does on the screen of a live game.

use snake_protocol::{Direction, Intent, MatchState};

use super::{
    dialog::{Choice, Dialog, DialogMenu, ItemAction},
    lobby::LobbyAction,
    play::PlayScreen,
};
use crate::{
    key::{Key, Keymap},
    link::LinkId,
};

/// Between two signs that an owner is still pressing keys.
const FRAMES_BETWEEN_SIGNS: u32 = 10;

pub enum PlayAction {
    Send(Intent),
    SendForSecond(LinkId, Intent),
    PlayBots,
    Leave,
}

pub fn handle_key(screen: &mut PlayScreen, key: Key, keymap: Keymap) -> Vec<PlayAction> {
    let takes_letters = screen.chat.draft.is_some()
        || matches!(
            screen.dialog,
            Some(Dialog::Menu(_) | Dialog::ConfirmLeaving)
        );
    let is_for_both = screen.second.is_some() && !takes_letters;
    if is_for_both && let Some(direction) = keymap.direction_of_letter(key) {
        screen.dialog = None;
        let intent = steer_second(screen, direction);
        return Vec::from_iter(send_for_second(screen, intent));
    }
    let first = handle_key_for_first(screen, key, keymap);
    let intent = match (&first, keymap.translate(key)) {
        (Some(PlayAction::Send(ready @ Intent::Ready(_))), _) => Some(ready.clone()),
        (_, Key::Char('r' | ' ') | Key::Enter) if is_for_both && screen.can_second_respawn() => {
            Some(Intent::Respawn)
        }
        _ => None,
    };
    first
        .into_iter()
        .chain(send_for_second(screen, intent))
        .collect()
}

fn steer_second(screen: &mut PlayScreen, direction: Direction) -> Option<Intent> {
    let snapshot = &screen.game.as_ref()?.snapshot;
    let settings = &screen.room.as_ref()?.settings;
    screen.second.as_mut()?.steer(direction, snapshot, settings)
}

fn send_for_second(screen: &mut PlayScreen, intent: Option<Intent>) -> Option<PlayAction> {
    let second = screen.second.as_mut()?;
    let intent = intent.filter(|intent| second.sent.admit(intent))?;
    Some(PlayAction::SendForSecond(second.link, intent))
}

fn handle_key_for_first(screen: &mut PlayScreen, key: Key, keymap: Keymap) -> Option<PlayAction> {
    screen.notices.on_key();
    let action = match key {
        Key::Suspend => pause_solo_game(screen).map(PlayAction::Send),
        _ if screen.chat.draft.is_some() => type_chat(screen, key, keymap).map(PlayAction::Send),
        Key::AfterEsc(_) | Key::Pasted(_) => None,
        _ => handle_command(screen, keymap.translate(key)),
    };
    let action = action.or_else(|| sign_of_activity(screen))?;
    screen.frames_since_sending = 0;
    match &action {
        PlayAction::Send(intent) if !screen.sent.admit(intent) => None,
        _ => Some(action),
    }
}

/// An owner who presses no key loses the controls, and many keys send nothing else.
fn sign_of_activity(screen: &PlayScreen) -> Option<PlayAction> {
    let snapshot = &screen.game.as_ref()?.snapshot;
    let may_be_owner = snapshot.you_are_owner() || snapshot.has_stand_in();
    let is_due = may_be_owner && screen.frames_since_sending >= FRAMES_BETWEEN_SIGNS;
    is_due.then_some(PlayAction::Send(Intent::Active))
}

/// Letters are text here, even those that steer. The arrows still steer a snake that is in play,
/// and otherwise move the cursor.
fn type_chat(screen: &mut PlayScreen, key: Key, keymap: Keymap) -> Option<Intent> {
    let snapshot = &screen.game.as_ref()?.snapshot;
    let is_in_play = snapshot.your_snake().is_some() && !snapshot.paused;
    match key {
        Key::Arrow(direction) if is_in_play => steer(screen, direction),
        // Someone who drops a line in order to steer does not wait between the two.
        Key::AfterEsc(letter) => {
            screen.chat.handle_key(Key::Esc);
            let Key::Arrow(direction) = keymap.translate(Key::Char(letter)) else {
                return None;
            };
            steer(screen, direction)
        }
        _ => screen.chat.handle_key(key).map(Intent::Say),
    }
}

/// Steering keys have been made arrows.
fn handle_command(screen: &mut PlayScreen, key: Key) -> Option<PlayAction> {
    let is_way_out = matches!(key, Key::Char('q') | Key::Esc);
    match screen.dialog.take() {
        Some(Dialog::Menu(menu)) => return use_menu(screen, menu, key).map(PlayAction::Send),
        Some(Dialog::ConfirmLeaving) if matches!(key, Key::Char('y') | Key::Enter) => {
            return Some(PlayAction::Leave);
        }
        // Any other key closes these, and goes on to do what it does.
        Some(Dialog::ConfirmLeaving) if is_way_out => return None,
        Some(Dialog::Help) if is_way_out || key == Key::Char('?') => return None,
        Some(Dialog::Invitation) if is_way_out || matches!(key, Key::Char('i') | Key::Enter) => {
            return None;
        }
        Some(Dialog::Help | Dialog::Invitation | Dialog::ConfirmLeaving) | None => {}
    }
    if key == Key::Char('b') && screen.offers_bots() {
        return Some(PlayAction::PlayBots);
    }
    if !is_way_out {
        return intent_for(screen, key).map(PlayAction::Send);
    }
    let snapshot = screen.game.as_ref().map(|game| &game.snapshot);
    let is_in_mid_match = snapshot.is_some_and(|snapshot| {
        snapshot.you.is_some() && snapshot.match_state() == Some(MatchState::Playing)
    });
    // The second player's keys are beside `q`.
    if is_in_mid_match || screen.is_hosting() || screen.is_second_in_play() {
        screen.dialog = Some(Dialog::ConfirmLeaving);
        return pause_solo_game(screen).map(PlayAction::Send);
    }
    Some(PlayAction::Leave)
}

fn use_menu(screen: &mut PlayScreen, mut menu: DialogMenu, key: Key) -> Option<Intent> {
    match menu.handle_key(key) {
        None => screen.dialog = Some(Dialog::Menu(menu)),
        Some(ItemAction::Send(intent)) => return Some(intent),
        Some(ItemAction::Choose(choice)) => choose(screen, choice),
        Some(ItemAction::ToggleSpeaker(name)) => screen.game.as_mut()?.toggle_speaker(name),
        Some(ItemAction::Close) if screen.has_paused_for_menu => {
            return Some(Intent::Pause(false));
        }
        Some(ItemAction::Close) => {}
    }
    None
}

fn choose(screen: &mut PlayScreen, choice: Choice) {
    let menu = screen.game.as_ref().map(match choice {
        Choice::WhomToRemove => DialogMenu::for_removing,
        Choice::NewOwner => DialogMenu::for_handing_over,
    });
    screen.dialog = menu.map(Dialog::Menu);
}

fn intent_for(screen: &mut PlayScreen, key: Key) -> Option<Intent> {
    let game = screen.game.as_mut()?;
    match key {
        Key::Char('?') => {
            screen.dialog = Some(Dialog::Help);
            pause_solo_game(screen)
        }
        Key::Char('i') if !game.snapshot.solo && screen.invitation.is_some() => {
            screen.dialog = Some(Dialog::Invitation);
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
            screen.dialog = DialogMenu::for_hiding(game).map(Dialog::Menu);
            screen.has_paused_for_menu = false;
            if screen.dialog.is_none() {
                screen.show_notice("Nobody has said anything to hide".into());
            }
            None
        }
        _ if game.snapshot.match_state() == Some(MatchState::Lobby) => use_lobby(screen, key),
        _ => play(screen, key),
    }
}

fn open_chat(screen: &mut PlayScreen) {
    if screen.is_second_in_play() {
        screen.show_notice("Chat would take player 2's keys".into());
    } else if screen.has_chat() {
        screen.notices.clear();
        screen.chat.open();
    } else {
        screen.show_notice("This server has no chat".into());
    }
}

fn use_lobby(screen: &mut PlayScreen, key: Key) -> Option<Intent> {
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
            choose(screen, choice);
            None
        }
    }
}

fn play(screen: &mut PlayScreen, key: Key) -> Option<Intent> {
    let game = screen.game.as_mut()?;
    let snapshot = &game.snapshot;
    let is_dead = snapshot.you.is_some() && snapshot.your_snake().is_none();
    let can_respawn = is_dead && snapshot.round.is_none();
    let can_skip =
        !snapshot.you_are_alive() && snapshot.solo && !snapshot.is_timed() && !snapshot.paused;
    let can_restart = snapshot.can_restart();
    let is_owner = snapshot.you_are_owner();
    if can_restart && key == Key::Char('r') {
        game.news.clear();
    }
    match key {
        Key::Arrow(direction) => steer(screen, direction),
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

fn steer(screen: &mut PlayScreen, direction: Direction) -> Option<Intent> {
    let snapshot = &screen.game.as_ref()?.snapshot;
    let turn = screen.predictor.stamp_turn(snapshot, direction)?;
    Some(Intent::Turn(turn))
}

/// The menu takes the arrows, so the match waits for it.
fn open_owners_menu(screen: &mut PlayScreen) -> Option<Intent> {
    let game = screen.game.as_ref()?;
    let must_pause = game.snapshot.match_state() == Some(MatchState::Playing);
    let menu = DialogMenu::for_owner(game, must_pause || game.snapshot.paused)?;
    screen.dialog = Some(Dialog::Menu(menu));
    screen.has_paused_for_menu = must_pause && !game.snapshot.paused;
    must_pause.then_some(Intent::Pause(true))
}

fn pause_solo_game(screen: &PlayScreen) -> Option<Intent> {
    let snapshot = &screen.game.as_ref()?.snapshot;
    let can_pause = snapshot.solo && !snapshot.snakes.is_empty();
    can_pause.then_some(Intent::Pause(true))
}
