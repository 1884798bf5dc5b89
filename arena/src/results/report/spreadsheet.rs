//! `standings.csv`.

use crate::{
    entrant::Entrant,
    results::summary::{Ranked, Summary},
};

const COLUMNS: [&str; 15] = [
    "rank",
    "name",
    "rating",
    "rating_low",
    "rating_high",
    "clear_of_next",
    "mean_place",
    "games",
    "wins",
    "mean_score",
    "mean_ticks",
    "timeouts",
    "errors",
    "file",
    "reason",
];
/// A spreadsheet rounds a number that has more.
const MAX_EXACT_DIGITS: usize = 15;
const MONTHS: &str =
    "january february march april may june july august september october november december";

pub fn csv(summary: &Summary) -> anyhow::Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(COLUMNS)?;
    for (index, one) in summary.ranking.iter().enumerate() {
        let Ranked {
            entrant,
            row,
            rating,
            ..
        } = one;
        let is_clear = summary.is_clear_of_next(index);
        table.write_record([
            (index + 1).to_string(),
            as_text(entrant.name.as_str()),
            format!("{:.0}", rating.value),
            format!("{:.0}", rating.low),
            format!("{:.0}", rating.high),
            is_clear
                .map_or("", |is_clear| if is_clear { "yes" } else { "no" })
                .into(),
            format!("{:.2}", row.places.mean()),
            row.record.games.to_string(),
            row.record.wins.to_string(),
            format!("{:.2}", row.scores.mean()),
            format!("{:.1}", row.lasted.mean()),
            row.timeouts.to_string(),
            row.errors.to_string(),
            file_of(entrant),
            String::new(),
        ])?;
    }
    for one in &summary.unplayed {
        table.write_record(unranked(
            one.entrant,
            "the contest ended before it had a game",
        ))?;
    }
    for one in summary.non_starters {
        table.write_record(unranked(&one.entrant, one.reason.as_str()))?;
    }
    let text = String::from_utf8(table.into_inner()?)?;
    // Excel garbles accents without this mark, and simpler tools trip on it.
    let mark = if text.is_ascii() { "" } else { "\u{feff}" };
    Ok(format!("{mark}{text}"))
}

fn file_of(entrant: &Entrant) -> String {
    entrant.file.as_deref().map(as_text).unwrap_or_default()
}

fn unranked(entrant: &Entrant, reason: &str) -> [String; COLUMNS.len()] {
    COLUMNS.map(|column| match column {
        "name" => as_text(entrant.name.as_str()),
        "file" => file_of(entrant),
        "reason" => as_text(reason),
        _ => String::new(),
    })
}

/// Text that a spreadsheet would change or act on gets an apostrophe before it.
fn as_text(text: &str) -> String {
    let is_whole_number = text
        .parse()
        .is_ok_and(|number: u64| number.to_string() == text);
    if is_whole_number && text.len() <= MAX_EXACT_DIGITS {
        return text.into();
    }
    let lowercase = text.trim().to_lowercase();
    let is_formula = lowercase.starts_with(['=', '+', '-', '@']);
    let is_truth = lowercase == "true" || lowercase == "false";
    let mark = if is_formula || is_truth || is_number_or_date(&lowercase) {
        "'"
    } else {
        ""
    };
    format!("{mark}{text}")
}

/// It has digits, and no word but a month or the `e` of an exponent. A second Jan is called `Jan 2`.
fn is_number_or_date(text: &str) -> bool {
    let is_month =
        |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    let mut words = text.split(|character: char| !character.is_alphabetic());
    text.contains(|character: char| character.is_ascii_digit())
        && words.all(|word| word.is_empty() || word == "e" || is_month(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        for name in [
            "=SUM(A1)",
            "+ada",
            "-ada",
            "@ada",
            "007",
            "1e5",
            "3-4",
            "Jan 2",
            "TRUE",
            "+7",
            "1234567890123456",
        ] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in [
            "ada",
            "Zoë 2",
            "01_ada",
            "e",
            "Jan",
            "Janet 2",
            "20231234",
            "123456789012345",
        ] {
            assert_eq!(as_text(name), name);
        }
    }
}
