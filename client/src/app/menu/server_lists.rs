//! What the menu knows of the server that it is on.

use snake_protocol::{Listing, Name, RoomInfo, Score};

#[derive(Default)]
pub struct ServerLists {
    /// An offline server has no rooms to show, since nobody else could join them.
    pub is_online: bool,
    pub protects_names: bool,
    pub rooms: Vec<Listing>,
    pub scores: Vec<Score>,
    /// The room just left, to be selected when the list comes.
    pub came_from: Option<Name>,
    /// The last private room that was visited. Its matches are listed only for those who name it.
    pub private_room: Option<Name>,
    /// The last room with matches that was visited, private or not.
    pub last_match_room: Option<Name>,
}

impl ServerLists {
    pub fn new(is_online: bool) -> Self {
        Self {
            is_online,
            ..Self::default()
        }
    }

    pub fn on_left(&mut self, room: RoomInfo) {
        if room.settings.has_matches() && !room.settings.solo {
            self.last_match_room = Some(room.name.clone());
        }
        if !room.settings.private {
            self.came_from = Some(room.name);
        } else if !room.settings.solo {
            self.private_room = Some(room.name);
        }
    }
}
