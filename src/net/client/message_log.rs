//! The lines of chat and news in the present room, built up from the client's events.

use super::ClientEvent;
use crate::engine::LogEvent;
use crate::net::protocol::{News, Refusal, RoundHeader};
use std::collections::VecDeque;
use std::sync::Arc;

const ENTRIES_MAX: usize = 200;

/// One line of the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogEntry {
    News(News),
    /// A crash, a kill or the like, in the round with this header.
    InRound(Arc<RoundHeader>, LogEvent),
    Refused(Refusal),
}

/// The latest entries, oldest first.
#[derive(Clone, Debug, Default)]
pub struct MessageLog(VecDeque<LogEntry>);

impl MessageLog {
    pub fn apply(&mut self, event: &ClientEvent) {
        match event {
            ClientEvent::EnteredRoom | ClientEvent::LeftRoom => self.0.clear(),
            ClientEvent::ReturnedToLobby => self.0.retain(|entry| !matches!(entry, LogEntry::InRound(..))),
            ClientEvent::News(news) => self.push(LogEntry::News(news.clone())),
            ClientEvent::Refused(refusal) => self.push(LogEntry::Refused(refusal.clone())),
            ClientEvent::InRound(header, event) => self.push(LogEntry::InRound(header.clone(), *event)),
            _ => {}
        }
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &LogEntry> {
        self.0.iter()
    }

    /// The last entry, if that is a refusal.
    pub fn last_refusal(&self) -> Option<&Refusal> {
        match self.0.back() {
            Some(LogEntry::Refused(refusal)) => Some(refusal),
            _ => None,
        }
    }

    fn push(&mut self, entry: LogEntry) {
        if self.0.len() == ENTRIES_MAX {
            self.0.pop_front();
        }
        self.0.push_back(entry);
    }
}
