//! The screen of a live game, for a player or a spectator.

use snake_protocol::{
    Direction, Intent, Join, MAIN_ROOM, MatchState, RoomInfo, Target, Text, WebPage,
    settings::{RoomLimits, without_flags},
};

use super::{
    chat_box::ChatBox,
    commands_sent::CommandsSent,
    dialog::{Choice, Dialog, DialogMenu, ItemAction},
    game_view::GameView,
    invitation::Invitation,
    lobby::{Lobby, LobbyAction},
    narration::describe_mismatch,
    notices::Notices,
    prediction::{Prediction, Predictor},
    second_player::SecondPlayer,
};
use crate::{
    key::{Key, Keymap},
    link::{Event, LinkId, LinkStatus},
    snapshot::Snapshot,
};

/// Between two signs that an owner is still pressing keys.
const FRAMES_BETWEEN_SIGNS: u32 = 10;
/// For someone who is called back from another game to stop steering.
const FRAMES_TO_NOTICE: u32 = 15;

pub struct PlayScreen {
    pub link: LinkId,
    pub request: Join,
    pub second: Option<SecondPlayer>,
    /// It is a game against bots, to pass the time until someone comes to another room.
    pub is_pastime: bool,
    sent: CommandsSent,
    frames_since_sending: u32,
    /// Until then, the arrows do nothing in a lobby.
    frames_to_notice: u32,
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
    SendForSecond(LinkId, Intent),
    PlayBots,
    Leave,
}

