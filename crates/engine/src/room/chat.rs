//! Who may chat, and how often. The last few lines are kept in memory, for players who are away.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use snake_protocol::{ChatLine, Invalid, Name, PlayerId, Rate, RateLimiter, clean_chat, require};

use super::{
    identity::Digest,
    members::{Members, player::Player},
};

const SPEAKER_RATE: Rate = Rate {
    burst: 5,
    interval: Duration::from_secs(2),
};
/// Every line goes to everyone, so a crowd has a limit too.
const CROWD_RATE: Rate = Rate {
    burst: 64,
    interval: Duration::from_millis(100),
};

/// Against that limit, a line counts once more for each so many who watch.
const AUDIENCE_PER_TOKEN: u32 = 250;

const LINES_KEPT: usize = 20;

type Limiter = RateLimiter<Duration>;

pub struct Chat {
    /// Only those who have spoken lately are kept.
    speakers: HashMap<Digest, Limiter>,
    /// These two are kept apart, so that those who watch cannot drown out those who play.
    seated: Limiter,
    watching: Limiter,
    /// Each has the time at which it was said. The oldest is first.
    recent: VecDeque<(Duration, ChatLine)>,
}

impl Chat {
    pub fn new() -> Self {
        Self {
            speakers: HashMap::new(),
            seated: Limiter::new(CROWD_RATE, Duration::ZERO),
            watching: Limiter::new(CROWD_RATE, Duration::ZERO),
            recent: VecDeque::new(),
        }
    }

    /// Returns the line to pass on.
    pub fn say(
        &mut self,
        id: PlayerId,
        typed: &str,
        members: &Members,
        now: Duration,
    ) -> Result<ChatLine, Invalid> {
        let (Some(name), Some(profile)) = (members.name_of(id), members.profile_of(id)) else {
            return Err(Invalid("you are not in the room".into()));
        };
        let line = ChatLine {
            name: name.clone(),
            text: clean_chat(typed)?,
            colour: members.seats.get(id).map(Player::shown_colour),
            is_from_host: false,
        };
        self.speakers.retain(|_, speaker| !speaker.is_full(now));
        let mut speaker = self
            .speakers
            .get(&profile.speaker)
            .cloned()
            .unwrap_or(Limiter::new(SPEAKER_RATE, now));
        let Rate { burst, interval } = SPEAKER_RATE;
        require!(
            speaker.try_acquire(now),
            "you are chatting too fast: {burst} lines at once, then one every {} seconds",
            interval.as_secs()
        );
        let crowd = match line.colour {
            Some(_) => &mut self.seated,
            None => &mut self.watching,
        };
        require!(
            crowd.try_acquire_many(1 + members.watching() / AUDIENCE_PER_TOKEN, now),
            "too many are chatting at once; try again in a moment"
        );
        self.speakers.insert(profile.speaker, speaker);
        if self.recent.len() == LINES_KEPT {
            self.recent.pop_front();
        }
        self.recent.push_back((now, line.clone()));
        Ok(line)
    }

    /// Lines that have yet to be published are left out, since everyone is about to get those.
    pub fn said_in_last(&self, time: Duration, now: Duration) -> impl Iterator<Item = &ChatLine> {
        let lately = self
            .recent
            .iter()
            .filter(move |(at, _)| *at < now && now - *at <= time);
        lately.map(|(_, line)| line)
    }

    pub fn forget(&mut self, speaker: &Name) {
        self.recent.retain(|(_, line)| line.name != *speaker);
    }
}
