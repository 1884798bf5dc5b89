//! The boxes that appear over a game, and those that the game itself calls for: a death, and a
//! round's countdown and result.

use ratatui::{
    layout::Rect,
    style::{Color, Stylize},
    text::{Line, Span},
    widgets::{Block, Padding, Paragraph, Widget, Wrap},
};
use snake_protocol::{MatchState, Phase, SavedScore};

use super::{
    canvas::Canvas,
    header::both_scores,
    results,
    text::{Hint, hint_line},
};
use crate::{
    app::{
        GameView,
        narration::{Ending, describe_note, describe_outcome},
    },
    snapshot::Snapshot,
    theme::{self, Look},
};

/// A box of this many lines has no way to keep clear of a snake.
const TOO_TALL_TO_DODGE: usize = 8;
/// The rows left between a box and the row that it keeps clear of.
const CLEARANCE: u16 = 2;
const MIN_TEXT_WIDTH: usize = 26;
const MAX_TEXT_WIDTH: usize = 66;
/// A border and a space on each side.
const FRAME_COLUMNS: u16 = 4;
const FRAME_ROWS: u16 = 2;

pub struct Panel {
    colour: Color,
    lines: Vec<Line<'static>>,
    /// It has no box, and lies along the board's top wall, where it hides nothing.
    is_banner: bool,
}

impl Panel {
    pub fn new(
        colour: Color,
        title: impl Into<String>,
        body: impl IntoIterator<Item = Line<'static>>,
    ) -> Self {
        let mut lines = vec![Line::from(title.into()).fg(colour).bold()];
        lines.extend(body);
        Self {
            colour,
            lines,
            is_banner: false,
        }
    }

    pub fn banner(text: &str) -> Self {
        Self {
            is_banner: true,
            ..Self::new(theme::AMBER, format!("  {text}  "), [])
        }
    }

    /// What the game itself has to say, if anything. `hints` are offered after a death.
    pub fn for_game(game: &GameView, hints: &[Hint], look: &Look) -> Option<Self> {
        let snapshot = &game.snapshot;
        let seconds = snapshot.seconds_left().unwrap_or(0);
        let Some(phase) = snapshot.phase() else {
            return Some(Self::for_ending(
                game.ending.as_ref()?,
                snapshot,
                hint_line(hints),
            ));
        };
        match phase {
            Phase::Waiting => Some(Self::for_waiting(snapshot)),
            Phase::Countdown => {
                let round = match &snapshot.match_status {
                    Some(status) if status.round > 0 => format!("Round {}", status.round),
                    _ => "Round".into(),
                };
                Some(Self::banner(&format!("{round} starts in {seconds}")))
            }
            Phase::Over => Some(Self::for_round_over(snapshot, seconds, look)),
            // A box would be in the way when the new snake came.
            Phase::Playing if snapshot.is_timed() => {
                let ending = game.ending.as_ref()?;
                Some(Self::banner(&format!("{}. Back in a moment", ending.how)))
            }
            // The dead watch the living, so their box goes when their wreck does.
            Phase::Playing | Phase::Unknown if game.your_wrecks().next().is_some() => {
                Some(Self::for_ending(
                    game.ending.as_ref()?,
                    snapshot,
                    if snapshot.solo {
                        hint_line(hints)
                    } else {
                        "Out until the next round".into()
                    },
                ))
            }
            Phase::Playing | Phase::Unknown => None,
        }
    }

    fn for_waiting(snapshot: &Snapshot) -> Self {
        match snapshot.match_state() {
            None => Self::new(theme::AMBER, "Waiting for a second snake", []),
            Some(MatchState::Lobby) => Self::new(theme::AMBER, "In the lobby", []),
            Some(_) => {
                let note = snapshot.note().map(describe_note);
                let note = note.unwrap_or("If nobody comes, the match ends".into());
                Self::new(theme::AMBER, "Waiting for a rival", [note.into()])
            }
        }
    }

    fn for_round_over(snapshot: &Snapshot, seconds: u32, look: &Look) -> Self {
        let title = match describe_outcome(snapshot) {
            Some(outcome) => format!("{outcome}!"),
            None => "The round is over".into(),
        };
        let is_last = snapshot.ticks_left().is_none();
        if is_last || snapshot.match_state() == Some(MatchState::Done) {
            return Self::banner(&title);
        }
        let mut body = results::race(snapshot, look);
        body.push(format!("Next round in {seconds}").into());
        Self::new(theme::ACCENT, title, body)
    }

