//! `install.sh`, against a release that is served from loopback.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    thread,
};

use super::{
    classes::{read, write},
    *,
};

const NAME: &str = "snake-1.2.3-any";
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../install.sh");

/// Serves the files in a folder for as long as the tests run, and returns its URL.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let file = fs::read(folder.join(&head[0].split(' ').nth(1).unwrap()[1..]));
            let status = if file.is_ok() { 200 } else { 404 };
            write!(stream, "HTTP/1.0 {status} -\r\n\r\n").unwrap();
            stream.write_all(&file.unwrap_or_default()).unwrap();
        }
    });
    url
}

/// Returns the URL of an archive, whose programs are scripts that say their names.
fn release(site: &Home) -> String {
    for program in ["snake-client", "snake-server"] {
        let path = format!("{NAME}/{program}");
        write(site, &path, format!("#!/bin/sh\necho {program}\n"));
        fs::set_permissions(site.join(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    site.run(&format!("tar czf {NAME}.tar.gz {NAME}")).ok();
    write(
        site,
        "SHA256SUMS",
        site.run(&format!("sha256sum {NAME}.tar.gz")).ok(),
    );
    format!("{}/{NAME}.tar.gz", serve(site.join("")))
}

fn shell(home: &Home, arguments: &[&str]) -> Outcome {
    let mut command = home.command("sh");
    command
        .env_clear()
        .env("HOME", home.join(""))
        .env("PATH", "/usr/bin:/bin:/sbin");
    Outcome::of(command.args(arguments))
}

#[test]
fn the_programs_end_up_on_the_path_however_often_it_is_run() {
    let [site, home] = [Home::default(), Home::default()];
    if !home.has("curl") || !home.has("sha256sum") {
        return;
    }
    let url = release(&site);
    write(&home, ".profile", "# mine");
    for _ in 0..2 {
        shell(&home, &[SCRIPT, &url]).ok();
    }
    assert_eq!(
        shell(&home, &["-c", ". ./.profile; snake-client; snake-server"]).ok(),
        "snake-client\nsnake-server\n"
    );
    let profile = read(&home, ".profile");
    assert!(
        profile.starts_with("# mine\n") && profile.lines().count() == 2,
        "{profile}"
    );
}

#[test]
fn nothing_is_installed_without_the_right_checksum() {
    let [site, home] = [Home::default(), Home::default()];
    if !home.has("curl") || !home.has("sha256sum") {
        return;
    }
    let url = release(&site);
    write(
        &site,
        "SHA256SUMS",
        format!("{}  {NAME}.tar.gz\n", "0".repeat(64)),
    );
    shell(&home, &[SCRIPT, &url]).fails(1, "wrong checksum");
    write(&site, "SHA256SUMS", "");
    shell(&home, &[SCRIPT, &url]).fails(1, "has no line for");
    fs::remove_file(site.join("SHA256SUMS")).unwrap();
    assert_eq!(shell(&home, &[SCRIPT, &url]).code, Some(1));
    shell(&home, &[SCRIPT]).fails(2, "Usage");
    assert_eq!(fs::read_dir(home.join("")).unwrap().count(), 0);
}
