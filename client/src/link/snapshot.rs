//! All that is known at one tick, whether it came from a server or from a recording.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use snake_protocol::{
    Bite, Board, Cell, ChatLine, Colour, Death, Direction, FULL_HEALTH, Invalid, Lead, MAIN_ROOM,
    MatchState, MatchStatus, Mode, Name, Note, Outcome, Personal, Phase, PlayerId, PlayerInfo,
    RoundStatus, RuleSettings, Ruleset, Seat, Settings, TallyInfo, Tick, Today, require,
};

/// How many cells past where it is drawn a snake is near an obstacle.
const NEAR_CELLS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub tick: Tick,
    pub room: Name,
    pub is_party: bool,
    /// During a party's match, the mode and the map are those of the round.
    pub mode: Mode,
    /// Only a game of the arena's has a ruleset, which then outranks the mode.
    pub rules: Option<Ruleset>,
    pub rule_settings: RuleSettings,
    pub board: Board,
    pub solo: bool,
    /// The time to the next tick.
    pub period: Duration,
    /// The mode has made the period differ from the room's tick.
    pub period_varies: bool,
    pub paused: bool,
    /// Seconds until the pause ends, once it is ending.
    pub resumes_in: Option<u8>,
    pub round: Option<RoundStatus>,
    /// An outcome stands for one frame when the board fills, and for as long as a round is over.
    pub outcome: Option<Outcome>,
    pub snakes: Vec<Snake>,
    pub fruit: Vec<Cell>,
    pub gold: Vec<Cell>,
    pub map: Option<Name>,
    /// The list starts with the map's walls.
    pub stones: Arc<[Cell]>,
    pub wall_count: usize,
    pub hazards: Vec<Cell>,
    /// The deaths, the bites and the chat are those since the snapshot before.
    pub deaths: Vec<Death>,
    pub bites: Vec<Bite>,
    pub chat: Vec<ChatLine>,
    /// What was said earlier under these names is no longer to be shown.
    pub silenced: Vec<Name>,
    pub players: Arc<[PlayerInfo]>,
    /// The tallies are as the server sends them: see [`Self::tally`].
    pub tallies: Arc<BTreeMap<Seat, TallyInfo>>,
    /// A room without matches has no status.
    pub match_status: Option<MatchStatus>,
    /// A recording has no standings.
    pub today: Arc<Today>,
    pub spectators: u32,
    /// These are among the spectators.
    pub in_line: u32,
    /// Your id, while you have a seat.
    pub you: Option<PlayerId>,
    /// The other players at your keyboard who have seats. A link knows of none.
    pub partners: Vec<PlayerId>,
    pub personal: Personal,
    /// The turns sent on earlier connections, modulo 256. The server counts only this one's.
    pub turns_before_connection: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snake {
    pub id: PlayerId,
    pub seat: Seat,
    pub name: Name,
    pub bot: bool,
    pub colour: Colour,
    /// The body is head first, and never empty.
    pub body: Vec<Cell>,
    pub heading: Direction,
    pub score: u32,
    pub health: u8,
    pub has_fang: bool,
    /// Ticks for which it will stay still.
    pub wait: u16,
    /// The most ticks ahead that its owner should draw it.
    pub lead: u8,
    /// How many of its owner's turns the server has taken or dropped, modulo 256.
    pub turns_done: u8,
    /// Only the arena's recordings have these two. They are of the answer that its bot gave to this frame.
    pub think_ms: Option<u32>,
    /// It is present, and may be empty, if the bot is a Battlesnake.
    pub shout: Option<String>,
}

impl Snake {
    /// How many of all the turns sent on a link are done, modulo 256.
    pub fn turns_done_after(&self, turns_before_connection: u8) -> u8 {
        self.turns_done.wrapping_add(turns_before_connection)
    }

    /// A player's snake, at full health and with nothing to predict.
    pub fn of(player: &PlayerInfo, body: Vec<Cell>, heading: Direction, score: u32) -> Self {
        Self {
            id: player.id,
            seat: player.seat,
            name: player.name.clone(),
            bot: player.bot,
            colour: player.colour,
            body,
            heading,
            score,
            health: FULL_HEALTH,
            has_fang: false,
            wait: 0,
            lead: 0,
            turns_done: 0,
            think_ms: None,
            shout: None,
        }
    }

    pub fn head(&self) -> Cell {
        self.body[0]
    }
}

