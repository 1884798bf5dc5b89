//! The screen between matches: who is here and ready, the settings, and how to join.

use ratatui::{
    layout::{Constraint, Rect},
    style::{Style, Stylize},
    text::Line,
};
use snake_protocol::{
    Settings,
    settings::{MAP, Setting, SettingsForm},
};

use super::game::layout::is_wall_screen;
use crate::{
    app::{
        GameView, Invitation, Playing,
        game::narration::{describe_champion, describe_note},
        playing::lobby::{Lobby, LobbyRow},
    },
    view::{
        board::{map_preview, pixels::draw_margins},
        terminal::canvas::{Canvas, take_rows},
        theme,
        widgets::{
            invitation,
            large_text::{LargeText, Pixel},
            list::{action_row, setting_row},
            marks::team_digit,
            news,
            qr_code::QrPanel,
            roster,
            text::{GAP, shorten, wrap},
        },
    },
};

const WIDTH: u16 = 80;
const HEIGHT: u16 = 30;
const LIST_WIDTH: u16 = 32;
/// From this width the players are beside the list, and not above it.
const SIDE_BY_SIDE: u16 = 68;
const MIN_CHAT_ROWS: u16 = 2;
const MAX_CHAT_ROWS: u16 = 8;
/// Where the players are above the list, they leave it only this many rows, and it scrolls.
const MIN_LIST_ROWS: u16 = 6;
const QR_COLUMNS: u16 = 54;
/// This holds the QR code of an address on a home network, and a gap.
const HOSTS_CODE_COLUMNS: u16 = 39;

pub struct LobbyScreen<'a> {
    pub play: &'a Playing,
    pub game: &'a GameView,
    pub settings: &'a Settings,
}

