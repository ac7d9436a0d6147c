//! The log's sentences about what happens in a round.

use crate::engine::{LogEvent, WormId};
use crate::net::protocol::RoundHeader;

/// The whole sentence. It always opens with the name of [`LogEvent::subject`].
pub fn log_event<'a>(event: LogEvent, name_of: impl Fn(WormId) -> &'a str) -> String {
    let name = name_of(event.subject());
    format!("{name}{}", log_event_after_name(event, name_of))
}

/// The sentence without its opening name, for a caller that draws [`LogEvent::subject`] in colour.
pub fn log_event_after_name<'a>(event: LogEvent, name_of: impl Fn(WormId) -> &'a str) -> String {
    match event {
        LogEvent::HitHeadOn { other, .. } => format!(" hit {} head-on", name_of(other)),
        LogEvent::HitTrail { owner, .. } => format!(" hit {}'s trail", name_of(owner)),
        LogEvent::HitOwnTrail { .. } => " hit their own trail".into(),
        LogEvent::HitWall { .. } => " hit the wall".into(),
        LogEvent::WasShot { by, .. } => format!(" was shot by {}", name_of(by)),
        LogEvent::SkiddedOnOil { owner, .. } => format!(" skidded on {}'s oil", name_of(owner)),
        LogEvent::SkiddedOnOwnOil { .. } => " skidded on their own oil".into(),
        LogEvent::Finished { .. } => " finished".into(),
        LogEvent::TimedOut { .. } => " ran out of time".into(),
        LogEvent::Killed { victim, .. } => format!(" got {}", name_of(victim)),
    }
}

/// The log's line for an event in the round with this header.
pub fn round_event(header: &RoundHeader, event: &LogEvent) -> String {
    log_event(*event, |worm| header.entrants[worm.index()].profile.name.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_opens_with_its_subject() {
        let event = LogEvent::HitTrail { worm: WormId(0), owner: WormId(1) };
        let name_of = |worm: WormId| ["Ann", "Bob"][worm.index()];
        assert_eq!(log_event(event, name_of), "Ann hit Bob's trail");
        assert_eq!(log_event_after_name(event, name_of), " hit Bob's trail");
    }
}
