//! What one busy client can do to everyone else. Each burst comes at two sizes, beside a player in
//! another room who notes the longest wait between frames.

use std::{
    fs,
    io::{self, Read},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use snake_client::link::{Endpoint, Route};
use snake_protocol::*;
use snake_tests::{
    peer::{Peer, joining},
    programs::{Home, fixture},
};
use tokio::task::JoinSet;

use crate::{bystander::*, crowd::Crowd, probe::*, ssh::start_visitor};

pub fn run() {
    for count in [400, 4000] {
        joins_under_one_name(count);
    }
    for count in [300, 3000] {
        people_who_name_no_room(count);
    }
    for count in [200, MAX_ROOMS] {
        rooms_and_lists(count);
    }
    for per_second in [10, 100] {
        score_lists(per_second);
    }
    for count in [64, 640] {
        changes_of_settings(count);
    }
    for count in [400, 4000] {
        chat(count);
    }
    for rooms in [8, 256] {
        hard_bots(rooms);
    }
    for count in [150, 1500] {
        joins_with_tls(count);
    }
    for count in [200, 2000] {
        spectators_of_a_large_map(count);
    }
    for count in [20, 200] {
        ssh_visitors(count);
    }
    readers_who_stop();
    stones();
    for kept in [0, 9900] {
        new_games(kept);
    }
}

fn joins_under_one_name(count: usize) {
    let home = Home::default();
    let server = home.server("");
    let mut crowd = Crowd::greeted(&server, count);
    measure(&format!("{count} joins as root"), &server, || {
        crowd.ask(|_| join("root", "den", RoomOptions::default()));
    });
    measure("  and all gone at once", &server, || {
        drop(crowd);
        sleep(Duration::from_millis(500));
    });
}

fn people_who_name_no_room(count: u16) {
    let home = Home::default();
    let server = home.server("");
    let endpoint = Endpoint::new(Route::Tcp(server.address.parse().unwrap()));
    let arrive = async move |endpoint: Endpoint, number| {
        let join = Join {
            overflow_seats: 1,
            key: Some(Token(rand::random())),
            ..joining(&format!("guest{number}"))
        };
        let mut peer = Peer::join(&endpoint, join).await.unwrap();
        peer.until(|snapshot| snapshot.your_snake().is_some()).await;
        peer
    };
    measure(&format!("{count} people who name no room"), &server, || {
        crate::runtime(false).block_on(async {
            let start = Instant::now();
            let arrivals = (0..count).map(|number| arrive(endpoint.clone(), number));
            let _peers = JoinSet::from_iter(arrivals).join_all().await;
            let time = start.elapsed();
            let rooms = endpoint.rooms().await.unwrap();
            let rooms = rooms
                .iter()
                .filter(|room| room.name.as_str().starts_with(MAIN_ROOM));
            println!(
                "  all had a snake after {time:.0?}, in {} rooms",
                rooms.count()
            );
        });
    });
}

fn rooms_and_lists(count: usize) {
    let home = Home::default();
    let server = home.server("");
    let mut makers = Crowd::greeted(&server, count);
    measure(&format!("making {count} rooms of 100x100"), &server, || {
        makers.ask(join_large_room);
    });
    let mut askers = Crowd::greeted(&server, count / 2);
    measure(
        &format!("  and {} lists of them", count / 2),
        &server,
        || {
            askers.ask(|_| RequestKind::ListRooms);
        },
    );
}

fn changes_of_settings(owners: usize) {
    let home = Home::default();
    let server = home.server("");
    let with_size = |side| RoomOptions {
        size: Some(BoardSize::of(side, side)),
        first_to: Some(3),
        ..RoomOptions::default()
    };
    let mut crowd = Crowd::greeted(&server, owners);
    crowd.ask(|number| join("ada", &format!("room {number}"), with_size(100)));
    let changes: Vec<Intent> = (0..90)
        .map(|turn| Intent::Set(with_size(99 + turn % 2)))
        .collect();
    measure(
        &format!("{owners} owners each change a 100x100 board 90 times"),
        &server,
        || {
            crowd.send_to_all(&changes);
            sleep(Duration::from_secs(3));
        },
    );
}

/// All the bots that clients may have, at the shortest tick.
fn hard_bots(rooms: u16) {
    let home = Home::default();
    let server = home.server("");
    let options = RoomOptions {
        map: Some(Name::sanitized("rooms").into()),
        tick_ms: Some(50),
        seats: Some(32),
        bots: Some(256 / rooms),
        bot_level: Some(BotLevel::Hard),
        ..RoomOptions::default()
    };
    let mut crowd = Crowd::greeted(&server, rooms.into());
    measure(
        &format!("256 hard bots in {rooms} rooms, for 8 s"),
        &server,
        || {
            crowd.ask(|number| {
                let room = Target::public(&format!("room {number}"));
                RequestKind::Join(Join {
                    options: options.clone(),
                    ..Join::new(Name::sanitized("eve"), Role::Spectator, room)
                })
            });
            sleep(Duration::from_secs(8));
        },
    );
}

fn chat(spectators: usize) {
    let home = Home::default();
    let server = home.server("");
    let mut crowd = Crowd::greeted(&server, spectators);
    crowd.ask(|number| {
        let name = Name::sanitized(&format!("eve {number}"));
        RequestKind::Join(Join::new(name, Role::Spectator, Target::public("den")))
    });
    let lines = vec![Intent::Say("蛇".repeat(120)); 5];
    measure(
        &format!("{spectators} spectators each say 5 long lines"),
        &server,
        || {
            crowd.send_to_all(&lines);
            sleep(Duration::from_secs(1));
        },
    );
}

fn joins_with_tls(count: usize) {
    let home = Home::default();
    let server = home.server("");
    let route = Route::tls(server.address.parse().unwrap(), &home.join(""), None).unwrap();
    let join = |number: usize| {
        let endpoint = Endpoint::new(route.clone());
        let request = Join {
            room: Target::public(&format!("room {}", number / 8)),
            ..joining("eve")
        };
        async move {
            let mut peer = Peer::join(&endpoint, request).await.unwrap();
            peer.next().await.unwrap();
            peer
        }
    };
    let join_all = async { JoinSet::from_iter((0..count).map(join)).join_all().await };
    measure(&format!("{count} joins with TLS"), &server, || {
        crate::runtime(false).block_on(join_all);
    });
}

fn spectators_of_a_large_map(count: usize) {
    let home = Home::default();
    let two_rows = format!(".{}\n{}\n", "#".repeat(249), ".".repeat(250));
    fs::write(home.join("half.txt"), two_rows.repeat(125)).unwrap();
    let server = home.server("--map half.txt");
    let mut crowd = Crowd::greeted(&server, count);
    let watching = RequestKind::Join(Join {
        role: Role::Spectator,
        ..joining("eve")
    });
    let title = format!("{count} spectators joining a 250x250 map that is half wall");
    measure(&title, &server, || {
        crowd.ask(|_| watching.clone());
        sleep(Duration::from_secs(1));
    });
    println!(
        "    at most {:.0} MiB",
        peak_kib(server.process.child.id()).unwrap() / 1024.0
    );
}

fn ssh_visitors(count: usize) {
    let home = Home::default();
    let server = home.server("--ssh-port 0");
    let door = server.announced("ssh on ");
    let title = format!("{count} SSH visitors connecting, and playing for 5 s");
    let mut visitors = Vec::new();
    measure(&title, &server, || {
        visitors.extend((0..count).map(|number| start_visitor(&home, &door, number, "smooth")));
        for visitor in &mut visitors {
            let mut screen = visitor.stdout.take().unwrap();
            screen.read_exact(&mut [0]).unwrap();
            thread::spawn(move || io::copy(&mut screen, &mut io::sink()));
        }
        sleep(Duration::from_secs(5));
    });
    for visitor in &mut visitors {
        visitor.kill().unwrap();
        visitor.wait().unwrap();
    }
}

fn score_lists(per_second: u32) {
    const SECONDS: u32 = 3;
    let home = Home::default();
    fs::copy(fixture("scores-1.db"), home.join("scores.db")).unwrap();
    let fill = "WITH RECURSIVE n(i) AS (SELECT 100 UNION SELECT i + 1 FROM n WHERE i < 1099)
                INSERT INTO score_table SELECT i, 'stone', 9, 9, i, 0, 0 FROM n;
                WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 200)
                INSERT INTO best (score_table, name_key, bot, name, score)
                SELECT id, 'player' || i, 0, 'player' || i, i FROM score_table, n WHERE id >= 100";
    let database = rusqlite::Connection::open(home.join("scores.db")).unwrap();
    database.execute_batch(fill).unwrap();
    let server = home.server("");
    let another_user = format!("snake-client scores --server {}", server.address);
    home.run(&another_user).ok();

    let title = format!("{per_second} lists a second of 1,000 full score tables, for {SECONDS} s");
    let mut waited = Duration::ZERO;
    measure(&title, &server, || {
        let mut crowds = Vec::new();
        for _ in 0..10 * SECONDS {
            let mut crowd = Crowd::greeted(&server, per_second as usize / 10);
            crowd.send(|_| RequestKind::ListScores);
            crowds.push(crowd);
            sleep(Duration::from_millis(100));
        }
        let start = Instant::now();
        home.run(&another_user).ok();
        waited = start.elapsed();
    });
    println!("    another user's `scores` took {waited:.0?}");
}

