//! `--rules`. A referee that shares no code with the engine checks every turn, from nothing but the
//! requests that the snakes are sent.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
    sync::Barrier,
};

use super::{
    battlesnake::{DETAILS, MOVES, Reply, Server, api::*},
    *,
};

const RULESETS: [&str; 6] = [
    "standard",
    "royale",
    "constrictor",
    "wrapped",
    "wrapped_constrictor",
    "solo",
];
const LOOKS: &str = r##"{"apiversion":"1","color":"#123456","head":"bendr","tail":null}"##;

fn step(from: &Coord, way: &str, request: &Request) -> Coord {
    let (_, x, y) = MOVES.into_iter().find(|(word, ..)| *word == way).unwrap();
    let side = request.board.width;
    let wraps = request.game.ruleset.name.starts_with("wrapped");
    let fold = |at: i32| if wraps { at.rem_euclid(side) } else { at };
    Coord {
        x: fold(from.x + x),
        y: fold(from.y + y),
    }
}

fn is_on_board(cell: &Coord, side: i32) -> bool {
    (0..side).contains(&cell.x) && (0..side).contains(&cell.y)
}

/// It wanders safely, but now and then goes anywhere or gives no move. Snake `a` shuns food.
fn answer(request: &Request) -> Option<&'static str> {
    let Request {
        board, you, turn, ..
    } = request;
    let dice = |purpose: &str| {
        let mut hasher = DefaultHasher::new();
        (purpose, turn, &you.name, &you.body, &board.food).hash(&mut hasher);
        hasher.finish()
    };
    let is_careless = you.name != "a" && dice("care") % 30 == 0;
    let cost = |way: &&str| {
        let to = step(&you.head, way, request);
        let is_body = board.snakes.iter().any(|snake| snake.body.contains(&to));
        let is_fatal = is_body || !is_on_board(&to, board.width);
        let is_unwanted = board.food.contains(&to) == (you.name == "a");
        (
            !is_careless && is_fatal,
            !is_careless && is_unwanted,
            dice(way),
        )
    };
    let way = MOVES.map(|(word, ..)| word).into_iter().min_by_key(cost);
    way.filter(|_| you.name == "a" || dice("silence") % 25 != 0)
}

fn shout(request: &Request) -> String {
    format!("{} at {}", request.you.name, request.turn)
}

fn reply(request: &Request) -> Reply {
    Some((
        200,
        json!({"move": answer(request), "shout": shout(request)}).to_string(),
    ))
}

/// One game as its snakes were told it.
#[derive(Clone, Default)]
struct Transcript {
    /// For each turn, the request to each snake.
    turns: Vec<Vec<Request>>,
    ends: Vec<Request>,
}

fn transcripts(server: &Server) -> Vec<Transcript> {
    let mut games: BTreeMap<u64, Transcript> = BTreeMap::new();
    for life in server.lives() {
        let [(first, start), moves @ .., (last, end)] = &life[..] else {
            panic!("{life:?}");
        };
        assert_eq!([first, last], ["start", "end"]);
        assert_eq!(start, &moves[0].1);
        let seed = u64::from_str_radix(start.game.id.rsplit('-').next().unwrap(), 16).unwrap();
        let game = games.entry(seed).or_default();
        game.turns
            .resize(game.turns.len().max(moves.len()), Vec::new());
        for (turn, (path, request)) in moves.iter().enumerate() {
            assert_eq!((path.as_str(), request.turn as usize), ("move", turn));
            game.turns[turn].push(request.clone());
        }
        game.ends.push(end.clone());
    }
    games.into_values().collect()
}

