//! What a host can ask of a running server, and what it answers.

use std::{net::IpAddr, str::FromStr};

use clap::Subcommand;
use serde::{Deserialize, Serialize};
use snake_engine::admin::{Admin, Ban, Forgotten, MemberInfo};
use snake_protocol::{Invalid, Name, Text, clean_chat, require};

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
    /// Remove everyone at an address, and keep them out
    Ban {
        #[arg(value_name = "NAME|ADDRESS")]
        whom: Whom,
    },
    /// Let an address in again
    Unban {
        #[arg(value_parser = snake_cli::parse_ip)]
        address: IpAddr,
    },
    /// List the addresses that are banned
    Bans,
    /// Remove everyone from a room
    Close { room: Name },
    /// Take a name off the score tables and out of the results of matches, and end its protection
    Forget { name: Name },
    /// End a name's protection, so that anyone can use it or protect it again
    Release { name: Name },
    /// Write what is waiting to be written, ahead of a backup.
    #[command(skip)]
    Flush,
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
    Banned {
        address: IpAddr,
        removed: Vec<MemberInfo>,
    },
    Unbanned(IpAddr),
    Bans(Vec<Ban>),
    Forgot(Forgotten),
    Released(Name),
    Flushed,
    NotFlushed(Text),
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
        Ok(match self {
            Self::Who => Answer::Present(admin.who()),
            Self::Say { text } => Answer::Said {
                rooms: admin.say(&text.join(" "))?,
            },
            Self::Kick { name } => Answer::Removed(admin.kick(&name)?),
            Self::Ban { whom } => ban(admin, whom).await?,
            Self::Unban { address } => {
                admin.unban(address).await?;
                Answer::Unbanned(Ban::key(address))
            }
            Self::Bans => Answer::Bans(admin.bans()),
            Self::Close { room } => Answer::Removed(admin.close(&room)?),
            Self::Forget { name } => Answer::Forgot(admin.forget(name).await?),
            Self::Release { name } => Answer::Released(admin.release(name).await?),
            Self::Flush => admin
                .flush()
                .await
                .map_or(Answer::Flushed, Answer::NotFlushed),
        })
    }
}

async fn ban(admin: &Admin, whom: Whom) -> anyhow::Result<Answer> {
    let (address, name) = match whom {
        Whom::Address(address) => (address, None),
        Whom::Name(name) => (admin.address_of(&name)?, Some(name)),
    };
    Ok(Answer::Banned {
        address: Ban::key(address),
        removed: admin.ban(address, name).await?,
    })
}
