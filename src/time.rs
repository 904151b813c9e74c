//! Points in time: stored as milliseconds, and written out for programs or for people.

use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// Milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(pub i64);

impl From<SystemTime> for Moment {
    fn from(time: SystemTime) -> Self {
        Self(Timestamp::try_from(time).unwrap_or_default().as_millisecond())
    }
}

impl Moment {
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    /// `2027-01-02T09:30:00.000Z`.
    pub fn iso(self) -> String {
        format!("{:.3}", self.timestamp())
    }

    /// `09:30`, where this machine is.
    pub fn time_of_day(self) -> String {
        self.local("%H:%M")
    }

    /// `2027-01-02 09:30`, where this machine is.
    pub fn date_and_time(self) -> String {
        self.local("%Y-%m-%d %H:%M")
    }

    /// `09:30:05`, where this machine is.
    pub fn time_to_the_second(self) -> String {
        self.local("%H:%M:%S")
    }

    pub fn plus(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time.as_millis().try_into().unwrap_or(i64::MAX)))
    }

    /// Zero if `start` is later.
    pub fn since(self, start: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(start.0).try_into().unwrap_or(0))
    }

    pub fn seconds_since(self, start: Self) -> i64 {
        self.0.saturating_sub(start.0) / 1_000
    }

    fn local(self, format: &str) -> String {
        self.timestamp().to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
    }

    /// A stored number can be out of any range.
    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

/// `45s`, `12m 5s`, `3h 20m` or `2d 4h`.
pub fn duration(seconds: i64) -> String {
    let (minutes, hours, days) = (seconds / 60, seconds / 3_600, seconds / 86_400);
    match seconds {
        ..=0 => "<1s".into(),
        1..60 => format!("{seconds}s"),
        60..3_600 => format!("{minutes}m {}s", seconds % 60),
        3_600..86_400 => format!("{hours}h {}m", minutes % 60),
        _ => format!("{days}d {}h", hours % 24),
    }
}

/// From `90s`, `30m`, `2h` or `1h30m`.
pub fn parse_duration(text: &str) -> Option<Duration> {
    text.parse::<SignedDuration>().ok()?.try_into().ok()
}
