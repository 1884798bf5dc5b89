//! The screen of a live game, for a player or a spectator.

use snake_protocol::{
    Direction, Intent, Join, MAIN_ROOM, MatchState, RoomInfo, Target, Text, WebPage,
    settings::{RoomLimits, without_flags},
};

use super::{
    chat_box::ChatBox,
    dialog::{Choice, Dialog, DialogMenu, ItemAction},
    game_view::GameView,
    invitation::Invitation,
    lobby::{Lobby, LobbyAction},
    narration::describe_mismatch,
    notices::Notices,
    prediction::Predictor,
};
use crate::{
    key::{Key, Keymap},
    link::LinkStatus,
    snapshot::Snapshot,
};

/// Between two signs that an owner is still pressing keys.
const FRAMES_BETWEEN_SIGNS: u32 = 10;
/// More than any hand manages, and few enough that a paste stays under the server's rate limit.
const MAX_COMMANDS_PER_FRAME: usize = 5;

pub struct PlayScreen {
    pub request: Join,
    /// All but turns, which the predictor limits.
    sent_this_frame: Vec<Intent>,
    frames_since_sending: u32,
    pub room: Option<RoomInfo>,
    /// None until the first frame.
    pub game: Option<GameView>,
    pub predictor: Predictor,
    pub link_status: LinkStatus,
    pub notices: Notices,
    pub dialog: Option<Dialog>,
    has_paused_for_menu: bool,
    pub chat: ChatBox,
    pub lobby: Lobby,
    /// None if nobody else could join.
    pub invitation: Option<Invitation>,
    pub web_page: Option<WebPage>,
    /// A snake has been asked for and has not come yet.
    pub awaits_snake: bool,
}

pub enum PlayAction {
    Send(Intent),
    Leave,
}

impl PlayScreen {
    pub fn new(request: Join, invitation: Option<Invitation>) -> Self {
        let is_main =
            matches!(&request.room, Target::Shared { name, .. } if name.key() == MAIN_ROOM);
        let is_offline = invitation.is_none();
        Self {
            request,
            sent_this_frame: Vec::new(),
            frames_since_sending: 0,
            room: None,
            game: None,
            predictor: Predictor::default(),
            link_status: LinkStatus::Connected,
            notices: Notices::default(),
            dialog: None,
            has_paused_for_menu: false,
            chat: ChatBox::default(),
            lobby: Lobby::new(RoomLimits::of(is_main || is_offline)),
            invitation,
            web_page: None,
            awaits_snake: true,
        }
    }

    // What the server says

    pub fn on_joined(&mut self, room: RoomInfo) {
        let is_first_time = self.room.is_none();
        if is_first_time && let Some(text) = describe_mismatch(&self.request, &room) {
            self.show_notice(text);
        }
        self.lobby.on_settings(&room.settings);
        self.room = Some(room);
    }

    pub fn on_status(&mut self, status: LinkStatus) {
        // The server may come back with another page, or with none.
        if let LinkStatus::Reconnecting(_) = status {
            self.web_page = None;
        }
        self.link_status = status;
    }

    /// A loopback address would be no use to anyone else.
    pub fn on_address(&mut self, text: &Text) {
        if let Some(Invitation::Client(address)) = &mut self.invitation
            && let Ok(better) = text.as_str().parse()
        {
            *address = better;
        }
    }

    /// The command that brings another terminal to this room.
    pub fn join_command(&self) -> Option<String> {
        let room = self.room.as_ref().filter(|room| !room.settings.solo)?;
        Some(self.invitation.as_ref()?.command(&room.name))
    }

    /// The address that brings a browser to this room.
    pub fn web_link(&self) -> Option<String> {
        let room = self.room.as_ref().filter(|room| !room.settings.solo)?;
        Some(
            self.invitation
                .as_ref()?
                .link(self.web_page.as_ref()?, &room.name),
        )
    }

    /// It may be a refusal of what was sent last.
    pub fn on_notice(&mut self, why: &Text) {
        // In a pause there may be no frame to do this.
        self.sent_this_frame.clear();
        self.lobby.on_refused();
        self.chat.on_refused();
        self.show_notice(without_flags(why));
    }

    pub fn show_notice(&mut self, text: String) {
        self.notices.push(text);
    }