impl LobbyScreen<'_> {
    pub fn draw(&self, canvas: &mut Canvas, footer: &Line) {
        let window = canvas.area;
        let is_wall = is_wall_screen(window, &self.game.snapshot, canvas.look);
        let snapshot = &self.game.snapshot;
        let above = Rect {
            height: window.height.saturating_sub(HEIGHT + 1),
            ..window
        };
        let large = |text| LargeText::fitting(text, above, &[Pixel::MEDIUM, Pixel::NARROW]);
        let headline = snapshot.today.headline.as_ref().filter(|_| is_wall);
        let large_headline = headline.and_then(|text| large(text.as_str()));
        let large_name = large_headline.or_else(|| large(snapshot.room.as_str()));
        let name_rows = large_name.as_ref().map_or(0, |name| name.height() + 1);

        let width = WIDTH + HOSTS_CODE_COLUMNS * u16::from(self.play.is_hosting());
        if !is_wall {
            draw_margins(canvas, width);
        }
        let mut area = if is_wall {
            window
        } else {
            window.centered(
                Constraint::Length(width),
                Constraint::Length(HEIGHT + name_rows),
            )
        };
        area.height = area.height.saturating_sub(1);
        canvas.draw_centered(area.bottom(), footer);
        let touches_top = is_wall || (area.y == 0 && large_name.is_some());
        take_rows(&mut area, touches_top.into());
        if let Some(name) = large_name {
            let Rect { y, .. } = take_rows(&mut area, name_rows);
            name.draw_centred(canvas, Rect { y, ..window }, Style::new().fg(theme::ACCENT));
        }
        self.draw_heading(canvas, &mut area, is_wall);
        let invitation = self
            .play
            .invitation
            .as_ref()
            .filter(|_| !self.settings.solo);
        area.height -= invitation::draw_at_bottom(canvas, area, &self.play.join_commands());
        if is_wall {
            self.draw_wall(canvas, area, invitation);
        } else {
            self.draw_hosts_link(canvas, &mut area);
            self.draw_lists(canvas, area);
        }
    }

    fn draw_heading(&self, canvas: &mut Canvas, area: &mut Rect, is_wall: bool) {
        canvas.draw_centered(take_rows(area, 1).y, &self.title(area.width));
        if let Some(note) = self.game.snapshot.note() {
            for row in wrap(&describe_note(note), usize::from(area.width)) {
                canvas.draw_centered(take_rows(area, 1).y, &row.fg(theme::AMBER).into());
            }
        } else if area.width >= SIDE_BY_SIDE && !is_wall {
            take_rows(area, 1);
        }
    }

    /// The link is a QR code beside the rest, or where there is no room for one, a line below it.
    fn draw_hosts_link(&self, canvas: &mut Canvas, area: &mut Rect) {
        let Some(link) = self.play.web_link().filter(|_| self.play.is_hosting()) else {
            return;
        };
        let columns = area.width.saturating_sub(LIST_WIDTH + 2);
        let code = QrPanel::fitting(&link, columns, area.height);
        let Some(code) = code.filter(|_| canvas.look.has_half_blocks) else {
            area.height -= invitation::draw_at_bottom(canvas, *area, &[link]);
            return;
        };
        let width = code.width() + 2;
        area.width -= width;
        code.draw(
            canvas,
            Rect::new(area.right(), area.y, width, code.height()),
        );
    }

    fn title(&self, width: u16) -> Line<'static> {
        let snapshot = &self.game.snapshot;
        let mut text = format!("room {}", snapshot.room);
        if self.play.is_hosting() && snapshot.today.standings.is_empty() {
            text = "You are the host, so leaving ends the game for everyone".into();
        }
        if let Some(status) = &snapshot.match_status {
            if status.locked {
                text += " (locked)";
            }
            if !status.results.is_empty() {
                text += &format!(
                    "{GAP}{} won the last match",
                    describe_champion(&status.results)
                );
            }
        }
        let lobby = format!("Lobby{GAP}");
        let columns = usize::from(width).saturating_sub(lobby.len());
        lobby.fg(theme::ACCENT).bold() + shorten(&text, columns).into()
    }

    fn draw_lists(&self, canvas: &mut Canvas, mut area: Rect) {
        let (list, selected) = self.list();
        let list_rows = list.len() as u16;
        let player_count = self.game.snapshot.players.len() as u16;
        let list_area = if area.width >= SIDE_BY_SIDE {
            let rows = list_rows
                .max(player_count + self.heading_rows())
                .min(list_rows.max(area.height.saturating_sub(4)));
            let mut players_area = take_rows(&mut area, rows);
            players_area.width -= LIST_WIDTH + 2;
            players_area.x += 1;
            canvas.tint(players_area, theme::CARD);
            if self.is_choosing_a_map() {
                map_preview::draw(canvas, players_area.as_position(), self.settings);
            } else {
                self.draw_players(canvas, players_area);
            }
            Rect::new(
                players_area.right() + 1,
                players_area.y,
                LIST_WIDTH,
                players_area.height,
            )
        } else {
            let chat_rows = news::chat_rows(self.game, area.width).min(MIN_CHAT_ROWS);
            let spare = area.height.saturating_sub(MIN_LIST_ROWS + 1 + chat_rows);
            self.draw_players(
                canvas,
                take_rows(&mut area, (self.heading_rows() + player_count).min(spare)),
            );
            take_rows(&mut area, 1);
            let rows = list_rows.min(area.height.saturating_sub(chat_rows));
            take_rows(&mut area, rows)
        };
        canvas.tint(list_area, theme::CARD);
        canvas.draw_lines(
            list_area,
            &scrolled(list, selected, list_area.height.into()),
        );

        if area.height > 2 {
            take_rows(&mut area, 1);
        }
        news::draw_chat(canvas, take_rows(&mut area, MAX_CHAT_ROWS), self.game);
    }

    fn is_choosing_a_map(&self) -> bool {
        let selected = self.play.lobby.selected(&self.game.snapshot, self.settings);
        let has_walls = !self.settings.walls().is_empty();
        has_walls && selected == Some(LobbyRow::Setting(&MAP))
    }

    fn counts(&self) -> String {
        let snapshot = &self.game.snapshot;
        let ready = snapshot
            .players
            .iter()
            .filter(|player| player.ready)
            .count();
        let here = snapshot.players.len();
        let mut text = format!("{here}/{} seats, {ready} ready", self.settings.seats);
        match (snapshot.in_line, snapshot.spectators) {
            (0, 0) => {}
            (0, watching) => text += &format!(", {watching} watching"),
            (in_line, _) => text += &format!(", {in_line} in line"),
        }
        text
    }

    /// The line above the players, once anyone has played today.
    fn leader(&self) -> Option<Line<'static>> {
        Some(
            self.game
                .snapshot
                .today
                .headline
                .as_ref()?
                .to_string()
                .bold()
                .into(),
        )
    }

    fn heading_rows(&self) -> u16 {
        1 + u16::from(self.leader().is_some())
    }

    fn draw_players(&self, canvas: &mut Canvas, mut area: Rect) {
        if let Some(line) = self.leader() {
            canvas.draw_line(take_rows(&mut area, 1), &line);
        }
        roster::draw(canvas, area, &self.game.snapshot, &self.counts());
    }

    /// Its lines, and which of them is selected.
    fn list(&self) -> (Vec<Line<'static>>, usize) {
        let snapshot = &self.game.snapshot;
        let selected = self.play.lobby.selected(snapshot, self.settings);
        let you = snapshot.your_player();
        let is_locked = snapshot
            .match_status
            .as_ref()
            .is_some_and(|status| status.locked);
        let mut lines = Vec::new();
        let mut selected_line = 0;
        let mut was_setting = you.is_none();
        for row in Lobby::rows(snapshot, self.settings) {
            let is_setting = matches!(row, LobbyRow::Setting(_));
            if is_setting != was_setting {
                lines.push(Line::default());
            }
            was_setting = is_setting;
            let is_selected = selected == Some(row);
            if is_selected {
                selected_line = lines.len();
            }
            let choice = |label, value| setting_row(label, value, is_selected);
            let action = |label| action_row(label, is_selected);
            lines.push(match (row, you) {
                (LobbyRow::Setting(setting), _) => {
                    choice(setting.label, (setting.value)(self.settings))
                }
                (LobbyRow::Ready, Some(you)) if you.ready => action("[x] I am ready"),
                (LobbyRow::Ready, _) => action("[ ] I am ready"),
                (LobbyRow::Team, Some(you)) => {
                    choice("Team", format!("{} {}", team_digit(you.team), you.colour))
                }
                (LobbyRow::Colour, Some(you)) => choice("Colour", you.colour.to_string()),
                (LobbyRow::Team | LobbyRow::Colour, None) => continue,
                (LobbyRow::Start, _) => action("Start the match now"),
                (LobbyRow::Lock, _) if is_locked => action("Unlock the room"),
                (LobbyRow::Lock, _) => action("Lock the room"),
                (LobbyRow::Remove, _) => action("Remove a player"),
                (LobbyRow::HandOver, _) => action("Hand the room over"),
            });
        }
        (lines, selected_line)
    }

    fn draw_wall(&self, canvas: &mut Canvas, mut area: Rect, invitation: Option<&Invitation>) {
        let describe =
            |setting: &&Setting| format!("{}: {}", setting.label, (setting.value)(self.settings));
        let settings: Vec<String> = SettingsForm::rows_for(self.settings)
            .iter()
            .map(describe)
            .collect();
        canvas.draw_centered(take_rows(&mut area, 2).y, &settings.join(GAP).into());

        if let Some(invitation) = invitation {
            let rows = Pixel::MEDIUM.rows() + 1;
            area.height = area.height.saturating_sub(rows);
            let space = Rect::new(area.x, area.bottom(), area.width, rows);
            let address = invitation.address().to_string();
            let pixels = [Pixel::MEDIUM, Pixel::SMALL];
            if let Some(large) = LargeText::fitting(&address, space, &pixels) {
                large.draw_centred(canvas, space, Style::new().fg(theme::AMBER));
            }
        }
        if let Some(link) = self.play.web_link()
            && let Some(code) = QrPanel::fitting(&link, QR_COLUMNS, area.height)
        {
            area.width -= QR_COLUMNS;
            code.draw(
                canvas,
                Rect::new(area.right(), area.y, QR_COLUMNS, area.height),
            );
        }
        area.height = area.height.saturating_sub(MAX_CHAT_ROWS);
        let below = Rect::new(area.x, area.bottom() + 1, area.width, MAX_CHAT_ROWS - 2);
        let chat = below.centered_horizontally(Constraint::Length(2 * WIDTH));
        news::draw_chat(canvas, chat, self.game);

        for line in self
            .leader()
            .into_iter()
            .chain([self.counts().fg(theme::MUTED).into()])
        {
            canvas.draw_centered(take_rows(&mut area, 1).y, &line);
        }
        roster::draw_on_wall(canvas, area, &self.game.snapshot);
    }
}

/// Gives the lines that are in sight. If more follow, the last says so.
fn scrolled(mut lines: Vec<Line<'static>>, selected: usize, rows: usize) -> Vec<Line<'static>> {
    let first = (selected + 2)
        .min(lines.len())
        .saturating_sub(rows)
        .min(selected);
    lines.drain(..first);
    if lines.len() > rows && rows > 1 {
        lines[rows - 1] = "  and more below".fg(theme::MUTED).into();
    }
    lines
}