#[derive(Default)]
struct Referee {
    last_moves: BTreeMap<String, &'static str>,
    /// By name: the turn that a snake did not live to see, and why.
    deaths: BTreeMap<String, (i32, &'static str)>,
    /// Of the turns that left food on the board, how many there were, and how many brought more.
    turns_with_food: u32,
    extra_food: u32,
}

impl Referee {
    fn check(game: &Transcript) -> Self {
        let mut referee = Self::default();
        check_opening(&game.turns[0][0]);
        let fewest = if game.turns[0][0].game.ruleset.name == "solo" {
            1
        } else {
            2
        };
        for (turn, requests) in game.turns.iter().enumerate() {
            let next = &game.turns.get(turn + 1).unwrap_or(&game.ends)[0];
            assert_eq!(requests.len(), requests[0].board.snakes.len());
            assert!(requests.len() >= fewest, "the game should be over");
            assert_eq!(next.turn as usize, turn + 1);
            referee.check_turn(requests, next);
        }
        assert!(
            game.ends[0].board.snakes.len() < fewest,
            "the game should go on"
        );
        assert!(game.ends.iter().all(|end| end.board == game.ends[0].board));
        referee
    }

    fn check_turn(&mut self, requests: &[Request], next: &Request) {
        let before = &requests[0];
        let is_constrictor = before.game.ruleset.name.ends_with("constrictor");
        let moved: Vec<Snake> = requests.iter().map(|request| self.moved(request)).collect();
        let (fit, unfit): (Vec<&Snake>, Vec<&Snake>) = moved
            .iter()
            .partition(|snake| lone_death(snake, before).is_none());
        for snake in unfit {
            self.deaths.insert(
                snake.name.clone(),
                (next.turn, lone_death(snake, before).unwrap()),
            );
        }
        let mut alive = 0;
        for &snake in &fit {
            if let Some(cause) = collision(snake, &fit) {
                self.deaths.insert(snake.name.clone(), (next.turn, cause));
                continue;
            }
            alive += 1;
            let mut expected = snake.clone();
            if is_constrictor {
                expected.health = 100;
                if let [.., before_last, last] = &snake.body[..]
                    && before_last != last
                {
                    expected.body.push(last.clone());
                }
            }
            let told = next
                .board
                .snakes
                .iter()
                .find(|one| one.id == snake.id)
                .unwrap();
            assert_eq!(
                (&told.body, told.health, &told.shout),
                (&expected.body, expected.health, &expected.shout)
            );
            assert_eq!((&told.head, told.length), (&told.body[0], told.body.len()));
        }
        assert_eq!(next.board.snakes.len(), alive);
        if is_constrictor {
            assert_eq!(next.board.food, []);
        } else {
            self.check_food(&moved, before, next);
        }
        check_hazards(before, next);
    }

    fn moved(&mut self, request: &Request) -> Snake {
        let Request { board, you, .. } = request;
        assert!(board.snakes.contains(you));
        let last_move = self.last_moves.entry(you.id.clone()).or_insert("up");
        *last_move = answer(request).unwrap_or(last_move);
        let mut snake = you.clone();
        snake.shout = shout(request);
        snake.head = step(&you.head, last_move, request);
        snake.body.insert(0, snake.head.clone());
        snake.body.pop();
        snake.health -= if board.hazards.contains(&snake.head) {
            15
        } else {
            1
        };
        if board.food.contains(&snake.head) {
            snake.health = 100;
            snake.body.extend_from_within(snake.body.len() - 1..);
        }
        snake
    }

    fn check_food(&mut self, moved: &[Snake], before: &Request, next: &Request) {
        let mut left = before.board.food.clone();
        left.retain(|food| moved.iter().all(|snake| snake.head != *food));
        assert!(left.iter().all(|food| next.board.food.contains(food)));
        let mut new = next.board.food.clone();
        new.retain(|food| !left.contains(food));
        assert_eq!(next.board.food.len(), left.len() + new.len());
        assert!(new.len() <= 1 && !next.board.food.is_empty());
        for (food, snake) in new
            .iter()
            .flat_map(|food| next.board.snakes.iter().map(move |snake| (food, snake)))
        {
            assert!(!snake.body.contains(food));
            assert!(
                MOVES
                    .iter()
                    .all(|(way, ..)| step(&snake.head, way, next) != *food)
            );
        }
        if !left.is_empty() {
            self.turns_with_food += 1;
            self.extra_food += new.len() as u32;
        }
    }
}

fn lone_death(snake: &Snake, before: &Request) -> Option<&'static str> {
    match snake.health {
        ..=0 if before.board.hazards.contains(&snake.head) => Some("hazard"),
        ..=0 => Some("hunger"),
        _ => (!is_on_board(&snake.head, before.board.width)).then_some("wall"),
    }
}