    pub fn show(&mut self, snapshot: Snapshot) {
        self.predictor.reconcile(&snapshot);
        self.chat.on_heard(&snapshot.chat);
        self.sent_this_frame.clear();
        self.frames_since_sending = self.frames_since_sending.saturating_add(1);
        self.notices.on_frame(snapshot.period);
        if snapshot.you.is_none() {
            // A snake comes with a seat, unasked.
            self.awaits_snake = true;
        } else if snapshot.your_snake().is_some() {
            self.awaits_snake = false;
        }
        let Some(game) = &mut self.game else {
            self.game = Some(GameView::new(snapshot));
            return;
        };
        if game.snapshot.match_state() != snapshot.match_state() {
            // What was open was about a screen that has gone, and would take the steering keys.
            self.dialog = None;
            self.has_paused_for_menu = false;
            self.lobby.reset();
        }
        let prediction = self.predictor.predict(&snapshot);
        game.show(snapshot, prediction.as_ref());
    }

    // Keys

    pub fn handle_key(&mut self, key: Key, keymap: Keymap) -> Option<PlayAction> {
        self.notices.on_key();
        let action = match key {
            Key::Suspend => self.pause_solo_game().map(PlayAction::Send),
            _ if self.chat.draft.is_some() => self.type_chat(key, keymap).map(PlayAction::Send),
            Key::AfterEsc(_) | Key::Pasted(_) => None,
            _ => self.handle_command(keymap.translate(key)),
        };
        let action = action.or_else(|| self.sign_of_activity())?;
        self.frames_since_sending = 0;
        match &action {
            PlayAction::Send(intent) if !self.may_send(intent) => None,
            _ => Some(action),
        }
    }

    /// An owner who presses no key loses the controls, and many keys send nothing else.
    fn sign_of_activity(&self) -> Option<PlayAction> {
        let snapshot = &self.game.as_ref()?.snapshot;
        let may_be_owner = snapshot.you_are_owner() || snapshot.has_stand_in();
        let is_due = may_be_owner && self.frames_since_sending >= FRAMES_BETWEEN_SIGNS;
        is_due.then_some(PlayAction::Send(Intent::Active))
    }

    fn may_send(&mut self, intent: &Intent) -> bool {
        if let Intent::Turn(_) = intent {
            return true;
        }
        let is_repeat = self.sent_this_frame.last() == Some(intent);
        if is_repeat || self.sent_this_frame.len() == MAX_COMMANDS_PER_FRAME {
            return false;
        }
        self.sent_this_frame.push(intent.clone());
        true
    }

    /// Letters are text here, even those that steer. The arrows still steer a snake that is in play,
    /// and otherwise move the cursor.
    fn type_chat(&mut self, key: Key, keymap: Keymap) -> Option<Intent> {
        let snapshot = &self.game.as_ref()?.snapshot;
        let is_in_play = snapshot.your_snake().is_some() && !snapshot.paused;
        match key {
            Key::Arrow(direction) if is_in_play => self.steer(direction),
            // Someone who drops a line in order to steer does not wait between the two.
            Key::AfterEsc(letter) => {
                self.chat.handle_key(Key::Esc);
                let Key::Arrow(direction) = keymap.translate(Key::Char(letter)) else {
                    return None;
                };
                self.steer(direction)
            }
            _ => self.chat.handle_key(key).map(Intent::Say),
        }
    }

    /// Steering keys have been made arrows.
    fn handle_command(&mut self, key: Key) -> Option<PlayAction> {
        let is_way_out = matches!(key, Key::Char('q') | Key::Esc);
        match self.dialog.take() {
            Some(Dialog::Menu(menu)) => return self.use_menu(menu, key).map(PlayAction::Send),
            Some(Dialog::ConfirmLeaving) if matches!(key, Key::Char('y') | Key::Enter) => {
                return Some(PlayAction::Leave);
            }
            // Any other key closes these, and goes on to do what it does.
            Some(Dialog::ConfirmLeaving) if is_way_out => return None,
            Some(Dialog::Help) if is_way_out || key == Key::Char('?') => return None,
            Some(Dialog::Help | Dialog::ConfirmLeaving) | None => {}
        }
        if !is_way_out {
            return self.intent_for(key).map(PlayAction::Send);
        }
        let snapshot = self.game.as_ref().map(|game| &game.snapshot);
        let is_in_mid_match = snapshot.is_some_and(|snapshot| {
            snapshot.you.is_some() && snapshot.match_state() == Some(MatchState::Playing)
        });
        if is_in_mid_match {
            self.dialog = Some(Dialog::ConfirmLeaving);
            return self.pause_solo_game().map(PlayAction::Send);
        }
        Some(PlayAction::Leave)
    }

    fn use_menu(&mut self, mut menu: DialogMenu, key: Key) -> Option<Intent> {
        match menu.handle_key(key) {
            None => self.dialog = Some(Dialog::Menu(menu)),
            Some(ItemAction::Send(intent)) => return Some(intent),
            Some(ItemAction::Choose(choice)) => self.choose(choice),
            Some(ItemAction::Close) if self.has_paused_for_menu => {
                return Some(Intent::Pause(false));
            }
            Some(ItemAction::Close) => {}
        }
        None
    }

