//! The boxes that appear over a game: help, a pause, a death, a round's countdown and result.

use ratatui::{
    layout::{Constraint, Rect},
    style::{Color, Stylize},
    text::Line,
    widgets::{Block, Padding, Paragraph, Widget},
};
use snake_protocol::{Phase, Standing};

use super::{Canvas, Style, hints, theme};
use crate::{
    app::{Ending, Play, Stage, verdict},
    link::Trouble,
    snapshot::Snapshot,
};

/// A box of this many lines has no way to keep clear of a snake.
const TALL: usize = 8;

pub struct Panel {
    colour: Color,
    lines: Vec<Line<'static>>,
}

impl Panel {
    fn new(
        colour: Color,
        title: impl Into<String>,
        rest: impl IntoIterator<Item = Line<'static>>,
    ) -> Self {
        let title = Line::from(title.into()).fg(colour).bold();
        Self {
            colour,
            lines: [title].into_iter().chain(rest).collect(),
        }
    }

    /// The most pressing thing there is to say to a player, if any.
    pub fn for_play(play: &Play, style: Style) -> Option<Self> {
        let menu = style.leave();
        let stage = play.stage.as_ref();
        match (&play.trouble, stage) {
            _ if play.help => Some(Self::help(style)),
            (Some(Trouble::Reconnecting(why)), _) => Some(Self::new(
                theme::AMBER,
                "Reconnecting...",
                [Line::from(why.to_string()), hints(&[menu])],
            )),
            (Some(Trouble::Stalled), _) => Some(Self::new(
                theme::AMBER,
                "Waiting for the server...",
                [hints(&[menu])],
            )),
            (None, None) => None,
            (None, Some(stage)) if stage.now.paused => Some(Self::new(
                theme::AMBER,
                "Paused",
                [hints(&[(style.keymap.hint("p", "Enter"), "resume"), menu])],
            )),
            (None, Some(stage)) => Self::for_stage(
                stage,
                hints(&[(style.keymap.hint("r", "Enter"), "play again"), menu]),
            ),
        }
    }

    /// What the game itself has to say. `keys` is what to offer after a death.
    pub fn for_stage(stage: &Stage, keys: Line<'static>) -> Option<Self> {
        let (now, ending) = (&stage.now, stage.ending.as_ref());
        if now.round.is_none() {
            return ending.map(|ending| Self::ending(ending, now, keys));
        }
        // In a round the dead watch the living, so their box goes when their wreck does.
        let fresh = ending.filter(|_| stage.wrecks.iter().any(|wreck| Some(wreck.id) == now.you));
        Self::round(now).or_else(|| {
            fresh.map(|ending| Self::ending(ending, now, "Out until the next round".into()))
        })
    }

    fn round(now: &Snapshot) -> Option<Self> {
        let seconds = now.seconds_left().unwrap_or(0);
        match now.phase() {
            Some(Phase::Waiting) => Some(Self::new(theme::AMBER, "Waiting for a second snake", [])),
            Some(Phase::Countdown) => Some(Self::new(
                theme::AMBER,
                format!("Round starts in {seconds}"),
                [],
            )),
            Some(Phase::Over) => {
                let title = if now.is_decided() {
                    format!("{}!", verdict(now))
                } else {
                    "The round is over".into()
                };
                Some(Self::new(
                    theme::YOU,
                    title,
                    [Line::from(format!("Next round in {seconds}"))],
                ))
            }
            Some(Phase::Playing) | None => None,
        }
    }