fn collision(snake: &Snake, all: &[&Snake]) -> Option<&'static str> {
    let rivals = || all.iter().filter(|other| other.id != snake.id);
    if snake.body[1..].contains(&snake.head) {
        return Some("self");
    }
    if rivals().any(|rival| rival.body[1..].contains(&snake.head)) {
        return Some("body");
    }
    let is_beaten =
        |rival: &&Snake| rival.head == snake.head && rival.body.len() >= snake.body.len();
    rivals().any(is_beaten).then_some("head")
}

fn check_hazards(before: &Request, next: &Request) {
    let side = before.board.width;
    let safe = |request: &Request| -> BTreeSet<(i32, i32)> {
        let cells = (0..side).flat_map(|x| (0..side).map(move |y| (x, y)));
        cells
            .filter(|&(x, y)| !request.board.hazards.contains(&Coord { x, y }))
            .collect()
    };
    let was_safe = safe(before);
    let is_safe = safe(next);
    if next.game.ruleset.name != "royale" || next.turn % 25 != 0 {
        return assert_eq!(was_safe, is_safe);
    }
    let &(left, bottom) = was_safe.first().unwrap();
    let &(right, top) = was_safe.last().unwrap();
    let without = |column: i32, row: i32| {
        BTreeSet::from_iter(
            was_safe
                .iter()
                .copied()
                .filter(|&(x, y)| x != column && y != row),
        )
    };
    assert!(
        [
            without(left, -1),
            without(right, -1),
            without(-1, bottom),
            without(-1, top)
        ]
        .contains(&is_safe)
    );
}

fn check_opening(first: &Request) {
    let Request { game, board, .. } = first;
    let side = board.width;
    let middle = side / 2;
    let mut in_corners = 0;
    for snake in &board.snakes {
        assert_eq!(
            (&snake.body, snake.health),
            (&vec![snake.head.clone(); 3], 100)
        );
        let from_middle =
            BTreeSet::from([(snake.head.x - middle).abs(), (snake.head.y - middle).abs()]);
        assert!(
            from_middle.contains(&(middle - 1)) && from_middle.is_subset(&[0, middle - 1].into())
        );
        in_corners += usize::from(from_middle.len() == 1);
    }
    let snakes = board.snakes.len();
    assert!([snakes.min(4), snakes.saturating_sub(4)].contains(&in_corners));
    assert_eq!(board.hazards, []);
    if game.ruleset.name.ends_with("constrictor") {
        return assert_eq!(board.food, []);
    }
    assert!(board.food.contains(&Coord {
        x: middle,
        y: middle
    }));
    if side < 11 && snakes >= 5 {
        return assert_eq!(board.food.len(), 1);
    }
    assert_eq!(board.food.len(), snakes + 1);
    for Snake { head, .. } in &board.snakes {
        let is_own = |food: &Coord| {
            let is_further = |food: i32, head: i32| (food - middle).abs() > (head - middle).abs();
            let is_corner = food.x % (side - 1) == 0 && food.y % (side - 1) == 0;
            let is_diagonal = (food.x - head.x).abs() == 1 && (food.y - head.y).abs() == 1;
            is_diagonal && !is_corner && (is_further(food.x, head.x) || is_further(food.y, head.y))
        };
        assert!(board.food.iter().any(is_own));
    }
}

