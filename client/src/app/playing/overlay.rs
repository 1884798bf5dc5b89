//! The boxes that a player opens over a game, and that take the keys while they are open.

use snake_protocol::{Direction, Intent, MatchState, Name};

use crate::{
    app::{
        choices::{Step, cycle},
        game::game_view::GameView,
    },
    input::key::Key,
    link::snapshot::is_server_bot,
};

pub enum Overlay {
    Help,
    /// The invitation says how to join, with a QR code.
    Invitation,
    ConfirmLeaving,
    /// The host has pressed Ctrl-C.
    ConfirmQuitting,
    Menu(OverlayMenu),
}

pub struct OverlayMenu {
    pub title: &'static str,
    pub items: Vec<MenuItem>,
    /// An index into the items, of which there is at least one.
    pub selected: usize,
    /// The match was paused for this menu, and goes on if it is closed with nothing chosen.
    pub has_paused: bool,
}

pub struct MenuItem {
    pub label: String,
    pub action: ItemAction,
}

#[derive(Clone)]
pub enum ItemAction {
    Send(Intent),
    Choose(Choice),
    ToggleSpeaker(Name),
    Close,
}

/// A list of people for the owner to choose from.
#[derive(Clone, Copy)]
pub enum Choice {
    WhomToRemove,
    NewOwner,
}

impl MenuItem {
    fn new(label: impl Into<String>, action: ItemAction) -> Self {
        Self {
            label: label.into(),
            action,
        }
    }
}

impl OverlayMenu {
    fn new(title: &'static str, items: Vec<MenuItem>) -> Self {
        Self {
            title,
            items,
            selected: 0,
            has_paused: false,
        }
    }

    /// The owner's controls, outside the lobby.
    pub fn for_owner(game: &GameView, is_paused: bool) -> Option<Self> {
        let status = game.snapshot.match_status.as_ref()?;
        let item = |label, intent| MenuItem::new(label, ItemAction::Send(intent));
        let pause = if is_paused { "Resume" } else { "Pause" };
        let lock = if status.locked {
            "Unlock the room"
        } else {
            "Lock the room"
        };
        let end = if status.state == MatchState::Done {
            "Back to the lobby"
        } else {
            "End the match"
        };
        let mut items = vec![
            item(pause, Intent::Pause(!is_paused)),
            MenuItem::new("Remove a player", ItemAction::Choose(Choice::WhomToRemove)),
            item(lock, Intent::Lock(!status.locked)),
            item(end, Intent::End),
        ];
        if game.snapshot.you_can_hand_over() {
            let choose = ItemAction::Choose(Choice::NewOwner);
            items.push(MenuItem::new("Hand the room over", choose));
        }
        Some(Self::new("Owner's controls", items))
    }

    /// Lists the other people who have seats. It starts on nobody, so that a second Enter does no harm.
    pub fn for_handing_over(game: &GameView) -> Self {
        let snapshot = &game.snapshot;
        let mut items = vec![MenuItem::new("(nobody)", ItemAction::Close)];
        for player in snapshot.players.iter() {
            if !player.bot && !snapshot.is_you(player.id) {
                let hand_over = ItemAction::Send(Intent::HandOver(player.name.clone()));
                items.push(MenuItem::new(player.name.as_str(), hand_over));
            }
        }
        Self::new("Who is to own the room?", items)
    }

    /// The other players, and the spectators who have been chatting. It starts on nobody, so that
    /// a second Enter does no harm.
    pub fn for_removing(game: &GameView) -> Self {
        let snapshot = &game.snapshot;
        let others = snapshot
            .players
            .iter()
            .filter(|player| !snapshot.is_you(player.id) && !is_server_bot(player));
        let mut items = vec![MenuItem::new("(nobody)", ItemAction::Close)];
        for player in others {
            let kick = ItemAction::Send(Intent::Kick(player.name.clone()));
            items.push(MenuItem::new(player.name.as_str(), kick));
        }
        for line in game.news.iter().filter_map(|item| item.chat()) {
            let label = format!("{} (watching)", line.name);
            if line.colour.is_none()
                && snapshot.spectators > 0
                && !line.is_from_host
                && items.iter().all(|item| item.label != label)
            {
                let kick = ItemAction::Send(Intent::KickSpectator(line.name.clone()));
                items.push(MenuItem::new(label, kick));
            }
        }
        Self::new("Remove whom?", items)
    }

    /// The list has the latest speakers first, and then the hidden ones. An empty one is not opened.
    pub fn for_hiding(game: &GameView) -> Option<Self> {
        let you = game.snapshot.your_player().map(|you| &you.name);
        let lines = game.news.iter().filter_map(|item| item.chat());
        let others = lines.filter(|line| !line.is_from_host && Some(&line.name) != you);
        let to_hide = others.map(|line| ("Hide", &line.name));
        let to_show = game.hidden_speakers.iter().map(|name| ("Show", name));
        let mut items: Vec<MenuItem> = Vec::new();
        for (verb, name) in to_hide.chain(to_show) {
            let label = format!("{verb} {name}");
            if items.iter().all(|item| item.label != label) {
                items.push(MenuItem::new(
                    label,
                    ItemAction::ToggleSpeaker(name.clone()),
                ));
            }
        }
        (!items.is_empty()).then(|| Self::new("Whose chat?", items))
    }

    /// The action of the item that the key has chosen, if it has.
    pub fn handle_key(&mut self, key: Key) -> Option<ItemAction> {
        let step = match key {
            Key::Enter | Key::Char(' ') => return Some(self.items[self.selected].action.clone()),
            Key::Esc | Key::Char('q' | 'o' | 'x') => return Some(ItemAction::Close),
            Key::Arrow(Direction::Up) => Step::Previous,
            Key::Arrow(Direction::Down) | Key::Tab => Step::Next,
            _ => return None,
        };
        let indices: Vec<usize> = (0..self.items.len()).collect();
        self.selected = cycle(&indices, &self.selected, step);
        None
    }
}
