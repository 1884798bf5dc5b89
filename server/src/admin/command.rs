//! What a host can ask of a running server, and what it answers.

use std::{net::IpAddr, str::FromStr, time::Duration};

use clap::Subcommand;
use serde::{Deserialize, Serialize};
use snake_engine::{
    admin::{Admin, Forgotten, MemberInfo},
    moderation::{Ban, Moderation, Mute, NewBan},
};
use snake_protocol::{Invalid, Name, Text, clean_chat, require};

/// For longer, leave `--for` out.
const MAX_LENGTH: Duration = Duration::from_hours(366 * 24);

#[derive(Subcommand, Serialize, Deserialize)]
pub enum Command {
    /// List everyone who is in a room
    Who,
    /// Say something in every room
    Say {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Remove a player, or if none has that name, a spectator. They may come back
    Kick { name: Name },
    /// Keep someone out of the chat
    Mute {
        name: Name,
        /// Their room, if the name is in use in several
        #[arg(long)]
        room: Option<Name>,
        /// How long it lasts, such as 2h [default: until `unmute`]
        #[arg(long = "for", value_name = "TIME", value_parser = length)]
        length: Option<Duration>,
    },
    /// Let someone chat again
    Unmute { name: Name },
    /// List those who are muted
    Mutes,
    /// Remove everyone at an address, and keep them out. A name may have left in the last hour
    Ban {
        #[arg(value_name = "NAME|ADDRESS")]
        whom: Whom,
        /// How long it lasts, such as 2h [default: until `unban`]
        #[arg(long = "for", value_name = "TIME", value_parser = length)]
        length: Option<Duration>,
    },
    /// Let an address in again
    Unban {
        #[arg(value_parser = snake_cli::parse_ip)]
        address: IpAddr,
    },
    /// List the addresses that are banned
    Bans,
    /// Remove everyone from a room, and delete its record
    Close { room: Name },
    /// Take a name off the score tables and out of the results of matches, and end its protection
    Forget { name: Name },
    /// End a name's protection, so that anyone can use it or protect it again
    Release { name: Name },
    /// Write what is waiting to be written, ahead of a backup.
    #[command(skip)]
    Flush,
}

fn length(text: &str) -> Result<Duration, Invalid> {
    let length = snake_cli::parse_duration(text)?;
    require!(
        (Duration::from_secs(1)..=MAX_LENGTH).contains(&length),
        "give from a second to a year; without --for, it lasts until you lift it"
    );
    Ok(length)
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Whom {
    Address(IpAddr),
    Name(Name),
}

impl FromStr for Whom {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let is_range = text
            .split_once('/')
            .is_some_and(|(start, _)| snake_cli::parse_ip(start).is_ok());
        require!(!is_range, "give one address; for IPv6 a ban covers its /64");
        // Not `parse_ip`, which would take a player called localhost for this machine.
        match text.trim().trim_matches(['[', ']']).parse() {
            Ok(address) => Ok(Self::Address(address)),
            Err(_) => text.parse().map(Self::Name),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Present(Vec<MemberInfo>),
    Said {
        rooms: usize,
    },
    Removed(Vec<MemberInfo>),
    Muted(Vec<Mute>),
    Unmuted(Vec<Mute>),
    Mutes(Vec<Mute>),
    Banned(NewBan),
    Unbanned(IpAddr),
    Bans(Vec<Ban>),
    Forgot(Forgotten),
    Released(Name),
    Flushed,
    NotFlushed(Text),
    /// An answer about a name that someone at this address has had before.
    InDoubt(Box<Answer>, IpAddr),
}

impl Command {
    /// Before it is sent, so that bad usage is reported as that.
    pub fn check(&self) -> Result<(), Invalid> {
        if let Self::Say { text } = self {
            clean_chat(&text.join(" "))?;
        }
        Ok(())
    }

    pub async fn carry_out(self, admin: &Admin) -> anyhow::Result<Answer> {
        let moderation = Moderation::new(admin);
        let earlier_holder = match &self {
            Self::Mute { name, .. }
            | Self::Ban {
                whom: Whom::Name(name),
                ..
            } => moderation.earlier_holder(name),
            _ => None,
        };
        let answer = self.answer(admin, moderation).await?;
        Ok(match earlier_holder {
            Some(address) => Answer::InDoubt(Box::new(answer), address),
            None => answer,
        })
    }

    async fn answer(self, admin: &Admin, moderation: Moderation) -> anyhow::Result<Answer> {
        Ok(match self {
            Self::Who => Answer::Present(admin.who()),
            Self::Say { text } => Answer::Said {
                rooms: admin.say(&text.join(" "))?,
            },
            Self::Kick { name } => Answer::Removed(admin.kick(&name)?),
            Self::Mute { name, room, length } => {
                Answer::Muted(moderation.mute(&name, room.as_ref(), length).await?)
            }
            Self::Unmute { name } => Answer::Unmuted(moderation.unmute(&name).await?),
            Self::Mutes => Answer::Mutes(moderation.mutes()),
            Self::Ban { whom, length } => Answer::Banned(ban(&moderation, whom, length).await?),
            Self::Unban { address } => Answer::Unbanned(moderation.unban(address).await?),
            Self::Bans => Answer::Bans(moderation.bans()),
            Self::Close { room } => Answer::Removed(admin.close(&room).await?),
            Self::Forget { name } => Answer::Forgot(admin.forget(name).await?),
            Self::Release { name } => Answer::Released(admin.release(name).await?),
            Self::Flush => admin
                .flush()
                .await
                .map_or(Answer::Flushed, Answer::NotFlushed),
        })
    }
}

async fn ban(
    moderation: &Moderation,
    whom: Whom,
    length: Option<Duration>,
) -> anyhow::Result<NewBan> {
    let (address, name) = match whom {
        Whom::Address(address) => (address, None),
        Whom::Name(name) => (moderation.address_of(&name)?, Some(name)),
    };
    moderation.ban(address, name, length).await
}
