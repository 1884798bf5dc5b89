//! A bad link does not cost a life, and is no way to cheat.

use snake_client::{
    app::{App, AppOptions, Effect, preferences::Preferences},
    input::key::Key,
};
use snake_tests::lag::Network;
use tokio::time::timeout_at;

use super::*;

const VISITS: u64 = 20;
const VISIT_LENGTH: Duration = Duration::from_secs(120);
const REACTION_TIME: Duration = Duration::from_millis(250);
/// The player sees a wall coming when this many cells are left. On a clean link that is only just
/// in time.
const CELLS_OF_WARNING: usize = 3;

/// The real client, steered round the default board by someone who goes by what is drawn.
struct PlayerInfo {
    app: App,
    link: Link,
    /// A key that has been decided on, and when it will be pressed.
    reaction: Option<(Instant, Direction)>,
    last_head: Option<Cell>,
}

#[derive(Debug, Default)]
struct Counts {
    turns: u32,
    wall_deaths: u32,
    runs_lost_to_absence: u32,
    ticks_stood: u32,
}

impl PlayerInfo {
    async fn play(&mut self, counts: &mut Counts) {
        let end = Instant::now() + VISIT_LENGTH;
        while Instant::now() < end {
            let wake_at = self.reaction.map_or(end, |(at, _)| at);
            match timeout_at(wake_at, self.link.next()).await {
                Ok(event) => self.see(event, counts),
                Err(_elapsed) => self.press(counts),
            }
        }
    }

    fn see(&mut self, event: Event, counts: &mut Counts) {
        if let Event::Snapshot(snapshot) = &event {
            self.count(snapshot, counts);
            if snapshot.your_run_is_over() {
                self.link.send(Intent::Respawn);
            }
        }
        assert!(self.app.handle_event(LinkId::default(), event).is_none());
        if self.reaction.is_none()
            && let Some(direction) = self.way_to_turn()
        {
            self.reaction = Some((Instant::now() + REACTION_TIME, direction));
        }
    }

    fn count(&mut self, snapshot: &Snapshot, counts: &mut Counts) {
        let moving = snapshot.your_snake().filter(|snake| snake.wait == 0);
        let head = moving.map(|snake| snake.body[0]);
        if head.is_some() && head == self.last_head {
            counts.ticks_stood += 1;
        }
        match snapshot.your_death() {
            Some(death) if death.cause == Cause::Wall => counts.wall_deaths += 1,
            None if self.last_head.is_some() && snapshot.your_run_is_over() => {
                counts.runs_lost_to_absence += 1;
            }
            _ => {}
        }
        self.last_head = head;
    }

    /// If a wall is near, the side that has more room.
    fn way_to_turn(&self) -> Option<Direction> {
        let play = self.app.screen.playing()?;
        let snapshot = &play.game.as_ref()?.snapshot;
        let drawn = play.first().predict(snapshot)?;
        let head = *drawn.body.iter().find(|&&cell| !snapshot.is_wall(cell))?;
        let room = |&direction: &Direction| {
            let ahead = snapshot.board.ray(head, direction);
            ahead.take_while(|&cell| !snapshot.is_wall(cell)).count()
        };
        if room(&drawn.facing) > CELLS_OF_WARNING {
            return None;
        }
        [drawn.facing.clockwise(), drawn.facing.anticlockwise()]
            .into_iter()
            .max_by_key(room)
    }

    fn press(&mut self, counts: &mut Counts) {
        if let Some((_, direction)) = self.reaction.take()
            && let Some(Effect::Send(_, turn)) = self.app.handle_key(Key::Arrow(direction)).pop()
        {
            self.link.send(turn);
            counts.turns += 1;
        }
    }
}

async fn play(network: Network) -> Counts {
    let mut counts = Counts::default();
    for seed in 0..VISITS {
        let server = TestServer::start(RoomOptions::default(), |config| config.seed = Some(seed));
        let mut app = App::new(
            Name::sanitized("ada"),
            AppOptions::default(),
            Preferences::default(),
        );
        let join = app.join(
            Target::public(MAIN_ROOM),
            RoomOptions::default(),
            Role::Person,
        );
        let link = Link::open(server.over(network, seed), join).await.unwrap();
        let mut player = PlayerInfo {
            app,
            link,
            reaction: None,
            last_head: None,
        };
        player.play(&mut counts).await;
    }
    println!("{network:?}: {counts:?}");
    counts
}

#[tokio::test(start_paused = true)]
async fn a_bad_link_runs_nobody_into_a_wall_who_would_have_missed_it_on_a_clean_one() {
    for round_trip_ms in [60, 150] {
        let clean = play(Network::clean(round_trip_ms)).await;
        let bad = play(Network::bad(round_trip_ms)).await;
        assert!(
            bad.wall_deaths <= clean.wall_deaths,
            "{bad:?} against {clean:?}"
        );
        assert_eq!(bad.runs_lost_to_absence, 0);
        // The player did play, and the link did put them in danger.
        assert!(bad.turns > 900, "{bad:?}");
        assert!(
            bad.ticks_stood > clean.ticks_stood + 50,
            "{bad:?} against {clean:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_withholds_acknowledgements_stands_for_2_seconds_in_any_30() {
    const WITHHELD: u32 = 8;
    let server = TestServer::start(RoomOptions::default(), |_| ());
    let mut eve = Peer::join(&server.with_whole_frames(), joining("eve"))
        .await
        .unwrap();
    let encode = |intent: Intent| intent.encode();

    let mut stood_at = Vec::new();
    let mut last_head = None;
    let mut frames: u32 = 0;
    while frames < 1200 {
        let message = eve.connection.transport.read().await.unwrap();
        let Ok(Update::Frame(frame)) = Update::decode(&message) else {
            continue;
        };
        frames += 1;
        eve.send_bytes(&encode(Intent::Ack(frames.saturating_sub(WITHHELD))))
            .await;
        eve.send_bytes(&encode(Intent::Respawn)).await;
        let moving = frame.snakes.first().filter(|snake| snake.wait == 0);
        let head = moving.map(|snake| snake.body.head);
        if head.is_some() && head == last_head {
            stood_at.push(frame.tick);
        }
        last_head = head;
    }
    let in_30_seconds_from = |&start: &Tick| {
        stood_at
            .iter()
            .filter(|tick| (start..start + 300).contains(tick))
            .count()
    };
    assert_eq!(stood_at.iter().map(in_30_seconds_from).max(), Some(20));
}

#[tokio::test(start_paused = true)]
async fn after_the_server_has_been_frozen_play_goes_on_with_three_seconds_of_warning() {
    let server = server();
    let mut ada = Link::open(server.local(), joining("ada")).await.unwrap();
    until(&mut ada, |now| {
        now.your_snake().is_some_and(|snake| snake.wait == 0)
    })
    .await;
    tokio::time::advance(20 * SECOND).await;

    let warned = until(&mut ada, |now| now.resumes_in == Some(3)).await;
    let warned_at = Instant::now();
    let last_warning = until(&mut ada, |now| now.resumes_in == Some(1)).await;
    assert!(last_warning.paused && last_warning.snakes == warned.snakes);
    let resumed = until(&mut ada, |now| !now.paused).await;
    assert_eq!(resumed.tick, warned.tick + 1);
    assert_eq!(warned_at.elapsed().as_secs_f64().round(), 3.0);
}
