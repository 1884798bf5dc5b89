//! A server's answer, for a person or for a program.

use std::net::IpAddr;

use serde_json::{Value, json};
use snake_cli::pad;
use snake_engine::admin::{Ban, Forgotten, MemberInfo};
use snake_protocol::limits::NAME_COLUMNS;

use super::command::Answer;

/// Programs rely on this, so a field may be added but never changed.
pub fn json(answer: &Answer) -> Value {
    match answer {
        Answer::Present(present) => json!(present),
        Answer::Said { rooms } => json!({ "rooms": rooms }),
        Answer::Removed(removed) => json!({ "removed": removed }),
        Answer::Banned { address, removed } => json!({ "address": address, "removed": removed }),
        Answer::Unbanned(address) => json!({ "address": address }),
        Answer::Bans(bans) => json!(bans),
        Answer::Forgot(forgotten) => json!(forgotten),
        Answer::Released(name) => json!({ "name": name }),
        Answer::Flushed | Answer::NotFlushed(_) => json!({}),
    }
}

pub fn text(answer: &Answer) -> String {
    match answer {
        Answer::Present(present) if present.is_empty() => "Nobody is here.".into(),
        Answer::Present(present) => member_table(present),
        Answer::Said { rooms } => format!("Said in {}.", count(*rooms, "room", "rooms")),
        Answer::Removed(removed) => describe_removed(removed).join("\n"),
        Answer::Banned { address, removed } => describe_ban(*address, removed),
        Answer::Unbanned(address) => format!("Unbanned {}.", describe_range(*address)),
        Answer::Bans(bans) if bans.is_empty() => "Nobody is banned.".into(),
        Answer::Bans(bans) => ban_table(bans),
        Answer::Forgot(forgotten) => describe_forgotten(forgotten),
        Answer::Released(name) => format!("The name {name} is no longer protected."),
        Answer::Flushed => "Everything is on disk.".into(),
        Answer::NotFlushed(why) => why.to_string(),
    }
}

fn describe_forgotten(forgotten: &Forgotten) -> String {
    let mut sentences = Vec::new();
    if forgotten.scores > 0 || forgotten.matches > 0 {
        sentences.push(format!(
            "Removed {}, and the name's results in {}.",
            count(forgotten.scores, "score", "scores"),
            count(forgotten.matches, "match", "matches")
        ));
    }
    if forgotten.protection {
        sentences.push("The name is no longer protected.".into());
    }
    if sentences.is_empty() {
        return "Nothing was kept under that name.".into();
    }
    sentences.join(" ")
}

fn count(number: usize, one: &str, several: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { several })
}

fn member_table(present: &[MemberInfo]) -> String {
    let row = |name: &str, room: &str, role: &str, via: &str, encrypted: &str, address: &str| {
        let name = pad(name, NAME_COLUMNS);
        let room = pad(room, NAME_COLUMNS);
        format!("{name}  {room}  {role:9}  {via}  {encrypted:9}  {address}")
    };
    let mut lines = vec![row("NAME", "ROOM", "ROLE", "VIA", "ENCRYPTED", "ADDRESS")];
    for MemberInfo {
        name,
        room,
        role,
        origin,
    } in present
    {
        let encrypted = if origin.encrypted { "yes" } else { "no" };
        let address = origin.address.to_string();
        lines.push(row(
            name.as_str(),
            room.as_str(),
            role,
            origin.via.into(),
            encrypted,
            &address,
        ));
    }
    lines.join("\n")
}

fn ban_table(bans: &[Ban]) -> String {
    let mut lines = vec![format!("{:24}  NAME WHEN BANNED", "ADDRESS")];
    for ban in bans {
        let name = ban.name.as_ref().map_or("", |name| name.as_str());
        let line = format!("{:24}  {name}", ban.address.to_string());
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

fn describe_removed(removed: &[MemberInfo]) -> Vec<String> {
    let describe = |one: &MemberInfo| format!("Removed {} from {}.", one.name, one.room);
    removed.iter().map(describe).collect()
}

fn describe_ban(address: IpAddr, removed: &[MemberInfo]) -> String {
    let mut lines = vec![format!("Banned {}.", describe_range(address))];
    lines.extend(describe_removed(removed));
    if address.is_loopback() {
        lines.push(format!(
            "That is this machine, so it also shuts out all who come through a proxy or a \
             snake-ssh here. To undo it: snake-server admin unban {address}"
        ));
    }
    lines.join("\n")
}

fn describe_range(address: IpAddr) -> String {
    if address.is_ipv6() && !address.is_loopback() {
        format!("{address} and the rest of its /64")
    } else {
        address.to_string()
    }
}
