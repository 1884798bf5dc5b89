//! The screen of a live game, for a player or a spectator, and how it follows what the server says.

use snake_protocol::{
    Join, MAIN_ROOM, RoomInfo, Target, Text, WebPage,
    settings::{RoomLimits, name_settings},
};

use super::{
    chat_box::ChatBox,
    commands_sent::CommandsSent,
    dialog::Dialog,
    game_view::GameView,
    invitation::Invitation,
    lobby::Lobby,
    narration::describe_mismatch,
    notices::Notices,
    prediction::{Prediction, Predictor},
    second_player::SecondPlayer,
};
use crate::{
    link::{Event, LinkId, LinkStatus},
    snapshot::{Snapshot, is_server_bot},
};

/// For someone who is called back from another game to stop steering.
const FRAMES_TO_NOTICE: u32 = 15;

pub struct PlayScreen {
    pub link: LinkId,
    pub request: Join,
    pub second: Option<SecondPlayer>,
    /// It is a game against bots, to pass the time until another room has company or a seat.
    pub is_pastime: bool,
    pub(super) sent: CommandsSent,
    pub(super) frames_since_sending: u32,
    /// Until then, the arrows do nothing in a lobby.
    pub(super) frames_to_notice: u32,
    pub room: Option<RoomInfo>,
    /// None until the first frame.
    pub game: Option<GameView>,
    pub predictor: Predictor,
    pub link_status: LinkStatus,
    pub notices: Notices,
    pub dialog: Option<Dialog>,
    pub(super) has_paused_for_menu: bool,
    pub chat: ChatBox,
    pub lobby: Lobby,
    /// None if nobody else could join.
    pub invitation: Option<Invitation>,
    pub web_page: Option<WebPage>,
    /// A snake has been asked for and has not come yet.
    pub awaits_snake: bool,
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
                self.show_notice(format!("{name}: {}", name_settings(why, "")));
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
        // It may be a copy of the room that was asked for.
        if let Some(second) = &mut self.second
            && let Target::Shared { name, .. } = &mut second.request.room
        {
            name.clone_from(&room.name);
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
        Some(
            self.invitation
                .as_ref()?
                .command(&room.name, self.is_in_full_room()),
        )
    }

    /// The address that brings a browser to this room.
    pub fn web_link(&self) -> Option<String> {
        let room = self.room.as_ref().filter(|room| !room.settings.solo)?;
        Some(self.invitation.as_ref()?.link(
            self.web_page.as_ref()?,
            &room.name,
            self.is_in_full_room(),
        ))
    }

    /// It may be a refusal of what was sent last.
    fn on_notice(&mut self, why: &Text) {
        // In a pause there may be no frame to do this.
        self.sent.clear();
        self.lobby.on_refused();
        self.chat.on_refused();
        self.show_notice(name_settings(why, ""));
    }

    pub fn on_called_back(&mut self, why: &str) {
        self.frames_to_notice = FRAMES_TO_NOTICE;
        self.show_notice(format!("{why}, so your game against bots is over"));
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

    pub fn can_second_respawn(&self) -> bool {
        let both = self.second.as_ref().zip(self.game.as_ref());
        both.is_some_and(|(second, game)| second.can_respawn(&game.snapshot))
    }

    pub fn is_second_in_play(&self) -> bool {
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

    /// You have a seat, and a friend would have to wait for one. A match's lobby says so itself.
    pub fn is_in_full_room(&self) -> bool {
        let (Some(game), Some(room)) = (&self.game, &self.room) else {
            return false;
        };
        let clients = game
            .snapshot
            .players
            .iter()
            .filter(|one| !is_server_bot(one));
        let is_full = clients.count() >= room.settings.seats.into();
        is_full && game.snapshot.you.is_some() && !room.settings.has_matches()
    }

    pub fn is_in_line(&self) -> bool {
        let has_place = |game: &GameView| game.snapshot.personal.place_in_line.is_some();
        self.invitation.is_some() && self.game.as_ref().is_some_and(has_place)
    }

    /// To one who waits for a seat, or for company where there are no bots to play already.
    pub fn offers_bots(&self) -> bool {
        let has_bots = |game: &GameView| game.snapshot.players.len() > 1;
        let lacks_company = self.is_alone() && !self.game.as_ref().is_some_and(has_bots);
        lacks_company || (self.is_in_line() && self.second.is_none())
    }

    pub fn has_chat(&self) -> bool {
        let is_shared = self.game.as_ref().is_some_and(|game| !game.snapshot.solo);
        is_shared && self.room.as_ref().is_some_and(|room| room.has_chat)
    }
}
