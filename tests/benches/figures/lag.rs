//! Turns that land, and the time from a key to its tick, with the real client in a terminal behind a
//! proxy that delays it. The head's place is read off the screen, and its turns from a spectator with
//! no delay.

use std::{
    sync::Mutex,
    thread::{self, sleep},
    time::Duration,
};

use rand::SeedableRng;
use rand_pcg::Pcg32;
use snake_client::json::parse_frame;
use snake_protocol::{Board, BoardSize, Cell, Direction, Settings};
use snake_tests::{
    lag::*,
    programs::{Home, Process},
    pty::Pty,
};
use tokio::net::{TcpListener, TcpStream};

const TURNS: u32 = 400;
/// In the order of `Direction::ALL`.
const KEYS: [&str; 4] = ["w", "d", "s", "a"];
/// On your own snake's body, which does not show until it has moved.
const SPOT: &str = "·";
const RETRY_AFTER: Duration = Duration::from_millis(70);

pub fn run() {
    for mode in ["classic", "speed"] {
        println!("  {mode}, with jitter");
        measure_together(mode, &ROUND_TRIPS_MS, Network::clean);
    }
    println!("  classic, without jitter");
    measure_together("classic", &STEADY_ROUND_TRIPS_MS, Network::steady);
}

fn measure_together(mode: &str, round_trips_ms: &[u64], network: fn(u64) -> Network) {
    let home = &Home::default();
    let server = home.server("");
    let address = server.address.as_str();
    thread::scope(|scope| {
        let start =
            |&millis: &u64| scope.spawn(move || measure(home, address, mode, network(millis)));
        let runs: Vec<_> = round_trips_ms.iter().map(start).collect();
        for (round_trip_ms, run) in round_trips_ms.iter().zip(runs) {
            let accuracy = run.join().unwrap();
            println!(
                "    {round_trip_ms} ms: {} of {} landed ({:.1}%), {:.0?} from a key to its tick",
                accuracy.landed,
                accuracy.turns,
                accuracy.percent(),
                accuracy.mean_delay()
            );
        }
    });
}

/// Returns the address of a proxy, which lasts as long as this process.
pub fn start_proxy(server: String, network: Network) -> String {
    let runtime = crate::runtime(false);
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || runtime.block_on(proxy(listener, server, network)));
    address
}

async fn proxy(listener: TcpListener, server: String, network: Network) -> std::io::Result<()> {
    loop {
        let (near, _) = listener.accept().await?;
        let far = TcpStream::connect(&server).await?;
        near.set_nodelay(true)?;
        far.set_nodelay(true)?;
        network.join(near, far, network.round_trip_ms);
    }
}

fn measure(home: &Home, server: &str, mode: &str, network: Network) -> TurnAccuracy {
    let round_trip_ms = network.round_trip_ms;
    let room = format!("--room {mode}{round_trip_ms} --mode {mode} --wrap --bots 2");
    let spectator = home.script(&format!("{server} {room} --spectate"));
    let proxy = start_proxy(server.into(), network);
    let mut pty = Pty::start(home.command(&format!("snake-client {proxy} {room} --theme smooth")));
    let mut rng = Pcg32::seed_from_u64(round_trip_ms);

    let accuracy = Mutex::new(TurnAccuracy::default());
    thread::scope(|scope| {
        let watching = scope.spawn(|| watch(spectator, &accuracy));
        while !watching.is_finished() {
            let pause = press_a_key(&mut pty, &mut accuracy.lock().unwrap(), &mut rng);
            sleep(pause);
        }
    });
    accuracy.into_inner().unwrap()
}

fn watch(spectator: Process, accuracy: &Mutex<TurnAccuracy>) {
    while accuracy.lock().unwrap().turns < TURNS {
        let snapshot = parse_frame(&spectator.line()).unwrap();
        let player = snapshot.snakes.iter().find(|snake| !snake.bot);
        accuracy.lock().unwrap().observe(player);
    }
}

/// Turns if the snake is drawn moving, and otherwise asks for one. Returns the time to the next key.
fn press_a_key(pty: &mut Pty, accuracy: &mut TurnAccuracy, rng: &mut Pcg32) -> Duration {
    let reads_before = pty.read_count();
    let has_moved = !pty.cells(SPOT).is_empty();
    if has_moved
        && let Some(heading) = accuracy.heading()
        && let Some(head) = tip_of_head(&pty.screen(), heading)
        // Or the head is no longer where it was found.
        && pty.read_count() == reads_before
    {
        let direction = staircase(heading);
        pty.press(KEYS[direction as usize]);
        accuracy.press(head, direction);
        return time_to_next_key(rng);
    }
    pty.press("r");
    RETRY_AFTER
}

/// The cell that the front of your white head is in, on a board that wraps. None if anything else
/// is white, or part of the head is hidden.
fn tip_of_head(screen: &vt100::Screen, heading: Direction) -> Option<Cell> {
    let board = Settings::DEFAULT_SIZE;
    let pixels = Board {
        size: BoardSize::of(2 * board.rows() as u8, 2 * board.cols() as u8),
        wrap: true,
    };
    let is_white = |pixel: &Cell| {
        // Below a status line and a wall.
        let character = screen
            .cell(pixel.y as u16 / 2 + 2, pixel.x as u16 + 1)
            .unwrap();
        let is_ink = pixel.y % 2 == 1 && character.contents() == "▄";
        let colour = if is_ink {
            character.fgcolor()
        } else {
            character.bgcolor()
        };
        colour == vt100::Color::Idx(231)
    };
    let head: Vec<Cell> = pixels.size.cells().filter(is_white).collect();
    let is_front = |&&pixel: &&Cell| !head.contains(&pixels.step(pixel, heading));
    let front = head.iter().find(is_front).filter(|_| head.len() == 4)?;
    Some(Cell::new(front.x / 2, front.y / 2))
}
