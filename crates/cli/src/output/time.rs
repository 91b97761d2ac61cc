//! Times for a person.

use jiff::tz::TimeZone;
use workflow_core::Timestamp;

/// To the minute, in this machine's time zone.
pub(crate) fn local_time(at: Timestamp) -> String {
    let instant = jiff::Timestamp::from_millisecond(at.0).unwrap_or_default();
    TimeZone::system().to_datetime(instant).strftime("%Y-%m-%d %H:%M").to_string()
}
