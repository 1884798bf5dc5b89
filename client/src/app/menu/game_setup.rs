//! What the menu's choices come to: the settings of each game that it can start.

use snake_protocol::{
    Mode, Name, RoomOptions, Settings,
    settings::{
        BOT_LEVEL, HOST_ROOM, MAP, PARTY, RoomLimits, SIZE, Setting, SettingsForm, TICK_MS, WRAP,
    },
};

use super::solo_games::SoloGame;
use crate::app::{
    choices::{Step, step_setting},
    options::AppOptions,
    preferences::Preferences,
};

/// If a mode was asked for, the menu's Host makes a match of this many wins instead of a party.
const HOSTED_FIRST_TO: u16 = 3;
const HOSTED_SEATS: u16 = 32;

pub struct GameSetup {
    /// Every game has these settings, apart from its mode, seats and bots.
    pub settings: Settings,
    pub second_player: Option<Name>,
    /// Whether two players have bots beside them.
    pub has_bots: bool,
    pub limits: &'static RoomLimits,
    /// The options that the command line gave.
    asked_for: RoomOptions,
    /// Host goes by the settings that its room last had.
    last_hosted: Option<Settings>,
}

impl GameSetup {
    /// What was asked for on the command line outranks what is remembered.
    pub fn new(options: &AppOptions, remembered: &Preferences) -> Self {
        let asked_for = options.room.clone();
        let remembered_options = RoomOptions {
            tick_ms: remembered.tick_ms,
            size: remembered.size,
            wrap: remembered.wrap,
            bot_level: remembered.bot_level,
            ..RoomOptions::default()
        };
        let map = remembered.map.clone();
        let remembered_map = RoomOptions {
            map: map.filter(|map| map.layout().is_some() && asked_for.size.is_none()),
            ..RoomOptions::default()
        };
        let mut settings = Settings::default();
        // A mode, and the matches that a party brings, belong to one game and not to all.
        let for_any_mode = RoomOptions {
            mode: None,
            ..asked_for.clone()
        };
        for layer in [&remembered_options, &remembered_map, &for_any_mode] {
            settings = layer.applied_to(&settings);
        }
        let is_still_possible = |hosted: &&RoomOptions| {
            let has_its_map = hosted.map.as_ref().is_none_or(|map| map.layout().is_some());
            has_its_map && asked_for == RoomOptions::default()
        };
        let last_hosted = remembered.hosted.as_ref().filter(is_still_possible);
        Self {
            last_hosted: last_hosted.map(|hosted| hosted.applied_to(&Settings::default())),
            settings,
            second_player: options.second_player.clone(),
            has_bots: true,
            limits: RoomLimits::of(options.invitation.is_none()),
            asked_for,
        }
    }

    pub fn options_for(&self, game: &SoloGame) -> RoomOptions {
        RoomOptions {
            seats: None,
            bots: Some(self.bots_for(game)),
            ..self.settings_for(&game.mode).into()
        }
    }

    /// The settings of the room in which one player would play a game.
    pub fn solo_settings(&self, game: &SoloGame) -> Settings {
        Settings {
            solo: true,
            bots: self.bots_for(game),
            ..self.settings_for(&game.mode)
        }
    }

    pub fn hosted_match(&self) -> RoomOptions {
        if let Some(settings) = &self.last_hosted {
            return settings.clone().into();
        }
        let asked_for = &self.asked_for;
        let party = self.settings_for(&Mode::Party);
        let settings = match &asked_for.mode {
            Some(mode) => self.settings_for(mode),
            None if asked_for.map.is_none() && party.size == self.settings.size => party,
            None => self.settings_for(&Mode::Royale),
        };
        let first_to = if settings.has_matches() {
            settings.first_to
        } else {
            HOSTED_FIRST_TO
        };
        let seats = settings.max_seats().min(HOSTED_SEATS);
        let hall = asked_for.applied_to(&Settings::default());
        let is_board_too_small = hall.is_hall() && hall.seats > settings.max_seats();
        RoomOptions {
            // The server then chooses one.
            size: Some(settings.size).filter(|_| !is_board_too_small || asked_for.size.is_some()),
            first_to: Some(first_to),
            seats: asked_for.seats.or(Some(seats)),
            ..settings.into()
        }
    }

    pub fn new_room(&self) -> Settings {
        let mode = RoomOptions {
            mode: self.asked_for.mode.clone(),
            ..RoomOptions::default()
        };
        mode.applied_to(&self.settings)
    }

    /// Returns what there is to remember of the room that has been hosted.
    pub fn on_hosted(&mut self, settings: &Settings) -> Option<Preferences> {
        if !settings.has_matches() {
            return None;
        }
        self.last_hosted = Some(settings.clone());
        Some(Preferences {
            hosted: Some(settings.clone().into()),
            ..Preferences::default()
        })
    }

    pub fn step(&mut self, setting: &Setting, step: Step) -> Preferences {
        let mut form = SettingsForm::for_new_room(self.settings.clone(), self.limits);
        step_setting(&mut form, setting, step);
        self.settings = Settings {
            // A new room's form fits these to its own board.
            seats: self.settings.seats,
            ..form.settings()
        };

        if let Some(hosted) = &mut self.last_hosted {
            let mut choices = form.choices(setting).into_iter();
            let mut hosted_form = SettingsForm::for_new_room(hosted.clone(), &HOST_ROOM);
            if let Some(choice) = choices.find(|choice| choice.is_current)
                && hosted_form.choose(setting, &choice.text).is_ok()
            {
                *hosted = hosted_form.settings();
            }
        }

        let chosen = &self.settings;
        // Choosing a size takes the map away.
        let changes_map = *setting == MAP || *setting == SIZE;
        Preferences {
            tick_ms: (*setting == TICK_MS).then_some(chosen.tick_ms),
            size: (*setting == SIZE).then_some(chosen.size),
            wrap: (*setting == WRAP).then_some(chosen.wrap),
            bot_level: (*setting == BOT_LEVEL).then_some(chosen.bot_level),
            map: changes_map.then(|| chosen.map_or_none()),
            hosted: self.last_hosted.clone().map(RoomOptions::from),
            ..Preferences::default()
        }
    }

    fn bots_for(&self, game: &SoloGame) -> u16 {
        let people = 1 + u16::from(self.second_player.is_some());
        if people == 2 && !self.has_bots {
            return 0;
        }
        let seats_for_bots = self.settings.max_seats().saturating_sub(people);
        self.asked_for.bots.unwrap_or(game.bots.min(seats_for_bots))
    }

    fn settings_for(&self, mode: &Mode) -> Settings {
        // Speed starts at twice its tick, so half of the pace makes it start at the pace.
        let shortest_tick = *self.limits.tick_ms.start();
        let tick_ms = match mode {
            Mode::Speed => (self.settings.tick_ms / 2).max(shortest_tick),
            _ => self.settings.tick_ms,
        };
        let changes = RoomOptions {
            mode: Some(mode.clone()),
            tick_ms: Some(tick_ms),
            wrap: Some(self.settings.wrap && mode.allows_wrap()),
            ..RoomOptions::default()
        };
        let mut settings = changes.applied_to(&self.settings);
        if self.asked_for.size.is_none() {
            (PARTY.fit)(&mut settings, self.limits);
        }
        settings
    }
}