    fn ending(ending: &Ending, now: &Snapshot, keys: Line<'static>) -> Self {
        let standing = match &now.standing {
            Some(Standing::Saved {
                rank: Some(1),
                record: true,
                ..
            }) => "A new record! Rank 1".fg(theme::YOU).bold(),
            Some(Standing::Saved {
                rank: Some(rank),
                record: true,
                ..
            }) => format!("A new best for you! Rank {rank}").fg(theme::YOU),
            Some(Standing::Saved {
                rank: Some(rank),
                best,
                ..
            }) => format!("Your best is {best}, rank {rank}").fg(theme::MUTED),
            Some(Standing::Saved { rank: None, .. }) => {
                "Not on the score table yet".fg(theme::MUTED)
            }
            Some(Standing::Unsaved(why)) => format!("Not saved: {why}").fg(theme::AMBER),
            None => "".into(),
        };
        let colour = if ending.won { theme::YOU } else { theme::RED };
        Self::new(
            colour,
            &ending.how,
            [
                Line::from(format!("Score {}", ending.score)).bold(),
                standing.into(),
                keys,
            ],
        )
    }

    fn help(style: Style) -> Self {
        let keymap = style.keymap;
        let steer = format!("arrows, {}, hjkl", keymap.letters());
        let keys = [
            (steer.as_str(), "steer, or aim while you wait"),
            (keymap.hint("r", "Enter"), "play again; restart a solo game"),
            (keymap.hint("p", ""), "pause a solo game"),
            ("Tab", "follow the next snake"),
            (keymap.hint("z", ""), "show the whole board small"),
            (keymap.hint("q", "Esc"), "leave the game"),
            ("Ctrl-C", "quit"),
        ];
        let row = |(key, what): &(&str, &str)| {
            Line::from(vec![
                format!("{key:>18}  ").bold(),
                format!("{what:31}").into(),
            ])
        };
        let rules = [
            "",
            "Eat fruit to grow. Walls, stones and bodies kill.",
            "Head-on, only a longer snake lives.",
        ];
        Self::new(
            theme::YOU,
            "Keys",
            keys.iter()
                .filter(|it| !it.0.is_empty())
                .map(row)
                .chain(rules.map(Line::from)),
        )
    }

    /// Over the middle of the board, unless that would hide the row `keep`.
    pub fn draw(
        self,
        screen: &mut Canvas,
        board: Rect,
        footer: u16,
        keep: Option<u16>,
        style: Style,
    ) {
        let (all, keep) = (screen.area, keep.filter(|_| self.lines.len() < TALL));
        let widest = self.lines.iter().map(Line::width).max().unwrap_or(0);
        let width = (widest.clamp(26, 66) as u16 + 4).min(all.width);
        let text = Paragraph::new(self.lines)
            .centered()
            .wrap(ratatui::widgets::Wrap { trim: false });
        let height = text.line_count(width.saturating_sub(4)) as u16 + 2;

        let mut area = all.centered(Constraint::Length(width), Constraint::Length(height));
        area.x = (board.x + board.width / 2).saturating_sub(width / 2);
        area.y = (board.y + board.height / 2).saturating_sub(height / 2);
        if let Some(keep) = keep.filter(|&row| row + 3 > area.y && row < area.bottom() + 3) {
            area.y = if keep > all.height / 2 {
                keep.saturating_sub(height + 2)
            } else {
                keep + 3
            };
        }
        // The lines above and below the board stay readable if there is room.
        let between = Rect {
            y: board.y,
            height: footer.saturating_sub(board.y),
            ..all
        };
        let hides = |area: Rect| keep.is_some_and(|row| (area.y..area.bottom()).contains(&row));
        let inside = Some(area.clamp(between)).filter(|&it| it.height == height && !hides(it));
        let area = inside.unwrap_or(area.clamp(all));
        // A line that the box would cut into is not left sticking out on either side.
        for y in [board.y.saturating_sub(1), footer]
            .into_iter()
            .filter(|y| (area.y..area.bottom()).contains(y))
        {
            screen.patch(
                Rect {
                    y,
                    height: 1,
                    ..all
                },
                |_| (),
            );
        }
        let frame = Block::bordered()
            .border_set(style.look().panel)
            .border_style(self.colour);
        screen.patch(area, |patch| {
            text.block(frame.padding(Padding::horizontal(1)))
                .render(area, patch)
        });
    }
}