/// The results, and the games in order of seed.
fn play(ruleset: &str, names: &str, flags: &str) -> (Value, Vec<Transcript>) {
    let server = Server::start(LOOKS, reply);
    let bots: String = names
        .chars()
        .map(|name| format!("{name}={} ", server.url))
        .collect();
    let line =
        format!("snake-arena play {bots} --rules {ruleset} --json --timeout-ms 30000 {flags}");
    let outcome = Home::default().run(&line);
    assert!(!outcome.err.contains("--rules standard"));
    (outcome.json(), transcripts(&server))
}

#[test]
fn every_turn_of_every_ruleset_is_as_an_independent_referee_has_it() {
    let mut causes = BTreeSet::new();
    let mut food = [0, 0];
    for ruleset in RULESETS {
        for (names, flags) in [
            ("ab", "--games 12"),
            ("abcdefgh", "--games 2"),
            ("abcde", "--games 2 --size 7x7"),
        ] {
            let (results, games) = play(ruleset, names, flags);
            assert_eq!(games.len(), results["games"].as_array().unwrap().len());
            for (index, game) in games.iter().enumerate() {
                assert_eq!(game.turns[0][0].game.ruleset.name, ruleset);
                assert_eq!(game.ends.len(), names.len());
                let referee = Referee::check(game);
                check_result(&results["games"][index], &referee);
                causes.extend(referee.deaths.values().map(|&(_, cause)| cause));
                food[0] += referee.extra_food;
                food[1] += referee.turns_with_food;
            }
        }
    }
    assert_eq!(
        causes,
        ["body", "hazard", "head", "hunger", "self", "wall"].into()
    );
    let chance = f64::from(food[0]) / f64::from(food[1]);
    assert!((0.13..0.17).contains(&chance), "{food:?}");
}

fn check_result(result: &Value, referee: &Referee) {
    let players = result["players"].as_array().unwrap();
    let death = |player: &Value| referee.deaths.get(player["name"].as_str().unwrap());
    let lasted = |player: &Value| death(player).map_or(i32::MAX, |&(turn, _)| turn);
    for player in players {
        let better = players
            .iter()
            .filter(|other| lasted(other) > lasted(player));
        assert_eq!(player["place"], 1 + better.count(), "{result}");
        assert_eq!(
            player["cause"],
            json!(death(player).map(|&(_, cause)| cause)),
            "{result}"
        );
    }
    let first: Vec<&Value> = players
        .iter()
        .filter(|player| player["place"] == 1)
        .collect();
    let winner = if first.len() == 1 {
        &first[0]["name"]
    } else {
        &Value::Null
    };
    assert_eq!(&result["winner"], winner);
}

#[test]
fn the_referee_can_fail() {
    let (_, games) = play("standard", "ab", "--games 1");
    Referee::check(&games[0]);
    let mut doctored = games[0].clone();
    for request in &mut doctored.turns[1] {
        request.board.snakes[0].health -= 1;
    }
    assert!(std::panic::catch_unwind(|| Referee::check(&doctored)).is_err());
}

#[test]
fn requests_have_the_settings_and_how_each_snake_looks() {
    for (ruleset, map) in [("royale", "royale"), ("wrapped", "standard")] {
        let (_, games) = play(ruleset, "ab", "--games 1");
        let Request { game, board, .. } = &games[0].turns[0][0];
        let settings = &game.ruleset.settings;
        assert_eq!(
            (game.map.as_str(), board.width, board.height),
            (map, 11, 11)
        );
        assert_eq!([settings.food_spawn_chance, settings.minimum_food], [15, 1]);
        assert_eq!(
            [
                settings.hazard_damage_per_turn,
                settings.royale.shrink_every_n_turns
            ],
            [14, 25]
        );
        for snake in &board.snakes {
            let Customizations { color, head, tail } = &snake.customizations;
            assert_eq!([color, head, tail], ["#123456", "bendr", "default"]);
        }
    }
}