    fn choose(&mut self, choice: Choice) {
        let menu = self.game.as_ref().map(match choice {
            Choice::WhomToRemove => DialogMenu::for_removing,
            Choice::NewOwner => DialogMenu::for_handing_over,
        });
        self.dialog = menu.map(Dialog::Menu);
    }

    fn intent_for(&mut self, key: Key) -> Option<Intent> {
        let game = self.game.as_mut()?;
        match key {
            Key::Char('?') => {
                self.dialog = Some(Dialog::Help);
                self.pause_solo_game()
            }
            Key::Char('t') if !game.snapshot.solo => {
                self.open_chat();
                None
            }
            Key::Char('m') if !game.snapshot.solo => {
                game.hides_chat = !game.hides_chat;
                let text = if game.hides_chat {
                    "Chat is hidden; m shows it again"
                } else {
                    "Chat is shown"
                };
                self.show_notice(text.into());
                None
            }
            _ if game.snapshot.match_state() == Some(MatchState::Lobby) => self.use_lobby(key),
            _ => self.play(key),
        }
    }

    fn open_chat(&mut self) {
        if self.has_chat() {
            self.notices.clear();
            self.chat.open();
        } else {
            self.show_notice("This server has no chat".into());
        }
    }

    fn use_lobby(&mut self, key: Key) -> Option<Intent> {
        let snapshot = &self.game.as_ref()?.snapshot;
        let settings = &self.room.as_ref()?.settings;
        self.notices.clear();
        let action = self.lobby.handle_key(key, snapshot, settings)?;
        if let Some(note) = self.lobby.note.take() {
            self.show_notice(note);
        }
        match action {
            LobbyAction::Send(intent) => Some(intent),
            LobbyAction::Choose(choice) => {
                self.choose(choice);
                None
            }
        }
    }

    fn play(&mut self, key: Key) -> Option<Intent> {
        let game = self.game.as_mut()?;
        let snapshot = &game.snapshot;
        let is_dead = snapshot.you.is_some() && snapshot.your_snake().is_none();
        let can_respawn = is_dead && snapshot.round.is_none();
        let can_skip = is_dead && snapshot.solo && !snapshot.is_timed() && !snapshot.paused;
        let can_restart = snapshot.solo && snapshot.match_status.is_none();
        let is_owner = snapshot.you_are_owner();
        if can_restart && key == Key::Char('r') {
            game.news.clear();
        }
        match key {
            Key::Arrow(direction) => self.steer(direction),
            Key::Char('r' | ' ') | Key::Enter if can_respawn || can_skip => {
                self.awaits_snake = true;
                Some(Intent::Respawn)
            }
            Key::Char('r') if can_restart => Some(Intent::Respawn),
            Key::Char('p' | ' ') | Key::Enter if snapshot.paused && (snapshot.solo || is_owner) => {
                Some(Intent::Pause(false))
            }
            Key::Char('p') if is_owner => Some(Intent::Pause(true)),
            Key::Char('p') => self.pause_solo_game(),
            Key::Char('o') if is_owner => self.open_owners_menu(),
            _ => {
                game.handle_key(key);
                None
            }
        }
    }

    fn steer(&mut self, direction: Direction) -> Option<Intent> {
        let snapshot = &self.game.as_ref()?.snapshot;
        let turn = self.predictor.stamp_turn(snapshot, direction)?;
        Some(Intent::Turn(turn))
    }

    /// The menu takes the arrows, so the match waits for it.
    fn open_owners_menu(&mut self) -> Option<Intent> {
        let game = self.game.as_ref()?;
        let must_pause = game.snapshot.match_state() == Some(MatchState::Playing);
        let menu = DialogMenu::for_owner(game, must_pause || game.snapshot.paused)?;
        self.dialog = Some(Dialog::Menu(menu));
        self.has_paused_for_menu = must_pause && !game.snapshot.paused;
        must_pause.then_some(Intent::Pause(true))
    }

    fn pause_solo_game(&self) -> Option<Intent> {
        let snapshot = &self.game.as_ref()?.snapshot;
        let can_pause = snapshot.solo && !snapshot.snakes.is_empty();
        can_pause.then_some(Intent::Pause(true))
    }

    pub fn has_chat(&self) -> bool {
        let room = self.room.as_ref();
        room.is_some_and(|room| room.has_chat && !room.settings.solo)
    }
}
