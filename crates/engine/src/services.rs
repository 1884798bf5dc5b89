//! All that sessions share, and the answers to requests that need no room.

use std::{net::IpAddr, sync::Arc};

use bytes::Bytes;
use snake_protocol::{Name, Refusal, RequestKind, StandingsQuery, Text, Update, WebPage};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    admission::Admission,
    protected_names::ProtectedNames,
    room_registry::RoomRegistry,
    session_registry::SessionRegistry,
    shared_answer::SharedAnswer,
    slots::Slots,
    stats::Stats,
    store::{SavedGames, ScoreStore},
};

pub struct Services {
    pub admission: Admission,
    pub rooms: RoomRegistry,
    pub sessions: SessionRegistry,
    pub slots: Slots,
    pub stats: Arc<Stats>,
    pub scores: Arc<ScoreStore>,
    pub saved_games: SavedGames,
    pub protected_names: ProtectedNames,
    pub room_list: SharedAnswer,
    pub score_list: SharedAnswer,
    pub match_list: SharedAnswer<Option<Name>>,
    pub standings: SharedAnswer<StandingsQuery>,
    pub network_address: watch::Receiver<Option<Text>>,
    pub ssh_port: Option<u16>,
    pub web_page: Option<WebPage>,
    pub shutdown: CancellationToken,
}

impl Services {
    /// To any request but a join.
    pub async fn answer(
        &self,
        request: RequestKind,
        from: IpAddr,
        guessers: &[IpAddr],
    ) -> Result<Bytes, Refusal> {
        match request {
            RequestKind::CheckPassword => Ok(Update::encode_answer([])),
            RequestKind::ListRooms => {
                let build = async { Ok(Update::encode_answer(self.list_rooms())) };
                self.room_list.get((), build).await
            }
            RequestKind::ListScores => {
                let build = self.scores.list();
                self.score_list.get((), build).await
            }
            RequestKind::ListMatches(room) => {
                let build = self.scores.list_matches(room.clone());
                self.match_list.get(room, build).await
            }
            RequestKind::ListStandings(query) => {
                let build = self.scores.list_standings(query.clone());
                self.standings.get(query, build).await
            }
            RequestKind::Protect(name, code) => {
                let names = &self.protected_names;
                let code = names.protect(name, code, from, guessers).await?;
                Ok(Update::encode_answer([Update::NameCode(code)]))
            }
            RequestKind::TurnBased(key, command) => {
                let updates = self.saved_games.run(key, command, from).await?;
                Ok(Update::encode_answer(updates))
            }
            RequestKind::Join(_) | RequestKind::Unknown => {
                Err(Refusal::too_old_for("this request"))
            }
        }
    }

    fn list_rooms(&self) -> impl Iterator<Item = Update> {
        let listings = self.rooms.list().into_iter().map(Update::Listing);
        listings.chain(self.protected_names.is_on.then_some(Update::ProtectsNames))
    }
}
