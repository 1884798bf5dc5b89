//! Lengths of time as people type them, and moments as programs read them.

use std::time::{Duration, SystemTime};

use snake_protocol::Invalid;

/// In lower case, so that `30M` is minutes, and not months.
pub fn parse_duration(text: &str) -> Result<Duration, Invalid> {
    humantime::parse_duration(&text.trim().to_lowercase())
        .map_err(|_| Invalid("give a number and its unit, such as 90m, 12h, 7d or 2w".into()))
}

/// In RFC 3339, which has no year past 9999.
pub fn timestamp(seconds_since_1970: u64) -> String {
    const LAST_SECOND: u64 = 253_402_300_799;
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds_since_1970.min(LAST_SECOND));
    humantime::format_rfc3339_seconds(time).to_string()
}
