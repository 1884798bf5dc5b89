//! Standings: what the results of many matches add up to, for each name.

use std::{cmp::Reverse, collections::HashMap};

use snake_protocol::{Name, Standing, Text, Today, Update};

use crate::rating::{self, Finish};

/// Far more than any screen shows, and few enough to be one answer.
const MAX_LISTED: usize = 10_000;
/// Each member of a room is sent these, and should find their own.
const MAX_TODAY: usize = 256;
/// Ratings go by the newest matches, until either of these has been reached.
const MAX_RATED_MATCHES: usize = 10_000;
const MAX_RATED_RESULTS: usize = 100_000;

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
    rated_matches: Vec<Vec<Finish>>,
    rated_results: usize,
    /// The match that was started last is one of the rated ones.
    is_rating: bool,
}

impl Standings {
    /// Matches must come newest first.
    pub fn start_match(&mut self) {
        self.is_rating =
            self.rated_matches.len() < MAX_RATED_MATCHES && self.rated_results < MAX_RATED_RESULTS;
        if self.is_rating {
            self.rated_matches.push(Vec::new());
        }
    }

    /// Adds to the match that was started last. A name is spelled as it first comes.
    pub fn add(&mut self, entry: &Entry) {
        let known = self.row_of_name.get(entry.name_key).copied();
        let player = known.unwrap_or_else(|| self.add_name(entry));
        let row = &mut self.rows[player];
        row.points = row.points.saturating_add(entry.points);
        row.matches += 1;
        row.won += u32::from(entry.champion);
        if self.is_rating
            && let Some(finishes) = self.rated_matches.last_mut()
        {
            self.rated_results += 1;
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

    /// The answer to a request for standings. Fitting its ratings can take half a second.
    pub fn into_answer(mut self) -> Vec<Update> {
        let names = self.rows.len();
        let ratings = rating::ratings(names, &self.rated_matches);
        for (row, rating) in self.rows.iter_mut().zip(ratings) {
            row.rating = rating.round() as i32;
        }
        let listed = ranked(self.rows, MAX_LISTED).into_iter();
        let mut updates: Vec<Update> = listed.map(Update::Standing).collect();
        if names > MAX_LISTED {
            let notice = format!("only the first {MAX_LISTED} of {names} names are listed");
            updates.push(Update::Notice(Text::new(notice)));
        }
        updates
    }
}

pub fn today(of_day: Standings, of_month: Standings) -> Today {
    let standings = ranked(of_day.rows, MAX_TODAY);
    let leaders = standings.iter().take_while(|row| row.rank == 1);
    let names: Vec<&Name> = leaders.map(|row| &row.name).collect();
    let headline = match names[..] {
        [] => None,
        [only] => Some(format!("{only} leads today")),
        [one, other] => Some(format!("{one} and {other} lead today")),
        _ => Some(format!("{} players share the lead today", names.len())),
    };
    Today {
        headline: headline.map(Text::new),
        standings,
        month: ranked(of_month.rows, MAX_TODAY),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn add_duel(standings: &mut Standings, winner: &str, loser: &str) {
        standings.start_match();
        for (name, place) in [(winner, 1), (loser, 2)] {
            standings.add(&Entry {
                name,
                name_key: name,
                team: None,
                place,
                points: 2 - place,
                champion: place == 1,
            });
        }
    }

    #[test]
    fn points_count_every_match_and_ratings_only_the_newest() {
        let mut standings = Standings::default();
        for _ in 0..MAX_RATED_MATCHES {
            add_duel(&mut standings, "new", "old");
        }
        for _ in 0..2 * MAX_RATED_MATCHES {
            add_duel(&mut standings, "old", "gone");
        }
        let [
            Update::Standing(old),
            Update::Standing(new),
            Update::Standing(gone),
        ] = &standings.into_answer()[..]
        else {
            panic!("there are not three rows");
        };
        assert_eq!([old.points, old.matches], [20_000, 30_000]);
        assert!(new.rating > 2000 && old.rating < 1000);
        assert_eq!(gone.rating, 1500);
    }

    #[test]
    fn a_list_that_leaves_names_out_says_so() {
        let mut standings = Standings::default();
        for number in 0..MAX_LISTED {
            add_duel(&mut standings, "ada", &number.to_string());
        }
        let notice = Text::new("only the first 10000 of 10001 names are listed");
        let answer = standings.into_answer();
        assert_eq!(answer[MAX_LISTED..], [Update::Notice(notice)]);
    }
}
