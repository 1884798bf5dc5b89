//! Turns land where the player saw them.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use snake_client::{
    app::{App, Effect, Key},
    flags::PlayFlags,
};
use snake_tests::lag::*;

use super::*;

/// Short visits, so that a good share of the turns are the first after joining.
const VISITS: u64 = 40;
const TURNS_PER_VISIT: u32 = 25;

async fn measure(mode: Mode, round_trip_ms: u64, role: Role) -> f64 {
    let mut tally = Tally::default();
    for seed in 0..VISITS {
        // The bots eat, which is what changes the period in speed mode.
        let wishes = Wishes {
            mode: Some(mode),
            bots: Some(3),
            wrap: true,
            ..Wishes::default()
        };
        let host = Host::start(wishes, |config| config.seed = Some(seed));
        let endpoint = host.over_slow_network(round_trip_ms, seed);
        let mut app = App::new(
            Name::fitted("ada"),
            &PlayFlags::default(),
            Default::default(),
            true,
            true,
        );
        let join = Join {
            role,
            ..app.join(Target::public(MAIN_ROOM), Wishes::default(), false)
        };
        let mut link = Link::open(endpoint, join).await.unwrap();

        let mut random = Pcg32::seed_from_u64(seed);
        let (mut key_at, goal) = (Instant::now(), tally.turns + TURNS_PER_VISIT);
        tally.observe(None);
        while tally.turns < goal {
            tokio::select! {
                biased;
                event = link.next() => {
                    if let Event::Snapshot(now) = &event {
                        tally.observe(now.your_snake());
                        now.your_death().into_iter().for_each(|_| link.send(Intent::Respawn));
                    }
                    assert!(app.event(event).is_none());
                }
                () = tokio::time::sleep_until(key_at) => {
                    let play = app.play.as_ref().unwrap();
                    let drawn = play.stage.as_ref().and_then(|stage| play.steering.project(&stage.now));
                    let Some(drawn) = drawn.filter(|it| it.body[0] != it.body[1]) else {
                        key_at += Duration::from_millis(random.random_range(1..100));
                        continue;
                    };
                    let direction = staircase(tally.heading().unwrap());
                    let Some(Effect::Send(turn)) = app.key(Key::Arrow(direction)) else { panic!("a turn was not sent") };
                    link.send(turn);
                    tally.press(drawn.body[0], direction);
                    key_at += time_to_next_key(&mut random);
                }
            }
        }
    }
    println!(
        "{mode} at {round_trip_ms} ms as {role:?}: {} of {}",
        tally.landed, tally.turns
    );
    tally.percent()
}

#[tokio::test(start_paused = true)]
async fn in_classic_99_percent_land() {
    for round_trip_ms in ROUND_TRIPS_MS {
        assert!(measure(Mode::Classic, round_trip_ms, Role::Person).await >= 99.0);
    }
}

#[tokio::test(start_paused = true)]
async fn in_speed_99_percent_land() {
    for round_trip_ms in ROUND_TRIPS_MS {
        assert!(measure(Mode::Speed, round_trip_ms, Role::Person).await >= 99.0);
    }
}

/// The same client, joined in the role that the server gives no lead.
#[tokio::test(start_paused = true)]
async fn without_the_lead_they_do_not() {
    for round_trip_ms in ROUND_TRIPS_MS {
        assert!(measure(Mode::Classic, round_trip_ms, Role::Script).await < 99.0);
    }
}
