//! The lobby's list: what a player can choose before a match, and what the owner can.

use snake_protocol::{
    Colour, Direction, Intent, PlayerInfo, Settings, Team,
    settings::{RoomLimits, Setting, SettingsForm},
};

use super::overlay::Choice;
use crate::{
    app::choices::{Step, cycle, step_setting},
    input::key::Key,
    link::snapshot::Snapshot,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LobbyRow {
    #[default]
    Ready,
    Team,
    Colour,
    Start,
    Setting(&'static Setting),
    Lock,
    Remove,
    HandOver,
}

pub enum LobbyAction {
    Send(Intent),
    Choose(Choice),
}

pub struct Lobby {
    selected: LobbyRow,
    limits: &'static RoomLimits,
    /// The owner's choices so far. It runs ahead of the server, so that quick keys add up.
    form: Option<SettingsForm>,
    /// The server has yet to confirm the last of them.
    is_pending: bool,
    /// What else the last of them has changed.
    pub note: Option<String>,
}

impl Lobby {
    pub fn new(limits: &'static RoomLimits) -> Self {
        Self {
            selected: LobbyRow::default(),
            limits,
            form: None,
            is_pending: false,
            note: None,
        }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.limits);
    }

    /// Everyone is shown the settings, though only the owner can select them.
    pub fn rows(snapshot: &Snapshot, settings: &Settings) -> Vec<LobbyRow> {
        let mut rows = Vec::new();
        if let Some(you) = snapshot.your_player() {
            rows.push(LobbyRow::Ready);
            rows.push(match you.team {
                Some(_) => LobbyRow::Team,
                None => LobbyRow::Colour,
            });
        }
        rows.extend(
            SettingsForm::rows_for(settings)
                .into_iter()
                .map(LobbyRow::Setting),
        );
        // An owner who is in line is about to be given a seat.
        if snapshot.you.is_none() {
            return rows;
        }
        if snapshot.you_are_owner() {
            rows.insert(1, LobbyRow::Start);
        }
        if snapshot.you_can_hand_over() {
            rows.push(LobbyRow::HandOver);
        }
        if snapshot.you_are_owner() && !settings.solo {
            rows.extend([LobbyRow::Lock, LobbyRow::Remove]);
        }
        rows
    }

    fn selectable_rows(snapshot: &Snapshot, settings: &Settings) -> Vec<LobbyRow> {
        let mut rows = Self::rows(snapshot, settings);
        rows.retain(|row| snapshot.you_are_owner() || !matches!(row, LobbyRow::Setting(_)));
        rows
    }

    /// The first row, if the one that was selected has gone. None for someone without a seat.
    pub fn selected(&self, snapshot: &Snapshot, settings: &Settings) -> Option<LobbyRow> {
        let rows = Self::selectable_rows(snapshot, settings);
        let kept = rows.iter().find(|&&row| row == self.selected);
        kept.or(rows.first()).copied()
    }

    pub fn on_settings(&mut self, settings: &Settings) {
        if self.form.as_ref().is_some_and(|form| form.shows(settings)) {
            self.is_pending = false;
        } else if !self.is_pending {
            // Someone else has changed them.
            self.form = None;
        }
    }

    pub fn on_refused(&mut self) {
        self.form = None;
        self.is_pending = false;
    }

    pub fn handle_key(
        &mut self,
        key: Key,
        snapshot: &Snapshot,
        settings: &Settings,
    ) -> Option<LobbyAction> {
        let you = snapshot.your_player()?;
        let row = self.selected(snapshot, settings)?;
        let is_locked = snapshot.match_status.as_ref()?.locked;
        let intent = match (key, row) {
            (Key::Arrow(Direction::Up), _) => {
                return self.select(Step::Previous, snapshot, settings);
            }
            (Key::Arrow(Direction::Down) | Key::Tab, _) => {
                return self.select(Step::Next, snapshot, settings);
            }
            (Key::Char('r' | ' '), _) | (Key::Enter | Key::Arrow(_), LobbyRow::Ready) => {
                Intent::Ready(!you.ready)
            }
            (Key::Enter, LobbyRow::Start) => Intent::Start,
            (Key::Enter, LobbyRow::Remove) => {
                return Some(LobbyAction::Choose(Choice::WhomToRemove));
            }
            (Key::Enter, LobbyRow::HandOver) => return Some(LobbyAction::Choose(Choice::NewOwner)),
            (Key::Enter | Key::Arrow(_), LobbyRow::Lock) => Intent::Lock(!is_locked),
            (Key::Arrow(Direction::Left), _) => {
                self.change(row, Step::Previous, you, snapshot, settings)?
            }
            (Key::Arrow(Direction::Right) | Key::Enter, _) => {
                self.change(row, Step::Next, you, snapshot, settings)?
            }
            _ => return None,
        };
        Some(LobbyAction::Send(intent))
    }

    fn select(
        &mut self,
        step: Step,
        snapshot: &Snapshot,
        settings: &Settings,
    ) -> Option<LobbyAction> {
        let rows = Self::selectable_rows(snapshot, settings);
        self.selected = cycle(&rows, &self.selected(snapshot, settings)?, step);
        None
    }

    fn change(
        &mut self,
        row: LobbyRow,
        step: Step,
        you: &PlayerInfo,
        snapshot: &Snapshot,
        settings: &Settings,
    ) -> Option<Intent> {
        match row {
            LobbyRow::Team | LobbyRow::Colour => Some(change_side(you, step, snapshot, settings)),
            LobbyRow::Setting(setting) => self.change_setting(setting, step, snapshot, settings),
            LobbyRow::Ready
            | LobbyRow::Start
            | LobbyRow::Lock
            | LobbyRow::Remove
            | LobbyRow::HandOver => None,
        }
    }

    fn change_setting(
        &mut self,
        setting: &Setting,
        step: Step,
        snapshot: &Snapshot,
        settings: &Settings,
    ) -> Option<Intent> {
        let form = self
            .form
            .get_or_insert_with(|| SettingsForm::for_open_room(settings.clone(), self.limits));
        let before = form.options();
        form.seats_taken = snapshot.players.iter().filter(|player| !player.bot).count() as u16;
        self.note = step_setting(form, setting, step);
        if form.options() == before {
            return None;
        }
        self.is_pending = true;
        Some(Intent::Set(form.options()))
    }
}

/// Asks for the next team, or in a room without teams, the next colour.
pub fn change_side(
    you: &PlayerInfo,
    step: Step,
    snapshot: &Snapshot,
    settings: &Settings,
) -> Intent {
    let Some(team) = you.team else {
        return Intent::Colour(next_free_colour(you, snapshot, step));
    };
    let teams: Vec<Team> = Team::all(settings.teams.max(1)).collect();
    Intent::Team(cycle(&teams, &team, step))
}

/// If all are taken this is simply the next, and the server says whether that can be had.
fn next_free_colour(you: &PlayerInfo, snapshot: &Snapshot, step: Step) -> Colour {
    let is_taken = |colour| {
        let mut others = snapshot.players.iter().filter(|player| player.id != you.id);
        others.any(|player| player.colour == colour)
    };
    let mut colours = Colour::ALL.to_vec();
    colours.retain(|&colour| colour == you.colour || !is_taken(colour));
    if colours.len() == 1 {
        colours = Colour::ALL.to_vec();
    }
    cycle(&colours, &you.colour, step)
}
