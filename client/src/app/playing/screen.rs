//! The screen of a live game, for a player or a spectator, and how it follows what the server says.

use snake_protocol::{
    Join, MAIN_ROOM, RoomInfo, Target, Text, Tick, WebPage, number_of_copy,
    settings::{RoomLimits, name_settings},
};

use super::{
    chat_box::ChatBox, lobby::Lobby, local_player::LocalPlayer, notices::Notices, overlay::Overlay,
};
use crate::{
    app::{
        game::{
            action_replay::ActionReplay, game_view::GameView, narration::describe_mismatch,
            prediction::Prediction,
        },
        invitation::Invitation,
    },
    link::{
        Event, LinkId, LinkStatus,
        snapshot::{Snapshot, is_server_bot},
    },
};

/// Someone who is called back from another game gets this long to stop steering.
const FRAMES_TO_NOTICE: u32 = 15;

pub struct Playing {
    /// There is always a first player, and the screen is drawn from their link.
    pub players: Vec<LocalPlayer>,
    pub overlay: Option<Overlay>,
    /// It is a game against bots, to pass the time until another room has company or a seat.
    pub is_pastime: bool,
    pub(super) frames_since_sending: u32,
    /// For this many more frames, the arrows do nothing in a lobby.
    pub(super) frames_to_notice: u32,
    pub room: Option<RoomInfo>,
    /// The game is here from the first frame.
    pub game: Option<GameView>,
    pub replay: ActionReplay,
    pub link_status: LinkStatus,
    pub notices: Notices,
    pub chat: ChatBox,
    pub lobby: Lobby,
    /// There is no invitation if nobody else could join.
    pub invitation: Option<Invitation>,
    pub web_page: Option<WebPage>,
    ssh_port: Option<u16>,
    /// This says which bots have just been beaten, until the next game starts.
    pub victory: Option<String>,
    /// A snake has been asked for and has not come yet.
    pub awaits_snake: bool,
}

impl Playing {
    pub fn new(players: Vec<LocalPlayer>, invitation: Option<Invitation>) -> Self {
        let is_main = matches!(&players[0].request.room, Target::Shared { name, .. } if name.key() == MAIN_ROOM);
        let is_offline = invitation.is_none();
        Self {
            players,
            overlay: None,
            is_pastime: false,
            frames_since_sending: 0,
            frames_to_notice: 0,
            room: None,
            game: None,
            replay: ActionReplay::default(),
            link_status: LinkStatus::Connected,
            notices: Notices::default(),
            chat: ChatBox::default(),
            lobby: Lobby::new(RoomLimits::of(is_main || is_offline)),
            invitation,
            web_page: None,
            ssh_port: None,
            victory: None,
            awaits_snake: true,
        }
    }

    pub fn first(&self) -> &LocalPlayer {
        &self.players[0]
    }

    pub fn partners(&self) -> &[LocalPlayer] {
        &self.players[1..]
    }

    pub fn snapshot(&self) -> Option<&Snapshot> {
        Some(&self.game.as_ref()?.snapshot)
    }