fn readers_who_stop() {
    const READERS: usize = 500;
    let home = Home::default();
    let server = home.server("--size 250x250 --seats 500 --bots 500");
    let watching = RequestKind::Join(Join {
        role: Role::Spectator,
        ..joining("eve")
    });
    let mut crowd = Crowd::greeted(&server, READERS);
    crowd.send(|_| watching.clone());

    let start = Instant::now();
    let mut most_queued = 0;
    loop {
        crowd.send_to_some(Intent::Ack(0));
        let queues = send_queues(server.port().parse().unwrap());
        most_queued = queues.iter().copied().fold(most_queued, u64::max);
        if queues.is_empty() || start.elapsed() > Duration::from_secs(30) {
            println!(
                "  {READERS} who stop reading, some repeating Ack(0): at most {} KiB queued for \
                 one; {} still open after {:.1?}",
                most_queued / 1024,
                queues.len(),
                start.elapsed()
            );
            return;
        }
        sleep(Duration::from_millis(100));
    }
}

fn stones() {
    const FRAMES_BEFORE: usize = 200;
    const FRAMES: usize = 50;
    let home = Home::default();
    let server = home.server("--mode stone --size 250x250 --seats 500 --bots 500");
    let bytes_per_second = async {
        let endpoint = endpoint(&server);
        let watching = Join {
            role: Role::Spectator,
            ..joining("eve")
        };
        let mut peer = Peer::join(&endpoint, watching).await.unwrap();
        let mut received = Vec::new();
        for _ in 0..=FRAMES_BEFORE + FRAMES {
            peer.next().await.unwrap();
            received.push(peer.connection.state.bytes_received());
        }
        10 * (received[FRAMES_BEFORE + FRAMES] - received[FRAMES_BEFORE]) / FRAMES
    };
    let rate = crate::runtime(false).block_on(bytes_per_second);
    println!("  stone mode with 500 bots, after 20 s: {rate} B/s");
}

fn new_games(kept: u128) {
    const GAMES: usize = 50;
    let home = Home::default();
    for number in 0..kept {
        let folder = home.join(&format!("games/{number:032x}"));
        fs::create_dir_all(&folder).unwrap();
        fs::copy(fixture("gamestate-1.json"), folder.join("gamestate.json")).unwrap();
    }
    let server = home.server("");
    let new_game = |_| {
        let command = Command::New {
            mode: Mode::Classic,
            size: BoardSize::of(9, 9),
            seed: None,
        };
        RequestKind::TurnBased(Token(rand::random()), command)
    };
    // The first waits for the sweep at start, and has the games counted.
    Crowd::greeted(&server, 1).ask(new_game);
    let mut crowd = Crowd::greeted(&server, GAMES);
    measure(
        &format!("{GAMES} new games with {kept} kept"),
        &server,
        || crowd.ask(new_game),
    );
}