impl Snapshot {
    /// A room with nothing and nobody in it.
    pub fn empty(room: Name, settings: &Settings) -> Self {
        Self {
            tick: 0,
            room,
            mode: settings.mode.clone(),
            is_party: settings.is_party(),
            rules: None,
            rule_settings: RuleSettings::default(),
            board: settings.board(),
            solo: settings.solo,
            period: settings.tick_length(),
            period_varies: false,
            paused: false,
            resumes_in: None,
            round: None,
            outcome: None,
            snakes: Vec::new(),
            fruit: Vec::new(),
            gold: Vec::new(),
            map: settings.map.clone().map(Into::into),
            stones: Arc::default(),
            wall_count: 0,
            hazards: Vec::new(),
            deaths: Vec::new(),
            bites: Vec::new(),
            chat: Vec::new(),
            silenced: Vec::new(),
            players: Arc::default(),
            tallies: Arc::default(),
            match_status: None,
            today: Arc::default(),
            spectators: 0,
            in_line: 0,
            you: None,
            partners: Vec::new(),
            personal: Personal::default(),
            turns_before_connection: 0,
        }
    }

    /// Checks what the rest of the client relies on.
    pub fn validated(self) -> Result<Self, Invalid> {
        let size = self.board.size;
        let bodies = self.snakes.iter().flat_map(|snake| &snake.body);
        let things = self.fruit.iter().chain(&*self.stones).chain(&self.hazards);
        let bitten = self.bites.iter().map(|bite| &bite.at);
        for &cell in bodies.chain(things).chain(&self.gold).chain(bitten) {
            require!(size.contains(cell), "something is off the board");
        }
        require!(
            self.wall_count <= self.stones.len(),
            "there are more walls than stones"
        );
        for death in &self.deaths {
            require!(size.depth(death.at) >= -1, "a crash is beyond the walls");
        }
        for snake in &self.snakes {
            require!(!snake.body.is_empty(), "a snake has no head");
        }
        Ok(self)
    }

    pub fn walls(&self) -> &[Cell] {
        &self.stones[..self.wall_count]
    }

    /// The stones that are not walls.
    pub fn loose_stones(&self) -> &[Cell] {
        &self.stones[self.wall_count..]
    }

    /// Whether there is anything to score with. A game without rounds always has.
    pub fn has_scores(&self) -> bool {
        self.round.is_none() || !self.fruit.is_empty()
    }

    /// Whether a player is at this keyboard.
    pub fn is_you(&self, id: PlayerId) -> bool {
        self.you == Some(id) || self.partners.contains(&id)
    }

    pub fn shares_keyboard(&self) -> bool {
        !self.partners.is_empty()
    }

    /// Each place at this keyboard in turn. The first may have no seat.
    pub fn keyboard(&self) -> impl Iterator<Item = Option<PlayerId>> {
        let partners = self.partners.iter().copied().map(Some);
        std::iter::once(self.you).chain(partners)
    }

    pub fn place_at_keyboard(&self, id: PlayerId) -> Option<usize> {
        self.keyboard().position(|place| place == Some(id))
    }

    /// With two at the keyboard, each goes by name.
    pub fn is_called_you(&self, id: PlayerId) -> bool {
        self.you == Some(id) && !self.shares_keyboard()
    }

    /// These are the players at this keyboard who have seats.
    pub fn your_players(&self) -> impl Iterator<Item = &PlayerInfo> {
        self.keyboard().flatten().filter_map(|id| self.player(id))
    }

    pub fn your_snakes(&self) -> impl Iterator<Item = &Snake> {
        self.keyboard().flatten().filter_map(|id| self.snake(id))
    }

    /// Whether anyone at this keyboard has a snake.
    pub fn you_are_alive(&self) -> bool {
        self.your_snakes().next().is_some()
    }

    /// Whether you have no more part in this round.
    pub fn you_are_out(&self) -> bool {
        self.phase() == Some(Phase::Over) || (!self.you_are_alive() && !self.is_timed())
    }

    /// You have a seat in a room that others could join, and nobody has.
    pub fn you_are_alone(&self) -> bool {
        let mut others = self.players.iter().filter(|one| Some(one.id) != self.you);
        !self.solo && self.you.is_some() && others.all(is_server_bot)
    }

    pub fn player(&self, id: PlayerId) -> Option<&PlayerInfo> {
        self.players.iter().find(|player| player.id == id)
    }

    pub fn your_player(&self) -> Option<&PlayerInfo> {
        self.player(self.you?)
    }

    /// Whether you own the room, or stand in for its owner.
    pub fn you_are_owner(&self) -> bool {
        self.personal.has_controls || self.your_player().is_some_and(|player| player.owner)
    }

    pub fn can_restart(&self) -> bool {
        self.solo && self.match_status.is_none() && !self.shares_keyboard()
    }

    /// Whether you are out of a game of your own, and may go straight on to its next round.
    pub fn can_skip(&self) -> bool {
        self.solo
            && self.round.is_some()
            && !self.is_timed()
            && !self.you_are_alive()
            && !self.paused
    }

    pub fn has_stand_in(&self) -> bool {
        let status = self.match_status.as_ref();
        status.is_some_and(|status| status.has_stand_in)
    }

    pub fn you_can_hand_over(&self) -> bool {
        let has_an_owner = !self.solo && self.room.key() != MAIN_ROOM;
        has_an_owner && self.you_are_owner() && !self.has_stand_in()
    }