impl PlayScreen {
    pub fn new(link: LinkId, request: Join, invitation: Option<Invitation>) -> Self {
        let is_main =
            matches!(&request.room, Target::Shared { name, .. } if name.key() == MAIN_ROOM);
        let is_offline = invitation.is_none();
        Self {
            link,
            request,
            second: None,
            is_pastime: false,
            sent: CommandsSent::default(),
            frames_since_sending: 0,
            frames_to_notice: 0,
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

    /// The first player's comes first, so that the room is made with their settings.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Join)> {
        let second = self.second.iter().filter(|_| self.room.is_some());
        let second = second.map(|second| (second.link, &second.request));
        std::iter::once((self.link, &self.request)).chain(second)
    }

    // What the server says

    /// The error is the reason why the link has ended.
    pub fn handle_event(&mut self, event: Event) -> anyhow::Result<()> {
        match event {
            Event::Joined(room) => self.on_joined(room),
            Event::Notice(why) => self.on_notice(&why),
            Event::Address(address) => self.on_address(&address),
            Event::WebPage(page) => self.web_page = Some(page),
            Event::Snapshot(snapshot) => self.show(*snapshot),
            Event::Status(status) => self.on_status(status),
            Event::NotJoined(error) | Event::Failed(error) => return Err(error),
        }
        Ok(())
    }

    /// If their link ends, the first player goes on alone.
    pub fn handle_event_for_second(&mut self, event: Event) {
        let Some(second) = &mut self.second else {
            return;
        };
        let name = second.request.name.clone();
        match event {
            Event::Snapshot(snapshot) => second.on_own_snapshot(&snapshot),
            Event::Status(status) => second.on_status(&status),
            Event::Notice(why) if self.notices.current() != Some(why.as_str()) => {
                self.show_notice(format!("{name}: {}", without_flags(why)));
            }
            Event::NotJoined(error) | Event::Failed(error) => {
                self.second = None;
                self.show_notice(format!("{name} cannot play: {error}"));
            }
            Event::Joined(_) | Event::Notice(_) | Event::Address(_) | Event::WebPage(_) => {}
        }
    }

    fn on_joined(&mut self, room: RoomInfo) {
        let is_first_time = self.room.is_none();
        // A host has no lobby to show it in.
        if is_first_time && self.is_hosting() && !room.settings.has_matches() {
            self.dialog = Some(Dialog::Invitation);
        }
        if is_first_time && let Some(text) = describe_mismatch(&self.request, &room) {
            self.show_notice(text);
        }
        self.lobby.on_settings(&room.settings);
        self.room = Some(room);
    }

    fn on_status(&mut self, status: LinkStatus) {
        // The server may come back with another page, or with none.
        if let LinkStatus::Reconnecting(_) = status {
            self.web_page = None;
        }
        self.link_status = status;
    }

    /// A loopback address would be no use to anyone else.
    fn on_address(&mut self, text: &Text) {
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
    fn on_notice(&mut self, why: &Text) {
        // In a pause there may be no frame to do this.
        self.sent.clear();
        self.lobby.on_refused();
        self.chat.on_refused();
        self.show_notice(without_flags(why));
    }

    pub fn on_called_back(&mut self) {
        self.frames_to_notice = FRAMES_TO_NOTICE;
        self.show_notice("Someone has joined you, so your game against bots is over".into());
    }

    pub fn show_notice(&mut self, text: String) {
        self.notices.push(text);
    }

    fn show(&mut self, mut snapshot: Snapshot) {
        if let Some(second) = &mut self.second {
            snapshot.second = second.id;
            // Two who are offline need a shared room, but nobody else can come to it.
            snapshot.solo |= self.invitation.is_none();
            second.reconcile(&snapshot);
        }
        self.predictor.reconcile(&snapshot);
        self.chat.on_heard(&snapshot.chat);
        self.sent.clear();
        self.frames_since_sending = self.frames_since_sending.saturating_add(1);
        self.frames_to_notice = self.frames_to_notice.saturating_sub(1);
        self.notices.on_frame(snapshot.period);
        if snapshot.you.is_none() {
            // A snake comes with a seat, unasked.
            self.awaits_snake = true;
        } else if snapshot.your_snake().is_some() {
            self.awaits_snake = false;
        }
        let predictions = self.predict(&snapshot);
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
        game.show(snapshot, &predictions);
    }

    /// The snakes of those at this keyboard, as they are drawn.
    pub fn predict(&self, snapshot: &Snapshot) -> Vec<Prediction> {
        let second = self.second.as_ref().and_then(|one| one.predict(snapshot));
        self.predictor
            .predict(snapshot)
            .into_iter()
            .chain(second)
            .collect()
    }

    // Keys

    pub fn handle_key(&mut self, key: Key, keymap: Keymap) -> Vec<PlayAction> {
        let takes_letters = self.chat.draft.is_some()
            || matches!(self.dialog, Some(Dialog::Menu(_) | Dialog::ConfirmLeaving));
        let is_for_both = self.second.is_some() && !takes_letters;
        if is_for_both && let Some(direction) = keymap.direction_of_letter(key) {
            self.dialog = None;
            let intent = self.steer_second(direction);
            return Vec::from_iter(self.send_for_second(intent));
        }
        let first = self.handle_key_for_first(key, keymap);
        let intent = match (&first, keymap.translate(key)) {
            (Some(PlayAction::Send(ready @ Intent::Ready(_))), _) => Some(ready.clone()),
            (_, Key::Char('r' | ' ') | Key::Enter) if is_for_both && self.can_second_respawn() => {
                Some(Intent::Respawn)
            }
            _ => None,
        };
        first
            .into_iter()
            .chain(self.send_for_second(intent))
            .collect()
    }

    fn steer_second(&mut self, direction: Direction) -> Option<Intent> {
        let snapshot = &self.game.as_ref()?.snapshot;
        let settings = &self.room.as_ref()?.settings;
        self.second.as_mut()?.steer(direction, snapshot, settings)
    }

    pub fn can_second_respawn(&self) -> bool {
        let both = self.second.as_ref().zip(self.game.as_ref());
        both.is_some_and(|(second, game)| second.can_respawn(&game.snapshot))
    }

    fn send_for_second(&mut self, intent: Option<Intent>) -> Option<PlayAction> {
        let second = self.second.as_mut()?;
        let intent = intent.filter(|intent| second.sent.admit(intent))?;
        Some(PlayAction::SendForSecond(second.link, intent))
    }

    fn handle_key_for_first(&mut self, key: Key, keymap: Keymap) -> Option<PlayAction> {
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
            PlayAction::Send(intent) if !self.sent.admit(intent) => None,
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
            Some(Dialog::Invitation)
                if is_way_out || matches!(key, Key::Char('i') | Key::Enter) =>
            {
                return None;
            }
            Some(Dialog::Help | Dialog::Invitation | Dialog::ConfirmLeaving) | None => {}
        }
        if key == Key::Char('b') && self.offers_bots() {
            return Some(PlayAction::PlayBots);
        }
        if !is_way_out {
            return self.intent_for(key).map(PlayAction::Send);
        }
        let snapshot = self.game.as_ref().map(|game| &game.snapshot);
        let is_in_mid_match = snapshot.is_some_and(|snapshot| {
            snapshot.you.is_some() && snapshot.match_state() == Some(MatchState::Playing)
        });
        // The second player's keys are beside `q`.
        if is_in_mid_match || self.is_hosting() || self.is_second_in_play() {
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
            Key::Char('i') if !game.snapshot.solo && self.invitation.is_some() => {
                self.dialog = Some(Dialog::Invitation);
                None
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
        if self.is_second_in_play() {
            self.show_notice("Chat would take player 2's keys".into());
        } else if self.has_chat() {
            self.notices.clear();
            self.chat.open();
        } else {
            self.show_notice("This server has no chat".into());
        }
    }

    fn use_lobby(&mut self, key: Key) -> Option<Intent> {
        if self.frames_to_notice > 0 && matches!(key, Key::Arrow(_)) {
            return None;
        }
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
        let can_skip =
            !snapshot.you_are_alive() && snapshot.solo && !snapshot.is_timed() && !snapshot.paused;
        let can_restart = snapshot.can_restart();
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

    fn is_second_in_play(&self) -> bool {
        let is_in_play = |snapshot: &Snapshot| {
            !snapshot.paused
                && snapshot
                    .second
                    .is_some_and(|id| snapshot.snake(id).is_some())
        };
        self.game
            .as_ref()
            .is_some_and(|game| is_in_play(&game.snapshot))
    }

    pub fn is_hosting(&self) -> bool {
        matches!(self.invitation, Some(Invitation::Host(_))) && !self.is_pastime
    }

    /// On a server, with nobody else in the room.
    pub fn is_alone(&self) -> bool {
        let is_alone = |game: &GameView| game.snapshot.you_are_alone();
        self.invitation.is_some()
            && self.second.is_none()
            && self.game.as_ref().is_some_and(is_alone)
    }

    /// Not where there are some to play already.
    pub fn offers_bots(&self) -> bool {
        let has_bots = |game: &GameView| game.snapshot.players.len() > 1;
        self.is_alone() && !self.game.as_ref().is_some_and(has_bots)
    }

    pub fn has_chat(&self) -> bool {
        let is_shared = self.game.as_ref().is_some_and(|game| !game.snapshot.solo);
        is_shared && self.room.as_ref().is_some_and(|room| room.has_chat)
    }
}
