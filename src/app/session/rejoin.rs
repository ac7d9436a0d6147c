//! Keeps a rejoin ticket on disk for as long as the session has a seat.

use crate::storage::{RejoinTicket, TicketFile};
use std::path::Path;

/// The tickets of one session.
#[derive(Default)]
pub struct Rejoining {
    /// The ticket of an earlier run that the session began with.
    pub old_ticket: Option<RejoinTicket>,
    file: Option<TicketFile>,
}

impl Rejoining {
    /// Writes the ticket, unless the present seat has one already.
    pub fn keep_ticket(&mut self, ticket: RejoinTicket, config_dir: &Path) {
        if self.file.is_none() {
            ticket.discard(config_dir);
            self.file = Some(ticket.keep(config_dir));
        }
    }

    /// Deletes the ticket's file.
    pub fn forget_seat(&mut self) {
        self.file = None;
    }

    /// Lets the ticket's file outlast the session.
    pub fn leave_ticket_behind(&mut self) {
        if let Some(file) = self.file.take() {
            file.leave_behind();
        }
    }
}
