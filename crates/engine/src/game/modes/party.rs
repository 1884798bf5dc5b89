//! A party: each round is played in a mode, and maybe on a map, that is drawn by chance.

use snake_protocol::{Map, Mode, Settings};

use super::rules::ModeRules;
use crate::game::rng::GameRng;

const MODES: [Mode; 5] = [
    Mode::Royale,
    Mode::Trail,
    Mode::Feast,
    Mode::Stone,
    Mode::Speed,
];
/// A speed round halves the tick, but not to less than this.
const MIN_TICK_MS: u16 = 50;

/// Nothing is played under these rules. They stand until the first round is drawn.
#[derive(Clone, Debug)]
pub struct Party;

impl ModeRules for Party {}

/// Gives the settings of a party's next round, whose mode is never that of the last.
pub fn draw_round(party: &Settings, last: &Mode, rng: &mut GameRng) -> Settings {
    let mut modes = MODES.to_vec();
    modes.retain(|mode| mode != last && (mode.allows_wrap() || !party.wrap));
    let mut round = party.clone();
    round.mode = modes.swap_remove(rng.below(modes.len()));
    if round.mode == Mode::Speed {
        round.tick_ms = (party.tick_ms / 2).max(MIN_TICK_MS).min(party.tick_ms);
    }
    let maps: Vec<&Map> = Map::built_in()
        .iter()
        .filter(|map| fits(map, party))
        .collect();
    if rng.below(2) == 0 {
        round.map = rng.choose(&maps).cloned();
    }
    round
}

fn fits(map: &Map, party: &Settings) -> bool {
    let on_map = Settings {
        map: Some(map.clone()),
        ..party.clone()
    };
    map.layout().is_some_and(|layout| layout.size == party.size)
        && party.seats <= on_map.max_seats()
}
