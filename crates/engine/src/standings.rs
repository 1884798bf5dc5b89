//! Standings: what the results of many matches add up to, for each name.

use std::{cmp::Reverse, collections::HashMap};

use snake_protocol::{Name, Standing, Text, Tonight};

use crate::rating::{self, Finish};

/// Far more than any screen shows, and few enough to be one answer.
const MAX_LISTED: usize = 10_000;
/// Each member of a room is sent these, and should find their own.
const MAX_TONIGHT: usize = 256;

/// One player's part in one match.
pub struct Entry<'a> {
    pub name: &'a str,
    pub name_key: &'a str,
    pub team: Option<u16>,
    pub place: u32,
    pub points: u32,
    pub champion: bool,
}

#[derive(Default)]
pub struct Standings {
    rows: Vec<Standing>,
    row_of_name: HashMap<String, usize>,
    matches: Vec<Vec<Finish>>,
}

impl Standings {
    pub fn start_match(&mut self) {
        self.matches.push(Vec::new());
    }

    /// Adds to the match that was started last. A name is spelled as it first comes.
    pub fn add(&mut self, entry: &Entry) {
        let known = self.row_of_name.get(entry.name_key).copied();
        let player = known.unwrap_or_else(|| self.add_name(entry));
        let row = &mut self.rows[player];
        row.points = row.points.saturating_add(entry.points);
        row.matches += 1;
        row.won += u32::from(entry.champion);
        if let Some(finishes) = self.matches.last_mut() {
            finishes.push(Finish {
                player,
                place: entry.place,
                team: entry.team,
            });
        }
    }

    fn add_name(&mut self, entry: &Entry) -> usize {
        let index = self.rows.len();
        self.row_of_name.insert(entry.name_key.into(), index);
        self.rows.push(Standing {
            rank: 0,
            // The file may have been edited, so a name is not trusted to be valid.
            name: Name::sanitized(entry.name),
            points: 0,
            matches: 0,
            won: 0,
            rating: 0,
        });
        index
    }

    /// This can take half a second.
    pub fn with_ratings(mut self) -> Vec<Standing> {
        let ratings = rating::ratings(self.rows.len(), &self.matches);
        for (row, rating) in self.rows.iter_mut().zip(ratings) {
            row.rating = rating.round() as i32;
        }
        ranked(self.rows, MAX_LISTED)
    }

    pub fn tonight(self) -> Tonight {
        let standings = ranked(self.rows, MAX_TONIGHT);
        let leaders = standings.iter().take_while(|row| row.rank == 1);
        let names: Vec<&Name> = leaders.map(|row| &row.name).collect();
        let headline = match names[..] {
            [] => None,
            [only] => Some(format!("{only} is winning the night")),
            [one, other] => Some(format!("{one} and {other} are winning the night")),
            _ => Some(format!("{} players share the lead tonight", names.len())),
        };
        Tonight {
            headline: headline.map(Text::new),
            standings,
        }
    }
}

/// By points, and then by matches won.
fn ranked(mut rows: Vec<Standing>, limit: usize) -> Vec<Standing> {
    rows.sort_by_cached_key(|row| (Reverse((row.points, row.won)), row.name.key()));
    rows.truncate(limit);
    let mut rank = 1;
    for equals in rows.chunk_by_mut(|row, next| row.points == next.points && row.won == next.won) {
        for row in equals.iter_mut() {
            row.rank = rank;
        }
        rank += equals.len() as u32;
    }
    rows
}
