//! What a script may send: one command to a line.

use snake_protocol::{
    Intent, Invalid, RoomOptions, Team, Turn, clean_chat, parse_choice, settings::SETTINGS,
};

#[derive(Debug, PartialEq, Eq)]
pub enum Word {
    Send(Intent),
    Quit,
}

/// The line has been trimmed, and is not empty. Only chat and names keep their letter case.
pub fn parse(line: &str) -> Result<Word, Invalid> {
    let (first, rest) = split_word(line);
    let intent = match (first.as_str(), rest) {
        ("quit", "") => return Ok(Word::Quit),
        ("respawn", "") => Intent::Respawn,
        ("ready", "") => Intent::Ready(true),
        ("start", "") => Intent::Start,
        ("pause", "") => Intent::Pause(true),
        ("resume", "") => Intent::Pause(false),
        ("end", "") => Intent::End,
        ("lock", "") => Intent::Lock(true),
        ("unlock", "") => Intent::Lock(false),
        // Checked here as well, since the server hangs up on a message past its size limit.
        ("say", text) => Intent::Say(clean_chat(text)?.to_string()),
        ("kick" | "owner", "") => return Err(Invalid(format!("give a name, as in: {line} ada"))),
        ("kick", name) => Intent::Kick(name.parse()?),
        ("owner", name) => Intent::HandOver(name.parse()?),
        ("set", change) => Intent::Set(parse_change(change)?),
        ("team", number) => match number.parse() {
            Ok(number) => Intent::Team(Team(number)),
            Err(_) => return Err(Invalid("give a team's number, as in: team 2".into())),
        },
        _ => match line.parse() {
            Ok(direction) => Intent::Turn(Turn::next_tick(direction)),
            Err(_) => return Err(unknown(line)),
        },
    };
    Ok(Word::Send(intent))
}

fn unknown(line: &str) -> Invalid {
    Invalid(format!(
        "ignored {:?}; send up, down, left, right, respawn or quit; say TEXT; or in a match \
         ready, team N, start, pause, resume, end, kick NAME, owner NAME, lock, unlock \
         or set NAME VALUE",
        line.to_lowercase()
    ))
}

/// The first word in lower case, and the rest as it is.
fn split_word(text: &str) -> (String, &str) {
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (first.to_lowercase(), rest.trim())
}

fn parse_change(text: &str) -> Result<RoomOptions, Invalid> {
    let (name, value) = split_word(text);
    let name = name.trim_start_matches('-').replace('_', "-");
    let setting =
        parse_choice(&name, SETTINGS).map_err(|why| Invalid(format!("set what? {why}")))?;
    let mut options = RoomOptions::default();
    (setting.parse)(value, &mut options)
        .map_err(|why| Invalid(format!("invalid value '{value}' for {setting}: {why}")))?;
    Ok(options)
}

#[cfg(test)]
mod tests {
    use snake_protocol::{BoardSize, Mode, Name};

    use super::*;

    #[test]
    fn commands_ignore_case_and_spacing_but_chat_keeps_its_case() {
        let set = |change: fn(&mut RoomOptions)| {
            let mut options = RoomOptions::default();
            change(&mut options);
            Intent::Set(options)
        };
        for (line, intent) in [
            ("READY", Intent::Ready(true)),
            ("Team\t 2", Intent::Team(Team(2))),
            ("SAY  Good  Game", Intent::Say("Good Game".into())),
            ("kick Ada 2", Intent::Kick(Name::sanitized("Ada 2"))),
            ("OWNER  Ada", Intent::HandOver(Name::sanitized("Ada"))),
            ("Set Mode STONE", set(|to| to.mode = Some(Mode::Stone))),
            (
                "set size 15 x 30",
                set(|to| to.size = Some(BoardSize::of(15, 30))),
            ),
            ("set party on", set(|to| to.mode = Some(Mode::Party))),
            ("set first_to 5", set(|to| to.first_to = Some(5))),
            ("set --round-secs 30", set(|to| to.round_secs = Some(30))),
            ("set wrap OFF", set(|to| to.wrap = Some(false))),
            ("set teams off", set(|to| to.teams = Some(0))),
        ] {
            assert_eq!(parse(line), Ok(Word::Send(intent)), "{line}");
        }
    }

    #[test]
    fn a_bad_command_gets_a_sentence_that_names_the_cause() {
        for (line, cause) in [
            ("team blue", "team's number"),
            ("say", "empty"),
            (&format!("say {}", "a".repeat(600)), "120 characters"),
            ("kick", "give a name"),
            ("set colour red", "choose from party, mode, size"),
            ("set mode chess", "choose from party, classic"),
            ("set seats many", "invalid value 'many'"),
            ("set party off", "choose a mode"),
            ("set wrap maybe", "set wrap on"),
            ("start now", "ignored"),
        ] {
            let complaint = parse(line).unwrap_err().0;
            assert!(complaint.contains(cause), "{line}: {complaint}");
        }
    }
}
