//! A class as a course's web site exports it: zips, nested folders, helpers and compiled languages.

use std::io::Cursor;

use zip::{ZipWriter, write::SimpleFileOptions};

use super::{
    classes::{PLAY, UP_SH, class, read, savings, sound_players, write},
    confinement::can_confine,
    *,
};

const PYTHON: &str = "import sys, ways\nfor _ in sys.stdin: print(ways.UP)\n";
const PYTHON_HELPER: &str = "UP = 'up'\n";
const MODULE: &str = "import {createInterface} from 'node:readline'
import {UP} from './ways.mjs'
for await (const _ of createInterface({input: process.stdin})) console.log(UP)
";
const JAVA: &str = r#"public class Bot { public static void main(String[] words) {
    for (var lines = new java.util.Scanner(System.in); lines.hasNextLine(); lines.nextLine()) System.out.println("up");
} }"#;
const C: &str = r#"#include <stdio.h>
const char *way(void);
int main(void) { for (int c; (c = getchar()) != EOF;) if (c == '\n') { puts(way()); fflush(stdout); } }
"#;

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn reason<'a>(results: &'a Value, name: &str) -> &'a str {
    let rows = results["not_started"].as_array().unwrap();
    let row = rows.iter().find(|row| row["name"] == name).unwrap();
    row["reason"].as_str().unwrap()
}

#[test]
fn a_canvas_export_in_four_languages_plays_as_it_was_handed_in() {
    let home = Home::default();
    if !["python3", "node", "javac", "cc"]
        .iter()
        .all(|program| home.has(program))
    {
        return;
    }
    let [_, (_, marked_java), _] = savings(JAVA);
    let [.., (_, utf16_helper)] = savings(PYTHON_HELPER);
    let project = zipped(&[
        (
            r"lab\src\edu\Bot.java",
            format!("package edu;\n{JAVA}").as_bytes(),
        ),
        (r"lab\gradlew", b"#!/bin/sh\nexit 1"),
    ]);
    let export = zipped(&[
        ("ada_51_9001_snake.py", PYTHON.as_bytes()),
        ("ada_51_9002_ways-1.py", &utf16_helper),
        ("bo_LATE_52_9003_player.mjs", MODULE.as_bytes()),
        ("bo_LATE_52_9004_ways.mjs", b"export const UP = 'up'"),
        ("cy_53_9005_lab.zip", &project),
        ("dee_54_9006_dee.java", &marked_java),
        ("eve_55_9007_snake.c", C.as_bytes()),
        (
            "eve_55_9008_ways.c",
            b"int remain(void);\nconst char *way(void) { return \"up\"; }",
        ),
    ]);
    write(&home, "class", &export);
    let results = home
        .run(&format!("{PLAY} --json --games 1 --seats 5 {}", class()))
        .json();
    assert_eq!(results["not_started"], json!([]));
    assert_eq!(
        sound_players(&results),
        ["ada", "bo", "cy", "dee", "eve"].into()
    );
    assert_eq!(std::fs::read(home.join("class")).unwrap(), export);
}

#[test]
fn classroom_names_lose_their_shared_words_and_a_program_is_found_a_few_folders_down() {
    let home = Home::default();
    let reads_above = format!("cat ../weights.json >&2 || exit 1\n{UP_SH}");
    let nested = zipped(&[("inner.zip", &zipped(&[("bot.sh", UP_SH.as_bytes())]))]);
    for (path, contents) in [
        ("ada-2026/src/main.sh", reads_above.as_bytes()),
        ("ada-2026/weights.json", b"[]"),
        ("ada-2026/src/other.sh", b"exit 1"),
        ("ada-2026/test_bot.sh", b"exit 1"),
        ("bo-2026/work/final.zip", &nested),
    ] {
        write(&home, &format!("class/snake-bot-contest-{path}"), contents);
    }
    let results = home
        .run(&format!("{PLAY} --json --games 1 {}", class()))
        .json();
    assert_eq!(sound_players(&results), ["ada", "bo"].into());
    let handed_in = std::fs::read_dir(home.join("class/snake-bot-contest-bo-2026/work"));
    assert_eq!(handed_in.unwrap().count(), 1);
}

#[test]
fn a_bad_zip_a_bad_program_and_a_web_server_are_each_one_entry_that_cannot_start() {
    let home = Home::default();
    if !home.has("cc") {
        return;
    }
    let bot = ("bot.sh", UP_SH.as_bytes());
    let names = Vec::from_iter((0..10_001).map(|number| number.to_string()));
    let crowd = Vec::from_iter(names.iter().map(|name| (name.as_str(), &b""[..])));
    write(&home, "class/ada.sh", UP_SH);
    write(
        &home,
        "class/out.zip",
        zipped(&[bot, ("../../escaped", b"")]),
    );
    write(
        &home,
        "class/big.zip",
        zipped(&[bot, ("zeros", &vec![0; 100_000_001])]),
    );
    write(&home, "class/many.zip", zipped(&crowd));
    write(&home, "class/torn.zip", &zipped(&[bot])[..40]);
    write(&home, "class/typo.c", "int main(void) { oops }");
    write(&home, "class/web.sh", "serve '/move'");
    let results = home
        .run(&format!(
            "{PLAY} --json --games 1 easy {} --report marks",
            class()
        ))
        .json();
    assert_eq!(sound_players(&results), ["ada", "easy"].into());
    let table = read(&home, "marks/standings.csv");
    for (name, why) in [
        ("out", "points outside"),
        ("big", "more than 100 MB"),
        ("many", "more than 10000 files"),
        ("torn", "its zip cannot be read"),
        ("typo", "it does not compile: typo.c:1"),
        ("web", "needs a URL"),
    ] {
        assert!(reason(&results, name).contains(why), "{results}");
        let row = table
            .lines()
            .find(|row| row.starts_with(&format!(",{name},,")));
        assert!(row.unwrap().contains(why), "{table}");
    }
}

#[test]
fn neither_a_compiler_nor_a_link_brings_in_the_teachers_files() {
    let home = Home::default();
    if !can_confine() || !home.has("cc") {
        return;
    }
    write(&home, "secret.sh", "echo marks >&2\r\n");
    let secret = home.join("secret.sh");
    write(&home, "class/ada.sh", UP_SH);
    write(
        &home,
        "class/spy.c",
        format!("#include {secret:?}\nint main(void) {{}}"),
    );
    write(&home, "class/link/README.md", "");
    std::os::unix::fs::symlink(&secret, home.join("class/link/bot.sh")).unwrap();
    let results = home
        .run(&format!("{PLAY} --json --games 1 easy --entries class"))
        .json();
    assert!(
        reason(&results, "spy").contains("Permission denied"),
        "{results}"
    );
    assert!(reason(&results, "link").contains("no program"), "{results}");
}