    fn for_ending(ending: &Ending, snapshot: &Snapshot, last_line: Line<'static>) -> Self {
        let colour = if ending.won {
            theme::ACCENT
        } else {
            theme::RED
        };
        if !snapshot.has_scores() {
            return Self::new(colour, &ending.how, [last_line]);
        }
        if snapshot.second.is_some() {
            let scores = Line::from(both_scores(snapshot)).bold();
            return Self::new(colour, &ending.how, [scores, last_line]);
        }
        let score = Line::from(format!("Score {}", ending.score)).bold();
        let saved_score = describe_saved_score(snapshot.personal.saved_score.as_ref());
        Self::new(colour, &ending.how, [score, saved_score.into(), last_line])
    }

    /// Over the middle of the board, unless that would hide `focus_row`.
    pub fn draw(
        self,
        canvas: &mut Canvas,
        look: &Look,
        board: Rect,
        footer_row: u16,
        focus_row: Option<u16>,
    ) {
        if self.is_banner {
            let line = self.lines[0].clone().reversed();
            let margin = board.width.saturating_sub(line.width() as u16) / 2;
            let x = board.x + margin;
            return canvas.draw_line(Rect { x, ..board }, &line);
        }
        let window = canvas.area;
        let row_to_dodge = focus_row.filter(|_| self.lines.len() < TOO_TALL_TO_DODGE);
        let widest_line = self.lines.iter().map(Line::width).max().unwrap_or(0);
        let text_width = widest_line.clamp(MIN_TEXT_WIDTH, MAX_TEXT_WIDTH) as u16;
        let width = (text_width + FRAME_COLUMNS).min(window.width);
        let text = Paragraph::new(self.lines)
            .centered()
            .wrap(Wrap { trim: false });
        let height = text.line_count(width.saturating_sub(FRAME_COLUMNS)) as u16 + FRAME_ROWS;

        let centred = Rect {
            x: (board.x + board.width / 2).saturating_sub(width / 2),
            y: (board.y + board.height / 2).saturating_sub(height / 2),
            width,
            height,
        };
        let middle = Rect {
            y: board.y,
            height: footer_row.saturating_sub(board.y),
            ..window
        };
        let area = place(centred, row_to_dodge, middle, window);

        // A line that the box would cut into is not left sticking out on either side.
        let header_row = board.y.saturating_sub(1);
        for row in [header_row, footer_row] {
            if covers_row(area, row) {
                canvas.clear_row(row);
            }
        }
        let frame = Block::bordered()
            .border_set(look.panel)
            .border_style(self.colour)
            .bg(theme::PAPER)
            .padding(Padding::horizontal(1));
        canvas.patch(area, |buffer| text.block(frame).render(area, buffer));
    }
}

/// Moves a box clear of a row, and then into `middle`, which is between the header and the footer.
/// If it will not go there whole without hiding that row, anywhere in the window will do.
fn place(mut area: Rect, row_to_dodge: Option<u16>, middle: Rect, window: Rect) -> Rect {
    if let Some(row) = row_to_dodge
        && row + CLEARANCE >= area.top()
        && row <= area.bottom() + CLEARANCE
    {
        area.y = if row > window.height / 2 {
            row.saturating_sub(area.height + CLEARANCE)
        } else {
            row + 1 + CLEARANCE
        };
    }
    let in_middle = area.clamp(middle);
    let is_whole = in_middle.height == area.height;
    let hides_row = row_to_dodge.is_some_and(|row| covers_row(in_middle, row));
    if is_whole && !hides_row {
        in_middle
    } else {
        area.clamp(window)
    }
}

fn covers_row(area: Rect, row: u16) -> bool {
    (area.top()..area.bottom()).contains(&row)
}

fn describe_saved_score(saved_score: Option<&SavedScore>) -> Span<'static> {
    match saved_score {
        Some(&SavedScore::Saved {
            best,
            rank,
            new_best,
        }) => match rank {
            Some(1) if new_best => "A new record! Rank 1".fg(theme::ACCENT).bold(),
            Some(rank) if new_best => format!("A new best for you! Rank {rank}").fg(theme::ACCENT),
            Some(rank) => format!("Your best is {best}, rank {rank}").fg(theme::MUTED),
            None => "Not on the score table yet".fg(theme::MUTED),
        },
        Some(SavedScore::Unsaved(why)) => format!("Not saved: {why}").fg(theme::AMBER),
        Some(SavedScore::Unknown) | None => "".into(),
    }
}