    /// The others wait until the first player is in, so that the room is made with their settings.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Join)> {
        let count = self.room.as_ref().map_or(1, |_| self.players.len());
        let players = self.players.iter().take(count);
        players.map(|player| (player.link, &player.request))
    }

    /// The error is the reason why the first player's link has ended.
    pub fn handle_event(&mut self, link: LinkId, event: Event) -> anyhow::Result<()> {
        let Some(index) = self.players.iter().position(|player| player.link == link) else {
            return Ok(());
        };
        if let Event::Snapshot(snapshot) = &event {
            self.players[index].on_own_snapshot(snapshot);
        }
        if let Event::MoveOn(tick) = event
            && index == self.pacer()
        {
            self.move_on(tick);
        }
        if index > 0 {
            self.handle_partners_event(index, event);
            return Ok(());
        }
        match event {
            Event::Joined(room) => self.on_joined(room),
            Event::Notice(why) => self.on_notice(&why),
            Event::Address(address) => self.on_address(&address),
            Event::WebPage(page) => self.web_page = Some(page),
            Event::SshPort(port) => self.ssh_port = Some(port),
            Event::MoveOn(_) => {}
            Event::Snapshot(snapshot) => self.show(*snapshot),
            Event::Status(status) => self.on_status(status),
            Event::NotJoined(error) | Event::Failed(error) => return Err(error),
        }
        Ok(())
    }

    /// If a partner's link ends, the first player goes on without them.
    fn handle_partners_event(&mut self, index: usize, event: Event) {
        let name = self.players[index].request.name.clone();
        match event {
            // A room that has closed meanwhile may give their id to someone else.
            Event::Status(LinkStatus::Reconnecting(_)) => self.players[index].id = None,
            Event::Notice(why) if self.notices.current() != Some(why.as_str()) => {
                self.show_notice(format!("{name}: {}", name_settings(why, "")));
            }
            Event::NotJoined(error) | Event::Failed(error) => {
                self.players.remove(index);
                self.show_notice(format!("{name} cannot play: {error}"));
            }
            _ => {}
        }
    }

    fn on_joined(&mut self, room: RoomInfo) {
        let is_first_time = self.room.is_none();
        // A host has no lobby to show it in.
        if is_first_time && self.is_hosting() && !room.settings.has_matches() {
            self.overlay = Some(Overlay::Invitation);
        }
        if is_first_time && let Some(text) = describe_mismatch(&self.first().request, &room) {
            self.show_notice(text);
        }
        // It may be a copy of the room that was asked for.
        for partner in &mut self.players[1..] {
            if let Target::Shared { name, .. } = &mut partner.request.room {
                name.clone_from(&room.name);
            }
        }
        self.lobby.on_settings(&room.settings);
        self.room = Some(room);
    }

    fn on_status(&mut self, status: LinkStatus) {
        // The server may come back with another page, or with none.
        if let LinkStatus::Reconnecting(_) = status {
            self.web_page = None;
            self.ssh_port = None;
        }
        self.link_status = status;
    }

    /// A loopback address would be no use to anyone else.
    fn on_address(&mut self, text: &Text) {
        if let Some(Invitation::Client(address) | Invitation::Host(address)) = &mut self.invitation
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

    /// The command that brings a terminal that has nothing installed, unless that is the usual one.
    pub fn ssh_command(&self) -> Option<String> {
        let room = self.room.as_ref().filter(|room| !room.settings.solo)?;
        let invitation = self.invitation.as_ref()?.by_ssh(self.ssh_port?)?;
        Some(invitation.command(&room.name, self.is_in_full_room()))
    }

    /// Lists the ways for other terminals to join.
    pub fn join_commands(&self) -> Vec<String> {
        self.join_command()
            .into_iter()
            .chain(self.ssh_command())
            .collect()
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

    /// A notice may be a refusal of what was sent last.
    fn on_notice(&mut self, why: &Text) {
        // In a pause there may be no frame to do this.
        self.players[0].sent.clear();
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
        snapshot.partners = self.partners().iter().filter_map(|one| one.id).collect();
        // Two who are offline need a shared room, but nobody else can come to it.
        snapshot.solo |= self.players.len() > 1 && self.invitation.is_none();
        for player in &mut self.players {
            player.reconcile(&snapshot);
        }
        self.chat.on_heard(&snapshot.chat);
        self.frames_since_sending = self.frames_since_sending.saturating_add(1);
        self.frames_to_notice = self.frames_to_notice.saturating_sub(1);
        self.notices.on_frame(snapshot.period);
        if snapshot.you.is_none() {
            // A snake comes with a seat, unasked.
            self.awaits_snake = true;
        } else if snapshot.your_snake().is_some() {
            self.awaits_snake = false;
        }
        if snapshot.outcome.is_none() && snapshot.your_snake().is_some_and(|snake| snake.score == 0)
        {
            self.victory = None;
        }
        self.replay.follow(&snapshot);
        let predictions = self.predict(&snapshot);
        let Some(game) = &mut self.game else {
            self.game = Some(GameView::new(snapshot));
            return;
        };
        if game.snapshot.match_state() != snapshot.match_state() {
            // What was open was about a screen that has gone, and would take the steering keys.
            self.overlay = None;
            self.lobby.reset();
        }
        game.show(snapshot, &predictions);
    }

    /// The snakes of this keyboard move on together, by the link of the first player who has one.
    fn pacer(&self) -> usize {
        let has_snake =
            |one: &LocalPlayer| self.snapshot().and_then(|now| one.snake(now)).is_some();
        self.players.iter().position(has_snake).unwrap_or(0)
    }

    fn move_on(&mut self, tick: Tick) {
        for player in &mut self.players {
            player.move_on(tick);
        }
        let yours = self
            .snapshot()
            .map(|now| self.predict(now))
            .unwrap_or_default();
        if let Some(GameView {
            happenings,
            snapshot,
            ..
        }) = &mut self.game
        {
            happenings.update_steps(snapshot, snapshot, &yours);
        }
    }

    /// The tick at which your snake is drawn, or without one, the others.
    pub fn drawn_tick(&self) -> Option<Tick> {
        let shown = self.snapshot()?;
        let pacer = &self.players[self.pacer()];
        Some(pacer.drawn_tick(shown).unwrap_or(shown.tick))
    }

    /// The snakes of those at this keyboard, as they are drawn.
    pub fn predict(&self, snapshot: &Snapshot) -> Vec<Prediction> {
        let players = self.players.iter();
        players.filter_map(|one| one.predict(snapshot)).collect()
    }

    pub fn is_partner_in_play(&self) -> bool {
        let snapshot = self.snapshot().filter(|snapshot| !snapshot.paused);
        snapshot.is_some_and(|shown| self.partners().iter().any(|one| one.snake(shown).is_some()))
    }

    pub fn is_hosting(&self) -> bool {
        matches!(self.invitation, Some(Invitation::Host(_))) && !self.is_pastime
    }

    /// A host who has guests is asked once. Returns false if there is nothing to ask.
    pub fn ask_before_quitting(&mut self) -> bool {
        let has_been_asked = matches!(self.overlay, Some(Overlay::ConfirmQuitting));
        let has_guests = self.is_hosting() && self.game.is_some() && !self.is_alone();
        self.overlay = Some(Overlay::ConfirmQuitting);
        self.chat.draft = None;
        has_guests && !has_been_asked
    }

    /// Whether you are on a server, with nobody else in the room.
    pub fn is_alone(&self) -> bool {
        self.invitation.is_some()
            && self.partners().is_empty()
            && self.snapshot().is_some_and(Snapshot::you_are_alone)
    }

    /// You have a seat, and a friend would have to wait for one. A match's lobby says so itself.
    pub fn is_in_full_room(&self) -> bool {
        let (Some(snapshot), Some(room)) = (self.snapshot(), &self.room) else {
            return false;
        };
        let clients = snapshot.players.iter().filter(|one| !is_server_bot(one));
        let is_full = clients.count() >= room.settings.seats.into();
        is_full && snapshot.you.is_some() && !room.settings.has_matches()
    }

    pub fn is_in_line(&self) -> bool {
        self.invitation.is_some() && self.first().place_in_line.is_some()
    }

    /// A game against bots is offered to someone who waits for a seat, or for company where there
    /// are no bots already.
    pub fn offers_bots(&self) -> bool {
        let has_bots = self.snapshot().is_some_and(|now| now.players.len() > 1);
        (self.is_alone() && !has_bots) || (self.is_in_line() && self.partners().is_empty())
    }

    /// Someone who waits in a copy of `main` can have a seat in another.
    pub fn offers_another_room(&self) -> bool {
        let room = self.room.as_ref();
        self.is_in_line() && room.is_some_and(|room| number_of_copy(&room.name).is_some())
    }

    pub fn has_chat(&self) -> bool {
        let is_shared = self.snapshot().is_some_and(|snapshot| !snapshot.solo);
        is_shared && self.room.as_ref().is_some_and(|room| room.has_chat)
    }
}
