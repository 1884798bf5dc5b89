//! Turns land where the player saw them.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use snake_client::{
    app::{App, AppOptions, Effect, Prediction, Predictor, preferences::Preferences},
    input::key::Key,
};
use snake_tests::lag::*;
use tokio::time::timeout_at;

use super::*;

/// Short visits, so that a good share of the turns are the first after joining.
const VISITS: u64 = 40;
const TURNS_PER_VISIT: u32 = 25;

/// The real client, steered by what it draws.
struct Visit<'a> {
    app: App,
    link: Link,
    rng: Pcg32,
    accuracy: &'a mut TurnAccuracy,
}

impl Visit<'_> {
    async fn play(&mut self) {
        let goal = self.accuracy.turns + TURNS_PER_VISIT;
        let mut next_key_at = Instant::now();
        self.accuracy.observe(None);
        while self.accuracy.turns < goal {
            match timeout_at(next_key_at, self.link.next()).await {
                Ok(event) => self.handle(event),
                Err(_elapsed) => next_key_at += self.press_a_key(),
            }
        }
    }

    fn handle(&mut self, event: Event) {
        if let Event::Snapshot(snapshot) = &event {
            // The end of a round overtakes a key, as a crash does.
            let is_over = snapshot.phase() == Some(Phase::Over);
            self.accuracy
                .observe(snapshot.your_snake().filter(|_| !is_over));
            if snapshot.your_death().is_some() || snapshot.match_state() == Some(MatchState::Lobby)
            {
                self.link.send(Intent::Respawn);
            }
        }
        assert!(self.app.handle_event(LinkId::default(), event).is_none());
    }

    /// If the snake is drawn moving. Returns the time until the next try.
    fn press_a_key(&mut self) -> Duration {
        let Some(drawn) = self.drawn().filter(|drawn| drawn.body[0] != drawn.body[1]) else {
            return Duration::from_millis(self.rng.random_range(1..100));
        };
        let direction = staircase(self.accuracy.heading().unwrap());
        let Some(Effect::Send(_, turn)) = self.app.handle_key(Key::Arrow(direction)).pop() else {
            panic!("a turn was not sent");
        };
        self.link.send(turn);
        self.accuracy.press(drawn.head(), direction);
        time_to_next_key(&mut self.rng)
    }

    fn drawn(&self) -> Option<Prediction> {
        let play = self.app.screen.playing()?;
        let shown = play
            .snapshot()
            .filter(|now| now.phase() != Some(Phase::Over))?;
        play.first().predict(shown)
    }
}

async fn percent_landed(mode: Mode, round_trip_ms: u64, role: Role) -> f64 {
    measure(mode, Network::clean(round_trip_ms), role)
        .await
        .percent()
}

async fn measure(mode: Mode, network: Network, role: Role) -> TurnAccuracy {
    let mut accuracy = TurnAccuracy::default();
    for seed in 0..VISITS {
        // The bots eat, which is what changes the period in speed mode.
        let options = RoomOptions {
            mode: Some(mode.clone()),
            bots: Some(3),
            wrap: Some(true),
            ..RoomOptions::default()
        };
        let server = TestServer::start(options, |config| config.seed = Some(seed));
        let endpoint = server.over(network, seed);
        let mut app = App::new(
            Name::sanitized("ada"),
            AppOptions::default(),
            Preferences::default(),
        );
        let join = app.join(Target::public(MAIN_ROOM), RoomOptions::default(), role);
        let mut visit = Visit {
            app,
            link: Link::open(endpoint, join).await.unwrap(),
            rng: Pcg32::seed_from_u64(seed),
            accuracy: &mut accuracy,
        };
        visit.play().await;
    }
    println!(
        "{mode} over {network:?} as {role:?}: {} of {}, after {:.0?}",
        accuracy.landed,
        accuracy.turns,
        accuracy.mean_delay()
    );
    accuracy
}

#[tokio::test(start_paused = true)]
async fn a_guest_sees_a_turn_no_later_than_the_host_does_plus_the_round_trip_and_15_ms() {
    let host = measure(Mode::Classic, Network::steady(0), Role::Person).await;
    for &round_trip_ms in &STEADY_ROUND_TRIPS_MS[1..] {
        let guest = measure(Mode::Classic, Network::steady(round_trip_ms), Role::Person).await;
        assert!(
            guest.mean_delay() <= host.mean_delay() + Duration::from_millis(round_trip_ms + 15)
        );
        assert!(guest.percent() >= 99.0);
    }
}

#[tokio::test(start_paused = true)]
async fn in_classic_99_percent_land() {
    for round_trip_ms in ROUND_TRIPS_MS {
        assert!(percent_landed(Mode::Classic, round_trip_ms, Role::Person).await >= 99.0);
    }
}

#[tokio::test(start_paused = true)]
async fn in_speed_99_percent_land() {
    for round_trip_ms in ROUND_TRIPS_MS {
        assert!(percent_landed(Mode::Speed, round_trip_ms, Role::Person).await >= 99.0);
    }
}

#[tokio::test(start_paused = true)]
async fn in_feast_trail_and_a_party_99_percent_land() {
    for mode in [Mode::Feast, Mode::Trail, Mode::Party] {
        assert!(percent_landed(mode, 150, Role::Person).await >= 99.0);
    }
}

#[tokio::test(start_paused = true)]
async fn in_trail_the_tail_is_drawn_where_it_stays() {
    let options = RoomOptions {
        mode: Some(Mode::Trail),
        bots: Some(1),
        ..endless()
    };
    let server = TestServer::start(options, |_| ());
    let endpoint = server.over(Network::clean(500), 1);
    let mut link = Link::open(endpoint, joining("ada")).await.unwrap();
    let has_lead = |snapshot: &Snapshot| snapshot.your_snake().is_some_and(|snake| snake.lead >= 4);
    let start = until(&mut link, has_lead)
        .await
        .your_snake()
        .unwrap()
        .clone();
    let mut drawn = Vec::new();
    for _ in 0..60 {
        let snapshot = until(&mut link, has_lead).await;
        drawn = Predictor::default()
            .predict(&snapshot, snapshot.your_snake().unwrap())
            .body;
        assert_eq!(drawn.last(), start.body.last());
    }
    assert_ne!(drawn[0], start.head());
}

/// The same client, joined in the role that the server gives no lead. A turn then lands only if
/// its round trip, with jitter, fits in what is left of a period of 100 ms.
#[tokio::test(start_paused = true)]
async fn without_the_lead_they_land_only_if_the_round_trip_fits_in_the_period() {
    for (round_trip_ms, expected) in [
        (0, 85.0..=93.0),
        (50, 45.0..=55.0),
        (100, 2.0..=9.0),
        (150, 0.0..=0.5),
        (250, 0.0..=0.5),
    ] {
        let percent = percent_landed(Mode::Classic, round_trip_ms, Role::Script).await;
        assert!(
            expected.contains(&percent),
            "{percent}% at {round_trip_ms} ms"
        );
    }
}
