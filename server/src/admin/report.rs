//! A server's answer, for a person or for a program.

use std::net::IpAddr;

use serde_json::{Value, json};
use snake_cli::{pad, timestamp};
use snake_engine::{
    admin::{Forgotten, MemberInfo},
    moderation::{Ban, Mute, NewBan},
};
use snake_protocol::{Name, limits::NAME_COLUMNS};

use super::command::Answer;

const MAX_NAMES_IN_WARNING: usize = 8;

/// Programs rely on this, so a field may be added but never changed.
pub fn json(answer: &Answer) -> Value {
    match answer {
        Answer::Present(present) => json!(present),
        Answer::Said { rooms } => json!({ "rooms": rooms }),
        Answer::Removed(removed) => json!({ "removed": removed }),
        Answer::Muted(mutes) => json!({ "muted": mutes_in_json(mutes) }),
        Answer::Unmuted(mutes) => json!({ "unmuted": mutes_in_json(mutes) }),
        Answer::Mutes(mutes) => mutes_in_json(mutes),
        Answer::Banned(ban) => json!({
            "address": ban.address,
            "removed": ban.removed,
            "until": ban.until.map(timestamp),
            "others": ban.others,
        }),
        Answer::Unbanned(address) => json!({ "address": address }),
        Answer::Bans(bans) => bans.iter().map(ban_in_json).collect(),
        Answer::Forgot(forgotten) => json!(forgotten),
        Answer::Released(name) => json!({ "name": name }),
        Answer::Flushed | Answer::NotFlushed(_) => json!({}),
        Answer::InDoubt(answer, _) => json(answer),
    }
}

fn ban_in_json(ban: &Ban) -> Value {
    json!({ "address": ban.address, "name": ban.name, "until": ban.until.map(timestamp) })
}

fn mutes_in_json(mutes: &[Mute]) -> Value {
    let in_json = |mute: &Mute| json!({ "name": mute.name, "until": mute.until.map(timestamp) });
    mutes.iter().map(in_json).collect()
}

/// For stderr, whatever form the answer takes.
pub fn warnings(answer: &Answer) -> Vec<String> {
    match answer {
        Answer::Banned(ban) => Vec::from_iter(warning_of_others(ban)),
        Answer::InDoubt(answer, address) => {
            let doubt = format!(
                "warning: this is for whoever has that name now, and someone else, at {address}, \
                 had it within the last hour"
            );
            [warnings(answer), vec![doubt]].concat()
        }
        _ => Vec::new(),
    }
}

fn warning_of_others(
    NewBan {
        address, others, ..
    }: &NewBan,
) -> Option<String> {
    let names = others.iter().take(MAX_NAMES_IN_WARNING).map(Name::as_str);
    let mut names = names.collect::<Vec<_>>().join(", ");
    if others.len() > MAX_NAMES_IN_WARNING {
        names += &format!(" and {} more", others.len() - MAX_NAMES_IN_WARNING);
    }
    (!others.is_empty()).then(|| {
        format!(
            "warning: others share that address, so this also shuts out {names}. \
             To undo it: snake-server admin unban {address}"
        )
    })
}

pub fn text(answer: &Answer) -> String {
    match answer {
        Answer::Present(present) if present.is_empty() => "Nobody is here.".into(),
        Answer::Present(present) => member_table(present),
        Answer::Said { rooms } => format!("Said in {}.", count(*rooms, "room", "rooms")),
        Answer::Removed(removed) => describe_removed(removed).join("\n"),
        Answer::Muted(mutes) => lines(mutes, |name, until| format!("Muted {name}{until}.")),
        Answer::Unmuted(mutes) => lines(mutes, |name, _| format!("Unmuted {name}.")),
        Answer::Mutes(mutes) if mutes.is_empty() => "Nobody is muted.".into(),
        Answer::Mutes(mutes) => lines(mutes, |name, until| format!("{name} is muted{until}.")),
        Answer::Banned(ban) => describe_ban(ban),
        Answer::Unbanned(address) => format!("Unbanned {}.", describe_range(*address)),
        Answer::Bans(bans) if bans.is_empty() => "Nobody is banned.".into(),
        Answer::Bans(bans) => ban_table(bans),
        Answer::Forgot(forgotten) => describe_forgotten(forgotten),
        Answer::Released(name) => format!("The name {name} is no longer protected."),
        Answer::Flushed => "Everything is on disk.".into(),
        Answer::NotFlushed(why) => why.to_string(),
        Answer::InDoubt(answer, _) => text(answer),
    }
}

fn lines(mutes: &[Mute], describe: impl Fn(&str, &str) -> String) -> String {
    let line = |mute: &Mute| {
        let name = mute.name.as_ref().map_or("", Name::as_str);
        describe(name, &describe_end(mute.until))
    };
    mutes.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn describe_end(until: Option<u64>) -> String {
    until.map_or_else(String::new, |until| format!(" until {}", timestamp(until)))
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
    let mut lines = vec![format!("{:24}  NAME WHEN BANNED  UNTIL", "ADDRESS")];
    for ban in bans {
        let name = ban.name.as_ref().map_or("", |name| name.as_str());
        let name = pad(name, NAME_COLUMNS);
        let until = ban.until.map(timestamp).unwrap_or_default();
        let line = format!("{:24}  {name}  {until}", ban.address.to_string());
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

fn describe_removed(removed: &[MemberInfo]) -> Vec<String> {
    let describe = |one: &MemberInfo| format!("Removed {} from {}.", one.name, one.room);
    removed.iter().map(describe).collect()
}

fn describe_ban(ban: &NewBan) -> String {
    let address = ban.address;
    let range = describe_range(address);
    let mut lines = vec![format!("Banned {range}{}.", describe_end(ban.until))];
    lines.extend(describe_removed(&ban.removed));
    if address.is_loopback() {
        lines.push(format!(
            "That is this machine, so it also shuts out all who come through a tunnel. \
             To undo it: snake-server admin unban {address}"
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
