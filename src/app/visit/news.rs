//! What is new in the room between two views of it.

use crate::app::sound::Speaker;
use crate::net::client::{LogEntry, RoomView};
use crate::net::protocol::{News, Results};
use crate::render::SoundCue;

pub fn sound(before: &RoomView, now: &RoomView, speaker: &Speaker) {
    if matches!(now.results.as_deref(), Some(Results::Game(_))) && before.results.is_none() {
        speaker.play(SoundCue::Fanfare, 0.0);
    } else if now.door.applicants.iter().any(|applicant| !before.door.applicants.contains(applicant)) {
        speaker.play(SoundCue::Knock, 0.0);
    } else if new_entries(before, now).any(|entry| matches!(entry, LogEntry::News(News::Chat(..) | News::Joined(_)))) {
        speaker.play(SoundCue::Message, 0.0);
    }
}

pub fn new_entries<'a>(before: &RoomView, now: &'a RoomView) -> impl Iterator<Item = &'a LogEntry> {
    let last_known = before.log.back().map(|line| line.at);
    now.log.iter().rev().take_while(move |line| Some(line.at) > last_known).map(|line| &line.entry)
}
