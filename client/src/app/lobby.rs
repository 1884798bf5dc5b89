//! The lobby's list: what a player can choose before a match, and what the owner can.

use snake_protocol::{Colour, Direction, Intent, Player, RoomOptions, Settings, Team};

use super::{
    choices::{Step, cycle},
    fields::{Field, current_map},
};
use crate::{key::Key, snapshot::Snapshot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LobbyRow {
    #[default]
    Ready,
    Team,
    Colour,
    Start,
    Setting(Field),
    Lock,
    Remove,
}

pub enum LobbyAction {
    Send(Intent),
    ChooseWhomToRemove,
}

#[derive(Default)]
pub struct Lobby {
    selected: LobbyRow,
    /// The settings last asked for and not yet confirmed, so that quick keys add up.
    asked_for: Option<Settings>,
}

impl Lobby {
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
        rows.extend(Field::all_for(settings).into_iter().map(LobbyRow::Setting));
        if snapshot.you_are_owner() {
            rows.insert(1, LobbyRow::Start);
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
        self.asked_for.take_if(|asked_for| asked_for == settings);
    }

    pub fn on_refused(&mut self) {
        self.asked_for = None;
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
            (Key::Enter, LobbyRow::Remove) => return Some(LobbyAction::ChooseWhomToRemove),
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
        you: &Player,
        snapshot: &Snapshot,
        settings: &Settings,
    ) -> Option<Intent> {
        match row {
            LobbyRow::Team => {
                let teams: Vec<Team> = Team::all(settings.teams.max(1)).collect();
                Some(Intent::Team(cycle(&teams, &you.team?, step)))
            }
            LobbyRow::Colour => Some(Intent::Colour(next_free_colour(you, snapshot, step))),
            LobbyRow::Setting(field) => self.change_setting(field, step, settings),
            LobbyRow::Ready | LobbyRow::Start | LobbyRow::Lock | LobbyRow::Remove => None,
        }
    }

    fn change_setting(&mut self, field: Field, step: Step, settings: &Settings) -> Option<Intent> {
        let current = self.asked_for.clone().unwrap_or_else(|| settings.clone());
        let next = field.step(&current, step);
        if next == current || !next.has_matches() {
            return None;
        }
        self.asked_for = Some(next.clone());
        Some(Intent::Set(RoomOptions {
            teams: Some(next.teams),
            map: Some(current_map(&next)),
            ..next.into()
        }))
    }
}

/// If all are taken, simply the next, and the server says whether that can be had.
fn next_free_colour(you: &Player, snapshot: &Snapshot, step: Step) -> Colour {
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
