//! Who may chat, and how often. The lines themselves pass through the feed, and are not kept.

use std::{collections::HashMap, time::Duration};

use snake_protocol::{ChatLine, Invalid, PlayerId, Rate, RateLimiter, clean_chat, require};

use super::{access::Access, members::Members};

const SPEAKER_RATE: Rate = Rate {
    burst: 5,
    interval: Duration::from_secs(2),
};
/// Every line goes to everyone, so a crowd has a limit too.
const CROWD_RATE: Rate = Rate {
    burst: 100,
    interval: Duration::from_millis(100),
};

type Limiter = RateLimiter<Duration>;

pub struct Chat {
    /// Only those who have spoken lately.
    speakers: HashMap<PlayerId, Limiter>,
    /// Apart, so that those who watch cannot drown out those who play.
    seated: Limiter,
    watching: Limiter,
}

impl Chat {
    pub fn new() -> Self {
        Self {
            speakers: HashMap::new(),
            seated: Limiter::new(CROWD_RATE, Duration::ZERO),
            watching: Limiter::new(CROWD_RATE, Duration::ZERO),
        }
    }

    /// The line to pass on. A room without matches has no `access`, and so no lock.
    pub fn say(
        &mut self,
        id: PlayerId,
        typed: &str,
        members: &Members,
        access: Option<&Access>,
        now: Duration,
    ) -> Result<ChatLine, Invalid> {
        let text = clean_chat(typed)?;
        let line = if let Some(member) = members.get(id) {
            ChatLine {
                name: member.name.clone(),
                text,
                colour: member.seat().map(|_| member.shown_colour()),
            }
        } else if let Some(spectator) = members.spectators.get(id)
            && access.is_none_or(|access| access.lets_spectator_chat(id))
        {
            ChatLine {
                name: spectator.name.clone(),
                text,
                colour: None,
            }
        } else {
            return Err(Invalid("the room is locked, so you can only watch".into()));
        };
        self.check_rate(id, line.colour.is_some(), now)?;
        Ok(line)
    }

    fn check_rate(&mut self, id: PlayerId, is_seated: bool, now: Duration) -> Result<(), Invalid> {
        let crowd = if is_seated {
            &mut self.seated
        } else {
            &mut self.watching
        };
        require!(
            crowd.try_acquire(now),
            "too many are chatting at once; try again in a moment"
        );
        let speaker = self
            .speakers
            .entry(id)
            .or_insert_with(|| Limiter::new(SPEAKER_RATE, now));
        if !speaker.try_acquire(now) {
            crowd.refund();
            let Rate { burst, interval } = SPEAKER_RATE;
            return Err(Invalid(format!(
                "you are chatting too fast: {burst} lines at once, then one every {} seconds",
                interval.as_secs()
            )));
        }
        self.speakers.retain(|_, speaker| !speaker.is_full(now));
        Ok(())
    }
}