#[test]
fn all_servers_are_asked_at_once_and_each_is_told_the_others_latency() {
    static BOTH_ASKED: Barrier = Barrier::new(2);
    let on_move = |request: &Request| {
        if request.turn == 0 {
            BOTH_ASKED.wait();
        }
        // `b` lets the first turn's time run out.
        reply(request).filter(|_| request.turn > 0 || request.you.name == "a")
    };
    let [server, other] = [(); 2].map(|()| Server::start(DETAILS, on_move));
    let flags = "--rules solo --games 1 --json --timeout-ms 3000";
    Home::default()
        .run(&format!(
            "snake-arena play a={} b={} {flags}",
            server.url, other.url
        ))
        .ok();
    let (_, second_move) = &server.lives()[0][2];
    assert_eq!(second_move.turn, 1);
    for snake in &second_move.board.snakes {
        assert_eq!(snake.latency == "3000", snake.name == "b");
    }
}

#[test]
fn a_url_plays_standard_unless_a_flag_needs_one_of_our_games() {
    let server = Server::start(DETAILS, |_| Some((200, r#"{"move":"up"}"#.into())));
    for (flags, game) in [
        ("", "Battlesnake's standard on 11x11"),
        ("--size 19x19", "Battlesnake's standard on 19x19"),
        ("--size 12x20", "royale on 12x20"),
        ("--mode royale", "royale on 20x30"),
        ("--map cross", "royale on the map cross"),
    ] {
        let line = format!("snake-arena play {} easy --games 1 {flags}", server.url);
        let table = Home::default().run(&line).ok();
        assert!(table.starts_with(&format!("1 game of {game}")), "{table}");
    }
}

#[test]
fn what_the_rules_do_not_have_is_refused_and_no_room_has_them() {
    let home = Home::default();
    for (flags, complaint) in [
        ("--mode classic", "cannot be used with '--mode"),
        ("--map cross", "cannot be used with '--map"),
        ("--wrap", "cannot be used with '--wrap"),
        ("--size 12x12", "an odd square from 7x7 to 25x25"),
        ("--size 9x11", "an odd square"),
        ("--size 5x5", "an odd square"),
        ("--size 27x27", "an odd square"),
        ("--seats 9", "--seats is from 1 to 8"),
    ] {
        home.run(&format!(
            "snake-arena play easy hard --rules standard {flags}"
        ))
        .fails(2, complaint);
    }
    home.run("snake-arena play easy --rules squad")
        .fails(2, "choose from standard, royale");
    home.run("snake-client --json --mode standard")
        .fails(2, "choose from party, classic");
}

#[test]
fn ask_gives_a_battlesnake_the_request_that_it_had_in_the_game() {
    let home = Home::default();
    for game in ["--rules royale", "--mode royale"] {
        let folder = game.replace(' ', "");
        let server = Server::start(LOOKS, reply);
        let flags = format!("{game} --games 1 --timeout-ms 30000 --record=games{folder}");
        home.run(&format!("snake-arena play a={} hard {flags}", server.url))
            .ok();
        let (_, in_game) = server.lives().remove(0).remove(6);

        let server = Server::start(LOOKS, reply);
        let tick = if game.contains("rules") { 5 } else { 6 };
        let line = format!(
            "snake-arena ask {} games{folder}/game-1.jsonl --tick {tick} --as A",
            server.url
        );
        let printed = home.run(&line).ok();
        let (path, asked) = server.lives().remove(0).remove(1);
        assert_eq!(
            (path.as_str(), asked.turn, &asked.board.food),
            ("move", 5, &in_game.board.food)
        );
        assert_eq!(
            (asked.you.body, asked.you.health),
            (in_game.you.body.clone(), in_game.you.health)
        );
        assert!(
            printed.starts_with(&format!("answer: {}", answer(&in_game).unwrap())),
            "{printed}"
        );
        assert!(printed.contains("shout: a at 5"), "{printed}");
    }
}