    pub fn note(&self) -> Option<&Note> {
        self.match_status.as_ref()?.note.as_ref()
    }

    /// A player's tally, with the fruit of the run that is going on.
    pub fn tally(&self, player: &PlayerInfo) -> TallyInfo {
        let mut tally = self.tallies.get(&player.seat).copied().unwrap_or_default();
        let score = self.snake(player.id).map_or(0, |snake| snake.score);
        if self.match_status.is_some() {
            tally.fruit = tally.fruit.saturating_add(score);
            tally.round_fruit = tally.round_fruit.saturating_add(score);
        } else {
            tally.total = tally.total.saturating_add(score);
        }
        tally
    }

    pub fn match_state(&self) -> Option<MatchState> {
        Some(self.match_status.as_ref()?.state)
    }

    /// One player of each side that would be champion by winning this round.
    pub fn at_match_point(&self) -> Vec<&PlayerInfo> {
        let first_to = self
            .match_status
            .as_ref()
            .map_or(0, |status| status.first_to);
        let mut players = Vec::from_iter(self.players.iter());
        players.retain(|player| player.wins > 0 && player.wins + 1 == u32::from(first_to));
        players.sort_by_key(|player| player.team);
        players.dedup_by(|one, other| one.team.is_some() && one.team == other.team);
        players
    }

    /// Whether the round is won by eating most in a set time.
    pub fn is_timed(&self) -> bool {
        self.round.is_some_and(|round| round.timed)
    }

    pub fn snake(&self, id: PlayerId) -> Option<&Snake> {
        self.snakes.iter().find(|snake| snake.id == id)
    }

    pub fn your_snake(&self) -> Option<&Snake> {
        self.snake(self.you?)
    }

    pub fn your_death(&self) -> Option<&Death> {
        self.deaths.iter().rfind(|death| self.is_you(death.id))
    }

    pub fn winner(&self) -> Option<PlayerId> {
        match self.outcome? {
            Outcome::Winner(id) => Some(id),
            Outcome::Draw => None,
        }
    }

    pub fn winners_colour(&self) -> Option<Colour> {
        Some(self.player(self.winner()?)?.colour)
    }

    pub fn you_won(&self) -> bool {
        self.winner().is_some_and(|id| self.is_you(id))
    }

    pub fn your_run_is_over(&self) -> bool {
        let has_final_score = self.you.is_some() && self.personal.last_score.is_some();
        has_final_score || self.you_won()
    }

    /// Someone who has just left is still named by their death, and a recording may have no roster.
    pub fn name_of(&self, id: PlayerId) -> Option<&Name> {
        if let Some(player) = self.player(id) {
            return Some(&player.name);
        }
        if let Some(snake) = self.snake(id) {
            return Some(&snake.name);
        }
        let death = self.deaths.iter().find(|death| death.id == id)?;
        Some(&death.name)
    }

    pub fn phase(&self) -> Option<Phase> {
        self.round.map(|round| round.phase)
    }

    /// Rings of cells that have turned to wall.
    pub fn inset(&self) -> i16 {
        self.round.map_or(0, |round| round.inset.into())
    }

    /// Whether a cell is off the board, or in a ring that has closed.
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.board.size.depth(cell) < self.inset()
    }

    pub fn lead_of(&self, snake: &Snake) -> Lead {
        Lead::new(snake.lead, self.personal.lead_ms, self.period)
    }

    /// Whether a wall, a stone or its own body is a short way straight ahead of your snake.
    pub fn is_near_obstacle(&self) -> bool {
        let Some(snake) = self.your_snake() else {
            return false;
        };
        let is_obstacle =
            |cell| self.is_wall(cell) || self.stones.contains(&cell) || snake.body.contains(&cell);
        let ahead = self.board.ray(snake.head(), snake.heading);
        ahead
            .take(usize::from(snake.lead) + NEAR_CELLS)
            .any(is_obstacle)
    }

    /// The ticks to the next phase or ring, or the end of a timed round.
    pub fn ticks_left(&self) -> Option<Tick> {
        Some(self.round?.until?.saturating_sub(self.tick))
    }

    /// The ticks until the next ring closes, if one is due.
    pub fn ticks_to_ring(&self) -> Option<Tick> {
        let has_rings = self.phase() == Some(Phase::Playing) && !self.is_timed();
        self.ticks_left().filter(|_| has_rings)
    }

    /// [`Self::ticks_left`] in whole seconds, rounded up.
    pub fn seconds_left(&self) -> Option<u32> {
        let time_left = self.period * self.ticks_left()?;
        Some(time_left.as_secs_f64().ceil() as u32)
    }
}

pub fn is_server_bot(player: &PlayerInfo) -> bool {
    player.bot && player.ping_ms.is_none() && !player.away
}
