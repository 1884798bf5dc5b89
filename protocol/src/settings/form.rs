//! Settings while someone is choosing them, in the terminal or on the page.

use super::{
    room_limits::RoomLimits,
    setting::Setting,
    table::SETTINGS,
    values::{RoomOptions, Settings},
};
use crate::invalid::Invalid;

#[derive(Clone, Debug)]
pub struct SettingsForm {
    /// Each setting as it was last chosen. So seats that a small board has taken away come back
    /// with a larger one.
    pub wanted: Settings,
    /// No choice is offered that leaves fewer seats.
    pub seats_taken: u16,
    limits: &'static RoomLimits,
    /// A room that is open cannot give up its matches.
    is_for_open_room: bool,
}

/// A value that a form offers for one setting.
pub struct Choice {
    /// This is the value as it would be typed.
    pub text: String,
    pub phrase: String,
    pub is_current: bool,
}

impl SettingsForm {
    pub fn for_new_room(wanted: Settings, limits: &'static RoomLimits) -> Self {
        Self {
            wanted,
            seats_taken: 0,
            limits,
            is_for_open_room: false,
        }
    }

    pub fn for_open_room(settings: Settings, limits: &'static RoomLimits) -> Self {
        Self {
            is_for_open_room: true,
            ..Self::for_new_room(settings, limits)
        }
    }

    /// The settings that make a difference in a room like this, from the top row down.
    pub fn rows_for(settings: &Settings) -> Vec<&'static Setting> {
        let mut rows = SETTINGS.to_vec();
        rows.retain(|setting| (setting.applies)(settings));
        rows.sort_by_key(|setting| setting.row);
        rows
    }

    /// What is wanted, as nearly as the settings allow each other.
    pub fn settings(&self) -> Settings {
        self.fitted(self.wanted.clone())
    }

    fn fitted(&self, mut settings: Settings) -> Settings {
        for setting in SETTINGS {
            (setting.fit)(&mut settings, self.limits);
        }
        settings
    }

    /// Whether a room with these settings is what the form shows.
    pub fn shows(&self, settings: &Settings) -> bool {
        let own = self.settings();
        let rows = Self::rows_for(&own);
        !rows.iter().any(|setting| setting.differs(&own, settings))
    }

    /// What to ask the server for.
    pub fn options(&self) -> RoomOptions {
        let settings = self.settings();
        if !self.is_for_open_room {
            return settings.into();
        }
        // What is left out would stay as it is, so having none must be spelled out.
        RoomOptions {
            teams: Some(settings.teams),
            map: Some(settings.map_or_none()),
            ..settings.into()
        }
    }

    pub fn choices(&self, setting: &Setting) -> Vec<Choice> {
        let current = self.settings();
        let mut choices = Vec::new();
        for text in (setting.choices)(&current, self.limits) {
            let chosen = with_value(&current, setting, &text).expect("a setting reads its choices");
            let is_current = !setting.differs(&chosen, &current);
            let fitted = self.fitted(chosen.clone());
            let is_possible =
                fitted.seats >= self.seats_taken && !setting.differs(&fitted, &chosen);
            if is_current || (is_possible && (chosen.has_matches() || !self.is_for_open_room)) {
                choices.push(Choice {
                    text,
                    phrase: (setting.phrase)(&chosen),
                    is_current,
                });
            }
        }
        choices
    }

    /// Returns a sentence about any other settings that have changed with it.
    pub fn choose(&mut self, setting: &Setting, text: &str) -> Result<Option<String>, Invalid> {
        let before = self.settings();
        self.wanted = with_value(&self.wanted, setting, text)?;
        let after = self.settings();
        let mut others = Self::rows_for(&before);
        others.retain(|other| other.name != setting.name && other.differs(&before, &after));
        let phrases: Vec<String> = others.iter().map(|other| (other.phrase)(&after)).collect();
        Ok((!phrases.is_empty()).then(|| format!("That also makes it {}", phrases.join(", "))))
    }
}

fn with_value(settings: &Settings, setting: &Setting, text: &str) -> Result<Settings, Invalid> {
    let mut change = RoomOptions::default();
    (setting.parse)(text, &mut change)?;
    Ok(change.applied_to(settings))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::settings::{GUEST_ROOM, MAP, MODE, Proposal, SEATS, SIZE, WRAP};

    fn form(choices: &[(&Setting, &str)]) -> SettingsForm {
        let mut form = SettingsForm::for_new_room(Settings::default(), &GUEST_ROOM);
        for (setting, text) in choices {
            form.choose(setting, text).unwrap();
        }
        form
    }

    #[test]
    fn what_one_choice_takes_away_comes_back_when_it_is_undone() {
        let mut form = form(&[(&SEATS, "12"), (&WRAP, "on"), (&MAP, "fort")]);
        let before = form.settings();
        form.choose(&SIZE, "8x8").unwrap();
        form.choose(&MODE, "royale").unwrap();
        let cut = form.settings();
        assert_eq!((cut.seats, cut.wrap, cut.map), (4, false, None));

        form.choose(&SIZE, "20x30").unwrap();
        form.choose(&MODE, "classic").unwrap();
        assert_eq!(form.settings(), before);
    }

    #[test]
    fn a_choice_says_what_else_it_changes_and_none_takes_a_players_seat() {
        let mut form = form(&[(&SEATS, "12"), (&MAP, "fort")]);
        let note = form.choose(&SIZE, "8x8").unwrap().unwrap();
        assert_eq!(note, "That also makes it 4 seats, no map");
        let note = form.choose(&MAP, "cross").unwrap().unwrap();
        assert_eq!(note, "That also makes it 12 seats, 20×30");
        assert_eq!(form.choose(&MODE, "stone"), Ok(None));

        form.seats_taken = 5;
        assert_eq!(form.choices(&SIZE)[0].text, "14x20");
        assert_eq!(form.choices(&SEATS)[0].text, "5");
    }

    #[test]
    fn no_run_of_choices_leads_to_settings_that_a_server_refuses() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        let mut form = form(&[]);
        for _ in 0..3000 {
            let rows = SettingsForm::rows_for(&form.settings());
            let row = rows[rng.random_range(0..rows.len())];
            let choices = form.choices(row);
            assert_eq!(choices.iter().filter(|choice| choice.is_current).count(), 1);
            let choice = &choices[rng.random_range(0..choices.len())];
            form.choose(row, &choice.text).unwrap();

            let proposal = Proposal {
                asked: &form.options(),
                settings: &form.settings(),
                limits: &GUEST_ROOM,
            };
            assert_eq!((row.phrase)(proposal.settings), choice.phrase);
            for setting in SETTINGS {
                assert_eq!((setting.check)(&proposal), Ok(()), "{form:?}");
            }
        }
    }
}
