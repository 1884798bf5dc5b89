//! The limits on turn-based games, and what is cleared away.

use std::time::SystemTime;

use snake_protocol::{BoardSize, Mode};

use super::*;

const NEW: Command = Command::New {
    mode: Mode::Classic,
    size: BoardSize::of(9, 9),
    seed: None,
};

const LOCALHOST: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

fn key(number: usize) -> Token {
    Token((number as u128).to_be_bytes())
}

#[test]
fn a_server_keeps_10000_games_and_their_owners_can_still_replace_them() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::new(folder.path().into(), false);
    for number in 1..MAX_GAMES {
        fs::create_dir(store.root.join(key(number).to_hex())).unwrap();
    }
    assert!(store.run(key(0), NEW, LOCALHOST).is_ok());
    assert_eq!(
        store
            .run(key(MAX_GAMES), NEW, LOCALHOST)
            .unwrap_err()
            .reason,
        Reason::Unavailable
    );
    assert!(
        store
            .run(key(0), NEW, LOCALHOST)
            .unwrap()
            .contains(&Update::Replaced)
    );
}

#[test]
fn a_game_is_kept_until_the_server_is_full_and_it_has_been_idle_for_30_days() {
    let folder = tempfile::tempdir().unwrap();
    let mut remote = Store::new(folder.path().into(), false);
    let mut local = Store::new(folder.path().into(), true);
    remote.run(key(1), NEW, LOCALHOST).unwrap();
    remote.run(key(2), NEW, LOCALHOST).unwrap();
    local.run(key(3), NEW, LOCALHOST).unwrap();
    let games =
        [key(1).to_hex(), key(2).to_hex(), LOCAL.into()].map(|name| folder.path().join(name));
    for (game, idle_hours) in games.iter().zip([719, 721, 9999]) {
        let file = File::options().write(true).open(game.join(FILE)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_hours(idle_hours))
            .unwrap();
    }
    remote.sweep();
    assert!(games.iter().all(|game| game.exists()));

    remote.game_count = Some(MAX_GAMES);
    remote.run(key(4), NEW, LOCALHOST).unwrap();
    assert!(remote.run(key(5), NEW, LOCALHOST).is_err());
    assert_eq!(games.map(|game| game.exists()), [true, false, true]);
}

#[test]
fn games_are_counted_once_and_then_kept_count_of() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::new(folder.path().into(), false);
    store.run(key(1), NEW, LOCALHOST).unwrap();
    // A game that only a new count would find.
    fs::create_dir(store.root.join(key(2).to_hex())).unwrap();
    for command in [NEW, NEW, Command::End, NEW] {
        store.run(key(3), command, LOCALHOST).unwrap();
    }
    assert_eq!(store.game_count, Some(2));
}

#[test]
fn one_address_has_a_share_of_the_games_and_gets_one_back_by_ending_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::new(folder.path().into(), false);
    store.shares = Budget::per_address(1);
    let eve = IpAddr::from([192, 0, 2, 1]);
    store.run(key(1), NEW, eve).unwrap();
    assert!(
        store
            .run(key(2), NEW, eve)
            .unwrap_err()
            .to_string()
            .contains("its share")
    );
    store.run(key(3), NEW, [192, 0, 2, 2].into()).unwrap();
    store.run(key(1), Command::End, eve).unwrap();
    store.run(key(2), NEW, eve).unwrap();
}

#[test]
fn what_a_killed_save_has_left_is_cleared_by_the_next_command_or_the_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::new(folder.path().into(), false);
    let leave_a_temporary = |number| {
        let temporary = folder
            .path()
            .join(key(number).to_hex())
            .join(".atomicwriteXYZ");
        fs::create_dir_all(&temporary).unwrap();
        fs::write(temporary.join("tmpfile.tmp"), "{").unwrap();
        temporary
    };
    for command in [NEW, Command::Move(Direction::Up), Command::End] {
        let temporary = leave_a_temporary(1);
        store.run(key(1), command, LOCALHOST).unwrap();
        assert!(!temporary.exists());
    }
    leave_a_temporary(2);
    store.sweep();
    assert_eq!(store.remote_games(), [] as [PathBuf; 0]);
}
