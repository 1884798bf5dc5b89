//! `--protect-names`. Each `Home` is one device.

use std::fs;

use super::*;

const WRONG_CODE: &str = "0000-0000-0000";

fn protect(home: &Home, server: &Listening, name: &str) -> Outcome {
    home.run(&format!(
        "snake-client protect --json --name {name} --server {}",
        server.address
    ))
}

fn code_of(outcome: Outcome) -> String {
    outcome.json()["code"].as_str().unwrap().into()
}

/// The name that a script gets, and what it is told.
fn play_as(home: &Home, server: &Listening, flags: &str) -> (Value, String) {
    let mut script = home.script(&format!("{} {flags}", server.address));
    let name = script.next_frame()["players"][0]["name"].clone();
    script.send("quit");
    (name, script.finish().err)
}

#[test]
fn a_protected_name_needs_its_code_on_any_other_device_until_it_is_released() {
    let [host, ada, other] = [(); 3].map(|()| Home::default());
    let server = host.server("--protect-names");
    let code = code_of(protect(&ada, &server, "Ada"));
    assert_eq!(code_of(protect(&ada, &server, "ADA")), code);
    protect(&other, &server, "\u{430}da").fails(1, "the name Ada is protected already");

    assert_eq!(
        play_as(&ada, &server, "--name ada"),
        (json!("ada"), String::new())
    );
    let (name, told) = play_as(&other, &server, "--name ada");
    assert_eq!(name, "ada 2");
    assert_eq!(
        told,
        "the name Ada is protected by a code, so you are ada 2\n"
    );
    let (name, told) = play_as(
        &other,
        &server,
        &format!("--name ada --name-code {WRONG_CODE}"),
    );
    assert!(name == "ada 2" && told.contains("not the code"), "{told}");
    let typed = code.to_lowercase().replace('-', "");
    assert_eq!(
        play_as(&other, &server, &format!("--name ada --name-code {typed}")).0,
        "ada"
    );
    other
        .run("snake-client --json --name-code 123")
        .fails(2, "12 letters and digits");

    fs::create_dir(host.join("restored")).unwrap();
    host.run("snake-server admin backup restored/scores.db")
        .ok();
    let stored = String::from_utf8_lossy(&fs::read(host.join("scores.db")).unwrap()).into_owned();
    assert!(!stored.contains(&code) && !host.log().contains(&code));
    host.run("snake-server admin release bob")
        .fails(1, "bob is not a protected name");
    assert_eq!(
        host.run("snake-server admin release ADA --json").json(),
        json!({"name": "Ada"})
    );
    assert_eq!(play_as(&other, &server, "--name ada").0, "ada");

    let restored = host.server("--protect-names --data-dir restored");
    assert_eq!(play_as(&other, &restored, "--name ada").0, "ada 2");
    let forgotten = host.run("snake-server admin --data-dir restored forget ada --json");
    assert_eq!(forgotten.json()["protection"], true);
    assert_eq!(play_as(&other, &restored, "--name ada").0, "ada");
}

#[test]
fn names_are_protected_only_where_the_host_says_so_and_every_such_server_knows() {
    let [host, ada, other] = [(); 3].map(|()| Home::default());
    let [one, two, open] =
        ["--protect-names", "--protect-names", ""].map(|flags| host.server(flags));
    protect(&ada, &open, "ada").fails(1, "does not protect names");
    ada.run("snake-client protect").fails(2, "--server");
    protect(&ada, &one, "ada").ok();
    protect(&other, &two, "ada").fails(1, "protected already");
    assert_eq!(play_as(&other, &two, "--name ada").0, "ada 2");
    assert_eq!(play_as(&other, &open, "--name ada").0, "ada");
}

#[test]
fn a_terminal_asks_for_the_code_once_and_the_menu_protects_a_name() {
    let [host, first, second] = [(); 3].map(|()| Home::default());
    let server = host.server("--protect-names --wrap");
    let flags = format!("{} --name ada", server.address);
    let mut ada = client(&first, &flags);
    ada.shows(">ada");
    ada.press("q");
    ada.shows("Protect my name");
    ada.press("p\r");
    ada.shows("The name ada is protected");
    let code = code_of(protect(&first, &server, "ada"));
    ada.shows(&code);

    let mut ada = client(&second, &flags);
    ada.shows("Are you ada?");
    ada.press("12\r");
    ada.shows("12 letters and digits");
    ada.press("0000000000\r");
    ada.shows("that is not the code");
    ada.press(&format!("{code}\r"));
    ada.shows(">ada ");
    ada.press("qq");
    assert_eq!(ada.exit_code(), 0);
    assert_eq!(play_as(&second, &server, "--name ada").0, "ada");
}

#[test]
fn the_ssh_door_asks_on_its_own_screen() {
    let [host, ada] = [(); 2].map(|()| Home::default());
    if !host.has("ssh") {
        return;
    }
    let server = host.server("--protect-names --wrap --ssh-port 0");
    let door = server.announced("ssh on ");
    let code = code_of(protect(&ada, &server, "ada"));
    let mut visitors = Vec::new();
    for (keys, name) in [("\r".to_owned(), ">ada 2"), (format!("{code}\r"), ">ada  ")] {
        let mut visitor = Pty::start(host.ssh(&door, "ada@127.0.0.1"));
        visitor.shows("Are you ada?");
        visitor.press(&keys);
        visitor.shows(name);
        visitors.push(visitor);
    }
}
